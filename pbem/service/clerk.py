"""Keeps what the listener takes, and answers it at once."""

import logging
import threading

from pbem.service.delivery import send_outbox
from pbem.service.handling import handle_inbox
from pbem.service.intake import store
from pbem.service.office import Office
from pbem.service.probes import note_probe
from pbem.service.tick import attempt

log = logging.getLogger(__name__)


class Clerk(threading.Thread):
    """Answers what the listener has stored, without waiting for the next tick."""

    def __init__(self, office: Office) -> None:
        super().__init__(name="clerk")
        self._office = office
        self._bell = threading.Event()
        self._going_home = False

    def keep(self, raw: bytes, recipient: str) -> None:
        with self._office.desk() as desk:
            if not note_probe(desk, raw):
                store(desk, raw, "listener", envelope_to=recipient)
        self._bell.set()

    def run(self) -> None:
        while not self._going_home and self._bell.wait():
            self._bell.clear()
            try:
                handle_inbox(self._office)
                attempt(send_outbox, self._office)
            except Exception:
                log.exception("Mail could not be answered. The next tick will try again")

    def __enter__(self) -> "Clerk":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._going_home = True
        self._bell.set()
        self.join()
