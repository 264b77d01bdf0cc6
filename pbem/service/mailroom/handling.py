"""Handles stored messages in the order that they arrived, each wholly or not at all."""

import logging
from dataclasses import replace
from datetime import timedelta
from functools import partial

from sqlalchemy import select, update

from pbem.engine.reading import counted
from pbem.mail.incoming import Heading
from pbem.mail.reading import read_heading
from pbem.reports.letters import Letter, note
from pbem.service.identity import is_commissioner
from pbem.service.mailroom.answering import answer_mail, apologise
from pbem.service.mailroom.bounces import note_bounce
from pbem.service.mailroom.rebuffs import end_pause
from pbem.service.mailroom.refusals import queue_failed_mail
from pbem.service.mailroom.relevance import is_coachs_list_mail, is_for_us, is_to_the_league_alone
from pbem.service.mailroom.trail import Trail
from pbem.service.office import Desk, Office
from pbem.service.post import tell_commissioner
from pbem.service.running.deaths import MOST_DEATHS, forget_deaths, in_hand
from pbem.store.database import snapshot
from pbem.store.faults import is_outage
from pbem.store.locks import Clash, has_many_writers, is_sharing
from pbem.store.mail import Inbound
from pbem.store.memory import start_afresh
from pbem.store.people import mailbox_of, people_at
from pbem.store.queues import Message, claim_message, has_unhandled, latest_message

log = logging.getLogger(__name__)

MOST_AT_ONCE = 20
_LONGEST_TURN = timedelta(milliseconds=50)  # while other writers wait


class _Unhandled(Exception):
    """The handler of this message crashed, after so many others in the same transaction."""

    def __init__(self, message: Message, after: int) -> None:
        self.message, self.after = message, after


def handle_inbox(office: Office) -> None:
    """What is there at the start, so that a flood of mail keeps no round waiting."""
    latest = 0
    while not office.stopping.is_set():
        with snapshot(office.engine) as connection:
            latest = latest or latest_message(connection)
            is_waiting = has_unhandled(connection, latest)
        if not (is_waiting and handle_next(office)):
            return


def handle_next(office: Office, most: int = MOST_AT_ONCE) -> bool:
    """Whether there was a message. One that crashes its handler is set aside.

    On SQLite, those that wait behind it share its commit. PostgreSQL's other nodes may want them.
    """
    most = 1 if has_many_writers(office.engine) else most
    try:
        trail = office.beside_others(partial(_take_turn, office, most), remembering=True)
    except _Unhandled as crash:
        if crash.after:  # those were undone with it, and it gets a try of its own
            return handle_next(office, crash.after)
        log.error("Message %d could not be handled", crash.message.id, exc_info=crash.__cause__)
        _set_aside_after_crash(office, crash.message, type(crash.__cause__).__name__)
        return True
    trail.log()
    return bool(trail)


def retry_all(desk: Desk) -> str:
    """Tries again the messages set aside, any stuck round, and mail that was not delivered."""
    stuck = sum(work.startswith("round") for work in forget_deaths(desk.home))
    again = update(Inbound).filter_by(state="set aside").values(state="new", remark="")
    tried = desk.session.scalars(again.returning(Inbound.id)).all()
    rounds = f" The next tick will try {counted(stuck, 'stuck round')} again." if stuck else ""
    if server := desk.settings.as_written("smtp_url"):
        end_pause(desk, server)
    unsent = queue_failed_mail(desk)
    mails = f" {counted(unsent, 'undelivered mail')} will be sent again." if unsent else ""
    return f"{counted(len(tried), 'message')} went back into the queue.{rounds}{mails}"


def _take_turn(office: Office, most: int, first_desk: Desk) -> Trail:
    trail, desk = Trail(), replace(first_desk)
    while message := claim_message(desk.session):
        deaths = _handle_with_care(desk, message, trail)
        desk = replace(first_desk, now=office.clock())
        if deaths:  # its count is wiped now, so the next message must not take it down too
            break
        if len(trail) == most or desk.now - first_desk.now > _LONGEST_TURN:
            break
        start_afresh(desk.session)
    return trail


def _handle_with_care(desk: Desk, message: Message, trail: Trail) -> int:
    """Returns how often the process had died of it."""
    if is_sharing(desk.session) and _is_from_commissioner(desk, message):
        raise Clash  # a ruling must not overtake the orders that came before it
    try:
        with in_hand(desk.home, f"message-{message.fingerprint}") as deaths:
            deed = partial(_handle, desk, message)
            if deaths >= MOST_DEATHS:  # even the apology may be what kills us
                sorry = deaths == MOST_DEATHS
                deed = partial(_set_aside, desk, message, "the server died of it", sorry=sorry)
            trail.follow(desk.session, message.id, deed)
    except Exception as fault:
        if is_outage(fault):  # the database is to blame, and not the message
            raise
        raise _Unhandled(message, after=len(trail)) from fault
    return deaths


def _is_from_commissioner(desk: Desk, message: Message) -> bool:
    return any(is_commissioner(desk, one) for one in people_at(desk.session, message.sender))


def _handle(desk: Desk, message: Message) -> str:
    heading = read_heading(message.raw)
    if heading.robot == "bounce":
        note_bounce(desk, message.raw)
    if heading.robot and not is_coachs_list_mail(desk, heading, message.raw):
        return _note_fate(desk, message, "handled", heading.robot)
    if _is_private(desk, message, heading):
        desk.session.execute(update(Inbound).filter_by(id=message.id).values(raw=b""))
        return _note_fate(desk, message, "handled", "not for the league")
    answer_mail(desk, message, heading)
    return "handled"


def _is_private(desk: Desk, message: Message, heading: Heading) -> bool:
    """Whether it is the commissioner's own mail. A poll has left that in the mailbox already."""
    if message.door == "imap" or is_to_the_league_alone(desk, heading):
        return False
    is_shared = mailbox_of(desk.settings.commissioner) in map(mailbox_of, heading.recipients)
    return is_shared and not is_for_us(desk, message.raw)


def _set_aside_after_crash(office: Office, message: Message, cause: str) -> None:
    trail = Trail()
    with office.desk() as desk:
        if desk.session.scalar(select(Inbound.state).filter_by(id=message.id)) == "new":
            trail.follow(desk.session, message.id, partial(_set_aside, desk, message, cause))
    trail.log()


def _set_aside(desk: Desk, message: Message, cause: str, *, sorry: bool = True) -> str:
    """`cause` is only a fault's kind: its words might quote the orders."""
    news = (
        f"Message {message.id}, from {message.sender or 'an unreadable address'}, could not be "
        f"handled ({cause}). It is kept, and the server's log has more. Once the cause "
        "is mended, `pbem retry` handles it as of when it arrived."
    )
    tell_commissioner(desk, Letter("alarm", "A message was set aside", [note(news)]))
    try:
        with desk.session.begin_nested():
            if sorry and not (heading := read_heading(message.raw)).robot:
                why = "The fault is ours, and the commissioner knows. Please try a plain new reply."
                apologise(desk, message, heading, "Your mail could not be read", why)
    except Exception as fault:
        if is_outage(fault):
            raise
        log.exception("The sender of message %d could not be told", message.id)
    return _note_fate(desk, message, "set aside", cause)


def _note_fate(desk: Desk, message: Message, state: str, remark: str) -> str:
    """Returns it in the log's words."""
    noted = update(Inbound).filter_by(id=message.id).values(state=state, remark=remark)
    desk.session.execute(noted)
    return f"{state} ({remark})"
