"""While serving, a thread watches for scrimmages, and has each played in a subprocess."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pbem.installation.transactions import Installation
from pbem.server.scrimmages.queue import play_next
from pbem.server.scrimmages.subprocesses import practise_in_subprocess

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.5


@contextmanager
def playing_scrimmages(installation: Installation, send: Callable[[], object]) -> Iterator[None]:
    """Plays scrimmages until the block ends, and calls `send` after each answer is written."""
    stop = threading.Event()
    thread = threading.Thread(
        target=_keep_playing, args=(installation, send, stop), name="scrimmages"
    )
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def _keep_playing(
    installation: Installation, send: Callable[[], object], stop: threading.Event
) -> None:
    is_failing = False
    while not stop.wait(_POLL_SECONDS):
        try:
            while not stop.is_set() and play_next(installation, practise_in_subprocess):
                send()
            is_failing = False
        except Exception as fault:
            if not is_failing:
                log.warning("Scrimmages must wait, after a %s", type(fault).__name__)
            is_failing = True
