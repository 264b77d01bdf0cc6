"""Reports a database that is locked, full or gone. Empty files record the alarm's state."""

import logging
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from pbem.installation.transactions import Installation
from pbem.mail.composing import Originator, compose
from pbem.mail.servers import Unreachable
from pbem.mail.tokens import random_token
from pbem.outbox.alarms import queue_alarm
from pbem.outbox.queue import NO_LEAGUE
from pbem.store.faults import outage_behind
from pbem.store.marks import set_mark
from pbem.templating.wording import when

log = logging.getLogger(__name__)

TROUBLE = "The database can't be used"
TELL_AFTER = timedelta(minutes=5)
BETWEEN_TRIES = timedelta(hours=1)  # to tell the commissioner, if the mail server fails too

_BEGAN, _TRIED, _TOLD = "outage-began", "outage-tried", "outage-told"


class Outage(Exception):
    """The database can't be used just now. The message says why."""


@contextmanager
def watching_for_outages(installation: Installation) -> Iterator[None]:
    """Turns a tick's database fault into `Outage`, and mails once about one that lasts."""
    try:
        yield
        if outage_since(installation):
            _end_outage(installation)
    except Exception as fault:
        if not (news := note_outage(installation, fault)):
            raise
        _tell_if_it_lasts(installation, news)
        raise Outage(news) from None


def note_outage(installation: Installation, fault: BaseException) -> str:
    """Describes `fault` if it is an outage, or else returns nothing. The first is logged."""
    if not (cause := outage_behind(fault)):
        return ""
    news = f"{TROUBLE} ({cause}). Nothing is lost, and the work goes on once it is back."
    if not outage_since(installation):
        _store_time(installation, _BEGAN)
        log.error(news)
    return news


def outage_since(installation: Installation) -> datetime | None:
    return _stored_time(installation, _BEGAN)


def _end_outage(installation: Installation) -> None:
    with installation.transaction() as tx:
        set_mark(tx.session, "last outage", tx.now)  # tests the disk, as an idle tick doesn't
        if _stored_time(installation, _TOLD):
            news = f"The database came back on {when(tx.now, ZoneInfo('UTC'), tx.now)}."
            queue_alarm(tx, "Over now: the database could not be used", news)
    for name in (_TOLD, _TRIED, _BEGAN):
        installation.unwritten.pop(name, None)
        with suppress(OSError):
            (installation.home / name).unlink()
    log.warning("The database can be used again")


def _tell_if_it_lasts(installation: Installation, news: str) -> None:
    now = installation.clock()
    began, tried = outage_since(installation), _stored_time(installation, _TRIED)
    if not began or abs(now - began) < TELL_AFTER or _stored_time(installation, _TOLD):
        return
    if tried and abs(now - tried) < BETWEEN_TRIES:
        return
    _store_time(installation, _TRIED)
    since = f"This began on {when(began, ZoneInfo('UTC'), now)}."
    advice = "Check that the disk has room and that the database is running, or run `pbem doctor`."
    if _send_directly(installation, f"{news}\n\n{since}\n{advice}\n"):
        _store_time(installation, _TOLD)


def _send_directly(installation: Installation, text: str) -> bool:
    """Mails the commissioner without using the outbox, and returns whether that worked."""
    from pbem.mail.carriers import Refused
    from pbem.outbox.sending import carrier_for

    us, them = installation.settings.address, installation.settings.commissioner
    raw = compose(
        Originator(NO_LEAGUE, us, "", installation.settings.plus_addressing),
        to=them,
        token=random_token(),
        subject=TROUBLE,
        text=text,
        html=None,
        date=installation.clock(),
    )
    try:
        server = installation.settings.smtp(installation.home)
        with closing(carrier_for(installation, server)) as carrier:
            carrier.open()
            carrier.send(us, them, raw)
    except (Refused, Unreachable) as refusal:
        log.warning("The commissioner could not be told. %s", refusal)
        return False
    return True


def _store_time(installation: Installation, name: str) -> None:
    """Stores the time as that of an empty file, which needs no room and outlasts the process."""
    now, file = installation.clock(), installation.home / name
    try:
        file.touch(mode=0o600)
        os.utime(file, (now.timestamp(), now.timestamp()))
    except OSError:
        installation.unwritten[name] = now


def _stored_time(installation: Installation, name: str) -> datetime | None:
    try:
        written = datetime.fromtimestamp((installation.home / name).stat().st_mtime, UTC)
    except OSError:
        written = None
    return installation.unwritten.get(name, written)
