"""A picture of how a match swung, made of bars that any mail app can draw."""

from collections.abc import Sequence
from dataclasses import dataclass

MOST_BARS = 24


@dataclass(frozen=True, slots=True)
class Picture:
    above: str
    below: str
    bars: Sequence[float]  # from 1, the side above on top, to -1


def picture(above: str, below: str, swing: Sequence[float]) -> Picture | None:
    if len(swing) < 2:
        return None
    count = min(len(swing), MOST_BARS)
    return Picture(above, below, [swing[(len(swing) * (n + 1)) // count - 1] for n in range(count)])
