"""Serves the site with waitress, beside the rest of `pbem serve`."""

import logging
import socket
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

from waitress import wasyncore
from waitress.server import create_server

from pbem.engine.refusal import Refusal
from pbem.installation.transactions import Installation
from pbem.server.heartbeat import Heartbeat
from pbem.web.app import LARGEST_REQUEST, create_app, log_fault

log = logging.getLogger(__name__)


@contextmanager
def serving_site(installation: Installation, heartbeat: Heartbeat | None = None) -> Iterator[None]:
    """Serves the site, if `web_url` is set. On leaving, requests that have begun are finished."""
    url = installation.settings.web_url
    if not url:
        yield
        return
    with _listening(url) as sock, ThreadPoolExecutor(1, "site tasks") as pool:
        app = create_app(installation, lambda task: pool.submit(_run, task), heartbeat)
        with _running(app, sock):
            log.info("The web site is at %s", installation.settings.site_url)
            yield


def _listening(url: str) -> socket.socket:
    place = urlsplit(url)
    family = socket.AF_INET6 if "[" in place.netloc else socket.AF_INET
    try:
        return socket.create_server((place.hostname or "", place.port or 80), family=family)
    except (OSError, TypeError) as fault:  # the second, for a name that no host could have
        raise Refusal(f"The web site can't listen on {url}: {fault}. Change web_url.") from None


@contextmanager
def _running(app: Any, sock: socket.socket) -> Iterator[None]:
    channels: dict[int, Any] = {}
    server: Any = create_server(
        app, channels, sockets=[sock], ident="pbem", max_request_body_size=4 * LARGEST_REQUEST
    )
    thread = threading.Thread(target=server.run, name="site")
    thread.start()
    try:
        yield
    finally:
        server.accepting = False
        server.task_dispatcher.shutdown(timeout=60)
        server.trigger.pull_trigger(lambda: wasyncore.close_all(channels))  # in its own thread
        thread.join()


def _run(task: Callable[[], object]) -> None:
    try:
        task()
    except Exception as fault:
        log_fault("An errand for the site", fault)
