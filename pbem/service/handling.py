"""Handles stored messages in the order that they arrived, each wholly or not at all."""

import logging
from dataclasses import replace
from datetime import timedelta
from functools import partial

from sqlalchemy import update

from pbem.engine.reading import counted
from pbem.mail.addresses import is_address
from pbem.mail.incoming import Body, Heading
from pbem.mail.reading import TooBig, read_body, read_heading
from pbem.mail.reading.limits import SIZE
from pbem.reports.letters import Letter, note
from pbem.service.bounces import address_works, note_bounce
from pbem.service.deaths import MOST_DEATHS, forget_deaths, in_hand
from pbem.service.dialogue.grammar import read_commands, with_subject
from pbem.service.dialogue.responding import respond
from pbem.service.dialogue.strangers import STRANGER, is_joining, letter_to_stranger
from pbem.service.dialogue.talk import ANSWER, NOTHING_NEW, Request, Talk
from pbem.service.identity import Sender, identify, is_commissioner, is_known, without_keys
from pbem.service.leagues import all_slugs
from pbem.service.office import Desk, Office
from pbem.service.post import answers_since, post, tell_commissioner
from pbem.service.trail import Trail
from pbem.store.database import snapshot
from pbem.store.faults import is_outage
from pbem.store.leagues import League
from pbem.store.locks import Clash, has_many_writers, is_sharing
from pbem.store.mail import Hold, Inbound
from pbem.store.memory import start_afresh
from pbem.store.people import Person, person_at, person_for
from pbem.store.queues import claim_message, has_unhandled, latest_message, mark_handled

log = logging.getLogger(__name__)


MOST_AT_ONCE = 20
_LONGEST_TURN = timedelta(milliseconds=50)  # while other writers wait


class _Unhandled(Exception):
    """The handler of this message crashed, after so many others in the same transaction."""

    def __init__(self, number: int, after: int) -> None:
        self.number, self.after = number, after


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
        log.error("Message %d could not be handled", crash.number, exc_info=crash.__cause__)
        _set_aside_after_crash(office, crash.number, type(crash.__cause__).__name__)
        return True
    trail.log()
    return bool(trail)


def retry_set_aside(desk: Desk) -> str:
    forget_deaths(desk.home)
    again = update(Inbound).filter_by(state="set aside").values(state="new", remark="")
    tried = desk.session.scalars(again.returning(Inbound.id)).all()
    return f"{counted(len(tried), 'message')} went back into the queue."


def _take_turn(office: Office, most: int, first_desk: Desk) -> Trail:
    trail, desk = Trail(), replace(first_desk)
    while inbound := claim_message(desk.session):
        _handle_with_care(desk, inbound, trail)
        desk = replace(first_desk, now=office.clock())
        if len(trail) == most or desk.now - first_desk.now > _LONGEST_TURN:
            break
        start_afresh(desk.session)
    return trail


def _handle_with_care(desk: Desk, inbound: Inbound, trail: Trail) -> None:
    if is_sharing(desk.session) and _is_from_commissioner(desk, inbound):
        raise Clash  # a ruling must not overtake the orders that came before it
    number, work = inbound.id, f"message-{inbound.fingerprint}"
    try:
        with in_hand(desk.home, work) as deaths, trail.following(desk.session, inbound):
            if deaths < MOST_DEATHS:
                mark_handled(desk.session, inbound)
                _handle(desk, inbound)
            else:  # even the apology may be what kills us
                _set_aside(desk, inbound, "the server died of it", apologise=deaths == MOST_DEATHS)
    except Exception as fault:
        if is_outage(fault):  # the database is to blame, and not the message
            raise
        raise _Unhandled(number, after=len(trail)) from fault


def _set_aside_after_crash(office: Office, number: int, cause: str) -> None:
    trail = Trail()
    with office.desk() as desk:
        inbound = desk.session.get_one(Inbound, number)
        if inbound.state == "new":
            with trail.following(desk.session, inbound):
                _set_aside(desk, inbound, cause)
    trail.log()


def _is_from_commissioner(desk: Desk, inbound: Inbound) -> bool:
    person = person_at(desk.session, inbound.sender)
    return bool(person and is_commissioner(desk, person))


def _handle(desk: Desk, inbound: Inbound) -> None:
    heading = read_heading(inbound.raw)
    if heading.robot:
        inbound.remark = heading.robot
        if heading.robot == "bounce":
            note_bounce(desk, inbound.raw)
        return
    try:
        SIZE.check(inbound.size)
        body = read_body(inbound.raw)
    except TooBig as refusal:
        _apologise(desk, heading, "Your mail was too big to read", str(refusal))
        return
    sender = identify(desk, heading, body.lines, inbound)
    lines = with_subject(without_keys(body.lines), heading.subject)
    if not sender.person or sender.strange_address or not is_known(desk, sender.person):
        asked = read_commands(lines, all_slugs(desk), commissioner=False)
        if is_joining(desk, sender, asked):
            if sender.strange_address:  # a friend who was forwarded a report
                sender = Sender(None)
        elif not sender.strange_address:
            if letter := letter_to_stranger(desk, sender, asked, body.lines):
                _answer_stranger(desk, heading, letter)
            return
    if person := sender.person or _person_to_answer(desk, heading):
        request = Request(
            lines,
            inbound.arrived_at,
            inbound.id,
            sender.proved,
            sender.strange_address,
            sender.thread,
            sender.parent,
        )
        _converse(Talk(desk, person, request, sender.league), heading, body)


def _converse(talk: Talk, heading: Heading, body: Body) -> None:
    desk, request, answer = talk.desk, talk.request, talk.answer
    desk.actor = "the commissioner, by mail" if talk.from_commissioner else "a coach, by mail"
    if request.proved:
        address_works(desk, talk.person.address)
    respond(talk, body)
    if answer.sections:
        letter = Letter(answer.kind, answer.subject, answer.sections, answer.attachments)
        _answer(
            desk,
            heading,
            letter,
            talk.person,
            talk.chosen_league,
            answer.hold,
            proved=request.proved,
        )


def _answer(
    desk: Desk,
    heading: Heading,
    letter: Letter,
    person: Person,
    league: League | None = None,
    hold: Hold | None = None,
    *,
    proved: bool = False,
) -> None:
    """Unproved mail gets only half the hour's answers, so a forger can't use up a coach's."""
    most = desk.settings.answers_per_hour // (1 if proved else 2)
    left = most - answers_since(desk, person.address, timedelta(hours=1), ANSWER, NOTHING_NEW)
    if left == 1:
        warning = "This is the last answer that you get this hour. Orders are still taken."
        letter = Letter(
            letter.kind, letter.subject, [*letter.sections, note(warning)], letter.attachments
        )
    if left > 0:
        post(desk, letter, person, league, answering=heading, hold=hold)


def _answer_stranger(desk: Desk, heading: Heading, letter: Letter) -> None:
    if answers_since(desk, heading.sender, timedelta(days=1), STRANGER):
        return
    if person := _person_to_answer(desk, heading):
        post(desk, letter, person, answering=heading)


def _apologise(desk: Desk, heading: Heading, subject: str, why: str) -> None:
    sender, sections = identify(desk, heading), [note(f"Nothing in your mail was taken. {why}")]
    if sender.person and is_known(desk, sender.person):
        league = sender.league
        _answer(
            desk,
            heading,
            Letter(ANSWER, subject, sections),
            sender.person,
            league,
            proved=sender.proved,
        )
    else:
        _answer_stranger(desk, heading, Letter(STRANGER, subject, sections))


def _set_aside(desk: Desk, inbound: Inbound, cause: str, *, apologise: bool = True) -> None:
    """`cause` is only a fault's kind: its words might quote the orders."""
    inbound.state, inbound.remark = "set aside", cause
    news = (
        f"Message {inbound.id}, from {inbound.sender or 'an unreadable address'}, could not be "
        f"handled ({inbound.remark}). It is kept, and the server's log has more. Once the cause "
        "is mended, `pbem retry` handles it as of when it arrived."
    )
    tell_commissioner(desk, Letter("alarm", "A message was set aside", [note(news)]))
    try:
        with desk.session.begin_nested():
            if apologise and not (heading := read_heading(inbound.raw)).robot:
                why = "The fault is ours, and the commissioner knows. Please try a plain new reply."
                _apologise(desk, heading, "Your mail could not be read", why)
    except Exception as fault:
        if is_outage(fault):
            raise
        log.exception("The sender of message %d could not be told", inbound.id)


def _person_to_answer(desk: Desk, heading: Heading) -> Person | None:
    is_us = heading.sender == desk.settings.address != desk.settings.commissioner
    return (
        person_for(desk.session, heading.sender)
        if is_address(heading.sender) and not is_us
        else None
    )
