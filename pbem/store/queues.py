"""Queries on the inbox and the outbox. Every mail runs them, so each is prebuilt and indexed."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, insert, or_, select, tuple_, update
from sqlalchemy.orm import Session, aliased

from pbem.store.base import run
from pbem.store.leagues import Coach, League
from pbem.store.locks import Clash, is_sharing, lock_leagues
from pbem.store.mail import Door, Inbound, Outbound
from pbem.store.people import ids_at


class Message(NamedTuple):
    """The columns of an inbox row that are needed to handle it."""

    id: int
    fingerprint: str
    door: Door
    arrived_at: datetime
    sender: str
    size: int
    envelope_to: str
    raw: bytes


class QueuedMail(NamedTuple):
    """The columns of an outbox row that are needed to send it."""

    id: int
    token: str
    kind: str
    address: str
    raw: bytes


_Earlier = aliased(Inbound)

_KNOWN = select(Inbound.id).where(Inbound.fingerprint == bindparam("fingerprint"))
_NEW_MESSAGE = insert(Inbound).returning(Inbound.id)
_LATEST = select(func.max(Inbound.id))
_UNHANDLED = (
    select(Inbound.id).where(Inbound.state == "new", Inbound.id <= bindparam("latest")).limit(1)
)
_OLDEST = (
    select(Inbound.id)
    .where(Inbound.state == "new")
    .order_by(Inbound.arrived_at, Inbound.id)
    .limit(1)
)
_FIRST_OF_ITS_SENDER = _OLDEST.where(
    ~select(_Earlier.id)
    .where(
        _Earlier.state == "new",
        _Earlier.sender == Inbound.sender,
        tuple_(_Earlier.arrived_at, _Earlier.id) < tuple_(Inbound.arrived_at, Inbound.id),
    )
    .exists()
)
_CLAIM_OLDEST, _CLAIM_FIRST_FREE = (
    update(Inbound)
    .where(Inbound.id == chosen.correlate(None).scalar_subquery())
    .values(state="handled")
    .returning(*(getattr(Inbound, column) for column in Message._fields))
    for chosen in (
        _OLDEST.with_for_update(key_share=True),
        _FIRST_OF_ITS_SENDER.with_for_update(key_share=True, skip_locked=True),
    )
)

_NEXT_QUEUED = (
    select(Outbound.id, Outbound.token, Outbound.kind, Outbound.address, Outbound.raw)
    .where(
        Outbound.state == "queued",
        Outbound.priority.between(bindparam("highest"), bindparam("lowest")),
        or_(
            Outbound.not_before.is_(None),
            Outbound.not_before <= bindparam("now"),
            func.coalesce(Outbound.tried_at, Outbound.written_at) > bindparam("now"),  # clock back
        ),
    )
    .order_by(Outbound.attempts, Outbound.id)  # one that breaks the connection goes last
    .limit(bindparam("most"))
)
_NEWEST_QUEUED = _NEXT_QUEUED.order_by(None).order_by(Outbound.attempts, Outbound.id.desc())
_SENT = (
    update(Outbound)
    .where(Outbound.token == bindparam("taken"), Outbound.state == "queued")
    .values(state="sent", sent_at=bindparam("now"), attempts=Outbound.attempts + 1, remark="")
)
_BY_PRIORITY = select(Outbound.priority, func.count()).group_by(Outbound.priority)
_SENT_BETWEEN = _BY_PRIORITY.where(Outbound.sent_at.between(bindparam("since"), bindparam("now")))
_QUEUED = _BY_PRIORITY.where(Outbound.state == "queued")


def message_with(connection: Connection, fingerprint: str) -> int | None:
    return connection.scalar(_KNOWN, {"fingerprint": fingerprint})


def add_message(connection: Connection, **columns: object) -> int:
    return connection.execute(_NEW_MESSAGE, columns).scalar_one()


def latest_message(connection: Connection) -> int:
    return connection.scalar(_LATEST) or 0


def has_unhandled(connection: Connection, latest: int) -> bool:
    return connection.scalar(_UNHANDLED, {"latest": latest}) is not None


def claim_message(session: Session) -> Message | None:
    """Returns the next message, marked as handled and locked with its sender's leagues.

    It is the oldest that no other node has, and that follows no unhandled mail from its sender.
    If others have them all, we wait for those, so that None means that the inbox is done.
    """
    free = run(session, _CLAIM_FIRST_FREE).first() if is_sharing(session) else None
    if not (claimed := free or run(session, _CLAIM_OLDEST).first()):
        return None
    message = Message._make(claimed)
    if is_sharing(session):
        _lock_leagues_of(session, message.sender)
    return message


def _lock_leagues_of(session: Session, address: str) -> None:
    theirs = select(Coach.league_id).where(Coach.person_id.in_(ids_at(address)))
    if not lock_leagues(session, select(League.id).where(League.id.in_(theirs))):
        raise Clash  # a stranger or the commissioner may speak of any league


def next_queued(
    connection: Connection,
    now: datetime,
    most: int,
    priorities: Sequence[int],
    newest: bool = False,
) -> list[QueuedMail]:
    """The oldest mail that is due, or the newest, of a run of priorities."""
    values = {"now": now, "most": most, "highest": priorities[0], "lowest": priorities[-1]}
    statement = _NEWEST_QUEUED if newest else _NEXT_QUEUED
    return [QueuedMail(*due) for due in connection.execute(statement, values).all()]


def mark_sent(connection: Connection, tokens: list[str], now: datetime) -> None:
    if tokens:
        connection.execute(_SENT, [{"taken": token, "now": now} for token in tokens])


def count_sent(connection: Connection, since: datetime, now: datetime) -> Counter[int]:
    """Counts the mail sent between two times, by priority."""
    return Counter(dict(connection.execute(_SENT_BETWEEN, {"since": since, "now": now}).all()))


def count_queued(connection: Connection) -> Counter[int]:
    """Counts the mail that waits, by priority."""
    return Counter(dict(connection.execute(_QUEUED).all()))
