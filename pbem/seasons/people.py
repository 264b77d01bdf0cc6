"""Who a person is to the leagues here: what they may know of, join and prove."""

import hmac

from sqlalchemy import select, update

from pbem.installation.transactions import Transaction
from pbem.seasons.leagues import playable_leagues
from pbem.store.leagues import Invitation, League, Season
from pbem.store.mail import Outbound
from pbem.store.people import Person


def is_commissioner(tx: Transaction, person: Person) -> bool:
    return tx.settings.commissioner in (person.address, *(one.address for one in person.aliases))


def is_known(tx: Transaction, person: Person | None) -> bool:
    """Whether they are a coach or the commissioner."""
    return bool(person and (person.memberships or is_commissioner(tx, person)))


def invitations_of(tx: Transaction, person: Person | None) -> list[str]:
    """The slugs of the leagues that they are invited to."""
    invited = select(League.slug).join(Invitation)
    return list(tx.session.scalars(invited.filter_by(person_id=person.id))) if person else []


def slugs_known_to(tx: Transaction, person: Person | None) -> list[str]:
    """The slugs of all leagues but the private ones that this person is not in or invited to."""
    seasons = select(League.slug, Season.options).join(Season).order_by(League.id, Season.number)
    is_private = {slug: options.private for slug, options in tx.session.execute(seasons)}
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


def key_digest(tx: Transaction, key: str) -> str:
    return hmac.new(tx.secret, key.lower().encode(), "sha256").hexdigest()


def revoke_tokens(tx: Transaction, person: Person, league: League | None = None) -> None:
    """Ends the proof in all mail sent to them so far, or in all of one league's."""
    person.revocations += not league
    theirs = update(Outbound).filter_by(person_id=person.id).values(revoked=True)
    tx.session.execute(theirs.filter_by(league_id=league.id) if league else theirs)


def _admitted_to(tx: Transaction, person: Person | None) -> set[str]:
    coaches = person.memberships if person else []
    return {*invitations_of(tx, person), *(coach.league.slug for coach in coaches)}
