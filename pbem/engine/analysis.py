"""Helps a game's `swing`, `account_for_orders` and `scout` to read stored events."""

from collections import Counter
from collections.abc import Iterable, Sequence

from pbem.engine.events import Record

MOST_BEFORE_THE_END = 0.9  # only the result reaches the end of the scale


def of_kind(kind: str, *matches: Sequence[Record]) -> list[Record]:
    return [event for events in matches for event in events if event["kind"] == kind]


def sign_of(name: str, side: Sequence[str]) -> int:
    """1 for one of this side, and -1 for an opponent."""
    return 1 if name in side else -1


def swing_curve(leads: Iterable[float], result: int) -> list[float]:
    """A swing that starts level, follows the leads, and ends on 1, -1, or 0 for a draw."""
    most = MOST_BEFORE_THE_END
    return [0, *(round(max(-most, min(lead, most)), 2) for lead in leads), result]


def commonest(things: Iterable[str], most: int = 1) -> list[str]:
    """The `most` commonest things. The first seen wins a tie."""
    return [thing for thing, _ in Counter(things).most_common(most)]


def how_often(times: int) -> str:
    return {1: "once", 2: "twice"}.get(times, f"{times} times")
