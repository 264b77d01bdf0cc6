"""Reads a person's mail, finds who they are, and has it acted on and answered."""

from dataclasses import replace

from pbem.commands.context import Context, Request
from pbem.inbox.answer_limits import (
    answer_sign_up,
    answer_stranger,
    answer_within_cap,
    person_to_answer,
    send_late_receipt,
)
from pbem.inbox.grammar import read_commands, with_subject
from pbem.inbox.identity import Sender, identify, is_invited, is_known, memberships, without_keys
from pbem.inbox.responding import respond
from pbem.inbox.strangers import is_joining, letter_to_stranger
from pbem.installation.transactions import Transaction
from pbem.mail.addresses import without_tag
from pbem.mail.incoming import Body, Heading
from pbem.mail.reading import TooBig, read_body
from pbem.mail.reading.limits import SIZE
from pbem.outbox.bounces import address_works
from pbem.outbox.kinds import ANSWER, RECEIPT, STRANGER, UNPROVED
from pbem.seasons.attendance import note_presence
from pbem.seasons.membership import coach_in
from pbem.seasons.privacy import may_join, slugs_known_to
from pbem.store.people import Person, person_at
from pbem.store.queues import Message
from pbem.templating.letters import Letter, note


def answer_mail(tx: Transaction, message: Message, heading: Heading) -> None:
    try:
        SIZE.check(message.size)
        body = read_body(message.raw)
    except TooBig as refusal:
        apologise(tx, message, heading, "Your mail was too big to read", str(refusal))
        return
    sender = identify(tx, heading, body.lines, message)
    lines = with_subject(without_keys(body.lines), heading.subject)
    is_from_known = sender.person and is_known(tx, sender.person) and not sender.strange_address
    if not is_from_known or _may_be_second_sign_up(tx, sender, heading):
        asked = read_commands(lines, slugs_known_to(tx, sender.person), commissioner=False)
        if is_joining(tx, sender, asked):
            sender = _who_is_joining(tx, sender, heading)
        elif not (is_from_known or sender.strange_address):
            if letter := letter_to_stranger(tx, sender, asked, body.lines):
                answer_stranger(tx, letter, heading)
            return
    if person := sender.person or person_to_answer(tx, heading):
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
        is_hidden = league and league.slug not in slugs_known_to(tx, person)
        _converse(
            Context(tx, person, request, None if is_hidden else league), sender, heading, body
        )


def apologise(tx: Transaction, message: Message, heading: Heading, subject: str, why: str) -> None:
    """Answers a mail whose body can't be read."""
    sender = identify(tx, heading, message=message)
    letter = Letter(ANSWER, subject, [note(f"Nothing in your mail was taken. {why}")])
    if not (person := sender.person) or not is_known(tx, person):
        answer_stranger(tx, replace(letter, kind=STRANGER), heading)
        return
    if sender.proved:
        _note_proof(tx, person, message)
    league = sender.league if sender.thread else None
    letter = letter if sender.proved else replace(letter, kind=UNPROVED)
    answer_within_cap(tx, letter, person, league, answering=heading, proved=sender.proved)


def _may_be_second_sign_up(tx: Transaction, sender: Sender, heading: Heading) -> bool:
    """Whether it is fresh mail from a + address that only its spelling ties to someone here."""
    has_tag = without_tag(heading.sender) != heading.sender
    return (
        has_tag and not sender.thread and person_at(tx.session, heading.sender) is not sender.person
    )


def _who_is_joining(tx: Transaction, sender: Sender, heading: Heading) -> Sender:
    """Someone who signs up from an address of their own is new, whoever's mail they were sent.

    But an invitation admits only the address that it went to, which may just forward.
    """
    if sender.strange_address or _may_be_second_sign_up(tx, sender, heading):
        return Sender(None)
    for mail in sender.cited:
        is_invitation = not mail.revoked and mail.person and is_invited(tx, mail.person)
        if is_invitation and mail.league and not may_join(tx, mail.league, sender.person):
            return Sender(mail.person, strange_address=heading.sender, league=mail.league)
    return sender


def _converse(context: Context, sender: Sender, heading: Heading, body: Body) -> None:
    tx, person, answer = context.tx, context.person, context.answer
    tx.actor = "the commissioner, by mail" if context.from_commissioner else "a coach, by mail"
    proved, was_known = sender.proved or sender.answers_prompt, is_known(tx, person)
    respond(context, body, _note_proof(tx, person, context.request) if proved else [])
    if not answer.sections:
        return
    changed_in, league = answer.changed_orders_in, context.chosen_league
    kind = RECEIPT if changed_in else answer.kind if proved or answer.kind != ANSWER else UNPROVED
    letter = Letter(kind, answer.subject, answer.sections, answer.attachments)
    is_a_stranger = not (was_known or is_known(tx, person) or is_invited(tx, person))
    send = answer_sign_up if is_a_stranger else answer_within_cap
    is_sent = send(tx, letter, person, league, answering=heading, hold=answer.hold, proved=proved)
    if changed_in and not is_sent and (coach := coach_in(changed_in, person)):
        send_late_receipt(tx, coach)


def _note_proof(tx: Transaction, person: Person, mail: Message | Request) -> list[str]:
    """Notes that a person is there and reads our mail. Returns any greetings."""
    address_works(tx, person.address)
    coaches = memberships(tx, person)
    return [words for coach in coaches for words in note_presence(tx, coach, mail.arrived_at)]
