"""Handles stored messages in the order that they arrived, each wholly or not at all."""

import logging
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Any

from sqlalchemy import Row, select, update

from pbem.inbox.pipeline import handle_message
from pbem.inbox.relevance import PRIVATE
from pbem.inbox.sending_answers import apologise
from pbem.installation.crash_counts import MOST_CRASHES, count_crash
from pbem.installation.transactions import Installation, Transaction
from pbem.mail.reading import read_heading
from pbem.outbox.message_log import MessageLog
from pbem.outbox.queue import tell_commissioner
from pbem.seasons.people import is_commissioner
from pbem.store.base import run
from pbem.store.database import snapshot
from pbem.store.faults import is_outage
from pbem.store.locks import Clash, has_many_writers, is_sharing
from pbem.store.mail import Inbound
from pbem.store.marks import Mark
from pbem.store.people import people_at
from pbem.store.queues import Message, claim_message, has_unhandled, latest_message
from pbem.templating.letters import Letter, note

log = logging.getLogger(__name__)

MOST_AT_ONCE = 20
_LONGEST_TURN = timedelta(milliseconds=50)  # while other writers wait

REPLAY = "to be played again: "  # and a round's id
_REPLAYS = select(Mark.name, Mark.at, Mark.text).where(Mark.name.startswith(REPLAY))
_NEXT_REPLAY = _REPLAYS.order_by(Mark.at).limit(1)


class _Unhandled(Exception):
    """The handler of this message crashed, after so many others in the same transaction."""

    def __init__(self, message: Message, after: int) -> None:
        self.message, self.after = message, after


def handle_inbox(installation: Installation) -> None:
    """What is there at the start, so that a flood of mail keeps no round waiting."""
    latest = 0
    while not installation.stopping.is_set():
        with snapshot(installation.engine) as connection:
            latest = latest or latest_message(connection)
            is_waiting = has_unhandled(connection, latest)
        if not (is_waiting and handle_next(installation)):
            return


def handle_next(installation: Installation, most: int = MOST_AT_ONCE) -> bool:
    """Whether there was a message. One that crashes its handler is set aside.

    On SQLite, those that wait behind it share its commit. PostgreSQL's other nodes may want them.
    """
    most = 1 if has_many_writers(installation.engine) else most
    try:
        message_log = installation.with_shared_lock(partial(_take_turn, installation, most))
    except _Unhandled as crash:
        if crash.after:  # those were undone with it, and it gets a try of its own
            return handle_next(installation, crash.after)
        log.error("Message %d could not be handled", crash.message.id, exc_info=crash.__cause__)
        _set_aside_after_crash(installation, crash.message, type(crash.__cause__).__name__)
        return True
    message_log.log()
    return bool(message_log)


def next_replay(tx: Transaction) -> Row[Any] | None:
    """The mark of the first round that a restore has left to be played again."""
    return run(tx.session, _NEXT_REPLAY).first()


def _take_turn(installation: Installation, most: int, first_tx: Transaction) -> MessageLog:
    message_log, tx, replay = MessageLog(), first_tx, next_replay(first_tx)
    while message := claim_message(tx.session):
        if replay and message.arrived_at > replay.at:  # it waits for the round that it followed
            _note_fate(tx, message, "new", "")
            break
        crashes = _handle_with_care(tx, message, message_log)
        tx = replace(first_tx, now=installation.clock())
        if crashes:  # its count is wiped now, so the next message must not take it down too
            break
        if len(message_log) == most or tx.now - first_tx.now > _LONGEST_TURN:
            break
        tx.session.expunge_all()  # so that the next sees what a new transaction would
    return message_log


def _handle_with_care(tx: Transaction, message: Message, message_log: MessageLog) -> int:
    """Returns how often the process had died of it."""
    if is_sharing(tx.session) and _is_from_commissioner(tx, message):
        raise Clash  # a ruling must not overtake the orders that came before it
    try:
        with count_crash(tx.home, f"message-{message.fingerprint}") as crashes:
            work = partial(_handle, tx, message)
            if crashes >= MOST_CRASHES:  # even the apology may be what kills us
                sorry = crashes == MOST_CRASHES
                work = partial(_set_aside, tx, message, "the server died of it", sorry=sorry)
            message_log.follow(tx.session, message.id, work)
    except Exception as fault:
        if is_outage(fault):  # the database is to blame, and not the message
            raise
        raise _Unhandled(message, after=len(message_log)) from fault
    return crashes


def _is_from_commissioner(tx: Transaction, message: Message) -> bool:
    return any(is_commissioner(tx, one) for one in people_at(tx.session, message.sender))


def _handle(tx: Transaction, message: Message) -> str:
    if not (reason := handle_message(replace(tx, cause=message.fingerprint), message)):
        return "handled"
    if reason == PRIVATE:
        tx.session.execute(update(Inbound).filter_by(id=message.id).values(raw=b""))
    return _note_fate(tx, message, "handled", reason)


def _set_aside_after_crash(installation: Installation, message: Message, cause: str) -> None:
    message_log = MessageLog()
    with installation.transaction() as tx:
        if tx.session.scalar(select(Inbound.state).filter_by(id=message.id)) == "new":
            message_log.follow(tx.session, message.id, partial(_set_aside, tx, message, cause))
    message_log.log()


def _set_aside(tx: Transaction, message: Message, cause: str, *, sorry: bool = True) -> str:
    """Sets a message aside and says so. `cause` is a kind of fault: its words may quote orders."""
    news = (
        f"Message {message.id}, from {message.sender or 'an unreadable address'}, could not be "
        f"handled ({cause}). It is kept, and the server's log has more. Once the cause "
        "is mended, `pbem retry` handles it as of when it arrived."
    )
    tell_commissioner(tx, Letter("alarm", "A message was set aside", [note(news)]))
    try:
        with tx.session.begin_nested():
            if sorry and not (heading := read_heading(message.raw)).robot:
                why = "The fault is ours, and the commissioner knows. Please try a plain new reply."
                apologise(tx, message, heading, "Your mail could not be read", why)
    except Exception as fault:
        if is_outage(fault):
            raise
        log.exception("The sender of message %d could not be told", message.id)
    return _note_fate(tx, message, "set aside", cause)


def _note_fate(tx: Transaction, message: Message, state: str, remark: str) -> str:
    """Returns it in the log's words."""
    noted = update(Inbound).filter_by(id=message.id).values(state=state, remark=remark)
    tx.session.execute(noted)
    return f"{state} ({remark})"
