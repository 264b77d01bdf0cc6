"""Grows a field by double oracle: find its best mixture, add what beats that, and go again."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from pbem.engine.odds import Rate
from pbem.lab.search.arena import Arena
from pbem.lab.search.climbing import MATCHES_A_CLIMB, Peak, climb, near, polished
from pbem.lab.search.likings import Likings
from pbem.lab.search.racing import race
from pbem.lab.search.sides import Mixture, Side, blend, evenly
from pbem.lab.search.trials import Goal

_STARTERS = 4  # of the newcomers and experts, who join the field
# Shares of the budget for growing
_FOR_STARTERS, _FOR_THE_RACE, _FOR_SETTLING = 0.02, 0.45, 0.07
_SHORTEST_STEP, _LONGEST_STEP = 0.03, 0.2

_RACERS = 3  # who join the field
_MATCHES_A_STEP = 2 * MATCHES_A_CLIMB
_CLIMBS_IN_A_CYCLE = 5  # one from nowhere, and the others from a strong side
_CLIMB_FROM_A_SIDE, _MATCHES_TO_PLACE = 0.35, 0.05  # as shares of a step
_KEPT_OF_A_TARGET = 0.3  # so that a reply has to do more than beat the latest side
_SETTLINGS = 3
_IN_THE_RUNNING = 0.46  # against the mixture
_STEPS_TO_SOLVE = 2000
_LEAST_SHARE = 0.01


@dataclass(slots=True)
class Field:
    labels: dict[Side, str] = field(default_factory=dict)
    mixture: Mixture = field(default_factory=dict)
    # A saved field has neither of these.
    likings: dict[Side, Likings] = field(default_factory=dict)
    rates: dict[tuple[Side, Side], Rate] = field(default_factory=dict)

    @classmethod
    def of_equals(cls, sides: Mapping[str, Side]) -> "Field":
        return cls({side: label for label, side in sides.items()}, evenly(sides.values()))

    def peak(self, side: Side) -> Peak:
        return Peak(side, self.likings.get(side))

    def wins(self, side: Side, other: Side) -> float:
        rate = self.rates.get((side, other))
        return rate.share if rate else 0.5

    def worth(self, side: Side) -> float:
        return sum(share * self.wins(side, other) for other, share in self.mixture.items())

    def ranking(self) -> list[Side]:
        """The mixture's sides by their shares, and then the rest by how they do against it."""
        return sorted(self.labels, key=lambda one: (-self.mixture.get(one, 0), -self.worth(one)))

    def admit(self, arena: Arena, peak: Peak, matches: float) -> None:
        """Adds a side that the search wrote, unless it is known, and plays it against the rest."""
        if peak.likings is None or peak.side in self.labels:
            return
        pairs = [(peak.side, other) for other in self.labels]
        self.likings[peak.side] = peak.likings
        self.labels[peak.side] = f"Side {len(self.likings)}"
        self.play(arena, pairs, matches)
        self.play(arena, combinations(self.mixture, 2), matches / 2)

    def play(self, arena: Arena, pairs: Iterable[tuple[Side, Side]], matches: float) -> None:
        """Plays these pairs some more, and works the mixture out again."""
        pairs = list(pairs)
        rates = arena.rates([(one, Goal({other: 1})) for one, other in pairs], matches)
        for (one, other), rate in zip(pairs, rates, strict=True):
            pooled = Rate.pooled([rate, self.rates.get((one, other), Rate(0, 0))])
            self.rates[one, other], self.rates[other, one] = pooled, pooled.opposite
        table = [[self.wins(one, other) for other in self.labels] for one in self.labels]
        shares = zip(self.labels, unbeatable_shares(table), strict=True)
        self.mixture = {side: share for side, share in shares if share}


def grow(arena: Arena, until: float) -> Field:
    """Searches until this share of the budget is spent."""
    share = until - arena.spent
    target = blend(evenly(arena.newcomers.values()), evenly(arena.experts.values()), 0.5)
    found = _starters(arena, target, share * _FOR_STARTERS)
    arena.doing = "Racing the first sides"
    usual = _MATCHES_A_STEP / max(arena.matches_in(share), 1)
    step = share * float(np.clip(usual, _SHORTEST_STEP, _LONGEST_STEP))
    for racer in race(arena, Goal(target), arena.spent + share * _FOR_THE_RACE)[::-1][:_RACERS]:
        found.admit(arena, racer, arena.matches_in(step * _MATCHES_TO_PLACE))
    last_climb, number = until - share * _FOR_SETTLING, 0
    while arena.spent < last_climb:
        number += 1
        arena.doing = f"Seeking reply {number}"
        target = blend(found.mixture, target, _KEPT_OF_A_TARGET)
        start = _strong_side(found, arena) if number % _CLIMBS_IN_A_CYCLE else None
        end = arena.spent + step * (_CLIMB_FROM_A_SIDE if start else 1)
        peak = _seek(arena, Goal(target), end if end < last_climb - step / 4 else last_climb, start)
        if peak:
            found.admit(arena, peak, arena.matches_in(step * _MATCHES_TO_PLACE))
    arena.doing = "Settling the mixture"
    matches = arena.matches_in(until - arena.spent) / _SETTLINGS
    for _ in range(_SETTLINGS):
        running = [side for side in found.labels if found.worth(side) >= _IN_THE_RUNNING]
        found.play(arena, combinations(running, 2), matches)
    return found


def unbeatable_shares(wins: list[list[float]]) -> list[float]:
    """The mixture that no row of this table beats, by regret matching. Tiny shares become 0."""
    edges = np.array(wins) - 0.5
    regrets, total = np.zeros((2, len(wins))), np.zeros(len(wins))
    mixtures = np.full((2, len(wins)), 1 / len(wins))
    for step in range(1, _STEPS_TO_SOLVE + 1):
        for player in (0, 1):
            gains = edges @ mixtures[1 - player]
            regrets[player] = np.maximum(regrets[player] + gains - gains @ mixtures[player], 0)
            if regret := regrets[player].sum():
                mixtures[player] = regrets[player] / regret
        total += step * mixtures[0]
    total[total < min(_LEAST_SHARE * total.sum(), total.max())] = 0
    return [float(share) for share in total / total.sum()]


def _starters(arena: Arena, everyone: Mixture, share: float) -> Field:
    arena.doing = "Playing the known sides"
    labels = {side: label for label, side in (arena.experts | arena.newcomers).items()}
    matches = arena.matches_in(share)
    rates = arena.rates([(side, Goal(everyone)) for side in labels], matches * 0.8)
    ranked = sorted(zip(rates, labels, strict=True), key=lambda one: -one[0].share)
    found = Field({side: labels[side] for _, side in ranked[:_STARTERS]})
    found.play(arena, combinations(found.labels, 2), matches * 0.2)
    return found


def _seek(arena: Arena, goal: Goal, until: float, start: Peak | None) -> Peak | None:
    """Polishes a side that the search wrote, or else climbs from a known one or from nowhere."""
    if start and start.likings is not None:
        return polished(arena, goal, until, start)
    return climb(arena, goal, until, start and near(arena, start, goal))


def _strong_side(found: Field, arena: Arena) -> Peak:
    """A side in the mixture, drawn by its share."""
    return found.peak(arena.dice().weighted(list(found.mixture), found.mixture.values()))
