"""Finds seals in a coach's saved mail: single messages, mbox files, Maildirs and other folders."""

import html
import mailbox
import re
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from email import message_from_bytes
from pathlib import Path

from pbem.mail.reading.charsets import decode_mail
from pbem.seasons.seal_text import MailedSeal, seals_in

_TAG = re.compile(r"<[^<>]*>")


def mailed_seals(paths: Iterable[Path]) -> dict[MailedSeal, str]:
    """Each seal, with where it was first found."""
    found: dict[MailedSeal, str] = {}
    for path in paths:
        for file in sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]:
            for place, raw in _messages(file):
                for seal in seals_in_mail(raw):
                    found.setdefault(seal, place)
    return found


def seals_in_mail(raw: bytes) -> list[MailedSeal]:
    """The seals in any part of a message, so also those that are quoted or forwarded."""
    seals = []
    raw = decode_mail(raw).encode()  # PowerShell and Notepad may add a BOM, or save it as UTF-16
    with suppress(RecursionError):  # no mail of ours is nested so deep
        for part in message_from_bytes(raw).walk():
            if isinstance(payload := part.get_payload(decode=True), bytes):
                text = payload.decode(errors="ignore")
                seals += seals_in(text) or seals_in(html.unescape(_TAG.sub("", text)))
    return list(dict.fromkeys(seals))


def _messages(file: Path) -> Iterator[tuple[str, bytes]]:
    with file.open("rb") as stream:
        if (start := stream.read(5)) != b"From ":
            yield str(file), start + stream.read()
            return
    with closing(mailbox.mbox(file, create=False)) as box:
        for number, key in enumerate(box.iterkeys(), start=1):
            yield f"{file}, message {number}", box.get_bytes(key)
