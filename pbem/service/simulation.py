"""Plays fresh copies of two sides many times, with no installation."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from pbem.engine.dice import Dice
from pbem.engine.game import AnyGame
from pbem.engine.match import Entrant, Match
from pbem.engine.reading import Line
from pbem.engine.refusal import Refusal
from pbem.reports.guide import guide_to

Side = Entrant[Any, Any]
Totals = Counter[tuple[str, int | str]]

Task = TypeVar("Task")
Done = TypeVar("Done")

_SHARES_FOR_EACH_JOB = 32  # so that a job on a slower core keeps nobody waiting for long


def read_side(game: AnyGame, lines: Sequence[Line], source: str) -> Side:
    """A sign-up, and then orders."""
    sign_up = game.read_sign_up(lines, Dice("simulate"), trial=True)
    if not sign_up.found:
        raise Refusal(f"{source} has no sign-up. Begin it like this:\n{guide_to(game).sign_up}")
    first = sign_up.value[0] if sign_up.value and not sign_up.errors else None
    orders = game.read_orders(lines, first and first.roster)
    if not first or orders.errors:
        raise Refusal("\n".join(f"{source}: {fault}" for fault in sign_up.errors + orders.errors))
    standing = game.default_orders()
    if orders.value is not None:
        standing, _ = game.merge_orders(standing, orders.value)
    return Entrant(first.name, first.roster, standing)


def match_between(home: Side, away: Side) -> Match[Any, Any]:
    if away.name == home.name:
        away = replace(away, name=f"{away.name} (away)")
    return Match([[home], [away]])


def shared_out(work: Callable[[Task], Done], tasks: Sequence[Task], jobs: int) -> Iterator[Done]:
    """In the order of the tasks, however many processes do them."""
    if jobs == 1:
        yield from map(work, tasks)
        return
    pool = ProcessPoolExecutor(jobs, initializer=_Job.take_on, initargs=(work,))
    try:
        yield from pool.map(_Job.do, tasks)
    finally:
        pool.shutdown(cancel_futures=True)


class _Job:
    """A process is handed its work once, so what a game prepares lasts from task to task."""

    _work: Callable[[Any], Any]

    @classmethod
    def take_on(cls, work: Callable[[Any], Any]) -> None:
        cls._work = staticmethod(work)

    @classmethod
    def do(cls, task: Any) -> Any:
        return cls._work(task)


def simulate(
    game: AnyGame, home: Side, away: Side, games: int, seed: str, jobs: int = 1
) -> dict[str, Any]:
    """Each game has its own dice, so the figures don't depend on `jobs`."""
    count = min(games, jobs * _SHARES_FOR_EACH_JOB)
    shares = [range(share, games, count) for share in range(count)]
    play = partial(_play, game, match_between(home, away), seed)
    counts, beginnings, ends = zip(*shared_out(play, shares, jobs), strict=True)
    totals: Totals = Counter()
    for counted in counts:
        totals.update(counted)
    figures: dict[str, Any] = {
        "games": games,
        "win": totals["winner", 0] / games,
        "length": totals["length", 0] / games,
        "seconds": max(ends) - min(beginnings),
    }
    for name in dict.fromkeys(
        name for name, _ in totals if name not in ("winner", "length", "finish")
    ):
        figures[name] = [totals[name, side] / games for side in (0, 1)]
    if game.finishes:
        figures["finishes"] = {name: totals["finish", name] / games for name in game.finishes}
    return figures


def _play(
    game: AnyGame, match: Match[Any, Any], seed: str, numbers: range
) -> tuple[Totals, float, float]:
    """The totals, and when the first game began and the last one ended."""
    totals: Totals = Counter()
    began = time.perf_counter()
    for number in numbers:
        result = game.play(match, Dice(seed, number), record=False)
        totals["winner", -1 if result.winner is None else result.winner] += 1
        totals["length", 0] += result.length
        totals["finish", result.finish] += 1
        for name, by_side in (("score", result.score or ()), *result.tallies.items()):
            for side, count in enumerate(by_side):
                totals[name, side] += count
    return totals, began, time.perf_counter()
