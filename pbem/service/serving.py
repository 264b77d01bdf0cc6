"""Runs for ever: ticks on a schedule and at each deadline, and answers the listener at once."""

import logging
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta

from apscheduler.schedulers.background import BackgroundScheduler

from pbem.mail.listener import listening
from pbem.service.clerk import Clerk
from pbem.service.clock import real_time
from pbem.service.leagues import all_leagues
from pbem.service.office import Office
from pbem.service.private_files import OUTBOX
from pbem.service.tick import tick

log = logging.getLogger(__name__)


def serve(office: Office, stop: threading.Event) -> None:
    """Returns once `stop` is set and the work in hand is done."""
    settings = office.settings
    listener = settings.listener(office.home)
    with ExitStack() as running:
        if listener:
            clerk = running.enter_context(Clerk(office))
            running.enter_context(listening(listener, settings.address, clerk.keep))
        log.info(
            "Serving %s. Mailbox: %s. Listener: %s. Mail goes to %s.",
            settings.address,
            settings.as_written("imap_url") or "none",
            listener or "none",
            settings.as_written("smtp_url") or office.home / OUTBOX,
        )
        running.enter_context(_ticking(office, stop))
        stop.wait()
    log.info("Stopped")


@contextmanager
def _ticking(office: Office, stop: threading.Event) -> Iterator[None]:
    scheduler = BackgroundScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
    interval = timedelta(seconds=office.settings.poll_seconds)
    busy = threading.Lock()

    def tick_and_plan() -> None:
        with busy:
            if stop.is_set():
                return
            began = office.clock()
            tick(office)
            wait = _until_next_cutoff(office, began)
            if wait is not None and wait < interval:
                job.modify(next_run_time=real_time() + wait + timedelta(seconds=1))

    job = scheduler.add_job(
        tick_and_plan, "interval", seconds=interval.total_seconds(), next_run_time=real_time()
    )
    scheduler.start()
    try:
        yield
    finally:
        stop.set()
        with busy:  # a shutdown that waited for the tick would hold the lock that `modify` needs
            scheduler.shutdown(wait=False)


def _until_next_cutoff(office: Office, last_tick: datetime) -> timedelta | None:
    """No time at all, if one passed during the last tick."""
    with office.desk() as desk:
        rounds = filter(None, (league.season.open_round for league in all_leagues(desk)))
        coming = [round_.cutoff for round_ in rounds if round_.cutoff > last_tick]
        return max(min(coming) - desk.now, timedelta(0)) if coming else None
