"""Stores what the listener takes. Messages that wait for the database together share a commit."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future

from pbem.inbox.intake import Delivery, patiently, receive
from pbem.installation.transactions import Installation, Transaction
from pbem.mail.listener import NotNow
from pbem.server.outages import note_outage
from pbem.server.worker import Worker


class InboxWriter:
    def __init__(
        self, installation: Installation, announce: Callable[[], None] = lambda: None
    ) -> None:
        """`announce` is called after each commit."""
        self._installation, self._announce = installation, announce
        self._worker = Worker("inbox writer", installation, self.store_waiting)
        self._waiting: deque[tuple[Delivery, Future[None]]] = deque()

    def keep(self, raw: bytes, recipient: str) -> Future[None]:
        """Returns at once. The future is done when the message is committed."""
        delivery = Delivery(raw, "listener", self._installation.clock(), envelope_to=recipient)
        stored: Future[None] = Future()
        stored.set_running_or_notify_cancel()  # so that a sender who hangs up can't cancel it
        self._waiting.append((delivery, stored))
        self._worker.wake()
        return stored

    def store_waiting(self) -> None:
        if not self._waiting:
            return
        try:
            count = patiently(self._installation, self._receive_waiting)
        except Exception as fault:
            self._turn_away(fault)
            return
        self._announce()
        for _ in range(count):
            self._waiting.popleft()[1].set_result(None)

    def __enter__(self) -> "InboxWriter":
        self._worker.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._worker.finish()

    def _receive_waiting(self, tx: Transaction) -> int:
        waiting = self._waiting.copy()
        for delivery, _ in waiting:
            receive(tx, delivery)
        return len(waiting)

    def _turn_away(self, fault: Exception) -> None:
        """Their senders will try again."""
        try:
            fault = NotNow() if note_outage(self._installation, fault) else fault
        finally:
            for _ in range(len(self._waiting)):
                self._waiting.popleft()[1].set_exception(fault)
