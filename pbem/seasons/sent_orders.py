"""Reads what a coach has written for their entrants, and stores it."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple

from pbem.engine.parts import split_by_entrant
from pbem.engine.reading import Line, Reading, read_lines
from pbem.installation.transactions import Transaction
from pbem.seasons.attendance import note_orders, round_number_for
from pbem.seasons.leagues import game_of
from pbem.seasons.opponents import read_in_full
from pbem.seasons.orders import OVERTAKEN, keep_orders, standing_orders
from pbem.seasons.roster_changes import keep_roster_change
from pbem.store.leagues import Coach, Entrant, Season


class Arrival(NamedTuple):
    """When a request came, which decides the round that it counts for and what it overrides."""

    at: datetime
    sequence: int = 0  # its message's number
    written_in: int | None = None  # the round that was open in the mail or page that it answers
    first_round: int | None = None  # the same, if a restore may have gone back past that round

    def round_in(self, season: Season) -> int:
        return max(round_number_for(season, self.at), self.first_round or 0)


class Sent(NamedTuple):
    """What some lines hold for one entrant."""

    entrant: Entrant
    lines: list[Line]
    roster: Any  # with any change that they ask for
    changes_roster: bool
    orders: Any  # None if there are none
    warnings: list[str]


def read_sent(coach: Coach, lines: Sequence[Line], *, joining: bool = False) -> Reading[list[Sent]]:
    """Reads orders and roster changes. A sign-up's lines are no change to the roster they make."""
    game = game_of(coach.league.season)
    rosters = {one.name: game.load_roster(one.roster) for one in coach.entrants}
    parts = split_by_entrant(game, lines, rosters, joining=joining)
    readings: list[Reading[Any]] = [parts]
    found = []
    for entrant in coach.entrants:
        own, roster = (parts.value or {}).get(entrant.name, []), rosters[entrant.name]
        change = read_lines(
            partial(game.read_roster_changes, roster=roster), [] if joining else own
        )
        roster = roster if change.value is None else change.value
        orders = read_lines(partial(game.read_orders, roster=roster), own)
        orders = read_in_full(entrant, own, orders)
        readings += [change, orders]
        if change.found or orders.found:
            warnings = [str(warning) for warning in change.warnings + orders.warnings]
            found.append(Sent(entrant, own, roster, change.found, orders.value, warnings))
    return Reading(
        found or None,
        [error for one in readings for error in one.errors],
        taken={number for one in readings for number in one.taken},
        passed_over=[words for one in readings for words in one.passed_over],
    )


def keep_sent(tx: Transaction, coach: Coach, sent: Sent, arrival: Arrival) -> tuple[Any, list[str]]:
    """Stores what was read. Returns the orders in force for its round, and what they took away."""
    entrant, number = sent.entrant, arrival.round_in(coach.league.season)
    note_orders(tx, coach, number)
    if sent.changes_roster:
        keep_roster_change(tx, entrant, sent.lines, number)
    if sent.orders is None:
        standing, remarks = standing_orders(tx, entrant), list[str]()
    else:
        when = arrival.at, arrival.sequence, arrival.first_round
        standing, remarks = keep_orders(tx, entrant, sent.orders, *when)
    round_ = entrant.season.open_round
    may_differ = sent.orders is None or OVERTAKEN in remarks
    is_open = round_ and round_.number == number
    if may_differ and is_open and (in_time := standing_orders(tx, entrant, round_)) != standing:
        return in_time, [f"You have sent newer orders since, which count after round {number}."]
    return standing, remarks
