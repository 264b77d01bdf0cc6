"""Shares out the mailbox's sending limits, so that no flood keeps a report or a receipt waiting."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection, bindparam, func, select

from pbem.engine.reading import counted, listed
from pbem.installation.settings import Settings
from pbem.installation.transactions import Transaction
from pbem.outbox import account
from pbem.outbox.alarms import clear_alarm, queue_alarm, raise_alarm, trouble
from pbem.store.leagues import Coach, League, Season
from pbem.store.mail import Outbound, Priority
from pbem.store.queues import QueuedMail, count_queued, count_sent, next_queued
from pbem.store.rounds import Round

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
MAILS_A_ROUND = 2  # for each coach, on one day: a receipt or a reminder, and the report
STRANGERS_WAIT = timedelta(days=10)  # at most

URGENT = (Priority.ALARM, Priority.REPORT, Priority.USUAL)
PERCENT_OF_THE_DAY = {Priority.PRESS: 30, Priority.SURPLUS: 20, Priority.STRANGER: 10}

_URGENT_WAITS = "Reports or receipts have had to wait for the day's quota"
_OTHER_WAITS = "Mail that is less urgent has had to wait for the day's quota"
_OUTLOOK = {
    _URGENT_WAITS: "Each leaves when there is room.",
    _OTHER_WAITS: "Each leaves when there is room in its share. An answer to a stranger that finds "
    "none in nine or ten days is dropped, and you are told whose.",
}
_WHAT = {
    Priority.ALARM: "alarms",
    Priority.REPORT: "reports",
    Priority.USUAL: "receipts and notices",
    Priority.PRESS: "press",
    Priority.SURPLUS: "answers to those who have had many",
    Priority.STRANGER: "answers to strangers",
}
_FOR_STRANGERS = select(Outbound).filter_by(state="queued", priority=Priority.STRANGER)
_BACKLOG = _FOR_STRANGERS.with_only_columns(func.count()).where(
    Outbound.written_at < bindparam("before")
)


@dataclass(frozen=True, slots=True)
class Allowance:
    """Says what may be sent now, and how many mails of each priority must wait for another day."""

    batch: list[QueuedMail]
    held_back: Counter[Priority]


def allowance(connection: Connection, settings: Settings, now: datetime, most: int) -> Allowance:
    """Picks up to `most` mails to send now. During a pause, that is only alarms.

    Urgent mail keeps the order that it was written in, while it all fits. A backlog of answers
    to strangers leaves newest first, and not with all their share, so a flood blocks no newcomer.
    """
    is_paused = account.is_paused(connection, now)
    if not (settings.sending_limits or is_paused):
        return Allowance(next_queued(connection, now, most, list(Priority)), Counter())
    room, held_back = dict.fromkeys(Priority, most), Counter[Priority]()
    backlog = 0
    if limit := settings.sends_per_day:
        room, queued = _room_today(connection, limit, now), count_queued(connection)
        if waiting := queued[Priority.STRANGER]:
            backlog = connection.execute(_BACKLOG, {"before": now - HOUR}).scalar_one()
            for_newcomers = round(_share(limit, Priority.STRANGER) / 5) if backlog else 0
            room[Priority.STRANGER] -= max(for_newcomers - (waiting - backlog), 0)
        held_back = _past_the_room(room, queued)
    if a_minute := settings.sends_per_minute:
        sent = count_sent(connection, now - timedelta(minutes=1), now).total()
        for priority in Priority:
            share = a_minute if priority in URGENT else (a_minute + 1) // 2
            room[priority] = min(room[priority], share - sent)
    one_by_one = [(priority,) for priority in Priority]
    in_turn = one_by_one if held_back.keys() & URGENT else [URGENT, *one_by_one[len(URGENT) :]]
    for priorities in [(Priority.ALARM,)] if is_paused else in_turn:
        count = min(most, room[priorities[0]])
        newest = bool(backlog) and Priority.STRANGER in priorities
        if count > 0 and (batch := next_queued(connection, now, count, priorities, newest)):
            return Allowance(batch, held_back)
    return Allowance([], held_back)


def note_waiting_mail(tx: Transaction, held_back: Counter[Priority]) -> None:
    """Tells the commissioner that mail waits for the quota, once a day at most."""
    for alarm, priorities in ((_URGENT_WAITS, URGENT), (_OTHER_WAITS, PERCENT_OF_THE_DAY)):
        counts = [f"{_WHAT[one]}: {held_back[one]}" for one in priorities if held_back[one]]
        if counts:
            details = (
                f"The mailbox may send {counted(tx.settings.sends_per_day or 0, 'mail')} a day "
                f"(sends_per_day). Put off: {'; '.join(counts)}. {_OUTLOOK[alarm]}"
            )
            raise_alarm(tx, alarm, details)
        elif (earlier := trouble(tx, alarm)) and abs(tx.now - earlier.at) >= DAY:
            clear_alarm(tx, alarm)
    if held_back[Priority.STRANGER]:
        _give_up_on_old_strangers(tx)


def has_mail_waited(tx: Transaction) -> bool:
    return any(trouble(tx, alarm) for alarm in (_URGENT_WAITS, _OTHER_WAITS))


def warn_if_too_large(tx: Transaction, league: League) -> str:
    """Tells the commissioner, once, if a round needs more mail than a day allows. Returns that."""
    limit, alarm = tx.settings.sends_per_day, f"{league.slug} is too large for the mailbox"
    coaches = limit and tx.session.scalar(select(func.count()).where(Coach.league_id == league.id))
    if not limit or not coaches or coaches * MAILS_A_ROUND <= limit:
        clear_alarm(tx, alarm)
        return ""
    details = (
        f"Its {coaches} coaches need about {coaches * MAILS_A_ROUND} mails on the day of a round, "
        f"and the mailbox may send {limit}, so some will come late. Use a provider that allows "
        "more, and raise sends_per_day."
    )
    raise_alarm(tx, alarm, details)
    return f"{alarm}. {details}"


def _room_today(connection: Connection, limit: int, now: datetime) -> dict[Priority, int]:
    """Counts how many more of each priority may leave. Each keeps some back for those above it."""
    sent = count_sent(connection, now - DAY, now)
    coaches = select(func.count()).select_from(Coach)
    due = select(Season.league_id).join(Round).join(League)
    due = due.where(Round.played_at.is_(None), Round.deadline <= now + DAY, ~League.paused)
    reports = connection.execute(coaches.where(Coach.league_id.in_(due))).scalar_one()
    round_needs = connection.execute(coaches).scalar_one() * MAILS_A_ROUND
    left = limit - sent.total()
    after_an_alarm = left - (limit >= 10)
    spare = after_an_alarm - min(round_needs, limit // 2)
    return {
        Priority.ALARM: left,
        Priority.REPORT: after_an_alarm,
        Priority.USUAL: after_an_alarm - min(reports, limit // 2),
    } | {
        priority: min(spare, _share(limit, priority) - sent[priority])
        for priority in PERCENT_OF_THE_DAY
    }


def _share(limit: int, priority: Priority) -> int:
    return max(limit * PERCENT_OF_THE_DAY[priority] // 100, 1)


def _past_the_room(room: dict[Priority, int], queued: Counter[int]) -> Counter[Priority]:
    held_back, ahead = Counter[Priority](), 0
    for priority in Priority:
        fits = max(room[priority] - (ahead if priority in URGENT else 0), 0)
        held_back[priority], ahead = queued[priority] - fits, ahead + queued[priority]
    return +held_back


def _give_up_on_old_strangers(tx: Transaction) -> None:
    """Drops the answers that have waited too long, a day's worth at once, and says whose."""
    if not tx.session.scalar(_BACKLOG, {"before": tx.now - STRANGERS_WAIT}):
        return
    old = _FOR_STRANGERS.where(Outbound.written_at < tx.now - STRANGERS_WAIT + DAY)
    dropped = tx.session.scalars(old.order_by(Outbound.id)).all()
    for mail in dropped:  # without its bytes, `pbem retry` doesn't promise to send it
        mail.state, mail.remark, mail.raw = "failed", "The day's quota never had room.", b""
    addresses = listed(dict.fromkeys(mail.address for mail in dropped))
    news = f"The day's quota had no room for the answers to {addresses}."
    advice = "If you know any of them, ask them to write again, or use `pbem league invite`."
    queue_alarm(tx, "Answers to strangers were dropped", news, advice)
