"""SCRIMMAGE books practice. Its answer follows once the matches are played."""

from collections.abc import Sequence

from pbem.commands.context import Context, Faults
from pbem.commands.registry import Effect, command
from pbem.engine.reading import Line, Problem, counted
from pbem.engine.refusal import Refusal
from pbem.inbox.parts import cut_at_for
from pbem.inbox.receipts import by_entrant
from pbem.seasons.leagues import find_entrant, game_of
from pbem.seasons.orders import standing_orders
from pbem.seasons.scrimmages import fixtures_for, ration_left
from pbem.store.base import Json
from pbem.store.scrimmages import Scrimmage


@command(
    "SCRIMMAGE",
    Effect.CHANGES,
    r"(?:(?:(?P<heading>for .{1,60}?),? )?(?:v|vs|versus|against)\.? (?P<name>.{1,60}?))?"
    r"(?:,? ?please)?",
    is_play=True,
    takes="trial",
)
def scrimmage(
    context: Context, heading: str | None, name: str | None, text: Sequence[Line]
) -> None:
    """SCRIMMAGE [v name]

    Plays your next opponent, or the one named, up to 1,000 times, and tells you the odds. Orders
    under it are tried beside those in force, and are not kept.
    """
    coach, season = context.coach, context.league.season
    if not season.options.scrimmages:
        raise Refusal("This league has no scrimmages. Its commissioner can allow them.")
    if ration_left(context.tx, coach) <= 0:
        ration = counted(season.options.scrimmages, "scrimmage")
        raise Refusal(f"You have had your {ration} for this round. Ask again once it is played.")
    booked = Scrimmage(
        coach=coach,
        season_id=season.id,
        round_number=len(season.played_rounds) + 1,
        inbound_id=context.request.sequence,
        opponent_id=find_entrant(season, name).id if name else None,
        trials=_trials(context, [Line(0, heading), *text] if heading else text),
    )
    context.tx.session.add(booked)
    fixtures_for(booked)  # so that having nobody to play is refused at once
    context.answer.follows = True


def _trials(context: Context, lines: Sequence[Line]) -> Json:
    """Each roster and its orders, as they would be if these lines were sent in earnest."""
    game, trials = game_of(context.league.season), {}
    faults: list[Problem] = []
    named = _named_with_for(context, lines)
    for entrant, own_lines in by_entrant(context.coach, lines):
        roster = game.load_roster(entrant.roster)
        change = game.read_roster_changes(own_lines, roster)
        roster = roster if change.value is None else change.value
        reading = game.read_orders(own_lines, roster)
        faults += change.errors + reading.errors
        if reading.found or change.found or entrant.name in named:
            orders = standing_orders(context.tx, entrant)
            if reading.value is not None:
                orders, _ = game.merge_orders(orders, reading.value)
            trial = {"roster": game.dump_roster(roster), "orders": game.dump_orders(orders)}
            trials[str(entrant.id)] = trial
    if faults:
        raise Faults(list(dict.fromkeys(faults)))
    return trials


def _named_with_for(context: Context, lines: Sequence[Line]) -> set[str]:
    """Without FOR, a name that has nothing under it may be a signature."""
    headings = [line for line in lines if line.text.lstrip().lower().startswith("for")]
    _, parts = cut_at_for(headings, [one.name for one in context.coach.entrants])
    return {part.name for part in parts}
