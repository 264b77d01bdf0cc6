"""Reads a person's mail, finds who they are, and has it acted on and answered."""

from dataclasses import replace

from pbem.mail.addresses import without_tag
from pbem.mail.incoming import Body, Heading
from pbem.mail.reading import TooBig, read_body
from pbem.mail.reading.limits import SIZE
from pbem.reports.letters import Letter, note
from pbem.service.dialogue.grammar import read_commands, with_subject
from pbem.service.dialogue.responding import respond
from pbem.service.dialogue.strangers import is_joining, letter_to_stranger
from pbem.service.dialogue.talk import Answer, Request, Talk
from pbem.service.identity import Sender, identify, is_invited, is_known, memberships, without_keys
from pbem.service.mail_kinds import ANSWER, PROMPT, RECEIPT, STRANGER, UNPROVED, UNPROVED_PROMPT
from pbem.service.mailroom.answers import (
    answer_sign_up,
    answer_stranger,
    answer_within_cap,
    person_to_answer,
    send_late_receipt,
)
from pbem.service.mailroom.bounces import address_works
from pbem.service.office import Desk
from pbem.service.play.attendance import note_presence
from pbem.service.play.membership import coach_in
from pbem.service.play.privacy import may_join, slugs_known_to
from pbem.store.people import Person, person_at
from pbem.store.queues import Message


def answer_mail(desk: Desk, message: Message, heading: Heading) -> None:
    try:
        SIZE.check(message.size)
        body = read_body(message.raw)
    except TooBig as refusal:
        apologise(desk, message, heading, "Your mail was too big to read", str(refusal))
        return
    sender = identify(desk, heading, body.lines, message)
    lines = with_subject(without_keys(body.lines), heading.subject)
    is_from_known = sender.person and is_known(desk, sender.person) and not sender.strange_address
    if not is_from_known or _may_be_second_sign_up(desk, sender, heading):
        asked = read_commands(lines, slugs_known_to(desk, sender.person), commissioner=False)
        if is_joining(desk, sender, asked):
            sender = _who_is_joining(desk, sender, heading)
        elif not (is_from_known or sender.strange_address):
            if letter := letter_to_stranger(desk, sender, asked, body.lines):
                answer_stranger(desk, letter, heading)
            return
    if person := sender.person or person_to_answer(desk, heading):
        request = Request(
            lines,
            message.arrived_at,
            message.id,
            sender.proved,
            sender.has_authority,
            sender.strange_address,
            sender.thread,
            sender.parent,
        )
        league = sender.league
        is_hidden = league and league.slug not in slugs_known_to(desk, person)
        _converse(Talk(desk, person, request, None if is_hidden else league), sender, heading, body)


def apologise(desk: Desk, message: Message, heading: Heading, subject: str, why: str) -> None:
    """Answers a mail whose body can't be read."""
    sender = identify(desk, heading, message=message)
    letter = Letter(ANSWER, subject, [note(f"Nothing in your mail was taken. {why}")])
    if not (person := sender.person) or not is_known(desk, person):
        answer_stranger(desk, replace(letter, kind=STRANGER), heading)
        return
    if sender.proved:
        _note_proof(desk, person, message)
    league = sender.league if sender.thread else None
    letter = letter if sender.proved else replace(letter, kind=UNPROVED)
    answer_within_cap(desk, letter, person, league, answering=heading, proved=sender.proved)


def _may_be_second_sign_up(desk: Desk, sender: Sender, heading: Heading) -> bool:
    """Whether it is fresh mail from a + address that only its spelling ties to someone here."""
    has_tag = without_tag(heading.sender) != heading.sender
    return (
        has_tag
        and not sender.thread
        and person_at(desk.session, heading.sender) is not sender.person
    )


def _who_is_joining(desk: Desk, sender: Sender, heading: Heading) -> Sender:
    """Someone who signs up from an address of their own is new, whoever's mail they were sent.

    But an invitation admits only the address that it went to, which may just forward.
    """
    if sender.strange_address or _may_be_second_sign_up(desk, sender, heading):
        return Sender(None)
    for mail in sender.cited:
        is_invitation = not mail.revoked and mail.person and is_invited(desk, mail.person)
        if is_invitation and mail.league and not may_join(desk, mail.league, sender.person):
            return Sender(mail.person, strange_address=heading.sender, league=mail.league)
    return sender


def _converse(talk: Talk, sender: Sender, heading: Heading, body: Body) -> None:
    desk, person, answer = talk.desk, talk.person, talk.answer
    desk.actor = "the commissioner, by mail" if talk.from_commissioner else "a coach, by mail"
    proved, was_known = sender.proved or sender.answers_prompt, is_known(desk, person)
    respond(talk, body, _note_proof(desk, person, talk.request) if proved else [])
    if not answer.sections:
        return
    changed_in, league = answer.changed_orders_in, talk.chosen_league
    letter = Letter(
        _kind_of(answer, proved=proved), answer.subject, answer.sections, answer.attachments
    )
    is_a_stranger = not (was_known or is_known(desk, person) or is_invited(desk, person))
    send = answer_sign_up if is_a_stranger else answer_within_cap
    is_sent = send(desk, letter, person, league, answering=heading, hold=answer.hold, proved=proved)
    if changed_in and not is_sent and (coach := coach_in(changed_in, person)):
        send_late_receipt(desk, coach)


def _kind_of(answer: Answer, *, proved: bool) -> str:
    if answer.changed_orders_in:
        return RECEIPT
    if answer.kind != ANSWER:
        return answer.kind
    if answer.hold:
        return PROMPT if proved else UNPROVED_PROMPT
    return ANSWER if proved else UNPROVED


def _note_proof(desk: Desk, person: Person, mail: Message | Request) -> list[str]:
    """Notes that a person is there and reads our mail. Returns any greetings."""
    address_works(desk, person.address)
    coaches = memberships(desk, person)
    return [words for coach in coaches for words in note_presence(desk, coach, mail.arrived_at)]
