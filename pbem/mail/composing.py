"""From words to the bytes of a message that threads, and that no machine will answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from email.header import Header
from email.utils import format_datetime, formataddr
from functools import lru_cache
from urllib.parse import quote

from pbem.mail import mime, tokens
from pbem.mail.addresses import with_tag
from pbem.mail.incoming import Heading

_ONE_LINE = 69  # characters of a subject that need no folding
_REFERENCES_KEPT = 10


@dataclass(frozen=True, slots=True)
class Letterhead:
    name: str
    address: str
    slug: str  # the league's, or empty
    plus_addressing: bool


def compose(
    letterhead: Letterhead,
    *,
    to: str,
    token: str,
    subject: str,
    text: str,
    html: str | None,
    date: datetime,
    answering: Heading | None = None,
    attachments: Sequence[tuple[str, str, str]] = (),
) -> bytes:
    """Each attachment is a file name, a subtype of `text/` and its content."""
    us, slug = letterhead.address, letterhead.slug
    if not letterhead.plus_addressing:
        subject = f"{subject} {tokens.subject_tag(token)}"
    headers = {
        "From": _named(letterhead.name, us),
        "To": to,
        "Subject": _encoded(subject),
        "Date": format_datetime(date),
        "Message-ID": tokens.message_id(token, us),
        "Auto-Submitted": "auto-replied" if answering else "auto-generated",
        "X-Auto-Response-Suppress": "OOF, AutoReply",
        "List-Id": f"<{slug or 'leagues'}.pbem.{us.partition('@')[2]}>",
        "List-Help": _mailto(us, "HELP"),
        "List-Unsubscribe": _mailto(us, f"RESIGN {slug}".strip()),
        "MIME-Version": "1.0",
    }
    if letterhead.plus_addressing:
        headers["Reply-To"] = _named(letterhead.name, with_tag(us, token))
    if answering and answering.message_id:
        thread = [*(answering.references or answering.in_reply_to), answering.message_id]
        headers["In-Reply-To"] = answering.message_id
        headers["References"] = "\n ".join(thread[-_REFERENCES_KEPT:])

    versions = [mime.text_part(text, "plain"), *([mime.text_part(html, "html")] if html else [])]
    files = [mime.attachment(*file) for file in attachments]
    body = mime.multipart("mixed", [mime.multipart("alternative", versions), *files])
    return mime.with_headers(headers, body).replace(b"\n", b"\r\n")


@lru_cache(maxsize=256)
def _mailto(address: str, subject: str) -> str:
    return f"<mailto:{quote(address, safe='@+')}?subject={quote(subject)}>"


def _encoded(text: str) -> str:
    """What looks like an encoded word is encoded in its turn, so that it stays text."""
    text = " ".join(text.split())
    charset = "us-ascii" if text.isascii() and "=?" not in text else "utf-8"
    if charset == "us-ascii" and len(text) <= _ONE_LINE:
        return text
    return Header(text, charset, header_name="Subject").encode()


@lru_cache(maxsize=256)
def _named(name: str, address: str) -> str:
    name = " ".join(name.split()).replace("=?", "= ?")  # or a reply would decode it
    return formataddr((name, address))
