"""What each league is due: a reminder, or its round."""

import logging
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta

from sqlalchemy import select

from pbem.engine.reading import listed
from pbem.reports.wording import when
from pbem.service.mailroom.polling import mailbox_is_read_up_to
from pbem.service.mailroom.quota import warn_if_too_large
from pbem.service.office import Desk, Office
from pbem.service.play.attendance import everyone_is_ready
from pbem.service.play.deadlines import remind, reminder_is_due
from pbem.service.play.leagues import all_slugs, find_league
from pbem.service.play.orders import date_back_future_orders
from pbem.service.play.rounds import play_round
from pbem.service.play.set_aside import coaches_set_aside, waits_for_set_aside
from pbem.service.running.alarms import MAILBOX, clear_alarm, raise_alarm, trouble
from pbem.service.running.deaths import MOST_DEATHS, deaths_of, in_hand
from pbem.store.faults import is_outage
from pbem.store.leagues import League
from pbem.store.locks import lock_leagues
from pbem.store.mail import Inbound
from pbem.store.rounds import Round

log = logging.getLogger(__name__)


class _Deadly(Exception):
    """This round has ended the process too often to be tried again."""


class _Busy(Exception):
    """Another node has this league."""


def tend_leagues(office: Office) -> list[str]:
    """Returns what couldn't be done."""
    return [failure for failures in tend_one_by_one(office) for failure in failures]


def tend_one_by_one(office: Office) -> Iterator[list[str]]:
    """Leagues that another node has are left until last."""
    with office.desk() as desk:  # it waits for every door, so all mail until now is in the inbox
        slugs, stored_up_to = all_slugs(desk), desk.now
    queue = [(slug, False) for slug in slugs]
    for slug, wait in queue:
        if office.stopping.is_set():
            break
        try:
            yield _tend(office, slug, stored_up_to, wait=wait)
        except _Busy:
            queue.append((slug, True))


def _tend(office: Office, slug: str, stored_up_to: datetime, *, wait: bool) -> list[str]:
    """One broken league never stops the others."""
    broken = f"The league {slug} is stuck"

    def tend_if_free(desk: Desk) -> bool:
        if not lock_leagues(desk.session, select(League.id).filter_by(slug=slug), wait=wait):
            return False
        league = find_league(desk, slug)
        if league.season.open_round and not league.paused:
            _tend_round(desk, league.season.open_round, stored_up_to)
        clear_alarm(desk, broken)
        return True

    try:
        was_free = office.beside_others(tend_if_free)
    except Exception as fault:
        if is_outage(fault):
            raise
        return [_report(office, broken, fault)]
    if not (was_free or wait):
        raise _Busy
    return []


def _report(office: Office, broken: str, fault: Exception) -> str:
    details = (
        f"The server died {MOST_DEATHS} times in its round, perhaps for want of memory. "
        "Once the cause is mended, `pbem retry` lets it be tried again."
        if isinstance(fault, _Deadly)
        else f"Its round fails with a {type(fault).__name__}. The server's log has more."
    )
    with office.desk() as desk:
        if not (trouble(desk, broken) or isinstance(fault, _Deadly)):
            log.error(broken, exc_info=fault)
        raise_alarm(desk, broken, details)
    return f"{broken}. {details}"


def _tend_round(desk: Desk, round_: Round, stored_up_to: datetime) -> None:
    league, unreadable = round_.season.league, trouble(desk, MAILBOX)
    waiting = f"A round of {league.slug} is waiting for the mailbox"
    if not unreadable:
        clear_alarm(desk, waiting)
    _watch_the_clock(desk, round_)
    warn_if_too_large(desk, league)
    if desk.now >= round_.cutoff:
        has_it_all = stored_up_to >= round_.cutoff and mailbox_is_read_up_to(desk, round_.cutoff)
        if has_it_all and not _has_unread_mail(desk, round_):
            _play_unless_mail_is_set_aside(desk, round_)
        elif unreadable:
            promise = (
                "It will be played, with all orders sent in time, once the mailbox is read. "
                f"RUN ROUND {round_.number} plays it regardless."
            )
            raise_alarm(desk, waiting, f"{unreadable.text} {promise}")
    elif unreadable or _has_unread_mail(desk, round_):
        return  # it may hold the orders that we would ask for, or a WAIT
    elif round_.season.options.play_early and not round_.closed and everyone_is_ready(desk, round_):
        _play_unless_mail_is_set_aside(desk, round_)
    elif reminder_is_due(desk, round_):
        _carefully(remind, desk, round_)


def _watch_the_clock(desk: Desk, round_: Round) -> None:
    """Mends what a fast clock dated, or tells the commissioner where only they can."""
    league, zone = round_.season.league, round_.season.options.zone
    alarm = f"The clock has gone back since the open round of {league.slug} began"
    date_back_future_orders(desk, round_.season)
    if round_.opened_at - desk.now < timedelta(days=1):
        clear_alarm(desk, alarm)
        return
    details = (
        f"It is now {when(desk.now, zone, round_.opened_at)}, and round {round_.number} is due "
        f"{when(round_.deadline, zone, desk.now)}. If the computer's clock is right, bring the "
        "deadline forward with EXTEND and a date."
    )
    raise_alarm(desk, alarm, details)


def _play_unless_mail_is_set_aside(desk: Desk, round_: Round) -> None:
    names = [one.name for coach in coaches_set_aside(desk, round_) for one in coach.entrants]
    if not names:
        _carefully(_play, desk, round_)
        return
    details = (
        f"Mail from the coach of {listed(names)} came in time, but could not be handled. The round "
        "is played once `pbem retry` has handled it, or they have sent their orders again. "
        f"RUN ROUND {round_.number} plays it without."
    )
    raise_alarm(desk, waits_for_set_aside(round_), details)


def _carefully(step: Callable[[Desk, Round], object], desk: Desk, round_: Round) -> None:
    work = f"round-{round_.season_id}-{round_.number}"
    if deaths_of(desk.home, work) >= MOST_DEATHS:
        raise _Deadly
    with in_hand(desk.home, work):
        step(desk, round_)
        desk.session.flush()


def _play(desk: Desk, round_: Round) -> None:
    league = round_.season.league
    log.info("%s: %s", league.slug, play_round(desk, league))


def _has_unread_mail(desk: Desk, round_: Round) -> bool:
    unread = select(Inbound.id).where(Inbound.state == "new", Inbound.arrived_at <= round_.cutoff)
    return desk.session.scalar(unread.limit(1)) is not None
