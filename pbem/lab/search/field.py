"""Grows a field by double oracle: find its best mixture, add what beats that, and go again."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import combinations, cycle

import numpy as np
from numpy.typing import NDArray

from pbem.engine.dice import Dice
from pbem.engine.odds import Rate
from pbem.lab.search.arena import Arena
from pbem.lab.search.climbing import MATCHES_A_CLIMB, Peak, climb, polished
from pbem.lab.search.likings import Likings
from pbem.lab.search.racing import play_off, race
from pbem.lab.search.sides import Mixture, Side, blend, evenly
from pbem.lab.search.trials import Goal

_STARTERS = 6  # of the newcomers and experts, who join the field
# Shares of the budget for growing
_FOR_STARTERS, _FOR_THE_RACE, _FOR_SETTLING = 0.02, 0.3, 0.08
_SHORTEST_STEP, _LONGEST_STEP = 0.03, 0.2

_RACERS = 3  # who join the field
_MATCHES_A_STEP = 2 * MATCHES_A_CLIMB
_MATCHES_TO_PLACE = 0.04  # a new side, in steps
_SHARE_TO_PICK_A_SIDE = 0.25
_KEPT_OF_A_TARGET = 0.3  # so that a reply has to do more than beat the latest side
_SETTLINGS = 3
_IN_THE_RUNNING = 0.45  # against the mixture
_HEDGES, _LUCK_OF_A_SIDE = 20, 0.012  # in wins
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

    def in_the_running(self) -> list[Side]:
        return [side for side in self.labels if self.worth(side) >= _IN_THE_RUNNING]

    def ranking(self) -> list[Side]:
        """The mixture's sides by their shares, and then the rest by how they do against it."""
        return sorted(self.labels, key=lambda one: (-self.mixture.get(one, 0), -self.worth(one)))

    def admit(self, arena: Arena, peak: Peak, matches: float) -> None:
        """Adds a side, unless it is there already, and plays it against the rest."""
        if peak.side in self.labels:
            return
        pairs = [(peak.side, other) for other in self.labels]
        self.labels[peak.side] = f"Side {len(self.labels) + 1}"
        if peak.likings is not None:
            self.likings[peak.side] = peak.likings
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

    def hedge(self, dice: Dice) -> None:
        """Averages the mixtures for tables that differ from ours by about as much as luck could.

        The exact mixture leans on a few sides that were lucky, and a new side can pick on those.
        """
        sides = self.in_the_running()
        table = np.array([[self.wins(one, other) for other in sides] for one in sides])
        luck, total = np.random.RandomState(dice.d(2**31)), np.zeros(len(sides))
        for _ in range(_HEDGES):
            each = luck.normal(0, _LUCK_OF_A_SIDE, len(sides))
            total += unbeatable_shares((table + each[:, None] - each).tolist())
        shares = zip(sides, _without_tiny(total), strict=True)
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
    last_step = until - share * _FOR_SETTLING
    for number, (seek, length) in enumerate(cycle(_STEPS), start=1):
        if arena.spent >= last_step:
            break
        arena.doing = f"Seeking reply {number}"
        target = blend(found.mixture, target, _KEPT_OF_A_TARGET)
        if peak := seek(arena, found, target, min(arena.spent + step * length, last_step)):
            found.admit(arena, peak, arena.matches_in(step * _MATCHES_TO_PLACE))
    arena.doing = "Settling the mixture"
    matches = arena.matches_in(until - arena.spent) / _SETTLINGS
    for _ in range(_SETTLINGS):
        found.play(arena, combinations(found.in_the_running(), 2), matches)
    found.hedge(arena.dice())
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
    return _without_tiny(total)


def _without_tiny(weights: NDArray[np.float64]) -> list[float]:
    kept = weights * (weights >= min(_LEAST_SHARE * weights.sum(), weights.max()))
    return [float(share) for share in kept / kept.sum()]


def _starters(arena: Arena, everyone: Mixture, share: float) -> Field:
    arena.doing = "Playing the known sides"
    labels = {side: label for label, side in (arena.experts | arena.newcomers).items()}
    matches = arena.matches_in(share)
    rates = arena.rates([(side, Goal(everyone)) for side in labels], matches * 0.8)
    ranked = sorted(zip(rates, labels, strict=True), key=lambda one: -one[0].share)
    found = Field({side: labels[side] for _, side in ranked[:_STARTERS]})
    found.play(arena, combinations(found.labels, 2), matches * 0.2)
    return found


def _new_orders(arena: Arena, found: Field, target: Mixture, until: float) -> Peak:
    """Polishes only the orders of whichever side does best, in the field or out of it."""
    known = dict.fromkeys([*found.labels, *arena.newcomers.values(), *arena.experts.values()])
    share = (until - arena.spent) * _SHARE_TO_PICK_A_SIDE
    (start,) = play_off(arena, Goal(target), [*map(found.peak, known)], share)
    peak = polished(arena, Goal(target, start.side.sign_up), until, start)
    return Peak(peak.side) if start.likings is None else peak  # its likings lack the sign-up


def _changed_side(arena: Arena, found: Field, target: Mixture, until: float) -> Peak | None:
    """Polishes a side that the search wrote: one drawn from the mixture, or else the best."""
    drawn = arena.dice().weighted(list(found.mixture), found.mixture.values())
    side = next((one for one in (drawn, *found.ranking()) if one in found.likings), None)
    return side and polished(arena, Goal(target), until, found.peak(side))


def _new_side(arena: Arena, found: Field, target: Mixture, until: float) -> Peak | None:
    return climb(arena, Goal(target), until)


_A_ROUND = [(_new_orders, 0.22), (_new_orders, 0.22), (_changed_side, 0.35)]
_STEPS = [*_A_ROUND, *_A_ROUND, (_new_side, 0.5)]  # each with its length, in steps
