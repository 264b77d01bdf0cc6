"""A thread with one job, which it does again whenever its bell is rung."""

import logging
import threading
from collections.abc import Callable

from pbem.installation.logs import described
from pbem.installation.transactions import Installation
from pbem.server.outages import note_outage

log = logging.getLogger(__name__)


class Worker(threading.Thread):
    def __init__(self, name: str, installation: Installation, job: Callable[[], None]) -> None:
        super().__init__(name=name)
        self._installation, self._job = installation, job
        self._bell = threading.Event()
        self._at_rest = threading.Event()
        self._going_home = False

    def ring(self) -> None:
        self._bell.set()

    def ring_and_wait(self, at_most_seconds: float) -> None:
        self._at_rest.clear()
        self.ring()
        self._at_rest.wait(at_most_seconds)

    def is_rung(self, within_seconds: float | None = None) -> bool:
        self._at_rest.set()
        if self._going_home or not self._bell.wait(within_seconds):
            return False
        self._bell.clear()
        return True

    def run(self) -> None:
        last_fault = ""  # one that lasts is logged once
        while self.is_rung():
            try:
                self._job()
                last_fault = ""
            except Exception as fault:
                if not note_outage(self._installation, fault) and described(fault) != last_fault:
                    log.exception("Mail could not be answered. The next tick will try again")
                last_fault = described(fault)

    def finish(self) -> None:
        self._going_home = True
        self.ring()
        self.join()
