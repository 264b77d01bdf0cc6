"""Changes to a roster by mail, such as points spent. Like orders, each belongs to a round."""

from collections.abc import Sequence

from sqlalchemy import select

from pbem.engine.reading import Line
from pbem.installation.transactions import Transaction
from pbem.outbox.queue import queue_letter
from pbem.seasons.leagues import game_of
from pbem.store.leagues import Entrant, RosterChange, Season
from pbem.templating.letters import Letter, note, points


def keep_roster_change(
    tx: Transaction, entrant: Entrant, lines: Sequence[Line], round_number: int
) -> None:
    """It is made at once, unless its round has yet to open."""
    change = RosterChange(entrant=entrant, round_number=round_number, lines=tuple(lines))
    season = entrant.season
    if season.started:
        tx.session.add(change)
    if not season.open_round or round_number == season.open_round.number:
        _make(tx, change)


def make_waiting_changes(tx: Transaction, season: Season, round_number: int) -> None:
    """Those that came late for the round before, or that an undo took back with it."""
    waiting = select(RosterChange).filter_by(round_number=round_number).order_by(RosterChange.id)
    for change in tx.session.scalars(waiting.join(Entrant).filter_by(season_id=season.id)).all():
        _make(tx, change)


def _make(tx: Transaction, change: RosterChange) -> None:
    entrant = change.entrant
    game = game_of(entrant.season)
    reading = game.read_roster_changes(change.lines, game.load_roster(entrant.roster))
    if reading.value is not None and not reading.errors:
        if entrant.season.open_round and not entrant.waiting:
            entrant.roster_last_seen = entrant.public_roster
        entrant.roster = game.dump_roster(reading.value)
    elif entrant.coach:
        sections = [
            note(f"A change that you sent for {entrant.name} can no longer be made."),
            points("Why not:", (fault.message for fault in reading.errors)),
        ]
        letter = Letter("notice", f"A change to {entrant.name} was not made", sections)
        queue_letter(tx, letter, entrant.coach.person, entrant.season.league)
