"""The receipt for a coach's orders."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from pbem.letters.own_orders import as_typed
from pbem.outbox.queue import zone_of
from pbem.seasons.leagues import game_of
from pbem.seasons.orders import in_words, warnings_on
from pbem.seasons.sent_orders import Arrival, Sent
from pbem.store.leagues import Coach
from pbem.templating.wording import when


def receipt_for(sent: Sent, in_force: Any, dropped: Sequence[str]) -> dict[str, Any]:
    """One entrant's part of `mail/receipt.j2`."""
    entrant, game = sent.entrant, game_of(sent.entrant.season)
    return {
        "name": entrant.name,
        "orders": in_words(game, in_force, sent.roster),
        "typed": as_typed({entrant: in_force}),
        "remarks": [*sent.warnings, *dropped, *warnings_on(entrant, in_force, sent.roster)],
        "sheet": game.sheet(entrant.name, sent.roster) if sent.changes_roster else [],
    }


def lateness(coach: Coach, arrival: Arrival, now: datetime) -> str:
    """Says so if the orders don't count for the round that they were probably meant for."""
    round_ = coach.league.season.open_round
    if not round_ or not coach.has_place:
        return ""
    if (arrival.first_round or 0) > round_.number:
        return f"They count from round {arrival.first_round}, which you sent them for."
    if not round_.takes(arrival.at):
        closed = f"closed on {when(round_.cutoff, zone_of(coach.person, coach.league), now)}"
        why = "keeps the orders that it was first played with" if round_.closed else closed
        return f"They are too late for round {round_.number}, which {why}. They count for the next."
    was_overtaken = arrival.at < round_.opened_at or arrival.written_in == round_.number - 1
    if round_.number > 1 and was_overtaken:
        return (
            f"They are too late for round {round_.number - 1}, which has been played. "
            f"They count for the next, round {round_.number}."
        )
    return ""
