"""Reads a person's mail, finds who they are, and posts the answer within the hourly cap."""

from datetime import timedelta

from pbem.mail.addresses import is_address
from pbem.mail.incoming import Body, Heading
from pbem.mail.reading import TooBig, read_body
from pbem.mail.reading.limits import SIZE
from pbem.reports.letters import Letter, note
from pbem.service.dialogue.grammar import read_commands, with_subject
from pbem.service.dialogue.responding import respond
from pbem.service.dialogue.strangers import STRANGER, is_joining, letter_to_stranger
from pbem.service.dialogue.talk import ANSWER, NOTHING_NEW, Request, Talk
from pbem.service.identity import Sender, identify, is_known, without_keys
from pbem.service.mailroom.bounces import address_works
from pbem.service.office import Desk
from pbem.service.play.leagues import all_slugs
from pbem.service.post import answers_since, post
from pbem.store.leagues import League
from pbem.store.mail import Hold
from pbem.store.people import Person, person_for
from pbem.store.queues import Message


def answer_mail(desk: Desk, message: Message, heading: Heading) -> None:
    try:
        SIZE.check(message.size)
        body = read_body(message.raw)
    except TooBig as refusal:
        apologise(desk, heading, "Your mail was too big to read", str(refusal))
        return
    sender = identify(desk, heading, body.lines, message)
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
            message.arrived_at,
            message.id,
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


def apologise(desk: Desk, heading: Heading, subject: str, why: str) -> None:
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


def _person_to_answer(desk: Desk, heading: Heading) -> Person | None:
    is_us = heading.sender == desk.settings.address != desk.settings.commissioner
    return (
        person_for(desk.session, heading.sender)
        if is_address(heading.sender) and not is_us
        else None
    )
