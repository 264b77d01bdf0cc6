"""Improves a side by small changes, which a climb is too coarse to tell from luck.

Each candidate has a few changes at once, and ridge regression gives each change its share of the
credit. The worst changes drop out in stages, and those that are left clearly ahead are kept.
"""

from collections.abc import Iterable, Sequence
from math import ceil

import numpy as np

from pbem.lab.search.arena import Arena
from pbem.lab.search.likings import Change, Likings, changed
from pbem.lab.search.trials import Goal

_MATCHES_A_SWEEP = 40_000
_MATCHES_A_CHANGE = 80  # in a sweep; with fewer, only some of the changes are tried
_STAGES, _KEPT_OF_A_STAGE = 4, 0.4
_AT_ONCE = 4  # about how many changes a candidate has
_CANDIDATES_A_BATCH, _MATCHES_EACH = 48, 12  # a batch shares its opponents and dice
_SPREAD_OF_A_MATCH, _SPREAD_OF_GAINS = 0.5, 0.04  # standard deviations, in wins
_CLEAR = 1.5  # standard errors


def polish(arena: Arena, goal: Goal, until: float, likings: Likings) -> Likings:
    """Sweeps through the small changes to a side until this share of the budget is spent."""
    sweeps = max(round(arena.matches_in(until - arena.spent) / _MATCHES_A_SWEEP), 1)
    for end in arena.ends(until, sweeps):
        changes = arena.questions.changes(likings, goal.sign_up, arena.dice())
        most = ceil(arena.matches_in(end - arena.spent) / _MATCHES_A_CHANGE)
        if changes := arena.dice().shuffled(changes)[:most]:
            likings = changed(likings, _Sweep(arena, goal, likings, changes).gainful(end))
    return likings


class _Sweep:
    def __init__(
        self, arena: Arena, goal: Goal, likings: Likings, changes: Sequence[Change]
    ) -> None:
        self._arena, self._goal, self._likings, self._changes = arena, goal, likings, changes
        # The two sides of the regression's normal equations
        self._precision = np.eye(len(changes)) / _SPREAD_OF_GAINS**2
        self._evidence = np.zeros(len(changes))

    def gainful(self, until: float) -> list[Change]:
        """The changes that clearly gain, the best last."""
        running = list(range(len(self._changes)))
        for end in self._arena.ends(until, _STAGES):
            while self._arena.spent < end:
                self._play_batch(running)
            covariance = np.linalg.inv(self._precision)
            gains, errors = covariance @ self._evidence, np.sqrt(covariance.diagonal())
            ranked = sorted(range(len(gains)), key=gains.__getitem__)
            running = ranked[-ceil(len(running) * _KEPT_OF_A_STAGE) :]
        return [self._changes[one] for one in ranked if gains[one] > _CLEAR * errors[one]]

    def _play_batch(self, running: Sequence[int]) -> None:
        """The number of changes varies, so that the unchanged side is the measure of them all."""
        dice, usual = self._arena.dice(), min(_AT_ONCE, ceil(len(running) / 3))
        drawn = [
            dice.shuffled(running)[: dice.d(2 * usual) - 1] for _ in range(_CANDIDATES_A_BATCH)
        ]
        tried = self._arena.try_out([*map(self._with, drawn)], self._goal, _MATCHES_EACH)
        played = [(made, one[1]) for made, one in zip(drawn, tried, strict=True) if one]
        if not played:
            return
        design = np.zeros((len(played), len(self._changes)))
        for row, (made, _) in zip(design, played, strict=True):
            row[made] = 1
        design -= design.mean(axis=0)
        wins = np.array([self._goal.rate(outcomes).share for _, outcomes in played])
        weight = _MATCHES_EACH / _SPREAD_OF_A_MATCH**2
        self._precision += weight * design.T @ design
        self._evidence += weight * design.T @ wins

    def _with(self, numbers: Iterable[int]) -> Likings:
        return changed(self._likings, [self._changes[one] for one in numbers])
