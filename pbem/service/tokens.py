"""Makes the token for a mail of ours, and finds the mail that a token came from."""

from collections.abc import Iterator
from functools import cache

from sqlalchemy import Select, bindparam, select
from sqlalchemy.orm import undefer

from pbem.mail import tokens
from pbem.service.office import Desk
from pbem.store.leagues import Coach, League
from pbem.store.mail import Hold, Inbound, Outbound
from pbem.store.people import Person, people_at

RECOVERED = "recovered"  # the kind of a mail that is known only by its token
_MOST_RECOVERED = 3  # for one message, since each costs a look at every coach


def token_for(desk: Desk, person: Person, league: League | None, hold: Hold | None) -> str:
    round_ = league and league.season.open_round
    return tokens.signed_token(
        desk.secret,
        (person.address, person.revocations, league and league.slug),
        round_.number if round_ else 0,
        _request_of(desk, hold) if hold else "",
    )


def mail_with(desk: Desk, answered: list[str], earlier: list[str], sender: str) -> list[Outbound]:
    """Our mails with these tokens, in order. Those `answered` may be from before a restore."""
    wanted = list(dict.fromkeys([*answered, *earlier]))
    named = {f"token{place}": token for place, token in enumerate(wanted)}
    stored = desk.session.scalars(_with_tokens(*named), named).all() if named else ()
    found = {mail.token: mail for mail in stored}
    for token in [one for one in dict.fromkeys(answered) if one not in found][:_MOST_RECOVERED]:
        if mail := _recover(desk, token, sender):
            found[token] = mail
    return [found[token] for token in wanted if token in found]


def _recover(desk: Desk, token: str, sender: str) -> Outbound | None:
    """An unsaved stand-in for a mail that was sent after the backup that has been restored."""
    for person_id, address, revocations, league_id, slug in _possible_readers(desk, sender):
        if tokens.is_signed_for(token, desk.secret, (address, revocations, slug)):
            holds = desk.session.scalars(select(Hold).filter_by(person_id=person_id))
            asked = (
                h for h in holds if tokens.asks_about(token, desk.secret, _request_of(desk, h))
            )
            return Outbound(
                token=token,
                kind=RECOVERED,
                text="",
                person=desk.session.get(Person, person_id),
                league=desk.session.get(League, league_id) if league_id else None,
                round_number=tokens.round_of(token) or None,
                hold=min(asked, key=lambda hold: hold.released, default=None),
            )
    return None


def _possible_readers(
    desk: Desk, sender: str
) -> Iterator[tuple[int, str, int, int | None, str | None]]:
    """The sender and the commissioner, in any league or none, and then every coach in theirs."""
    leagues = [(None, None), *desk.session.execute(select(League.id, League.slug))]
    addresses = dict.fromkeys([sender, desk.settings.commissioner])
    for person in (one for at in addresses for one in people_at(desk.session, at)):
        for league_id, slug in leagues:
            yield person.id, person.address, person.revocations, league_id, slug
    readers = select(Person.id, Person.address, Person.revocations, League.id, League.slug)
    yield from desk.session.execute(readers.select_from(Coach).join(Person).join(League)).all()


def _request_of(desk: Desk, hold: Hold) -> str:
    """Names a held request in a way that holds when its mail is read again after a restore.

    A ruling that then meets another round is another request, and needs a CONFIRM of its own.
    """
    fingerprint = desk.session.scalar(select(Inbound.fingerprint).filter_by(id=hold.sequence))
    return f"{hold.waits_for} {fingerprint} {hold.position}"


@cache
def _with_tokens(*names: str) -> Select[Outbound]:
    """A statement for each number of them, since one with a list is written out at every use."""
    mails = select(Outbound).where(Outbound.token.in_([bindparam(name) for name in names]))
    return mails.options(undefer(Outbound.text))
