"""The changes that can be made to a lineup. Each raises `Unclear` for a player who isn't in it."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from pbem.prose.dialect import Unclear

END = -1  # as a place; other places count from 0, or back from this one


class Whoever(NamedTuple):
    """Whoever stands at a place in the lineup."""

    place: int


Who = int | Whoever  # a shirt number, or a place


class Move(NamedTuple):
    """One of the functions below, and its arguments after the lineup."""

    change: Callable[..., list[int]]
    arguments: tuple[Any, ...] = ()

    def __call__(self, lineup: list[int]) -> list[int]:
        return self.change(lineup, *self.arguments)

    @property
    def players(self) -> set[Who]:
        """Those who are moved."""
        if self.change is swapped:
            return {*self.arguments}
        first = self.arguments[0] if self.arguments else []
        return {*first} if isinstance(first, list) else {first}

    @property
    def mentioned(self) -> set[Who]:
        return self.players | ({self.arguments[-1]} if self.change is beside else set())

    def is_upset_in(self, lineup: Sequence[int]) -> bool:
        """Whether a player has lost the place given: Gus, in "Gus to third and Tam to first"."""
        is_a_placing = self.change is beside or (self.change is placed and self.arguments[1] != END)
        return is_a_placing and self(list(lineup)) != list(lineup)

    def repeats(self, other: "Move") -> bool:
        return self.change is other.change is swapped and self.players == other.players


def swapped(lineup: list[int], one: Who, other: Who) -> list[int]:
    first, second = _numbers(lineup, [one, other])
    return [{first: second, second: first}.get(number, number) for number in lineup]


def placed(lineup: list[int], some: Sequence[Who], place: int) -> list[int]:
    moved = _numbers(lineup, some)
    rest = [number for number in lineup if number not in moved]
    if place >= len(lineup):
        raise Unclear
    at = place if place >= 0 else max(len(rest) + place + 1, 0)
    return [*rest[:at], *moved, *rest[at:]]


def beside(lineup: list[int], some: Sequence[Who], is_after: bool, other: Who) -> list[int]:
    *moved, anchor = _numbers(lineup, [*some, other])
    rest = [number for number in lineup if number not in moved]
    return placed(lineup, moved, rest.index(anchor) + is_after)


def shifted(lineup: list[int], who: Who, steps: int) -> list[int]:
    (number,) = _numbers(lineup, [who])
    return placed(lineup, [number], min(max(lineup.index(number) + steps, 0), len(lineup) - 1))


def _numbers(lineup: list[int], some: Sequence[Who]) -> list[int]:
    places = [who.place for who in some if isinstance(who, Whoever)]
    if any(not -len(lineup) <= place < len(lineup) for place in places):
        raise Unclear
    numbers = [lineup[who.place] if isinstance(who, Whoever) else who for who in some]
    if len(set(numbers) & set(lineup)) < len(numbers):
        raise Unclear
    return numbers
