"""A database that is locked, full or gone. It can't hold its own alarm, so empty files do."""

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
from pbem.outbox.queue import NO_LEAGUE
from pbem.store.faults import outage_behind
from pbem.store.marks import set_mark
from pbem.templating.wording import when

log = logging.getLogger(__name__)

TROUBLE = "The database can't be used"
PATIENCE = timedelta(minutes=5)  # before the commissioner is told
BETWEEN_TRIES = timedelta(hours=1)  # to tell them, if the mail server fails too

_BEGAN, _TRIED, _TOLD = "outage-began", "outage-tried", "outage-told"


class Outage(Exception):
    """The database can't be used just now. The message says why."""


@contextmanager
def watching_for_outages(installation: Installation) -> Iterator[None]:
    """For a whole tick. Raises `Outage`, and reports one that lasts only once."""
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
    """What to say of `fault` if it is an outage, or else nothing. The first is logged."""
    if not (cause := outage_behind(fault)):
        return ""
    news = f"{TROUBLE} ({cause}). Nothing is lost, and the work goes on once it is back."
    if not outage_since(installation):
        _remember(installation, _BEGAN)
        log.error(news)
    return news


def outage_since(installation: Installation) -> datetime | None:
    return _recall(installation, _BEGAN)


def _end_outage(installation: Installation) -> None:
    with (
        installation.transaction() as tx
    ):  # an idle tick writes nothing, and so proves nothing of the disk
        set_mark(tx.session, "last outage", tx.now)
    for name in (_TOLD, _TRIED, _BEGAN):
        installation.unwritten.pop(name, None)
        with suppress(OSError):
            (installation.home / name).unlink()
    log.warning("The database can be used again")


def _tell_if_it_lasts(installation: Installation, news: str) -> None:
    now, began, tried = (
        installation.clock(),
        outage_since(installation),
        _recall(installation, _TRIED),
    )
    if not began or abs(now - began) < PATIENCE or _recall(installation, _TOLD):
        return
    if tried and abs(now - tried) < BETWEEN_TRIES:
        return
    _remember(installation, _TRIED)
    since = f"This began on {when(began, ZoneInfo('UTC'), now)}."
    advice = "Check that the disk has room and that the database is running, or run `pbem doctor`."
    if _send_directly(installation, f"{news}\n\n{since}\n{advice}\n"):
        _remember(installation, _TOLD)


def _send_directly(installation: Installation, text: str) -> bool:
    """The one mail that is no row in the outbox."""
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
        with closing(
            carrier_for(installation, installation.settings.smtp(installation.home))
        ) as carrier:
            carrier.open()
            carrier.send(us, them, raw)
    except (Refused, Unreachable) as refusal:
        log.warning("The commissioner could not be told. %s", refusal)
        return False
    return True


def _remember(installation: Installation, name: str) -> None:
    """As the time of a file, which takes no room, so that cron's next tick knows of it too."""
    now, file = installation.clock(), installation.home / name
    try:
        file.touch(mode=0o600)
        os.utime(file, (now.timestamp(), now.timestamp()))
    except OSError:
        installation.unwritten[name] = now


def _recall(installation: Installation, name: str) -> datetime | None:
    try:
        written = datetime.fromtimestamp((installation.home / name).stat().st_mtime, UTC)
    except OSError:
        written = None
    return installation.unwritten.get(name, written)
