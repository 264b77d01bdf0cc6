"""Races several climbs, since one alone often ends on a low peak. The best get more time."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np

from pbem.lab.search.arena import Arena
from pbem.lab.search.climbing import MATCHES_A_CLIMB, Peak, climb, near, polished
from pbem.lab.search.trials import Goal

_SHARE_FOR_STARTS = 0.45
_MOST_STARTS = 16
_STARTS_FOR_ONE_FROM_A_RIVAL = 6
_LEFT_IN_EACH_HEAT = (4, 2, 1)
_SHARE_TO_CLIMB_AGAIN = 0.4  # of a side's time in a heat
_SHARE_FOR_A_PLAY_OFF, _MOST_FOR_A_PLAY_OFF = 0.03, 0.15
_MATCHES_FOR_A_PLAY_OFF = 2000  # with fewer, luck would often pick the winner


def best_side(arena: Arena, goal: Goal, until: float, rivals: Sequence[Peak]) -> Peak:
    """The winner of a play-off between the best of the `rivals` and what a race finds."""
    share = until - arena.spent
    enough = _MATCHES_FOR_A_PLAY_OFF / max(arena.matches_in(share), 1)
    for_play_off = share * float(np.clip(enough, _SHARE_FOR_A_PLAY_OFF, _MOST_FOR_A_PLAY_OFF))
    (rival,) = play_off(arena, goal, rivals, for_play_off)
    finalists = race(arena, goal, until - for_play_off, rival)
    return play_off(arena, goal, [rival, *finalists], until - arena.spent)[0]


def race(arena: Arena, goal: Goal, until: float, rival: Peak | None = None) -> list[Peak]:
    """Climbs from as many starts as the budget allows, and improves ever fewer of the peaks.

    Returns those that went into the last two heats, and the one that came out.
    """
    share = until - arena.spent
    for_starts = share * _SHARE_FOR_STARTS
    starts = int(np.clip(arena.matches_in(for_starts) / MATCHES_A_CLIMB, 1, _MOST_STARTS))
    first = rival and near(arena, rival, goal)
    origins = cycle([first, *[None] * (_STARTS_FOR_ONE_FROM_A_RIVAL - 1)])
    ends = arena.ends(arena.spent + for_starts, starts)
    peaks = [*filter(None, [climb(arena, goal, end, next(origins)) for end in ends])]
    if rival and starts == 1:  # a short climb may end lower than it began
        peaks.append(rival)
    heats = [left for left in _LEFT_IN_EACH_HEAT if left == 1 or 2 * left <= len(peaks)]
    finalists: list[Peak] = []
    for left, end in zip(heats, arena.ends(until, len(heats)), strict=True):
        peaks = play_off(arena, goal, peaks, share * _SHARE_FOR_A_PLAY_OFF / 2, left)
        finalists = [*finalists[-2:], *peaks]
        improve = polished if left == 1 else _climbed_again
        ends = arena.ends(end, len(peaks))
        peaks = [improve(arena, goal, *one) for one in zip(ends, peaks, strict=True)]
    return [*finalists, *peaks]


def _climbed_again(arena: Arena, goal: Goal, until: float, peak: Peak) -> Peak:
    """Loosens a side so that several choices can change together, and polishes the result."""
    share, start = until - arena.spent, near(arena, peak, goal)
    if other := climb(arena, goal, arena.spent + share * _SHARE_TO_CLIMB_AGAIN, start):
        (peak,) = play_off(arena, goal, [peak, other], share * _SHARE_FOR_A_PLAY_OFF)
    return polished(arena, goal, until, peak)


def play_off(
    arena: Arena, goal: Goal, peaks: Sequence[Peak], share: float, left: int = 1
) -> list[Peak]:
    """The worse half drops out of each round, until so many are left."""
    rounds = (max(len(peaks) - 1, 0) // left).bit_length()
    for _ in range(rounds):
        rates = arena.rates([(one.side, goal) for one in peaks], arena.matches_in(share) / rounds)
        ranked = sorted(zip(rates, peaks, strict=True), key=lambda one: -one[0].share)
        peaks = [peak for _, peak in ranked[: max((len(peaks) + 1) // 2, left)]]
    return list(peaks)
