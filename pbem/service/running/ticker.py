"""The thread that ticks while serving. Nothing that a tick raises stops it."""

import gc
import threading
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime, timedelta
from functools import partial

from apscheduler.schedulers.background import BackgroundScheduler

from pbem.mail.servers import Unreachable
from pbem.service.clock import real_time
from pbem.service.mailroom.lookout import Lookout
from pbem.service.mailroom.open_line import OpenLine
from pbem.service.mailroom.polling import poll
from pbem.service.office import Office
from pbem.service.play.leagues import all_leagues
from pbem.service.running.pulse import Pulse
from pbem.service.running.tick import STEPS, Step, tick
from pbem.store.faults import is_outage

_SECONDS_OF_REST = 1  # between ticks, so that a burst of mail is not a burst of logins


class Ticker(threading.Thread):
    """The scheduler and the lookout only ring its bell, so ticks never overlap or pile up."""

    def __init__(self, office: Office, pulse: Pulse, send: Callable[[], None]) -> None:
        """`send` has another thread send the outbox, so that a slow server holds up no round."""
        super().__init__(name="tick")
        self._office = office
        self._pulse = pulse
        self._bell = threading.Event()
        self._line = OpenLine(office.clock)
        self._lookout = Lookout(office, self._note_new_mail)
        self._scheduler = BackgroundScheduler(
            timezone=UTC, job_defaults={"misfire_grace_time": None}
        )
        self._last_began = office.clock()
        steps: dict[str, Step] = {**STEPS, "sending": lambda _: send(), "planning": self._plan}
        if office.settings.imap_idle:  # or the server may allow only one connection
            steps["polling"] = partial(poll, line=self._line)
        self._steps = {name: partial(self._take, name, step) for name, step in steps.items()}

    def run(self) -> None:
        interval, stopping = self._office.settings.poll_seconds, self._office.stopping
        with self._lookout, closing(self._line):
            while not stopping.is_set():
                self._bell.clear()
                self._tick()
                _sweep_up()
                if not stopping.wait(_SECONDS_OF_REST):
                    self._bell.wait(interval)  # a clock that is put back stalls the scheduler

    def __enter__(self) -> "Ticker":
        interval = self._office.settings.poll_seconds
        self._scheduler.add_job(self._bell.set, "interval", seconds=interval)
        self._scheduler.start()
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._office.stopping.set()
        self._bell.set()
        self.join()
        self._scheduler.shutdown()

    def _note_new_mail(self) -> None:
        self._line.doubt()
        self._bell.set()

    def _tick(self) -> None:
        self._last_began = self._office.clock()
        try:
            tick(self._office, self._steps)
        except Exception as fault:
            self._pulse.fail("ticking", fault)
        else:
            self._pulse.succeed("ticking")
        self._pulse.begin("ticking")
        self._lookout.note_poll(worked="polling" not in self._pulse.failing())

    def _take(self, name: str, step: Step, office: Office) -> None:
        """One step's fault doesn't keep the others from their turn, unless it is the database's."""
        if office.stopping.is_set():
            return
        self._pulse.begin(name)
        try:
            step(office)
        except Unreachable:  # which has raised its own alarm
            self._pulse.fail(name)
        except Exception as fault:
            if is_outage(fault):
                raise
            self._pulse.fail(name, fault)
        else:
            self._pulse.succeed(name)

    def _plan(self, office: Office) -> None:
        if cutoff := _next_cutoff(office, self._last_began):
            self._line.trust_until(cutoff)  # no round rests on an old connection's view
            wait = max(cutoff - office.clock(), timedelta(0))
            moment = real_time() + wait + timedelta(seconds=1)
            self._scheduler.add_job(
                self._bell.set, "date", run_date=moment, id="cutoff", replace_existing=True
            )


def _sweep_up() -> None:
    """Python leaves its oldest garbage until that is a quarter of all it holds."""
    if gc.get_count()[2] > 1:  # collections of younger garbage since the last full one
        gc.collect()


def _next_cutoff(office: Office, last_tick: datetime) -> datetime | None:
    """It may have passed during the last tick."""
    with office.reading_desk() as desk:
        rounds = filter(None, (league.season.open_round for league in all_leagues(desk)))
        coming = [round_.cutoff for round_ in rounds if round_.cutoff > last_tick]
        return min(coming, default=None)
