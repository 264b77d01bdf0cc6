"""Cuts text into sentences and words, and tags each word or set phrase with what it can mean."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from pbem.engine.reading import Line

Entry = tuple[str, str, Any]  # a phrase, a tag, and the value that it has under that tag
Phrase = tuple[str, ...]

_TOKEN = re.compile(
    r"(?P<score>(?<![\d*-])(?:\d{1,2}|\*) ?- ?(?:\d{1,2}|\*)(?![\d*]|-\d))"
    r"|(?P<ordinal>\d{1,2})(?:st|nd|rd|th)\b"
    r"|(?P<number>(?:(?<=[ =<>])-)?\d{1,6})"
    r"|t\.o\b\.?|no\.(?= ?\d)|[^\W\d_]+(?:['`][a-z]{1,2}\b)?|(?<=\d)\+|->|=>|[<>!]=|\.{2,}"
    r"|(?<!\w)-|-(?!\w)|[^\w\s'*#^-]",
    re.IGNORECASE,
)
_BULLET = re.compile(r"\s*(?:[-*•·]+\s|\(?\d{1,2}[.)]\s+(?=\D))")
_SENTENCE_END = re.compile(
    r"(?:(?<=[!?])|(?<=\.)(?<!\.\.)(?<!\bvs\.)(?<!\bv\.)(?<!\bt\.o\.)(?<!\bp\.s\.))"
    r"(?!(?<=\bno\.) \d)\s+",
    re.IGNORECASE,
)
_ENDINGS = {"n't": "not", "'re": "are", "'m": "am", "'ve": "have", "'ll": "will", "'d": "would"}
_INFLECTED = re.compile(r"(.{3,}?)(ing|ed|es|s)")
_SMALL_WORDS = {"the", "a", "an", "my", "our", "some", "any"}  # which a set phrase may have or lack
_WRAPS_FROM = 60  # characters; a mail app may have broken a line this long
_SHORTEST_TYPO, _LONG_WORD = 4, 8  # letters; a long word may have two slips


@dataclass(frozen=True, slots=True)
class Word:
    """A word, a set phrase or a parsed phrase. Its `meanings` have tags, and its own spelling."""

    meanings: Mapping[str, Any]
    start: int = 0  # in its sentence
    end: int = 0
    typed: str = ""
    ending: str = ""  # "ing", "ed" or "s", if that had to be taken off
    is_guess: bool = False

    def means(self, *tags: str) -> bool:
        return not self.meanings.keys().isdisjoint(tags)

    @property
    def is_unknown(self) -> bool:
        return "UNKNOWN" in self.meanings


class Sentence(NamedTuple):
    text: str
    lines: tuple[int, ...]
    words: Sequence[Word]


class _Token(NamedTuple):
    spellings: Phrase  # as it stands, and then without its ending
    word: Word  # what it is if no phrase has it


@cache
def english() -> Mapping[str, Any]:
    return read_words(Path(__file__).with_name("english.toml"))


def read_words(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def entries(phrases: str, tag: str, value: Any = True) -> Iterator[Entry]:
    """Yields an entry for each phrase in a list such as "go|head for, [high] flying"."""
    for pattern in phrases.split(","):
        places = [one.strip("[]").split("|") + [""] * ("[" in one) for one in pattern.split()]
        for words in product(*places):
            if phrase := " ".join(filter(None, words)):
                yield phrase.replace("_", " "), tag, value


def tagged(table: Mapping[str, Any]) -> Iterator[Entry]:
    """Yields the entries of a table of tags. A tag that is a table has phrases for each value."""
    for tag, phrases in table.items():
        for value, some in phrases.items() if isinstance(phrases, dict) else [(tag, phrases)]:
            yield from entries(some, tag, int(value) if value.isdigit() else value)


class Lexicon:
    """Phrases and their meanings, on top of those of any `parent`."""

    def __init__(self, known: Iterable[Entry], parent: "Lexicon | None" = None) -> None:
        self._phrases: dict[Phrase, dict[str, Any]] = {}
        for text, tag, value in known:
            first, *rest = [one for match in _TOKEN.finditer(text) for one in _spelt(match[0])] or [
                ""
            ]
            phrase = (first, *(word for word in rest if word not in _SMALL_WORDS))
            meanings = self._phrases.setdefault(phrase, {})
            meanings[tag] = meanings.get(tag, []) + value if isinstance(value, list) else value
        self._beginnings = {one[:n] for one in self._phrases for n in range(1, len(one))}
        self._words = {word for phrase in self._phrases for word in phrase}
        self._layers: list[Lexicon] = [*(parent._layers if parent else ()), self]

    def knows(self, word: str) -> bool:
        return any((word,) in layer._phrases for layer in self._layers)

    def sentences(self, lines: Sequence[Line]) -> Iterator[Sentence]:
        for text, numbers in _unwrapped(lines):
            start = 0
            for end in [*(gap.end() for gap in _SENTENCE_END.finditer(text)), len(text)]:
                if sentence := text[start:end].strip():
                    own = tuple(dict.fromkeys(numbers[start:end]))
                    yield Sentence(sentence, own, self.words(sentence))
                start = end

    def words(self, text: str) -> list[Word]:
        """Tags a sentence, taking the longest set phrase at each place."""
        tokens = [token for match in _TOKEN.finditer(text) for token in self._tokens(match)]
        words, at = [], 0
        while at < len(tokens):
            end, meanings, is_inflected = self._longest_phrase(tokens, at)
            first, last = tokens[at].word, tokens[end - 1].word
            if end == at + 1:
                meanings = {tokens[at].spellings[0]: True, **first.meanings, **meanings}
                meanings |= {} if len(meanings) > 1 else {_kind_of(first.typed): True}
            ending = next((one.word.ending for one in tokens[at:end] if one.word.ending), "")
            is_guess = "DOUBTFUL" in meanings or any(one.word.is_guess for one in tokens[at:end])
            typed = text[first.start : last.end]
            words.append(
                Word(meanings, first.start, last.end, typed, ending * is_inflected, is_guess)
            )
            at = end
        return words

    def _longest_phrase(self, tokens: list[_Token], start: int) -> tuple[int, dict[str, Any], bool]:
        """Where it ends, its meanings, and whether an ending had to be taken off."""
        longest: tuple[int, dict[str, Any], bool] = (start + 1, {}, False)
        begun: list[tuple[Phrase, bool]] = [((), False)]
        for at in range(start, len(tokens)):
            if at > start and tokens[at].spellings[0] in _SMALL_WORDS:
                continue
            phrases = [
                ((*phrase, spelling), is_inflected or place > 0)
                for phrase, is_inflected in begun
                for place, spelling in enumerate(tokens[at].spellings)
            ]
            for phrase, is_inflected in phrases:
                if found := [
                    one._phrases[phrase] for one in self._layers if phrase in one._phrases
                ]:
                    longest = at + 1, {k: v for one in found for k, v in one.items()}, is_inflected
                    break
            begun = [one for one in phrases if any(one[0] in x._beginnings for x in self._layers)]
            if not begun:
                break
        return longest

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
            guess = None if bases or self._has(word) else self._correction(word)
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
        return best[0] if best else None

    @cached_property
    def _fixes(self) -> dict[str, list[str]]:
        """The words that are worth correcting to, by their first letters."""
        never = set(english()["never_guessed"])
        telling = (phrase for phrase, tags in self._phrases.items() if never.isdisjoint(tags))
        fixes: dict[str, list[str]] = {}
        for word in sorted({word for phrase in telling for word in phrase}):
            if len(word) >= _SHORTEST_TYPO:
                fixes.setdefault(word[0], []).append(word)
        return fixes


@cache
def common_lexicon() -> Lexicon:
    marks = [(",", "PAUSE", True), ("|", "PAUSE", True), ("_", "FILLER", True)]
    return Lexicon([*tagged(english()["tags"]), *marks])


def _spelt(typed: str) -> list[str]:
    """A word in lower case and in its usual spelling, or the two that it is short for."""
    word = typed.lower().replace("`", "'")
    if usual := english()["spellings"].get(word):
        return list(usual.split())
    for ending, meant in _ENDINGS.items():
        if word.endswith(ending):
            return [word.removesuffix(ending), meant]
    return word.split("'")


def _kind_of(unlisted: str) -> str:
    """Pictures and stray marks say nothing. Those that may are listed."""
    return "UNKNOWN" if unlisted[0].isalnum() else "FILLER"


def _unwrapped(lines: Sequence[Line]) -> Iterator[tuple[str, list[int]]]:
    """Yields each line without its bullet, joined to any wrapped end, and each character's line."""
    text, numbers, wraps = "", list[int](), False
    for line in lines:
        bullet = _BULLET.match(line.text)
        own = line.text[bullet.end() if bullet else 0 :].strip()
        if text and not (wraps and own and not bullet and line.number == numbers[-1] + 1):
            yield text, numbers
            text, numbers = "", []
        if own:
            text += f"{own} "
            numbers += [line.number] * (len(own) + 1)
        wraps = len(line.text) >= _WRAPS_FROM
    if text:
        yield text, numbers
