"""A strategy, the words that a game allows in one, and how it is consulted in a match."""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from pbem.engine.reading import squash

State = TypeVar("State")  # whatever the game's facts are read from, such as a wrestler in the ring
Value = int | str | tuple[str, ...]

ALWAYS = "ALWAYS"

COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
COMPARISONS_IN_WORDS = {
    "<": "under",
    "<=": "at most",
    "=": "exactly",
    "!=": "not",
    ">=": "at least",
    ">": "over",
}


@dataclass(frozen=True, slots=True)
class Fact(Generic[State]):
    """Something that a WHEN can test: a number out of `values` or, without them, yes or no."""

    read: Callable[[State], int]
    values: Sequence[int] | None = None


@dataclass(frozen=True, slots=True)
class Key:
    """Something that a line can set: one of `words` or `numbers`, or a list of the words."""

    default: Value
    meaning: str
    words: Sequence[str] = ()  # the start of one is enough, if no other starts so
    numbers: range = range(0)
    is_list: bool = False
    only_in_always: bool = False
    also: Mapping[str, str] = field(default_factory=dict)  # other spellings, each with its word


@dataclass(frozen=True, slots=True)
class Vocabulary(Generic[State]):
    facts: Mapping[str, Fact[State]]  # in lower case, such as "opponent hurt"
    keys: Mapping[str, Key]  # in capitals
    exclusive: Sequence[Sequence[str]] = ()  # facts of which at most one holds at a time
    most_whens: int = 12
    falls_through: bool = False  # a line that holds may still leave the choice to a later one
    switched_off: Mapping[str, str] = field(default_factory=dict)  # keys, each with its error


@dataclass(frozen=True, slots=True)
class Condition:
    """One test in a WHEN line. A yes-or-no fact is compared with 1 or 0."""

    fact: str
    comparison: str = "="
    number: int = 1


@dataclass(frozen=True, slots=True)
class When:
    conditions: tuple[Condition, ...]
    settings: Mapping[str, Value]


@dataclass(frozen=True, slots=True)
class Strategy:
    whens: tuple[When, ...] = ()
    always: Mapping[str, Value] = field(default_factory=dict)

    def on_top_of(self, old: "Strategy | None") -> "Strategy":
        """What is in force once this is sent. WHEN lines with an ALWAYS replace the old strategy,
        and so does an empty ALWAYS alone. Anything less changes only what it names."""
        if not old or bool(self.whens) == bool(self.always):
            return self
        whens = list(old.whens)
        for new in self.whens:
            same = (at for at, one in enumerate(whens) if {*one.conditions} == {*new.conditions})
            if (at := next(same, None)) is None:
                whens.append(new)
            else:
                whens[at] = When(new.conditions, {**whens[at].settings, **new.settings})
        return Strategy(tuple(whens), {**old.always, **self.always})


@dataclass(frozen=True, slots=True)
class Strategies:
    """One wrestler's orders. In new orders, None under an opponent drops that strategy."""

    usual: Strategy | None = None
    against: Mapping[str, Strategy | None] = field(default_factory=dict)

    def facing(self, opponents: Sequence[str]) -> Strategy:
        """The first-listed strategy that is for one of these opponents, or else the usual one."""
        if self.against:
            met = set(map(squash, opponents))
            for name, strategy in self.against.items():
                if strategy and squash(name) in met:
                    return strategy
        return self.usual or Strategy()


@dataclass(slots=True)
class Choice:
    label: str  # "WHEN 2" or "ALWAYS", as receipts and events call the line
    settings: Mapping[str, Any]  # every key: from the line, then from ALWAYS, then the default
    own: Mapping[str, Any]  # only what the line itself set


def when_label(number: int) -> str:
    return f"WHEN {number}"


class Playbook(Generic[State]):
    """A strategy made ready for one match. It is consulted every turn, so its loops are plain."""

    def __init__(self, strategy: Strategy, vocabulary: Vocabulary[State]) -> None:
        usual = {name: key.default for name, key in vocabulary.keys.items()} | {**strategy.always}
        self.always = Choice(ALWAYS, usual, strategy.always)
        self._whens = [
            (
                [
                    (vocabulary.facts[test.fact].read, COMPARISONS[test.comparison], test.number)
                    for test in when.conditions
                ],
                Choice(when_label(number), {**usual, **when.settings}, when.settings),
            )
            for number, when in enumerate(strategy.whens, start=1)
        ]

    def choose(self, state: State) -> Choice:
        """The first line that holds."""
        for tests, choice in self._whens:
            for read, compare, number in tests:
                if not compare(read(state), number):
                    break
            else:
                return choice
        return self.always

    def holding(self, state: State) -> list[Choice]:
        """Every line that holds, in order, ending with ALWAYS."""
        lines = []
        for tests, choice in self._whens:
            for read, compare, number in tests:
                if not compare(read(state), number):
                    break
            else:
                lines.append(choice)
        lines.append(self.always)
        return lines
