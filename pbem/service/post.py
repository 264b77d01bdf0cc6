"""Every mail out is a row in the outbox, written in the transaction that caused it."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy import bindparam, func, insert, select

from pbem.mail.composing import Letterhead, compose
from pbem.mail.incoming import Heading
from pbem.mail.markers import CLOSING, OPENING
from pbem.mail.tokens import random_token
from pbem.reports.letters import Letter, note
from pbem.reports.rendering import Frame, as_html, as_text
from pbem.reports.stationery import OVERRIDES, Stationery, stationery_in
from pbem.service.mail_kinds import PRIORITIES, SIGN_UP_TEXT, TEMPLATE_FAULT, USUAL_IN_A_DAY
from pbem.service.mailroom.trail import note_written
from pbem.service.office import Desk
from pbem.service.tokens import token_for
from pbem.store.base import run
from pbem.store.leagues import League
from pbem.store.mail import Hold, Outbound, Priority
from pbem.store.marks import find_mark, set_mark
from pbem.store.people import Person, person_for

NO_LEAGUE = "League office"

_ADD = insert(Outbound).returning(Outbound.id)
_WRITTEN_BY_KIND = (
    select(Outbound.kind, func.count().label("mails"))
    .where(
        Outbound.address == bindparam("address"),
        Outbound.written_at > bindparam("since"),
        Outbound.written_at <= bindparam("now"),
    )
    .group_by(Outbound.kind)
)


def post(
    desk: Desk,
    letter: Letter,
    person: Person,
    league: League | None = None,
    *,
    answering: Heading | None = None,
    hold: Hold | None = None,
    not_before: datetime | None = None,
) -> None:
    """Writes a letter into the outbox. A reply to it can release `hold`."""
    desk.session.flush()  # a new person, league or hold has no id until then
    title = league.title if league else NO_LEAGUE
    is_member = bool(league and any(coach.person is person for coach in league.coaches))
    frame = Frame(title, zone_of(person, league), desk.now, OPENING, CLOSING, is_member)
    stationery = Stationery() if letter.kind == TEMPLATE_FAULT else stationery_in(desk.home)
    settings, text = desk.settings, as_text(stationery, letter, frame)
    token = random_token() if letter.kind == SIGN_UP_TEXT else token_for(desk, person, league, hold)
    raw = compose(
        Letterhead(
            title, settings.address, league.slug if league else "", settings.plus_addressing
        ),
        to=person.address,
        token=token,
        subject=letter.subject,
        text=text,
        html=as_html(stationery, letter, frame) if person.wants_html else None,
        date=desk.now,
        answering=answering,
        attachments=letter.attachments,
    )
    open_round = league and league.season.open_round
    added = run(
        desk.session,
        _ADD,
        token=token,
        address=person.address,
        person_id=person.id,
        league_id=league and league.id,
        round_number=open_round and open_round.number,
        hold_id=hold and hold.id,
        kind=letter.kind,
        priority=_priority(desk, letter.kind, person),
        written_at=desk.now,
        tried_at=not_before and desk.now,
        not_before=not_before,
        text=text,
        raw=raw,
    )
    note_written(desk.session, added.scalar_one())
    if stationery.faults:
        report_template_faults(desk)


def report_template_faults(desk: Desk) -> None:
    """Each fault in an override is told once."""
    faults = stationery_in(desk.home).faults
    while faults:
        name, fault = faults.popitem()
        news = f"{OVERRIDES}/{name} is broken. {fault.rstrip('.')}."
        if not find_mark(desk.session, mark := f"{TEMPLATE_FAULT}: {news[:500]}"):
            set_mark(desk.session, mark, desk.now, news)
            advice = "Ours is used in its place. `pbem preview` shows whether a change mends it."
            tell_commissioner(
                desk, Letter(TEMPLATE_FAULT, f"{name} is broken", [note(news, advice)])
            )


def tell_league(desk: Desk, league: League, letter: Letter) -> None:
    for coach in league.season.coaches:
        post(desk, letter, coach.person, league)


def tell_commissioner(desk: Desk, letter: Letter, league: League | None = None) -> None:
    post(desk, letter, person_for(desk.session, desk.settings.commissioner), league)


def zone_of(person: Person, league: League | None) -> ZoneInfo:
    return ZoneInfo(person.timezone or (league.season.options.timezone if league else "UTC"))


def answers_since(desk: Desk, address: str, span: timedelta, *kinds: str) -> int:
    since = desk.now - span
    written = run(desk.session, _WRITTEN_BY_KIND, address=address, since=since, now=desk.now)
    return sum(row.mails for row in written if row.kind in kinds)


def _priority(desk: Desk, kind: str, person: Person) -> Priority:
    if desk.settings.sends_per_day and kind in USUAL_IN_A_DAY:
        had = answers_since(desk, person.address, timedelta(days=1), kind)
        return Priority.SURPLUS if had >= USUAL_IN_A_DAY[kind] else Priority.USUAL
    return PRIORITIES.get(kind, Priority.USUAL)
