"""Reports on a grown field: its strongest sides, what beats each, and what none of them uses."""

import re
from collections.abc import Sequence

from pbem.lab.search.arena import Arena
from pbem.lab.search.field import Field
from pbem.lab.search.invented import space_of
from pbem.lab.search.likings import Likings
from pbem.lab.search.racing import play_off
from pbem.lab.search.sections import Figure, Row, Section
from pbem.lab.search.sides import Mixture, Side, blend, evenly, read_roster
from pbem.lab.search.trials import Goal
from pbem.search_space import CONDITION, Option

_FEWEST_SHOWN, _MOST_SHOWN = 3, 8
_SHARE_FOR_BANES, _SHARE_FOR_TIDYING = 0.25, 0.3
_SUSPECTS = 8


def yardsticks(arena: Arena, mixture: Mixture) -> dict[str, Goal]:
    return {
        "Against mixture": Goal(mixture),
        "Against newcomers": Goal(evenly(arena.newcomers.values())),
        "Against experts": Goal(evenly(arena.experts.values())),
    }


def strongest(arena: Arena, found: Field, until: float) -> Section:
    arena.doing = "Rating the strongest"
    ranking = found.ranking()
    shown = ranking[: min(max(len(found.mixture), _FEWEST_SHOWN), _MOST_SHOWN)]
    for_a_bane = (until - arena.spent) * _SHARE_FOR_BANES / len(shown)
    banes = {side: _bane(arena, found, side, for_a_bane) for side in shown}
    named = list(dict.fromkeys([*shown, *banes.values()]))
    everyone = Goal(blend(found.mixture, evenly(ranking), 0.5))
    matches = arena.matches_in(until - arena.spent) * _SHARE_FOR_TIDYING
    tidy = dict(zip(named, arena.tidied(named, everyone, matches), strict=True))
    goals = {
        side: yardsticks(arena, found.mixture) | {"At worst": Goal({tidy[banes[side]]: 1})}
        for side in shown
    }
    trials = [(tidy[side], goal) for side in shown for goal in goals[side].values()]
    rates = iter(arena.rates(trials, arena.matches_in(until - arena.spent)))
    rows = [
        Row(
            found.labels[side],
            tidy[side],
            {"Share": Figure(found.mixture.get(side, 0))}
            | {heading: Figure.of(next(rates)) for heading in goals[side]},
            found.labels[banes[side]],
        )
        for side in shown
    ]
    others = {found.labels[side]: tidy[side] for side in named if side not in shown}
    unused = _unused(arena, found, [*shown, *found.mixture])
    return Section("The strongest sides", rows, others=others, unused=unused)


def _bane(arena: Arena, found: Field, side: Side, share: float) -> Side:
    """What beats this side most often. The field's own rates are too rough to tell."""
    others = [other for other in found.labels if other != side] or [side]
    suspects = sorted(others, key=lambda other: found.wins(side, other))[:_SUSPECTS]
    return play_off(arena, Goal({side: 1}), [*map(found.peak, suspects)], share)[0].side


def _unused(arena: Arena, found: Field, strong: Sequence[Side]) -> dict[str, list[str]]:
    left = set(arena.questions.options)
    for side in strong:
        if side in found.likings:
            left -= _chosen(arena, side, found.likings[side])
        else:
            left -= _perhaps_chosen(arena, side)
    unused: dict[str, list[str]] = {}
    for topic, option in sorted(left):
        unused.setdefault(topic, []).append(option)
    return unused


def _chosen(arena: Arena, side: Side, likings: Likings) -> set[Option]:
    """The options that the search took for this side, and those in lines that it borrowed."""
    choose = arena.questions.chooser(likings)
    arena.questions.write(choose)
    listed = dict(line.partition(": ")[::2] for line in side.sign_up.splitlines())
    return choose.taken | {
        one
        for one in arena.questions.options
        if _names(listed.get(one[0], ""), one[1]) or _is_in_orders(one, side.orders)
    }


def _perhaps_chosen(arena: Arena, side: Side) -> set[Option]:
    """For a side that the search didn't write: the options that its text, its sheet or the
    defaults name, and all of any topic on which they are silent."""
    sheet = arena.game.sheet("", read_roster(arena.game, side.sign_up))
    cells = " ".join(str(cell) for table in sheet for row in table.rows for cell in row)
    options, defaults = arena.questions.options, space_of(arena.game).defaults()
    named = {
        one
        for one in options
        if _names(f"{side.text} {cells}", one[1]) or _names(defaults, "=".join(one))
    }
    known = {CONDITION, *(topic for topic, _ in named)}
    return named | {one for one in options if one[0] not in known}


def _is_in_orders(option: Option, orders: str) -> bool:
    if option[0] != CONDITION:
        return _names(orders, "=".join(option))
    return any(_names(orders, f"{word} {option[1]}") for word in ("WHEN", "AND", "NOT"))


def _names(text: str, option: str) -> bool:
    return bool(re.search(rf"\b{re.escape(option)}(?!\w)", text))
