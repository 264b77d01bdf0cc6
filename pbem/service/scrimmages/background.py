"""While serving, a thread watches for scrimmages, and has each played apart."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pbem.service.office import Office
from pbem.service.scrimmages.apart import practise_apart
from pbem.service.scrimmages.queue import play_next

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_LOOKS = 0.5


@contextmanager
def practising(office: Office, send: Callable[[], object]) -> Iterator[None]:
    """`send` is called after each answer is written."""
    stop = threading.Event()
    thread = threading.Thread(target=_keep_playing, args=(office, send, stop), name="scrimmages")
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def _keep_playing(office: Office, send: Callable[[], object], stop: threading.Event) -> None:
    is_failing = False
    while not stop.wait(_SECONDS_BETWEEN_LOOKS):
        try:
            while not stop.is_set() and play_next(office, practise_apart):
                send()
            is_failing = False
        except Exception as fault:
            if not is_failing:
                log.warning("Scrimmages must wait, after a %s", type(fault).__name__)
            is_failing = True
