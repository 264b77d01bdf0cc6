"""Elo ratings."""

from collections.abc import Iterable, Mapping
from itertools import combinations
from statistics import fmean

from pbem.league.cards import Outcome

NEWCOMER = 1500.0
MOST_AT_STAKE = 32


def ratings(opening: Mapping[int, float], outcomes: Iterable[Outcome]) -> dict[int, float]:
    """Each entrant's rating after these outcomes.

    Partners are rated by their mean. Among many sides, the winner has beaten each of them.
    """
    rating = dict(opening)
    for outcome in outcomes:
        sides = outcome.fixture.sides
        strength = [fmean(rating[entrant] for entrant in side) for side in sides]
        for one, other in combinations(range(len(sides)), 2):
            if outcome.winner not in (one, other, None):
                continue
            earned = 0.5 if outcome.winner is None else float(outcome.winner == one)
            expected = 1 / (1 + 10 ** ((strength[other] - strength[one]) / 400))
            change = MOST_AT_STAKE * (earned - expected) / (len(sides) - 1)
            for entrant in sides[one]:
                rating[entrant] += change
            for entrant in sides[other]:
                rating[entrant] -= change
    return rating
