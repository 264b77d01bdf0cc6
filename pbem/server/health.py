"""Finds the parts of the server that are stuck. The reasons are public, so they name nobody."""

from datetime import datetime, timedelta

from sqlalchemy import func, select
from sqlalchemy.exc import SQLAlchemyError

from pbem.installation.settings import Settings
from pbem.installation.transactions import Installation, Transaction
from pbem.outbox.alarms import REFUSED, SENDING, trouble
from pbem.outbox.backoff import has_refused_us
from pbem.outbox.quota import has_mail_waited
from pbem.server.heartbeat import Heartbeat
from pbem.server.outages import outage_since
from pbem.store.mail import Inbound, Outbound

_NO_DATABASE = {"database": "It can't be used."}


def what_is_stuck(installation: Installation, heartbeat: Heartbeat | None = None) -> dict[str, str]:
    """Says which parts are stuck, and how. Without a heartbeat, it looks only at the database."""
    stuck = _in_this_process(installation.settings, heartbeat) if heartbeat else {}
    try:
        with installation.read_only() as tx:
            in_the_queues = _in_the_queues(tx, heartbeat.age if heartbeat else 0)
    except (SQLAlchemyError, OSError):
        return stuck | _NO_DATABASE
    return stuck | (_NO_DATABASE if outage_since(installation) else in_the_queues)


def oldest_unread(tx: Transaction) -> datetime | None:
    return tx.session.scalar(select(func.min(Inbound.arrived_at)).filter_by(state="new"))


def oldest_unsent(tx: Transaction) -> datetime | None:
    """Finds the earliest time at which any queued mail was or will be due."""
    due = func.coalesce(Outbound.not_before, Outbound.written_at)
    return tx.session.scalar(select(func.min(due)).where(Outbound.state == "queued"))


def _longest_failure(settings: Settings) -> int:
    """Returns the seconds of six tries, which outlast one pause for a refused login."""
    return min(6 * settings.poll_seconds, 600)


def _longest_silence(settings: Settings) -> float:
    """Returns the seconds of the wait for a tick, and for ten of a server's slowest answers."""
    return settings.poll_seconds + 10 * settings.timeout_seconds


def _in_this_process(settings: Settings, heartbeat: Heartbeat) -> dict[str, str]:
    stuck = {
        step: "It keeps failing."
        for step, seconds in heartbeat.failing().items()
        if seconds >= _longest_failure(settings)
    }
    if heartbeat.silence >= _longest_silence(settings):
        stuck[heartbeat.doing] = "It hangs."
    return stuck | dict.fromkeys(heartbeat.dead_threads, "Its thread has died.")


def _in_the_queues(tx: Transaction, age: float) -> dict[str, str]:
    """Finds mail that has waited too long, on any node. Time before our start doesn't count."""
    stuck, silence = {}, _longest_silence(tx.settings)
    long_ago = tx.now - timedelta(seconds=silence)
    unread, unsent, alarm = oldest_unread(tx), oldest_unsent(tx), trouble(tx, SENDING)
    if age >= silence and unread and unread <= long_ago:
        stuck["handling"] = "Mail is waiting."
    server = tx.settings.as_written("smtp_url")
    if trouble(tx, REFUSED) or (unsent and alarm and server and has_refused_us(tx, server)):
        stuck["sending"] = f"{REFUSED}."
    elif not unsent:
        return stuck
    elif alarm and min(age, (tx.now - alarm.at).total_seconds()) >= _longest_failure(tx.settings):
        stuck["sending"] = "It keeps failing."
    elif age >= silence and unsent <= long_ago and not _has_sent_its_share(tx, long_ago):
        stuck["sending"] = "Mail is waiting."
    return stuck


def _has_sent_its_share(tx: Transaction, since: datetime) -> bool:
    """Whether any mail has left since then, or one of our limits had been reached."""
    shares = {timedelta(0): 1} | tx.settings.sending_limits
    count = select(func.count())
    return has_mail_waited(tx) or any(
        tx.session.execute(count.where(Outbound.sent_at >= since - span)).scalar_one() >= share
        for span, share in shares.items()
    )
