"""The parts that a game's grammar is built from, and the search for its phrases in a sentence.

A grammar is a parsy parser over tagged words. It gives the words that stand for a phrase, such as
one that means TESTS for "when we are two nil down".
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from parsy import Parser, Result

from pbem.engine.prose.words import Word, any_means, english

_MOST_SKIPPED = 10  # fillers and unknown words, between two words of a phrase
_NEEDS_A_PHRASE = ("PLAYER", "NUMBER", "THEY", "STATE", "COUNT", "STANDING", "ORDINAL")


class Test(NamedTuple):
    """One thing that a rule asks. With no `comparison`, any test of the fact is meant."""

    fact: str
    comparison: str = "="
    number: int = 1

    @property
    def subject(self) -> str:
        """The fact without its owner: "stamina", for "opponent stamina"."""
        return self.fact.rpartition(" ")[2]


Tests = tuple[Test, ...]  # all of which must hold


class Step(NamedTuple):
    """A change from whatever a number is: "up a notch", "half of that"."""

    plus: int = 0
    times: float = 1

    def of(self, number: int, within: range) -> int:
        return min(max(int(number * self.times) + self.plus, within[0]), within[-1])


class Choice(NamedTuple):
    """A value that a word may give to a key."""

    key: str
    value: Any
    stands_alone: bool = True  # or else the key must be named too


def tests_in(word: Word) -> list[Test]:
    return [test for tests in word.meanings.get("TESTS", ()) for test in tests]


def subjects_of(word: Word) -> list[str]:
    """The facts that a word mentions, whoever they are about."""
    bare = [word.meanings[tag] for tag in ("COUNT", "STATE", "TOPIC") if word.means(tag)]
    is_incidental = word.means("FILLER", "VALUE", "KEY")
    return [test.subject for test in tests_in(word)] + ([] if is_incidental else bare)


def tag(*tags: str, adjacent: bool = False) -> Parser:
    """Parses the next word that has one of these tags or spellings, and gives its value."""

    def parse(words: Sequence[Word], start: int) -> Result:
        for at in range(start, min(start + (1 if adjacent else _MOST_SKIPPED), len(words))):
            meanings = words[at].meanings
            for name in tags:
                if name in meanings:
                    return Result.success(at + 1, meanings[name])
            if "FILLER" not in meanings and "UNKNOWN" not in meanings:
                break
        return Result.failure(start, tags[0])

    return Parser(parse)


def maybe(*tags: str) -> Parser:
    return tag(*tags).optional()


def only_if(parser: Parser, holds: Callable[[Any], object]) -> Parser:
    """Fails where the parser's value doesn't pass."""

    def parse(words: Sequence[Word], start: int) -> Result:
        result = parser(words, start)
        return Result.failure(start, "") if result.status and not holds(result.value) else result

    return Parser(parse)


def flag(*tags: str) -> Parser:
    """Parses such a word if there is one, and gives whether there was."""
    return tag(*tags).result(True).optional(False)


def not_before(*tags: str, adjacent: bool = True) -> Parser:
    """Fails where the next word has one of these tags."""
    return tag(*tags, adjacent=adjacent).should_fail(tags[0])


def spanned(parser: Parser) -> Parser:
    """Gives the words that a parser takes, in place of its value."""

    def parse(words: Sequence[Word], start: int) -> Result:
        result = parser(words, start)
        return (
            Result.success(result.index, words[start : result.index]) if result.status else result
        )

    return Parser(parse)


def meaning(name: str, value: Any = True, *, is_guess: bool = False) -> list[Word]:
    """What a grammar gives for a phrase."""
    return [Word({name: value}, is_guess=is_guess)]


def doubted(words: Sequence[Word]) -> list[Word]:
    return [replace(word, is_guess=True) for word in words]


def with_phrases(words: Sequence[Word], grammar: Parser) -> list[Word]:
    """Puts the meaning of each phrase in its place.

    If more is found by passing over words such as "only" or "too", that is taken as a guess.
    """
    strict = _scan(words, words, grammar)
    if not (left := _left_over(strict)):
        return strict
    loose = _scan([_passable(word) for word in words], words, grammar)
    return doubted(loose) if _left_over(loose) < left else strict


def _left_over(words: Sequence[Word]) -> int:
    """How many words make no sense outside a phrase."""
    return sum(word.means(*_NEEDS_A_PHRASE) and not word.means("FILLER") for word in words)


def _passable(word: Word) -> Word:
    """The word as a filler too, unless it is of a kind that no phrase may pass over."""
    if word.means(*english()["never_passed"]):
        return word
    return replace(word, meanings={**word.meanings, "FILLER": True})


def _scan(words: Sequence[Word], shown: Sequence[Word], grammar: Parser) -> list[Word]:
    """Words that are in no phrase come from `shown`. Unknown ones in a phrase stay, before it."""
    found: list[Word] = []
    at = 0
    while at < len(words):
        result = None if words[at].means("UNKNOWN", "PAUSE") else grammar(words, at)
        if not result or not result.status or result.index == at:
            found.append(shown[at])
            at += 1
            continue
        phrase, at = words[at : result.index], result.index
        found += _standing_for(phrase, result.value)
    return found


def _standing_for(phrase: Sequence[Word], given: Sequence[Word]) -> list[Word]:
    """The words that a grammar gave for a phrase, with its place and its doubts."""
    is_test = given[0].means("TESTS")
    kept = [word for word in phrase if word.is_unknown or (is_test and word.means("IF"))]
    is_stated = any_means(phrase, "is", "are", "am", "s") and given[0].means("TESTS", "MOVE")
    stated = {"STATED": True} if is_stated and not any_means(phrase, "LINEUP", "STARTERS") else {}
    is_guess = any(word.is_guess for word in (*phrase, *given))
    start, end = phrase[0].start, phrase[-1].end
    return kept + [Word({**one.meanings, **stated}, start, end, is_guess=is_guess) for one in given]
