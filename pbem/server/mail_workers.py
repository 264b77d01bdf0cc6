"""Answers mail at once, without waiting for the next tick."""

from contextlib import suppress

from pbem.inbox.queue import handle_next
from pbem.installation.transactions import Installation
from pbem.mail.servers import Unreachable
from pbem.outbox.sending import send_outbox
from pbem.server.worker import Worker

# Two busy threads keep contending for the GIL, so it is quicker to take turns.
_SECONDS_FOR_THE_SENDER = 0.02


class MailWorkers:
    """One thread handles the inbox and one sends, so a slow mail server holds up only sending."""

    def __init__(self, installation: Installation) -> None:
        self._installation = installation
        self._handler = Worker("handler", installation, self._handle)
        self._sender = Worker("sender", installation, self._send)

    def note_new_mail(self) -> None:
        self._handler.wake()

    def wake(self) -> None:
        """Has the threads handle what is in the inbox, and send what is in the outbox."""
        self._handler.wake()
        self._sender.wake()

    def __enter__(self) -> "MailWorkers":
        self._sender.start()
        self._handler.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._handler.finish()
        self._sender.finish()

    def _handle(self) -> None:
        while not self._installation.stopping.is_set() and handle_next(self._installation):
            self._sender.wake_and_wait(_SECONDS_FOR_THE_SENDER)

    def _send(self) -> None:
        with suppress(Unreachable):  # it has raised its own alarm
            send_outbox(self._installation, self._sender.sleep)
