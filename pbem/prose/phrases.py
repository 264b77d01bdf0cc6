"""What a game's phrases can mean, and the search for them in a sentence.

A grammar gives the words that stand for a phrase, such as one that means TESTS for "when we are
two nil down".
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from parsy import Parser

from pbem.prose.parsers import Stream, openings
from pbem.prose.words import Word, any_means, english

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


def stands_alone(word: Word) -> bool:
    """Whether a word is a value that needs no key beside it."""
    return any(choice.stands_alone for choice in word.meanings.get("VALUE", ()))


def is_nameable(word: Word) -> bool:
    """Whether a word is a key or such a value, and no filler."""
    return not word.means("FILLER") and (word.means("KEY") or stands_alone(word))


def tests_in(word: Word) -> list[Test]:
    return [test for tests in word.meanings.get("TESTS", ()) for test in tests]


def subjects_of(word: Word) -> list[str]:
    """The facts that a word mentions, whoever they are about."""
    bare = [word.meanings[tag] for tag in ("COUNT", "STATE", "TOPIC") if word.means(tag)]
    is_incidental = word.means("FILLER", "VALUE", "KEY")
    return [test.subject for test in tests_in(word)] + ([] if is_incidental else bare)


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
    at, stream, may_open = 0, Stream(words), openings(grammar)
    while at < len(words):
        is_idle = words[at].means("PAUSE") or may_open.isdisjoint(words[at].meanings)
        result = None if is_idle else grammar(stream, at)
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
    opening = next((at for at, word in enumerate(phrase) if word.means("IF")), 0)
    kept = [word for word in phrase[:opening] if is_test and word.means("VALUE")]  # "run when"
    kept += [word for word in phrase if word.is_unknown or (is_test and word.means("IF"))]
    stated = {"STATED": True} if given[0].means("TESTS", "MOVE") and _has_is(phrase) else {}
    is_guess = any(word.is_guess for word in (*phrase, *given))
    start, end = phrase[0].start, phrase[-1].end
    return kept + [Word({**one.meanings, **stated}, start, end, is_guess=is_guess) for one in given]


def _has_is(phrase: Sequence[Word]) -> bool:
    """True of "we're behind" and "Tam is first", but not of "my lineup is 4, 7, 9"."""
    is_a_list = any_means(phrase, "LINEUP", "STARTERS", "SUBS")
    return any_means(phrase, "is", "are", "am", "s") and not is_a_list
