"""Cuts a sentence into words, and tags each word or set phrase with what it can mean."""

import re
from collections import ChainMap
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import Any, NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from pbem.engine.prose.words import ENGLISH, Entry, Word, english, tagged

Phrase = tuple[str, ...]

_TOKEN = re.compile(
    r"\bb4\b|(?P<score>(?<![\d*-])(?:\d{1,2}|\*) ?- ?(?:\d{1,2}|\*)(?![\d*]|-\d))"
    r"|(?P<ordinal>\d{1,2})(?:st|nd|rd|th)\b"
    r"|(?P<number>(?:(?<=[ =<>])-)?\d{1,6})"
    r"|t\.o\b\.?|no\.(?= ?\d)|[^\W\d_]+(?:['`][a-z]{1,2}\b)?|(?<=\d)\+|->|=>|[<>!]=|\.{2,}"
    r"|(?<!\w)-|-(?!\w)|[^\w\s'*#^-]",
    re.IGNORECASE,
)
_ENDINGS = {"n't": "not", "'re": "are", "'m": "am", "'ve": "have", "'ll": "will", "'d": "would"}
_INFLECTED = re.compile(r"(.{3,}?)(ing|ed|es|s)")
_SMALL_WORDS = {"the", "a", "an", "my", "our", "some", "any"}  # which a set phrase may have or lack
_WITH_NAMES = 3  # layers: English, a game, and the names of one reading
_SHORTEST_NAME, _SHORTEST_TYPO, _LONG_WORD = 3, 4, 8  # letters; a long word may have two slips


class _Token(NamedTuple):
    spellings: Phrase  # as it stands, and then without its ending
    word: Word  # what it is if no phrase has it


class _Match(NamedTuple):
    end: int  # among the tokens
    meanings: dict[str, Any]
    is_inflected: bool  # an ending had to be taken off

    @property
    def is_weighty(self) -> bool:
        return not self.meanings.keys().isdisjoint(("VALUE", "KEY", "STATE", "COUNT", "STANDING"))


class Lexicon:
    """Phrases and their meanings, on top of those of any `parent`."""

    def __init__(self, known: Iterable[Entry], parent: "Lexicon | None" = None) -> None:
        self._phrases: dict[Phrase, dict[str, Any]] = {}
        for text, tag, value in known:
            spelt = [one for match in _TOKEN.finditer(text) for one in _spelt(match[0])]
            inner = (word for word in spelt[1:-1] if word not in _SMALL_WORDS)
            phrase = (*spelt[:1], *inner, *spelt[1:][-1:])
            meanings = self._phrases.setdefault(phrase, {})
            meanings[tag] = meanings.get(tag, []) + value if isinstance(value, list) else value
            meanings |= dict.fromkeys(english()["implies"].get(tag, ()), True)
        self._beginnings = {one[:n] for one in self._phrases for n in range(1, len(one))}
        self._words = {word for phrase in self._phrases for word in phrase}
        self._layers: list[Lexicon] = [*(parent._layers if parent else ()), self]

    def knows(self, word: str) -> bool:
        return any((word,) in layer._phrases for layer in self._layers)

    def words(self, text: str) -> list[Word]:
        """Tags a sentence, taking the longest set phrase at each place."""
        tokens = [token for match in _TOKEN.finditer(text) for token in self._tokens(match)]
        words, at = [], 0
        while at < len(tokens):
            end, meanings, is_inflected = self._best_phrase(tokens, at)
            first, last = tokens[at].word, tokens[end - 1].word
            if end == at + 1:
                meanings = {tokens[at].spellings[0]: True, **first.meanings, **meanings}
                meanings |= {} if len(meanings) > 1 else dict.fromkeys(_tags_of(first.typed), True)
            ending = next((one.word.ending for one in tokens[at:end] if one.word.ending), "")
            is_guess = "DOUBTFUL" in meanings or any(one.word.is_guess for one in tokens[at:end])
            typed = text[first.start : last.end]
            words.append(
                Word(meanings, first.start, last.end, typed, ending * is_inflected, is_guess)
            )
            at = end
        return words

    def _best_phrase(self, tokens: list[_Token], start: int) -> _Match:
        """The longest phrase, unless it would break a weightier one: "to the top rope"."""
        longest = self._longest_phrase(tokens, start, len(tokens))
        for inner in range(start + 1, longest.end) if not longest.is_weighty else ():
            rival = self._longest_phrase(tokens, inner, len(tokens))
            if rival.is_weighty and rival.end > longest.end:
                return self._longest_phrase(tokens, start, inner)
        return longest

    def _longest_phrase(self, tokens: list[_Token], start: int, limit: int) -> _Match:
        longest = _Match(start + 1, {}, False)
        begun: list[tuple[Phrase, bool]] = [((), False)]
        for at in range(start, limit):
            phrases = [
                ((*phrase, spelling), is_inflected or place > 0)
                for phrase, is_inflected in begun
                for place, spelling in enumerate(tokens[at].spellings)
            ]
            for phrase, is_inflected in phrases:
                if found := [
                    one._phrases[phrase] for one in self._layers if phrase in one._phrases
                ]:
                    longest = _Match(at + 1, dict(ChainMap(*reversed(found))), is_inflected)
                    break
            if at == start or tokens[at].spellings[0] not in _SMALL_WORDS:
                begun = [one for one in phrases if self._begins_a_phrase(one[0])]
            if not begun:
                break
        return longest

    def _begins_a_phrase(self, words: Phrase) -> bool:
        return any(words in layer._beginnings for layer in self._layers)

    def _tokens(self, match: re.Match[str]) -> Iterator[_Token]:
        typed, kind = match[0], match.lastgroup
        if typed.lower() == "1st":
            typed, kind = "first", None
        if kind:
            value = tuple(re.findall(r"\d+|\*", typed)) if kind == "score" else int(match[kind])
            yield _Token((typed.lower(),), Word({kind.upper(): value}, *match.span(), typed))
            return
        for word in _spelt(typed):
            bases, ending = self._bases(word)
            is_name = typed.istitle() and match.start() > 0  # as in "use Spinal"
            is_word = bases or self._has(word) or (word in _real_words() and not is_name)
            guess = None if is_word else self._correction(word) or self._misspelt_name(typed)
            spellings = (guess,) if guess else (word, *bases)
            yield _Token(spellings, Word({}, *match.span(), typed, ending, bool(guess)))

    def _has(self, word: str) -> bool:
        return any(word in layer._words for layer in self._layers)

    def _bases(self, word: str) -> tuple[list[str], str]:
        """The known words that this one may be a form of, and its ending."""
        if not (parts := _INFLECTED.fullmatch(word)):
            return [], ""
        stem, ending = parts.groups()
        bases = {"s": [stem], "es": [f"{stem}e", stem]}.get(ending) or [
            *(f"{stem}e", stem),
            *[stem[:-1]] * (stem[-1] == stem[-2]),
        ]
        return list(filter(self._has, bases)), ending.replace("es", "s")

    def _correction(self, word: str) -> str | None:
        """The word that an unknown one is a likely slip for. The later layers' words win a tie."""
        if len(word) < _SHORTEST_TYPO:
            return None
        choices = [one for layer in self._layers[::-1] for one in layer._fixes.get(word[0], ())]
        slips = 2 if len(word) >= _LONG_WORD else 1
        best = process.extractOne(word, choices, scorer=OSA.distance, score_cutoff=slips)
        return _spelt(best[0])[0] if best else None

    def _misspelt_name(self, typed: str) -> str | None:
        """The name that a capitalised word may be. The last layer has the names."""
        if len(self._layers) < _WITH_NAMES or len(typed) < _SHORTEST_NAME or not typed.istitle():
            return None
        slips = 1 + (len(typed) > _SHORTEST_TYPO)
        names = self._fixes.get(typed[0].lower(), ())
        best = process.extractOne(typed.lower(), names, scorer=OSA.distance, score_cutoff=slips)
        return best[0] if best and typed.lower() not in _real_words() else None

    @cached_property
    def _fixes(self) -> dict[str, list[str]]:
        """The words that are worth correcting to, by their first letters."""
        never = set(english()["never_guessed"])
        telling = (phrase for phrase, tags in self._phrases.items() if never.isdisjoint(tags))
        fixes: dict[str, list[str]] = {}
        words = {word for phrase in telling for word in phrase}
        others = (one for one, usual in _spellings().items() if usual in words)
        words |= {one for one in others if len(one) >= _LONG_WORD - 1}  # "ofence", for "offence"
        for word in sorted(words):
            if len(word) >= _SHORTEST_TYPO:
                fixes.setdefault(word[0], []).append(word)
        return fixes


@cache
def common_lexicon() -> Lexicon:
    marks = [(",", "PAUSE", True), ("|", "PAUSE", True), ("_", "FILLER", True)]
    return Lexicon([*tagged(english()["tags"]), *marks])


@cache
def _spellings() -> dict[str, str]:
    """What each other spelling stands for."""
    return {one: usual for usual, some in english()["spellings"].items() for one in some.split()}


@cache
def _real_words() -> frozenset[str]:
    lines = (ENGLISH / "real_words.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


def _spelt(typed: str) -> list[str]:
    """A word in lower case and in its usual spelling, or the two that it is short for."""
    word = typed.lower().replace("`", "'")
    if usual := _spellings().get(word):
        return list(usual.split())
    for ending, meant in _ENDINGS.items():
        if word.endswith(ending):
            return [word.removesuffix(ending), meant]
    return word.split("'")


def _tags_of(unlisted: str) -> tuple[str, ...]:
    """Any phrase may pass over a picture or a stray mark, but it may be a wink."""
    return ("UNKNOWN",) if unlisted[0].isalnum() else ("FILLER", "DOUBTFUL")
