"""Who sent a mail. A From line proves nothing; a token, a key or a DMARC pass does."""

import hmac
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from sqlalchemy import Select, bindparam, select, update
from sqlalchemy.orm import undefer

from pbem.engine.reading import Line
from pbem.mail import tokens
from pbem.mail.incoming import Heading
from pbem.mail.reading import passes_dmarc
from pbem.reports.letters import Letter, section
from pbem.service.office import Desk
from pbem.service.post import post
from pbem.store.leagues import Coach, League
from pbem.store.mail import Outbound
from pbem.store.memory import recall
from pbem.store.people import Person, person_at
from pbem.store.queues import Message

_MEMBERSHIPS = select(Coach).where(Coach.person_id == bindparam("person")).order_by(Coach.id)


@dataclass(frozen=True, slots=True)
class Sender:
    person: Person | None  # whom the mail claims to be from
    proved: bool = False
    thread: Outbound | None = None  # the nearest mail of ours to that person that it follows
    parent: Outbound | None = None  # the same, but only if it answers that very mail
    strange_address: str | None = None  # it has their token or key, but isn't from their address
    league: League | None = None  # that of the mail answered, even if its token has ended


def identify(
    desk: Desk, heading: Heading, lines: Sequence[Line] = (), message: Message | None = None
) -> Sender:
    answered = tokens.answered_tokens(heading, message.envelope_to if message else "")
    cited = _mail_with(desk, [*answered, *tokens.thread_tokens(heading)])
    ours = [mail for mail in cited if not mail.revoked]
    key_holders = _key_holders(desk, [heading.subject, *(line.text for line in lines)])
    person, strange_address = person_at(desk.session, heading.sender), None
    if not (person and (is_known(desk, person) or any(mail.person is person for mail in ours))):
        claimed = [*key_holders, *(mail.person for mail in ours)]
        if owner := next((one for one in claimed if one and is_known(desk, one)), None):
            person, strange_address = owner, heading.sender or "an unreadable address"
    if not person:
        return Sender(None, proved=_dmarc_vouches(desk, heading, message))
    thread = next((mail for mail in ours if mail.person is person), None)
    has_proof = bool(thread) or person in key_holders or _dmarc_vouches(desk, heading, message)
    parent = thread if thread and thread.token in answered else None
    league = next((mail.league for mail in (*ours, *cited) if mail.person is person), None)
    return Sender(
        person, has_proof and not strange_address, thread, parent, strange_address, league
    )


def memberships(desk: Desk, person: Person) -> list[Coach]:
    def look_up() -> Sequence[Coach]:
        return desk.session.scalars(_MEMBERSHIPS, {"person": person.id}).all()

    return list(recall(desk.session, ("memberships", person), look_up))


def is_commissioner(desk: Desk, person: Person) -> bool:
    addresses = (person.address, *(alias.address for alias in person.aliases))
    return desk.settings.commissioner in addresses


def is_known(desk: Desk, person: Person) -> bool:
    return bool(memberships(desk, person)) or is_commissioner(desk, person)


def issue_key(desk: Desk, person: Person, league: League | None) -> None:
    """A key travels in a mail of its own, because reports get forwarded."""
    key = tokens.new_key()
    person.key_digest = _digest(desk, key)
    post(desk, Letter("key", "Your personal key", [section("key", key=key)]), person, league)


def revoke_tokens(desk: Desk, person: Person, league: League | None = None) -> None:
    theirs = update(Outbound).filter_by(person_id=person.id).values(revoked=True)
    desk.session.execute(theirs.filter_by(league_id=league.id) if league else theirs)


def without_keys(lines: Sequence[Line]) -> tuple[Line, ...]:
    """So that no answer or press can repeat one."""
    return tuple(
        Line(line.number, tokens.KEY.sub("", line.text)) if "-" in line.text else line
        for line in lines
    )


def _mail_with(desk: Desk, wanted: list[str]) -> list[Outbound]:
    named = {f"token{place}": token for place, token in enumerate(set(wanted))}
    found = desk.session.scalars(_with_tokens(*named), named).all() if named else ()
    return sorted(found, key=lambda mail: wanted.index(mail.token))


@cache
def _with_tokens(*names: str) -> Select[Outbound]:
    """A statement for each number of them, since one with a list is written out at every use."""
    mails = select(Outbound).where(Outbound.token.in_([bindparam(name) for name in names]))
    return mails.options(undefer(Outbound.text))


def _key_holders(desk: Desk, texts: list[str]) -> list[Person]:
    digests = [_digest(desk, key) for key in tokens.KEY.findall("\n".join(texts))[:5]]
    if not digests:
        return []
    return list(desk.session.scalars(select(Person).where(Person.key_digest.in_(digests))))


def _dmarc_vouches(desk: Desk, heading: Heading, message: Message | None) -> bool:
    server = desk.settings.dmarc_server
    is_stamped = bool(server and message and message.door in desk.settings.dmarc_doors)
    return is_stamped and passes_dmarc(heading, server)


def _digest(desk: Desk, key: str) -> str:
    return hmac.new(desk.secret, key.lower().encode(), "sha256").hexdigest()
