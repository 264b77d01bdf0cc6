"""The measures of a balanced game. Each searches afresh, and rates what it finds on fresh dice."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import hypot

from pbem.engine.odds import Rate
from pbem.engine.reading import unknown
from pbem.engine.refusal import Refusal
from pbem.lab.search.arena import Arena
from pbem.lab.search.climbing import Peak
from pbem.lab.search.field import Field
from pbem.lab.search.likings import Likings
from pbem.lab.search.racing import best_side
from pbem.lab.search.sections import Figure, Row, Section
from pbem.lab.search.sides import Side, blend, evenly
from pbem.lab.search.strongest import yardsticks
from pbem.lab.search.trials import DREW, WON, Goal

ALL = "all"

_SHARE_FOR_RATING = 0.15  # of a measure's budget
_SHARE_FOR_TIDYING = 0.3  # of that
_MOST_MATCHES_TO_RATE = 40_000  # for each search
_RIVALS = 32  # of the field's strongest sides, the best of which a search starts from
_SCOUTED = 4  # of the field's strongest sides


def best(arena: Arena, found: Field, until: float) -> Section:
    return _best_at("The best side against the mixture", "Against mixture", arena, found, until)


def newcomers(arena: Arena, found: Field, until: float) -> Section:
    return _best_at("The best side against newcomers", "Against newcomers", arena, found, until)


def builds(arena: Arena, found: Field, until: float) -> Section:
    goals = {build: Goal(found.mixture, sign_up) for build, sign_up in _sign_ups(arena).items()}
    rows, _ = _best_orders(arena, goals, "Against mixture", until)
    return Section("Each race or build, with its best orders", rows)


def orders(arena: Arena, found: Field, until: float) -> Section:
    goals = {build: Goal({Side(one): 1}, one) for build, one in _sign_ups(arena).items()}
    rows, rates = _best_orders(arena, goals, "Against defaults", until)
    overall = {"Against defaults": Figure.of(Rate.pooled(rates))} if rates else {}
    return Section("Good orders, against a twin on the defaults", rows, overall)


def scouting(arena: Arena, found: Field, until: float) -> Section:
    """The field's strongest side changes only its orders, to meet each of the strongest."""
    known = found.ranking()[:_SCOUTED]
    ours, everyone = known[0], Goal(evenly(known), known[0].sign_up)
    ends = _ends(arena, until, len(known) + 2)
    next(ends)  # the all-round orders get two shares, since they must be good for a gain to be true
    all_round = best_side(arena, everyone, next(ends), [found.peak(ours)])
    goals = [Goal({other: 1}, ours.sign_up) for other in known]
    replies = [
        best_side(arena, goal, end, [all_round]).side for goal, end in zip(goals, ends, strict=True)
    ]
    usual, *replies = _tidied(arena, [all_round.side, *replies], everyone, until)
    trials = [*zip(replies, goals, strict=True), *((usual, goal) for goal in goals)]
    rates = arena.rates(trials, arena.matches_in(until - arena.spent))
    scouted, blind = rates[: len(known)], rates[len(known) :]
    rows = [
        Row(f"Reply to {found.labels[other]}", reply, _gain(*pair))
        for other, reply, *pair in zip(known, replies, scouted, blind, strict=True)
    ]
    overall = _gain(Rate.pooled(scouted), Rate.pooled(blind))
    others = {"All-round": usual} | {found.labels[other]: other for other in known}
    return Section("The best reply to a known opponent", rows, overall, others)


def title(arena: Arena, found: Field, until: float) -> Section:
    """One defence at a time, beside the strongest side, which only tries to win."""
    honest, goal = found.ranking()[0], Goal(found.mixture, for_title=True)
    keeper = best_side(arena, goal, next(_ends(arena, until, 1)), [found.peak(honest)]).side
    sides = {"Best keeper": _tidied(arena, [keeper], goal, until)[0], found.labels[honest]: honest}
    trials = [(side, goal) for side in sides.values()]
    played = arena.outcomes(trials, arena.matches_in(until - arena.spent))
    rows = []
    for (label, side), outcomes in zip(sides.items(), played, strict=True):
        rates = {
            "Keeps": goal.rate(outcomes),
            "Wins": Rate(outcomes[WON], outcomes.total()),
            "Draws": Rate(outcomes[DREW], outcomes.total()),
        }
        rows.append(Row(label, side, {name: Figure.of(rate) for name, rate in rates.items()}))
    return Section("Keeping a title against the mixture", rows)


MEASURES: Mapping[str, Callable[[Arena, Field, float], Section]] = {
    one.__name__: one for one in (best, newcomers, builds, orders, scouting, title)
}


def named(names: Sequence[str]) -> list[str]:
    """The measures that these words ask for, in the usual order."""
    wanted = [word.strip().lower() for name in names for word in name.split(",")]
    for word in wanted:
        if word not in (*MEASURES, ALL):
            raise Refusal(unknown("measure", word, [*MEASURES, ALL]))
    return [name for name in MEASURES if name in wanted or ALL in wanted]


def take(arena: Arena, found: Field, names: Sequence[str]) -> dict[str, Section]:
    """Takes these measures, with an equal part each of what is left of the budget."""
    sections = {}
    for done, name in enumerate(names):
        arena.doing = f"Measuring: {name}"
        until = arena.spent + (1 - arena.spent) / (len(names) - done)
        sections[name] = MEASURES[name](arena, found, until)
    return sections


def _best_at(title: str, heading: str, arena: Arena, found: Field, until: float) -> Section:
    goals = yardsticks(arena, found.mixture)
    rivals = [*map(found.peak, found.ranking()[:_RIVALS])]
    side = best_side(arena, goals[heading], next(_ends(arena, until, 1)), rivals).side
    everyone = Goal(blend(found.mixture, goals["Against newcomers"].opponents, 0.5))
    (side,) = _tidied(arena, [side], everyone, until)
    trials = [(side, goal) for goal in goals.values()]
    rates = arena.rates(trials, arena.matches_in(until - arena.spent))
    figures = dict(zip(goals, map(Figure.of, rates), strict=True))
    return Section(title, [Row("Best", side, figures)])


def _best_orders(
    arena: Arena, goals: Mapping[str, Goal], heading: str, until: float
) -> tuple[list[Row], list[Rate]]:
    """Each build may start from the orders of the one before, since good ones are much alike."""
    trials, before = [], list[Likings]()
    for (build, goal), end in zip(goals.items(), _ends(arena, until, len(goals)), strict=True):
        rivals = [*map(Peak, arena.builds[build].values())]
        for likings in before:
            if written := arena.trials.candidate(likings, goal.sign_up):
                rivals.append(Peak(written[0], likings))
        peak = best_side(arena, goal, end, rivals)
        before = before if peak.likings is None else [peak.likings]
        trials.append((peak.side, goal))
    for_tidying = arena.matches_in(until - arena.spent) * _SHARE_FOR_TIDYING / max(len(goals), 1)
    trials = [(arena.tidied([side], goal, for_tidying)[0], goal) for side, goal in trials]
    rates = arena.rates(trials, arena.matches_in(until - arena.spent))
    rows = [
        Row(build, side, {heading: Figure.of(rate)})
        for build, (side, _), rate in zip(goals, trials, rates, strict=True)
    ]
    return sorted(rows, key=lambda row: -row.figures[heading].share), rates


def _sign_ups(arena: Arena) -> dict[str, str]:
    return {build: next(iter(sides.values())).sign_up for build, sides in arena.builds.items()}


def _ends(arena: Arena, until: float, count: int) -> Iterator[float]:
    """When each of so many equal searches must end, to leave enough for rating."""
    enough = count * _MOST_MATCHES_TO_RATE / max(arena.matches_in(1), 1)
    return iter(arena.ends(until - min((until - arena.spent) * _SHARE_FOR_RATING, enough), count))


def _tidied(arena: Arena, sides: Sequence[Side], goal: Goal, until: float) -> list[Side]:
    return arena.tidied(sides, goal, arena.matches_in(until - arena.spent) * _SHARE_FOR_TIDYING)


def _gain(scouted: Rate, blind: Rate) -> dict[str, Figure]:
    gain = Figure(scouted.share - blind.share, hypot(scouted.margin, blind.margin))
    return {"Scouted": Figure.of(scouted), "Unscouted": Figure.of(blind), "Gain": gain}
