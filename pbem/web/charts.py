"""The geometry of charts. Every point lies in a square of 100, which a page stretches to fit."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor

_MOST_MARKS = 5
_STEPS = (10, 20, 50, 100, 200, 500, 1000)


@dataclass(frozen=True, slots=True)
class Scale:
    low: float
    high: float
    step: int = 1

    @classmethod
    def around(cls, lines: Sequence[Sequence[float]]) -> "Scale":
        """A scale from one round number to another, with room for every value."""
        least, most = min(map(min, lines)), max(map(max, lines))
        step = next((one for one in _STEPS if most - least <= one * _MOST_MARKS), _STEPS[-1])
        low = floor(least / step) * step
        return cls(low, max(ceil(most / step) * step, low + step), step)

    def height(self, value: float) -> float:
        """A value's distance from the top, as SVG counts."""
        return round(100 * (self.high - value) / (self.high - self.low), 1)

    @property
    def marks(self) -> list[tuple[int, float]]:
        values = range(int(self.low), int(self.high) + 1, self.step)
        return [(value, self.height(value)) for value in values]

    def points(self, values: Sequence[float]) -> str:
        """The `points` of an SVG polyline. A single value is a level line."""
        values = [*values, *values] if len(values) == 1 else values
        return " ".join(
            f"{across(index, len(values)):g},{self.height(value):g}"
            for index, value in enumerate(values)
        )


SWING = Scale(-1.05, 1.05)


def across(index: int, count: int) -> float:
    return round(100 * index / max(count - 1, 1), 1)
