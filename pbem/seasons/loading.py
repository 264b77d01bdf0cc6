"""Loads in a few queries what a round and its reports would otherwise fetch row by row."""

from sqlalchemy import select
from sqlalchemy.orm import joinedload, selectinload, undefer

from pbem.installation.transactions import Transaction
from pbem.store.leagues import Coach, Entrant, League, Season
from pbem.store.people import Person
from pbem.store.rounds import Match, Round

_ROUNDS_SCOUTED = 1  # before the one to be played; older ones are fetched if they are wanted


def load_season(tx: Transaction, season: Season) -> None:
    """Loads a season's rows, which stay loaded for as long as the season is held."""
    latest = [round_.id for round_ in season.played_rounds[-_ROUNDS_SCOUTED:]]
    coaches = selectinload(League.coaches).options(
        selectinload(Coach.all_entrants), joinedload(Coach.person).selectinload(Person.memberships)
    )
    tx.session.scalars(select(League).filter_by(id=season.league_id).options(coaches)).all()
    rounds = select(Round).filter_by(season_id=season.id)
    records = selectinload(Round.matches).undefer(Match.stat_lines)
    tx.session.scalars(rounds.options(undefer(Round.card), records)).all()
    entrants = select(Entrant).filter_by(season_id=season.id)
    tx.session.scalars(entrants.options(selectinload(Entrant.matches))).all()
    watched = select(Match).where(Match.round_id.in_(latest))
    tx.session.scalars(watched.options(undefer(Match.events), undefer(Match.inputs))).all()
