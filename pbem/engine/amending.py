"""Reads what a mail does to standing orders, by its proper lines and its plain words together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from pbem.engine.game import AnyGame
from pbem.engine.prose.opponents import Opponent
from pbem.engine.reading import Line, Reading, read_lines, squash

AFRESH = "START AFRESH"
_AFRESH = {"startafresh", "startfresh", "freshstart"}
_MOST_REREADINGS = 3


@dataclass(frozen=True, slots=True)
class Amendment:
    """What is taken at once, and what is only proposed on top of that."""

    typed: Any = None  # the proper lines' orders, for `merge_orders`
    orders: Any = None  # the whole orders afterwards, if plain words had a part in them
    proposal: Any = None  # the whole orders if the `guessed` words are accepted
    guessed: tuple[Line, ...] = ()

    def in_force(self, game: AnyGame, standing: Any) -> Any:
        if self.orders is not None:
            return self.orders
        return standing if self.typed is None else game.merge_orders(standing, self.typed)[0]


def read_amendment(
    game: AnyGame,
    lines: Sequence[Line],
    roster: Any,
    standing: Callable[[], Any],
    opponents: Callable[[], Sequence[Opponent]] = tuple,
) -> Reading[Amendment]:
    """`standing` and `opponents` are called only if there are plain words to read."""
    afresh = {line.number for line in lines if squash(line.text) in _AFRESH}
    lines = [line for line in lines if line.number not in afresh]
    read_typed = partial(read_lines, partial(game.read_orders, roster=roster))
    typed = read_typed(lines)
    if not afresh and not _left_by(typed, lines):
        return _with_value(typed, Amendment(typed.value) if typed.found else None)
    before = game.default_orders() if afresh else standing()

    def read_prose(typed: Reading[Any]) -> Reading[Any]:
        base = Amendment(typed.value).in_force(game, before)
        prose = game.read_prose(_left_by(typed, lines), base, roster, opponents())
        return Reading() if prose.is_guess and prose.value == base else prose

    prose = None
    proper, doubted = typed, set[int]()
    for _ in range(_MOST_REREADINGS):
        if more := _doubtful_lines(proper, lines):
            doubted |= more
            proper = read_typed([line for line in lines if line.number not in doubted])
    if doubted:
        prose = read_prose(proper)
        typed, prose = (proper, prose) if doubted <= prose.taken else (typed, None)
    if typed.errors:
        return _with_value(typed, Amendment(typed.value))
    prose = prose or read_prose(typed)
    proper_only = Amendment(typed.value).in_force(game, before) if afresh else None
    if prose.is_guess:
        guessed = tuple(line for line in _left_by(typed, lines))
        amendment = Amendment(typed.value, proper_only, prose.value, guessed)
    else:
        amendment = Amendment(typed.value, prose.value if prose.found else proper_only)
    return Reading(
        amendment if typed.found or prose.found or afresh else None,
        warnings=typed.warnings,
        taken=typed.taken | prose.taken | afresh,
        passed_over=[x for x in typed.passed_over if x.number not in prose.taken] + prose.passed_over,
    )


def _left_by(typed: Reading[Any], lines: Sequence[Line]) -> list[Line]:
    """The lines, and the ends of lines, that the proper reader didn't take."""
    left = [line for line in lines if line.text.strip() and line.number not in typed.taken]
    return sorted([*left, *typed.passed_over], key=lambda line: line.number)


def _doubtful_lines(typed: Reading[Any], lines: Sequence[Line]) -> set[int]:
    """Lines that the proper reader refused or read in part, and that may be plain words instead."""
    troubled = {problem.line for problem in (*typed.errors, *typed.warnings)}
    troubled |= {line.number for line in typed.passed_over}
    return {line.number for line in lines if line.number in troubled and not _is_proper(line.text)}


def _is_proper(text: str) -> bool:
    """Whether it is plainly meant as a proper line, such as "Score 1-0 OFF=Wsap" or "LINEUP: 3 3"."""
    key, mark, _ = text.partition("=" if "=" in text else ":")
    word = key.split()[-1] if key.split() else ""
    return bool(mark) and (key[-1:].isalpha() if mark == "=" else word == "LINEUP") or (mark == "=" and word.isupper())


def _with_value(reading: Reading[Any], value: Amendment | None) -> Reading[Amendment]:
    return Reading(value, reading.errors, reading.warnings, reading.taken, reading.passed_over)
