"""What each league is due: a reminder, or its round."""

import logging

from sqlalchemy import select
from sqlalchemy.exc import OperationalError

from pbem.service.alarms import MAILBOX, clear_alarm, raise_alarm, trouble
from pbem.service.attendance import everyone_is_ready
from pbem.service.deadlines import remind, reminder_is_due
from pbem.service.leagues import all_slugs, find_league
from pbem.service.office import Desk, Office
from pbem.service.polling import mailbox_is_read_up_to
from pbem.service.rounds import play_round
from pbem.store.mail import Inbound
from pbem.store.rounds import Round

log = logging.getLogger(__name__)


def tend_leagues(office: Office) -> list[str]:
    """Returns what couldn't be done."""
    with office.desk() as desk:
        slugs = all_slugs(desk)
    return [failure for slug in slugs for failure in _tend(office, slug)]


def _tend(office: Office, slug: str) -> list[str]:
    """One broken league never stops the others."""
    broken = f"The league {slug} is stuck"
    try:
        with office.desk() as desk:
            league = find_league(desk, slug)
            if league.season.open_round and not league.paused:
                _tend_round(desk, league.season.open_round)
            clear_alarm(desk, broken)
    except OperationalError:
        raise
    except Exception as fault:
        details = f"Its round fails with a {type(fault).__name__}. The server's log has more."
        with office.desk() as desk:
            if not trouble(desk, broken):
                log.exception(broken)
            raise_alarm(desk, broken, details)
        return [f"{broken}. {details}"]
    return []


def _tend_round(desk: Desk, round_: Round) -> None:
    league, unreadable = round_.season.league, trouble(desk, MAILBOX)
    waiting = f"A round of {league.slug} is waiting for the mailbox"
    if not unreadable:
        clear_alarm(desk, waiting)
    if desk.now >= round_.cutoff:
        if mailbox_is_read_up_to(desk, round_.cutoff) and not _has_unread_mail(desk, round_):
            log.info("%s: %s", league.slug, play_round(desk, league))
        elif unreadable:
            promise = "It will be played, with all orders sent in time, once the mailbox is read."
            raise_alarm(desk, waiting, f"{unreadable.text} {promise}")
    elif unreadable or _has_unread_mail(desk, round_):
        return  # it may hold the orders that we would ask for, or a WAIT
    elif round_.season.options.play_early and not round_.closed and everyone_is_ready(desk, round_):
        log.info("%s: %s", league.slug, play_round(desk, league))
    elif reminder_is_due(desk, round_):
        remind(desk, round_)


def _has_unread_mail(desk: Desk, round_: Round) -> bool:
    unread = select(Inbound.id).where(Inbound.state == "new", Inbound.arrived_at <= round_.cutoff)
    return desk.session.scalar(unread.limit(1)) is not None
