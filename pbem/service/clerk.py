"""Keeps what the listener takes, and answers it at once."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress

from pbem.mail.listener import NotNow
from pbem.mail.servers import Unreachable
from pbem.service.delivery import send_outbox
from pbem.service.handling import handle_next
from pbem.service.intake import take
from pbem.service.logs import described
from pbem.service.office import Office
from pbem.service.outages import note_outage

log = logging.getLogger(__name__)


class Clerk:
    """Answers without waiting for the next tick. A slow mail server holds up only the sending."""

    def __init__(self, office: Office) -> None:
        self._office = office
        self._reader = _Errand("clerk", office, self._handle)
        self._sender = _Errand("sender", office, self._send)

    def keep(self, raw: bytes, recipient: str) -> None:
        try:
            take(self._office, raw, "listener", envelope_to=recipient)
        except Exception as fault:
            if note_outage(self._office, fault):
                raise NotNow from None
            raise
        self._reader.ring()

    def ring(self) -> None:
        """Handle what is in the inbox, and send what is in the outbox."""
        self._reader.ring()
        self._sender.ring()

    def __enter__(self) -> "Clerk":
        self._sender.start()
        self._reader.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._reader.finish()
        self._sender.finish()

    def _handle(self) -> None:
        while not self._office.stopping.is_set() and handle_next(self._office):
            self._sender.ring()

    def _send(self) -> None:
        with suppress(Unreachable):  # it has raised its own alarm
            send_outbox(self._office, self._sender.is_rung)


class _Errand(threading.Thread):
    """A job that is done again whenever its bell is rung."""

    def __init__(self, name: str, office: Office, job: Callable[[], None]) -> None:
        super().__init__(name=name)
        self._office, self._job = office, job
        self._bell = threading.Event()
        self._going_home = False

    def ring(self) -> None:
        self._bell.set()

    def is_rung(self, within_seconds: float | None = None) -> bool:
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
                if not note_outage(self._office, fault) and described(fault) != last_fault:
                    log.exception("Mail could not be answered. The next tick will try again")
                last_fault = described(fault)

    def finish(self) -> None:
        self._going_home = True
        self.ring()
        self.join()
