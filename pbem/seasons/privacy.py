"""Who may know of a league, and who may join it."""

from sqlalchemy import select

from pbem.inbox.identity import is_commissioner, memberships
from pbem.installation.transactions import Transaction
from pbem.seasons.leagues import playable_leagues
from pbem.store.leagues import Invitation, League, Season
from pbem.store.memory import recall
from pbem.store.people import Person


def slugs_known_to(tx: Transaction, person: Person | None) -> list[str]:
    """Those of all leagues but the private ones that this person is not in or invited to."""
    is_private = recall(tx.session, "privacy", lambda: _privacy_by_slug(tx))
    if not any(is_private.values()) or (person and is_commissioner(tx, person)):
        return list(is_private)
    admitted = _admitted_to(tx, person)
    return [slug for slug, private in is_private.items() if not private or slug in admitted]


def leagues_known_to(tx: Transaction, person: Person | None) -> list[League]:
    slugs = slugs_known_to(tx, person)
    return [league for league in playable_leagues(tx) if league.slug in slugs]


def may_join(tx: Transaction, league: League, person: Person | None) -> bool:
    if league.season.options.is_open_to_all or (person and is_commissioner(tx, person)):
        return True
    return league.slug in _admitted_to(tx, person)


def _admitted_to(tx: Transaction, person: Person | None) -> set[str]:
    if not person:
        return set()
    invited = select(League.slug).join(Invitation).filter_by(person_id=person.id)
    return {*tx.session.scalars(invited), *(one.league.slug for one in memberships(tx, person))}


def _privacy_by_slug(tx: Transaction) -> dict[str, bool]:
    """The latest season's option counts."""
    seasons = select(League.slug, Season.options).join(Season).order_by(League.id, Season.number)
    return {slug: options.private for slug, options in tx.session.execute(seasons)}
