"""Whether the mail is flowing. The reasons are for anyone to read, so they name nobody."""

from datetime import datetime, timedelta

from sqlalchemy import func, select
from sqlalchemy.exc import SQLAlchemyError

from pbem.service.installation.settings import Settings
from pbem.service.mailroom.quota import has_mail_waited
from pbem.service.mailroom.rebuffs import has_rebuffed_us
from pbem.service.office import Desk, Office
from pbem.service.running.alarms import SENDING, trouble
from pbem.service.running.outages import outage_since
from pbem.service.running.pulse import Pulse
from pbem.store.mail import Inbound, Outbound

_NO_DATABASE = {"database": "It can't be used."}


def what_is_stuck(office: Office, pulse: Pulse | None = None) -> dict[str, str]:
    """Each part that is stuck, and how. Without a pulse, only the database is tried."""
    stuck = _in_this_process(office.settings, pulse) if pulse else {}
    try:
        with office.reading_desk() as desk:
            in_the_queues = _in_the_queues(desk, pulse.age if pulse else 0)
    except (SQLAlchemyError, OSError):
        return stuck | _NO_DATABASE
    return stuck | (_NO_DATABASE if outage_since(office) else in_the_queues)


def oldest_unread(desk: Desk) -> datetime | None:
    return desk.session.scalar(select(func.min(Inbound.arrived_at)).filter_by(state="new"))


def oldest_unsent(desk: Desk) -> datetime | None:
    """When the mail that has waited longest became due. A deferred one is not due meanwhile."""
    due = func.coalesce(Outbound.not_before, Outbound.written_at)
    return desk.session.scalar(select(func.min(due)).where(Outbound.state == "queued"))


def _longest_failure(settings: Settings) -> int:
    """In seconds: six tries, which outlast one pause for a refused login."""
    return min(6 * settings.poll_seconds, 600)


def _longest_silence(settings: Settings) -> float:
    """In seconds: the wait for a tick, and for ten of a server's slowest answers."""
    return settings.poll_seconds + 10 * settings.timeout_seconds


def _in_this_process(settings: Settings, pulse: Pulse) -> dict[str, str]:
    stuck = {
        step: "It keeps failing."
        for step, seconds in pulse.failing().items()
        if seconds >= _longest_failure(settings)
    }
    if pulse.silence >= _longest_silence(settings):
        stuck[pulse.doing] = "It hangs."
    return stuck | dict.fromkeys(pulse.dead_threads, "Its thread has died.")


def _in_the_queues(desk: Desk, age: float) -> dict[str, str]:
    """These show a hang in any thread or node. What waited before we began is not our doing."""
    stuck, silence = {}, _longest_silence(desk.settings)
    long_ago = desk.now - timedelta(seconds=silence)
    unread, unsent, alarm = oldest_unread(desk), oldest_unsent(desk), trouble(desk, SENDING)
    if age >= silence and unread and unread <= long_ago:
        stuck["handling"] = "Mail is waiting."
    if not unsent:
        return stuck
    if alarm and (server := desk.settings.as_written("smtp_url")) and has_rebuffed_us(desk, server):
        stuck["sending"] = "The mail server refuses our mail."
    elif alarm and min(age, (desk.now - alarm.at).total_seconds()) >= _longest_failure(
        desk.settings
    ):
        stuck["sending"] = "It keeps failing."
    elif age >= silence and unsent <= long_ago and not _has_sent_its_share(desk, long_ago):
        stuck["sending"] = "Mail is waiting."
    return stuck


def _has_sent_its_share(desk: Desk, since: datetime) -> bool:
    """Whether any mail has left since then, or one of our limits had been reached."""
    shares = {timedelta(0): 1} | desk.settings.sending_limits
    count = select(func.count())
    return has_mail_waited(desk) or any(
        desk.session.execute(count.where(Outbound.sent_at >= since - span)).scalar_one() >= share
        for span, share in shares.items()
    )
