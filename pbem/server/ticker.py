"""The thread that ticks while serving. Nothing that a tick raises stops it."""

import gc
import threading
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime, timedelta
from functools import partial

from apscheduler.schedulers.background import BackgroundScheduler

from pbem.installation.clock import real_time
from pbem.installation.transactions import Installation
from pbem.mail.servers import Unreachable
from pbem.seasons.leagues import all_leagues
from pbem.server.heartbeat import Heartbeat
from pbem.server.idle_watcher import IdleWatcher
from pbem.server.imap_connection import ImapConnection
from pbem.server.polling import poll
from pbem.server.tick import STEPS, Step, tick
from pbem.store.faults import is_outage

_SECONDS_OF_REST = 1  # between ticks, so that a burst of mail is not a burst of logins


class Ticker(threading.Thread):
    """The scheduler and the lookout only ring its bell, so ticks never overlap or pile up."""

    def __init__(
        self, installation: Installation, heartbeat: Heartbeat, send: Callable[[], None]
    ) -> None:
        """`send` has another thread send the outbox, so that a slow server holds up no round."""
        super().__init__(name="tick")
        self._installation = installation
        self._heartbeat = heartbeat
        self._bell = threading.Event()
        self._line = ImapConnection(installation.clock)
        self._watcher = IdleWatcher(installation, self._note_new_mail)
        self._scheduler = BackgroundScheduler(
            timezone=UTC, job_defaults={"misfire_grace_time": None}
        )
        self._last_began = installation.clock()
        steps: dict[str, Step] = {**STEPS, "sending": lambda _: send(), "planning": self._plan}
        if installation.settings.imap_idle:  # or the server may allow only one connection
            steps["polling"] = partial(poll, line=self._line)
        self._steps = {name: partial(self._take, name, step) for name, step in steps.items()}

    def run(self) -> None:
        interval, stopping = self._installation.settings.poll_seconds, self._installation.stopping
        with self._watcher, closing(self._line):
            while not stopping.is_set():
                self._bell.clear()
                self._tick()
                _sweep_up()
                if not stopping.wait(_SECONDS_OF_REST):
                    self._bell.wait(interval)  # a clock that is put back stalls the scheduler

    def __enter__(self) -> "Ticker":
        interval = self._installation.settings.poll_seconds
        self._scheduler.add_job(self._bell.set, "interval", seconds=interval)
        self._scheduler.start()
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._installation.stopping.set()
        self._bell.set()
        self.join()
        self._scheduler.shutdown()

    def _note_new_mail(self) -> None:
        self._line.doubt()
        self._bell.set()

    def _tick(self) -> None:
        self._last_began = self._installation.clock()
        try:
            tick(self._installation, self._steps)
        except Exception as fault:
            self._heartbeat.fail("ticking", fault)
        else:
            self._heartbeat.succeed("ticking")
        self._heartbeat.begin("ticking")
        self._watcher.note_poll(worked="polling" not in self._heartbeat.failing())

    def _take(self, name: str, step: Step, installation: Installation) -> None:
        """One step's fault doesn't keep the others from their turn, unless it is the database's."""
        if installation.stopping.is_set():
            return
        self._heartbeat.begin(name)
        try:
            step(installation)
        except Unreachable:  # which has raised its own alarm
            self._heartbeat.fail(name)
        except Exception as fault:
            if is_outage(fault):
                raise
            self._heartbeat.fail(name, fault)
        else:
            self._heartbeat.succeed(name)

    def _plan(self, installation: Installation) -> None:
        if cutoff := _next_cutoff(installation, self._last_began):
            self._line.trust_until(cutoff)  # no round rests on an old connection's view
            wait = max(cutoff - installation.clock(), timedelta(0))
            moment = real_time() + wait + timedelta(seconds=1)
            self._scheduler.add_job(
                self._bell.set, "date", run_date=moment, id="cutoff", replace_existing=True
            )


def _sweep_up() -> None:
    """Python leaves its oldest garbage until that is a quarter of all it holds."""
    if gc.get_count()[2] > 1:  # collections of younger garbage since the last full one
        gc.collect()


def _next_cutoff(installation: Installation, last_tick: datetime) -> datetime | None:
    """It may have passed during the last tick."""
    with installation.read_only() as tx:
        rounds = filter(None, (league.season.open_round for league in all_leagues(tx)))
        coming = [round_.cutoff for round_ in rounds if round_.cutoff > last_tick]
        return min(coming, default=None)
