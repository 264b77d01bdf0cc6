"""A thread with one job, which it runs each time that it is woken."""

import logging
import threading
from collections.abc import Callable

from pbem.installation.logs import described
from pbem.installation.transactions import Installation
from pbem.server.outages import note_outage

log = logging.getLogger(__name__)


class Worker(threading.Thread):
    """Runs `job` after `wake`. However many wakes come during a run, one more run follows."""

    def __init__(self, name: str, installation: Installation, job: Callable[[], None]) -> None:
        super().__init__(name=name)
        self._installation, self._job = installation, job
        self._woken = threading.Event()
        self._idle = threading.Event()
        self._is_finishing = False

    def wake(self) -> None:
        self._woken.set()

    def wake_and_wait(self, at_most_seconds: float) -> None:
        self._idle.clear()
        self.wake()
        self._idle.wait(at_most_seconds)

    def sleep(self, at_most_seconds: float | None = None) -> bool:
        """Blocks the worker's own thread, and returns whether it was woken for more work."""
        self._idle.set()
        if self._is_finishing or not self._woken.wait(at_most_seconds):
            return False
        self._woken.clear()
        return True

    def run(self) -> None:
        last_fault = ""  # one that lasts is logged once
        while self.sleep():
            try:
                self._job()
                last_fault = ""
            except Exception as fault:
                if not note_outage(self._installation, fault) and described(fault) != last_fault:
                    log.exception("Mail could not be answered. The next tick will try again")
                last_fault = described(fault)

    def finish(self) -> None:
        self._is_finishing = True
        self.wake()
        self.join()
