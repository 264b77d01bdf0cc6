"""Posts the answer to a mail, within the limits on how often one address is answered."""

from dataclasses import replace
from datetime import timedelta

from sqlalchemy import delete, func, select

from pbem.installation.transactions import Transaction
from pbem.letters import views
from pbem.mail.addresses import is_address
from pbem.mail.incoming import Heading
from pbem.outbox.kinds import CAPPED_HOURLY, JOINING, LATE_RECEIPT, RECEIPT, STRANGER
from pbem.outbox.queue import answers_since, queue_letter
from pbem.store.leagues import Coach, League
from pbem.store.mail import Hold, Outbound
from pbem.store.people import Person, mailbox_of, person_for
from pbem.templating.letters import Letter, note, tables
from pbem.templating.links import without_links

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
RECEIPTS_PAST_THE_CAP = 3  # so that other mail can't use up all of an hour's receipts
SIGN_UPS_A_DAY = 4  # that are answered, where nothing shows that the address is the sender's


def answer_within_cap(
    tx: Transaction,
    letter: Letter,
    person: Person,
    league: League | None,
    *,
    answering: Heading | None = None,
    hold: Hold | None = None,
    proved: bool = True,
) -> bool:
    """Posts it unless the hour's answers are used up, and returns whether it did.

    Unproved mail gets only half of them, so that a forger can't use up a coach's.
    """
    most = tx.settings.answers_per_hour // (1 if proved else 2)
    left = most - answers_since(tx, person.address, HOUR, *CAPPED_HOURLY)
    if left <= 0 and letter.kind == RECEIPT:
        receipts = answers_since(tx, person.address, HOUR, RECEIPT)
        left = min(most, RECEIPTS_PAST_THE_CAP) - receipts
    if left == 1:
        letter = _with_note(letter, "This is your last answer this hour. Orders are still taken.")
    if left > 0:
        queue_letter(tx, letter, person, league, answering=answering, hold=hold)
    return left > 0


def send_late_receipt(tx: Transaction, coach: Coach) -> None:
    """Tells of orders taken past the cap, once it lifts. It replaces any such mail that waits."""
    person, league = coach.person, coach.league
    waiting = delete(Outbound).filter_by(
        person_id=person.id, league_id=league.id, kind=LATE_RECEIPT, state="queued"
    )
    earlier = tx.session.scalars(waiting.returning(Outbound.not_before)).all()
    first_answer = select(func.min(Outbound.written_at)).where(
        Outbound.address == person.address,
        Outbound.kind.in_(CAPPED_HOURLY),
        Outbound.written_at > tx.now - HOUR,
    )
    lifts = min(tx.session.scalar(first_answer) or tx.now, tx.now) + HOUR
    news = "Your orders were changed after your last receipt, when the hour's answers were used up."
    sections = [
        note(news, "If that wasn't you, reply with the word NEWKEY, and then send your own."),
        views.orders_in_force(tx, coach),
        views.coming_up(coach),
        tables(views.sheets(coach)),
    ]
    letter = Letter(LATE_RECEIPT, "Your orders have changed", sections)
    queue_letter(tx, letter, person, league, not_before=min([lifts, *filter(None, earlier)]))


def answer_sign_up(
    tx: Transaction,
    letter: Letter,
    person: Person,
    league: League | None,
    *,
    answering: Heading,
    hold: Hold | None,
    proved: bool,
) -> bool:
    """Answers a stranger's sign-up. Its From line may be a victim's, so no link is repeated."""
    letter = replace(letter, kind=JOINING)
    if not proved:
        left = SIGN_UPS_A_DAY - _answers_today(tx, person.address, JOINING)
        if left <= 0:
            return False
        letter = without_links(letter)
        if left == 1:
            letter = _with_note(
                letter, "Please reply to this mail. A new one gets no answer today."
            )
    return answer_within_cap(
        tx, letter, person, league, answering=answering, hold=hold, proved=proved
    )


def answer_stranger(tx: Transaction, letter: Letter, answering: Heading) -> None:
    """Answers once a day."""
    if not _answers_today(tx, answering.sender, STRANGER) and (
        person := person_to_answer(tx, answering)
    ):
        queue_letter(tx, letter, person, answering=answering)


def person_to_answer(tx: Transaction, heading: Heading) -> Person | None:
    """The person at the From address, who is new if there was none. None for our own."""
    is_us = heading.sender == tx.settings.address != tx.settings.commissioner
    is_usable = is_address(heading.sender) and not is_us
    return person_for(tx.session, heading.sender) if is_usable else None


def _answers_today(tx: Transaction, address: str, kind: str) -> int:
    """To any spelling of the address."""
    today = select(func.count(Outbound.id)).join(Person).filter_by(mailbox=mailbox_of(address))
    today = today.where(Outbound.kind == kind, Outbound.written_at.between(tx.now - DAY, tx.now))
    return tx.session.execute(today).scalar_one()


def _with_note(letter: Letter, words: str) -> Letter:
    return replace(letter, sections=[*letter.sections, note(words)])
