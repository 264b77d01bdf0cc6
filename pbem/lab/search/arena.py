"""Plays a search's matches on all cores, and keeps count of its budget."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from math import ceil, inf
from operator import methodcaller
from typing import Any

from pbem.engine.dice import Dice
from pbem.engine.game import AnyGame
from pbem.engine.odds import Rate
from pbem.lab.search import sides
from pbem.lab.search.invented import space_of
from pbem.lab.search.likings import Likings, Questions
from pbem.lab.search.sides import Side
from pbem.lab.search.trials import Goal, Outcomes, Series, Trials
from pbem.lab.simulation import workers

_MATCHES_A_TASK = 50
_TASKS_FOR_EACH_JOB = 4  # in a generation
_FIRST_GUESS_OF_PACE = 200  # matches a second in each job
_FEWEST_MATCHES_TO_TIDY, _MOST_MATCHES_TO_TIDY = 30, 100


@dataclass(frozen=True, slots=True)
class Budget:
    """A search ends when either runs out. With matches alone, its seed fixes all that it finds."""

    seconds: float = inf
    matches: float = inf


class Arena:
    """Every call rolls dice that no other has used. Matches are played inside `open()`."""

    def __init__(self, game: AnyGame, budget: Budget, seed: str = "1", jobs: int = 1) -> None:
        self._began = time.monotonic()
        self.game, self._budget, self._seed, self._jobs = game, budget, seed, jobs
        self.builds = sides.ready_made(game, space_of(game))
        self.experts = sides.experts(game)
        self.newcomers = {
            f"{build} with {name}": side
            for build, by_strategy in self.builds.items()
            for name, side in by_strategy.items()
        } or self.experts
        sign_ups = [
            side.sign_up for one in self.builds.values() for side in islice(one.values(), 1)
        ]
        self.questions = Questions(game, sign_ups)
        self.trials = Trials(game, self.questions)
        self.doing = ""  # for the progress bar
        self.played = self.tried = self.refused = 0  # matches; candidates; illegal ones
        self._draws = 0
        self._seconds_to_set_up = self.seconds

    @contextmanager
    def open(self, show_progress: Callable[[str, float], None] = lambda *_: None) -> Iterator[None]:
        with workers(partial(_call, self.trials), self._jobs) as self._map:
            self._show_progress = show_progress
            yield

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    @property
    def spent(self) -> float:
        """The share of the budget that has gone."""
        return max(self.seconds / self._budget.seconds, self.played / self._budget.matches)

    def matches_in(self, share: float) -> float:
        """About how many matches this share of the budget pays for."""
        guessed = _FIRST_GUESS_OF_PACE * self._jobs
        pace = (self.played + guessed) / (self.seconds - self._seconds_to_set_up + 1)
        return max(share, 0) * min(self._budget.matches, self._budget.seconds * pace)

    def ends(self, until: float, count: int) -> list[float]:
        """When each of so many equal parts ends, from now until this share of the budget."""
        began = self.spent
        return [began + (until - began) * part / count for part in range(1, count + 1)]

    def dice(self) -> Dice:
        return Dice(self._fresh_name())

    def rates(self, trials: Sequence[tuple[Side, Goal]], matches: float) -> list[Rate]:
        """Each side's rate at its goal, from this many matches in all."""
        found = self.outcomes(trials, matches)
        return [goal.rate(outcomes) for (_, goal), outcomes in zip(trials, found, strict=True)]

    def outcomes(self, trials: Sequence[tuple[Side, Goal]], matches: float) -> list[Outcomes]:
        each = 2 * max(int(matches / max(len(trials), 1) / 2), 1)
        firsts, tasks = range(0, each, _MATCHES_A_TASK), []
        for side, goal in trials:
            whole = self._series(goal, each)
            for first in firsts:
                opponents = whole.opponents[first : first + _MATCHES_A_TASK]
                part = replace(whole, opponents=opponents, first=first)
                tasks.append(methodcaller("outcomes", side, part))
        done, totals = self._map(tasks), []
        for _ in trials:
            totals.append(sum(islice(done, len(firsts)), Counter[str]()))
            self._count(each)
        return totals

    def try_out(
        self, candidates: Sequence[Likings], goal: Goal, matches_each: int
    ) -> list[tuple[Side, Outcomes] | None]:
        """Writes, reads and plays each candidate. None stands for one that is illegal."""
        series = self._series(goal, matches_each)
        size = ceil(len(candidates) / (self._jobs * _TASKS_FOR_EACH_JOB))
        tasks = [
            methodcaller("try_out", candidates[first : first + size], goal.sign_up, series)
            for first in range(0, len(candidates), size)
        ]
        tried = list(chain.from_iterable(self._map(tasks)))
        self.tried += len(tried)
        self.refused += tried.count(None)
        self._count(len(tried) * matches_each)  # even if illegal, so that the budget always ends
        return tried

    def tidied(self, untidy: Sequence[Side], goal: Goal, matches: float) -> list[Side]:
        """The sides without orders that change nothing. With too few matches to tell, as given."""
        pieces = sum(1 + side.orders.count("\n") + side.orders.count("=") for side in untidy)
        each = min(int(matches / max(pieces, 1)), _MOST_MATCHES_TO_TIDY)
        if each < _FEWEST_MATCHES_TO_TIDY:
            return list(untidy)
        series, tidy = self._series(goal, each), []
        for side, played in self._map([methodcaller("tidied", side, series) for side in untidy]):
            tidy.append(side)
            self._count(played)
        return tidy

    def _series(self, goal: Goal, count: int) -> Series:
        opponents = sides.deal(goal.opponents, count, self.dice())
        return Series(opponents, self._fresh_name(), goal.for_title)

    def _fresh_name(self) -> str:
        self._draws += 1
        return f"{self._seed} {self._draws}"

    def _count(self, matches: int) -> None:
        self.played += matches
        self._show_progress(self.doing, min(self.spent, 1))


def _call(trials: Trials, task: Callable[[Trials], Any]) -> Any:
    return task(trials)
