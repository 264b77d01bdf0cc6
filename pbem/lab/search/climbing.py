"""Finds a good side for one goal, with the separable CMA-ES of the `cmaes` package.

A generation is many candidates with a few matches each. No one of them is rated well, but their
mean moves towards what wins, and the mean is the side that is found.
"""

from math import inf, sqrt
from typing import NamedTuple

import numpy as np
from cmaes import SepCMA

from pbem.lab.search.arena import Arena
from pbem.lab.search.likings import Likings
from pbem.lab.search.polishing import polish
from pbem.lab.search.sides import Side
from pbem.lab.search.trials import Goal

MATCHES_A_CLIMB = 50_000  # enough to get near a peak from nowhere

# The generations of a climb; and how far candidates stray, until what share of it
_FROM_NOWHERE = 60, ((1.0, 0.75), (0.6, 1.0))
_FROM_A_SIDE = 24, ((0.6, 0.7), (0.4, 1.0))  # fewer and larger, since luck has more to spoil
_FEWEST_PAIRS, _MOST_PAIRS = 4, 200
_FEWEST_MATCHES_EACH = 12  # fewer, and reading a candidate would cost more than playing it
_COST_OF_A_WORD = 0.001  # in wins, so that orders which do nothing die out


class Peak(NamedTuple):
    side: Side
    likings: Likings | None = None  # that wrote it, if the search did


def climb(arena: Arena, goal: Goal, until: float, start: Likings | None = None) -> Peak | None:
    """Climbs until this share of the budget is spent. None if it met no legal side."""
    matches = arena.matches_in(until - arena.spent)
    mean = np.zeros(len(arena.questions)) if start is None else start
    generations, stages = _FROM_NOWHERE if start is None else _FROM_A_SIDE
    # A short climb has fewer generations, since small ones wander.
    a_generation = max(matches / generations, sqrt(matches * _FEWEST_MATCHES_EACH))
    size = 2 * int(np.clip(a_generation / _FEWEST_MATCHES_EACH / 2, _FEWEST_PAIRS, _MOST_PAIRS))
    each = max(2 * int(a_generation / size / 2), _FEWEST_MATCHES_EACH)
    dice = arena.dice()
    began, best = arena.spent, None
    for sigma, share in stages:
        optimiser = SepCMA(mean, sigma, seed=dice.d(2**31), population_size=size)
        while not best or arena.spent < began + (until - began) * share:
            best = _breed(optimiser, arena, goal, each) or best
            if arena.spent >= until:
                break
        mean = optimiser.mean
    written = arena.trials.candidate(mean, goal.sign_up)
    return Peak(written[0], mean) if written else best


def _breed(optimiser: SepCMA, arena: Arena, goal: Goal, matches_each: int) -> Peak | None:
    """Plays one generation, and returns its best. Mirrored pairs cancel some of the luck."""
    drawn = [optimiser.ask() for _ in range(optimiser.population_size // 2)]
    candidates = [one for likings in drawn for one in (likings, 2 * optimiser.mean - likings)]
    tried, dice = arena.try_out(candidates, goal, matches_each), arena.dice()
    losses = [
        # Without the blur, the cost of words alone would settle the many ties.
        _COST_OF_A_WORD * _words(one[0]) - goal.rate(one[1]).share - dice.random() / matches_each
        if one
        else inf
        for one in tried
    ]
    optimiser.tell(list(zip(candidates, losses, strict=True)))
    first = losses.index(min(losses))
    return Peak(best[0], candidates[first]) if (best := tried[first]) else None


def polished(arena: Arena, goal: Goal, until: float, peak: Peak) -> Peak:
    start = near(arena, peak, goal) if peak.likings is None else peak.likings
    likings = polish(arena, goal, until, start)
    written = arena.trials.candidate(likings, goal.sign_up)
    return Peak(written[0], likings) if written else peak


def near(arena: Arena, peak: Peak, goal: Goal) -> Likings:
    """Where to start a climb from this side."""
    if peak.likings is None:
        return arena.questions.imitating(peak.side, goal.sign_up)
    return arena.questions.near(peak.likings, goal.sign_up)


def _words(side: Side) -> int:
    return sum(not word.isdecimal() for word in side.orders.split())
