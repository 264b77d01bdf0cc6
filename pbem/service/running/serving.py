"""Runs for ever: ticks on a schedule, at each deadline and when mail comes."""

import logging
import threading
from contextlib import ExitStack

from pbem.mail.listener import listening
from pbem.service.installation.private_files import OUTBOX
from pbem.service.mailroom.clerk import Clerk
from pbem.service.mailroom.porter import Porter
from pbem.service.office import Office
from pbem.service.running.pulse import Pulse
from pbem.service.running.ticker import Ticker
from pbem.service.scrimmages.background import practising

log = logging.getLogger(__name__)


def serve(office: Office, stop: threading.Event, pulse: Pulse | None = None) -> None:
    """Returns once `stop` is set and the work in hand is done."""
    settings, pulse = office.settings, pulse or Pulse()
    listener = settings.listener(office.home)
    with ExitStack() as running:
        running.enter_context(pulse.taken(office.engine))
        clerk = running.enter_context(Clerk(office))
        if listener:
            porter = running.enter_context(Porter(office, clerk.note_new_mail))
            running.enter_context(listening(listener, settings.address, porter.keep))
        log.info(
            "Serving %s. Mailbox: %s. Listener: %s. Mail goes to %s.",
            settings.address,
            settings.as_written("imap_url") or "none",
            listener or "none",
            settings.as_written("smtp_url") or office.home / OUTBOX,
        )
        running.enter_context(practising(office, clerk.ring))
        running.enter_context(Ticker(office, pulse, clerk.ring))
        stop.wait()
        office.stopping.set()
    log.info("Stopped")
