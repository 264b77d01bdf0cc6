"""What every door does: store the raw message."""

import hashlib
import logging
import re
from datetime import datetime

from pbem.mail.incoming import Heading
from pbem.mail.reading import MAX_MESSAGE_BYTES, read_heading
from pbem.service.office import Desk, Office
from pbem.service.probes import note_probe, probe_subject
from pbem.store.mail import Door
from pbem.store.queues import add_message, message_with

log = logging.getLogger(__name__)

_KEPT_OF_AN_OVERSIZED_MESSAGE = 100_000  # bytes; enough for its headers


def take(office: Office, raw: bytes, door: Door, *, envelope_to: str = "") -> None:
    """For the listener and the pipe. The message is committed when this returns."""
    now = office.clock()  # and not after the wait for the database, which may pass a deadline
    heading = read_heading(_kept_of(raw, len(raw)))
    if probe_subject(heading):
        office.beside_others(lambda desk: note_probe(desk, raw))
    else:
        office.beside_others(
            lambda desk: store(
                desk, raw, door, arrived_at=now, envelope_to=envelope_to, heading=heading
            )
        )


def store(
    desk: Desk,
    raw: bytes,
    door: Door,
    *,
    arrived_at: datetime | None = None,
    envelope_to: str = "",
    size: int = 0,
    heading: Heading | None = None,
) -> None:
    """Keep a message, unless we have it already. `size` is for one that wasn't fetched whole."""
    size = size or len(raw)
    raw = _kept_of(raw, size)
    heading = heading or read_heading(raw)
    fingerprint = _fingerprint(raw, heading.message_id and heading.message_id + heading.sender)
    connection = desk.session.connection()
    if known := message_with(connection, fingerprint):
        log.info("Message %d came again, by %s", known, door)
        return
    number = add_message(
        connection,
        fingerprint=fingerprint,
        door=door,
        arrived_at=min(arrived_at or desk.now, desk.now),
        sender=heading.sender,
        size=size,
        envelope_to=envelope_to,
        raw=raw,
    )
    log.info("Message %d came in by %s", number, door)


def _kept_of(raw: bytes, size: int) -> bytes:
    return raw[:_KEPT_OF_AN_OVERSIZED_MESSAGE] if size > MAX_MESSAGE_BYTES else raw


def _fingerprint(raw: bytes, identity: str) -> str:
    """Each route adds its own headers, and some apps give two mails one Message-ID."""
    text = raw.replace(b"\r\n", b"\n")
    if identity:
        text = re.split(rb"\n\n", text, maxsplit=1)[-1]
    return hashlib.sha256(identity.encode(errors="replace") + text.strip()).hexdigest()
