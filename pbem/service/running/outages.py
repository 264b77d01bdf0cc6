"""A database that is locked, full or gone. It can't hold its own alarm, so empty files do."""

import logging
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from pbem.mail.composing import Letterhead, compose
from pbem.mail.servers import Unreachable
from pbem.mail.tokens import random_token
from pbem.reports.wording import when
from pbem.service.office import Office
from pbem.service.post import NO_LEAGUE
from pbem.store.faults import outage_behind
from pbem.store.marks import set_mark

log = logging.getLogger(__name__)

TROUBLE = "The database can't be used"
PATIENCE = timedelta(minutes=5)  # before the commissioner is told
BETWEEN_TRIES = timedelta(hours=1)  # to tell them, if the mail server fails too

_BEGAN, _TRIED, _TOLD = "outage-began", "outage-tried", "outage-told"


class Outage(Exception):
    """The database can't be used just now. The message says why."""


@contextmanager
def minding_outages(office: Office) -> Iterator[None]:
    """For a whole tick. Raises `Outage`, and reports one that lasts only once."""
    try:
        yield
        if outage_since(office):
            _end_outage(office)
    except Exception as fault:
        if not (news := note_outage(office, fault)):
            raise
        _tell_if_it_lasts(office, news)
        raise Outage(news) from None


def note_outage(office: Office, fault: BaseException) -> str:
    """What to say of `fault` if it is an outage, or else nothing. The first is logged."""
    if not (cause := outage_behind(fault)):
        return ""
    news = f"{TROUBLE} ({cause}). Nothing is lost, and the work goes on once it is back."
    if not outage_since(office):
        _remember(office, _BEGAN)
        log.error(news)
    return news


def outage_since(office: Office) -> datetime | None:
    return _recall(office, _BEGAN)


def _end_outage(office: Office) -> None:
    with office.desk() as desk:  # an idle tick writes nothing, and so proves nothing of the disk
        set_mark(desk.session, "last outage", desk.now)
    for name in (_TOLD, _TRIED, _BEGAN):
        office.unwritten.pop(name, None)
        with suppress(OSError):
            (office.home / name).unlink()
    log.warning("The database can be used again")


def _tell_if_it_lasts(office: Office, news: str) -> None:
    now, began, tried = office.clock(), outage_since(office), _recall(office, _TRIED)
    if not began or abs(now - began) < PATIENCE or _recall(office, _TOLD):
        return
    if tried and abs(now - tried) < BETWEEN_TRIES:
        return
    _remember(office, _TRIED)
    since = f"This began on {when(began, ZoneInfo('UTC'), now)}."
    advice = "Check that the disk has room and that the database is running, or run `pbem doctor`."
    if _send_directly(office, f"{news}\n\n{since}\n{advice}\n"):
        _remember(office, _TOLD)


def _send_directly(office: Office, text: str) -> bool:
    """The one mail that is no row in the outbox."""
    from pbem.mail.carriers import Refused
    from pbem.service.mailroom.delivery import carrier_for

    us, them = office.settings.address, office.settings.commissioner
    raw = compose(
        Letterhead(NO_LEAGUE, us, "", office.settings.plus_addressing),
        to=them,
        token=random_token(),
        subject=TROUBLE,
        text=text,
        html=None,
        date=office.clock(),
    )
    try:
        with closing(carrier_for(office, office.settings.smtp(office.home))) as carrier:
            carrier.open()
            carrier.send(us, them, raw)
    except (Refused, Unreachable) as refusal:
        log.warning("The commissioner could not be told. %s", refusal)
        return False
    return True


def _remember(office: Office, name: str) -> None:
    """As the time of a file, which takes no room, so that cron's next tick knows of it too."""
    now, file = office.clock(), office.home / name
    try:
        file.touch(mode=0o600)
        os.utime(file, (now.timestamp(), now.timestamp()))
    except OSError:
        office.unwritten[name] = now


def _recall(office: Office, name: str) -> datetime | None:
    try:
        written = datetime.fromtimestamp((office.home / name).stat().st_mtime, UTC)
    except OSError:
        written = None
    return office.unwritten.get(name, written)
