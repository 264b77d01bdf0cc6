"""Posts the answer to a mail, within the limits on how often one address is answered."""

from dataclasses import replace
from datetime import timedelta

from sqlalchemy import delete, func, select

from pbem.mail.addresses import is_address
from pbem.mail.incoming import Heading
from pbem.reports.letters import Letter, note, tables
from pbem.reports.links import without_links
from pbem.service.mail_kinds import (
    CAPPED_HOURLY,
    JOINING,
    LATE_RECEIPT,
    PROMPT,
    RECEIPT,
    STRANGER,
    UNPROVED_PROMPT,
)
from pbem.service.office import Desk
from pbem.service.post import answers_since, post
from pbem.service.showing import views
from pbem.store.leagues import Coach, League
from pbem.store.mail import Hold, Outbound
from pbem.store.people import Person, mailbox_of, person_for

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
PAST_THE_CAP = 3  # receipts, and prompts, so that other mail can't use up all of an hour's
SIGN_UPS_A_DAY = 4  # that are answered, where nothing shows that the address is the sender's


def answer_within_cap(
    desk: Desk,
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
    most = desk.settings.answers_per_hour // (1 if proved else 2)
    left = most - answers_since(desk, person.address, HOUR, *CAPPED_HOURLY)
    if left <= 0 and letter.kind in (RECEIPT, PROMPT, UNPROVED_PROMPT):
        left = min(most, PAST_THE_CAP) - answers_since(desk, person.address, HOUR, letter.kind)
    if left == 1:
        letter = _with_note(letter, "This is your last answer this hour. Orders are still taken.")
    if left > 0:
        post(desk, letter, person, league, answering=answering, hold=hold)
    return left > 0


def send_late_receipt(desk: Desk, coach: Coach) -> None:
    """Tells of orders taken past the cap, once it lifts. It replaces any such mail that waits."""
    person, league = coach.person, coach.league
    waiting = delete(Outbound).filter_by(
        person_id=person.id, league_id=league.id, kind=LATE_RECEIPT, state="queued"
    )
    earlier = desk.session.scalars(waiting.returning(Outbound.not_before)).all()
    first_answer = select(func.min(Outbound.written_at)).where(
        Outbound.address == person.address,
        Outbound.kind.in_(CAPPED_HOURLY),
        Outbound.written_at > desk.now - HOUR,
    )
    lifts = min(desk.session.scalar(first_answer) or desk.now, desk.now) + HOUR
    news = "Your orders were changed after your last receipt, when the hour's answers were used up."
    sections = [
        note(news, "If that wasn't you, reply with the word NEWKEY, and then send your own."),
        views.orders_in_force(desk, coach),
        views.coming_up(coach),
        tables(views.sheets(coach)),
    ]
    letter = Letter(LATE_RECEIPT, "Your orders have changed", sections)
    post(desk, letter, person, league, not_before=min([lifts, *filter(None, earlier)]))


def answer_sign_up(
    desk: Desk,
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
        left = SIGN_UPS_A_DAY - _answers_today(desk, person.address, JOINING)
        if left <= 0:
            return False
        letter = without_links(letter)
        if left == 1:
            letter = _with_note(
                letter, "Please reply to this mail. A new one gets no answer today."
            )
    return answer_within_cap(
        desk, letter, person, league, answering=answering, hold=hold, proved=proved
    )


def answer_stranger(desk: Desk, letter: Letter, answering: Heading) -> None:
    """Answers once a day."""
    if not _answers_today(desk, answering.sender, STRANGER) and (
        person := person_to_answer(desk, answering)
    ):
        post(desk, letter, person, answering=answering)


def person_to_answer(desk: Desk, heading: Heading) -> Person | None:
    """The person at the From address, who is new if there was none. None for our own."""
    is_us = heading.sender == desk.settings.address != desk.settings.commissioner
    is_usable = is_address(heading.sender) and not is_us
    return person_for(desk.session, heading.sender) if is_usable else None


def _answers_today(desk: Desk, address: str, kind: str) -> int:
    """To any spelling of the address."""
    today = select(func.count(Outbound.id)).join(Person).filter_by(mailbox=mailbox_of(address))
    today = today.where(
        Outbound.kind == kind, Outbound.written_at.between(desk.now - DAY, desk.now)
    )
    return desk.session.execute(today).scalar_one()


def _with_note(letter: Letter, words: str) -> Letter:
    return replace(letter, sections=[*letter.sections, note(words)])
