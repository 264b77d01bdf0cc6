"""The parts that a game's grammar is built from, and the search for its phrases in a sentence.

A grammar is a parsy parser over tagged words. It gives the words that stand for a phrase, such as
one that means TESTS for "when we are two nil down".
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from parsy import Parser, Result

from pbem.engine.prose.words import Word, english

_MOST_SKIPPED = 7  # fillers and unknown words, between two words of a phrase
_NEEDS_A_PHRASE = ("PLAYER", "NUMBER", "THEY", "STATE", "COUNT", "STANDING")


class Test(NamedTuple):
    """One thing that a rule asks. With no `comparison`, any test of the fact is meant."""

    fact: str
    comparison: str = "="
    number: int = 1


Tests = tuple[Test, ...]  # all of which must hold


class Choice(NamedTuple):
    """A value that a word may give to a key."""

    key: str
    value: Any
    stands_alone: bool = True  # or else the key must be named too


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


def meaning(name: str, value: Any = True, *, is_guess: bool = False) -> list[Word]:
    """What a grammar gives for a phrase."""
    return [Word({name: value}, is_guess=is_guess)]


def with_phrases(words: Sequence[Word], grammar: Parser) -> list[Word]:
    """Puts the meaning of each phrase in its place.

    If more is found by passing over words such as "only" or "too", that is taken as a guess.
    """
    strict = _scan(words, words, grammar)
    if not any(word.means(*_NEEDS_A_PHRASE) and not word.means("FILLER") for word in strict):
        return strict
    passable = {*english()["passable"], "SUBJECT"}
    loosened = [
        replace(word, meanings={**word.meanings, "FILLER": True})
        if all(name in passable for name in word.meanings if name.isupper())
        else word
        for word in words
    ]
    loose = _scan(loosened, words, grammar)
    counts = [sum(word.means(*_NEEDS_A_PHRASE) for word in one) for one in (strict, loose)]
    return [replace(word, is_guess=True) for word in loose] if counts[1] < counts[0] else strict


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
        is_guess = any(word.is_guess for word in phrase)
        kept = ["UNKNOWN", *["IF"] * result.value[0].means("TESTS")]
        found += [word for word in phrase if word.means(*kept)]
        found += [
            replace(
                one, start=phrase[0].start, end=phrase[-1].end, is_guess=is_guess or one.is_guess
            )
            for one in result.value
        ]
    return found
