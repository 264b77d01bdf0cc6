"""What the headers say about a message."""

import re

from pbem.mail.incoming import Heading
from pbem.mail.reading.addresses import mailboxes
from pbem.mail.reading.headers import Headers, top_headers
from pbem.mail.reading.robots import Suspect, class_of

_RECIPIENT_HEADERS = ("to", "cc", "delivered-to", "x-original-to")
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,900}>")
_MOST_REFERENCES = 100


def read_heading(raw: bytes) -> Heading:
    """Never fails, and looks only at the top of the message."""
    headers, opening = top_headers(raw)
    senders = mailboxes(headers.only("from"))
    sender = senders[0] if len(senders) == 1 else ""
    subject = headers.text("subject")
    return Heading(
        sender=sender,
        name=headers.text("from").partition("<")[0].strip(' "'),
        recipients=recipients_of(headers),
        subject=subject,
        message_id=next(iter(_ids(headers.first("message-id"))), ""),
        in_reply_to=_ids(headers.whole("in-reply-to")),
        references=_ids(headers.whole("references")),
        robot=class_of(Suspect(headers, sender, subject, opening)),
        authentication=headers.whole("authentication-results"),
    )


def recipients_of(headers: Headers) -> tuple[str, ...]:
    found = (address for name in _RECIPIENT_HEADERS for address in mailboxes(headers.joined(name)))
    return tuple(dict.fromkeys(filter(None, found)))


def _ids(value: str) -> tuple[str, ...]:
    """The newest message ids in a header, even if one was folded or has lost its brackets."""
    if "<" not in value:
        value = "".join(f"<{word}>" for word in value.split() if "@" in word)
    found = _MESSAGE_ID.findall(value.replace(" ", ""))
    return tuple(each for each in found if "=?" not in each)[-_MOST_REFERENCES:]
