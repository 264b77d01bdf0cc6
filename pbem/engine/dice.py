"""Dice that roll the same on every version of Python.

Only `Random.random()` is used: Python makes no such promise for `randint`, `choice` or `shuffle`.
"""

import hashlib
import json
from bisect import bisect
from collections.abc import Iterable, Sequence
from itertools import accumulate
from math import floor
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """A stream of rolls named by a seed and an identity, such as `Dice(seed, "match", 3, 1)`.

    Streams with different names are unrelated, so rolling more of one never moves another.
    """

    def __init__(self, seed: str | int, *identity: str | int) -> None:
        name = json.dumps([str(seed), *identity]).encode()
        self.random = Random(int.from_bytes(hashlib.sha256(name).digest())).random

    def d(self, sides: int) -> int:
        """One die: 1 to `sides`."""
        return floor(self.random() * sides) + 1

    def roll(self, count: int, sides: int) -> list[int]:
        return [self.d(sides) for _ in range(count)]

    def chance(self, percent: float) -> bool:
        """True `percent` times in 100."""
        return self.random() * 100 < percent

    def pick(self, choices: Sequence[T]) -> T:
        return choices[floor(self.random() * len(choices))]

    def weighted(self, choices: Sequence[T], weights: Iterable[float]) -> T:
        totals = list(accumulate(weights))
        return choices[bisect(totals, self.random() * totals[-1])]

    def shuffled(self, things: Iterable[T]) -> list[T]:
        deck = list(things)
        for last in range(len(deck) - 1, 0, -1):
            other = floor(self.random() * (last + 1))
            deck[last], deck[other] = deck[other], deck[last]
        return deck
