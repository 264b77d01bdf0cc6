"""Answers mail at once, without waiting for the next tick."""

from contextlib import suppress

from pbem.mail.servers import Unreachable
from pbem.service.mailroom.delivery import send_outbox
from pbem.service.mailroom.errands import Errand
from pbem.service.mailroom.handling import handle_next
from pbem.service.office import Office

# Two busy threads keep handing Python's lock to and fro, so it is quicker to take turns.
_SECONDS_FOR_THE_SENDER = 0.02


class Clerk:
    """A slow mail server holds up only the sending."""

    def __init__(self, office: Office) -> None:
        self._office = office
        self._reader = Errand("clerk", office, self._handle)
        self._sender = Errand("sender", office, self._send)

    def note_new_mail(self) -> None:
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
            self._sender.ring_and_wait(_SECONDS_FOR_THE_SENDER)

    def _send(self) -> None:
        with suppress(Unreachable):  # it has raised its own alarm
            send_outbox(self._office, self._sender.is_rung)
