"""What a serving process knows of itself: which work keeps failing, hangs or has died."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlalchemy import Engine, event

from pbem.installation.logs import described

log = logging.getLogger(__name__)


class Heartbeat:
    """Records how each step of the tick goes. Its times are seconds on a monotonic clock."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._began = self._last_beat = clock()
        self._ticker: threading.Thread | None = None
        self._failing_since: dict[str, float] = {}
        self._logged: dict[str, str] = {}
        self.doing = "ticking"
        self.dead_threads: list[str] = []

    @property
    def age(self) -> float:
        return self._clock() - self._began

    @property
    def silence(self) -> float:
        """The seconds since the tick last began a step or committed anything."""
        return self._clock() - self._last_beat

    def failing(self) -> dict[str, float]:
        """Each step whose last try failed, and for how long it has."""
        return {step: self._clock() - since for step, since in self._failing_since.copy().items()}

    def begin(self, step: str) -> None:
        self.doing, self._last_beat = step, self._clock()
        self._ticker = threading.current_thread()

    def succeed(self, step: str) -> None:
        self._failing_since.pop(step, None)
        if self._logged.pop(step, None):
            log.info("%s works again", step.capitalize())

    def fail(self, step: str, unforeseen: Exception | None = None) -> None:
        """Notes that a step failed. An unforeseen fault is logged once, however long it lasts."""
        self._failing_since.setdefault(step, self._clock())
        if unforeseen and self._logged.get(step) != described(unforeseen):
            self._logged[step] = described(unforeseen)
            log.error("%s failed. Each tick tries again", step.capitalize(), exc_info=unforeseen)

    @contextmanager
    def monitoring(self, engine: Engine) -> Iterator[None]:
        """Counts the tick's commits as signs of life, and notes threads that die."""
        usual, threading.excepthook = threading.excepthook, self._note_dead_thread
        event.listen(engine, "commit", self._note_commit)
        try:
            yield
        finally:
            threading.excepthook = usual

    def _note_commit(self, _connection: object) -> None:
        if threading.current_thread() is self._ticker:
            self._last_beat = self._clock()

    def _note_dead_thread(self, crash: threading.ExceptHookArgs) -> None:
        name = crash.thread.name if crash.thread else "unknown"
        self.dead_threads.append(name)
        log.error("The %s thread has died. Restart pbem", name, exc_info=crash.exc_value)
