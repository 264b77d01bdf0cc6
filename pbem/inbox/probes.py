"""The mail that `pbem doctor` sends to the league. No door stores it, and nobody answers it."""

import re
import secrets
from dataclasses import dataclass
from email import policy
from email.message import EmailMessage
from email.utils import format_datetime

from pbem.installation.transactions import Transaction
from pbem.mail.addresses import with_tag
from pbem.mail.incoming import Heading
from pbem.store.marks import find_mark, set_mark

_MARK = "probe"
_SUBJECT = re.compile(r"pbem doctor's test mail [0-9a-f]{12}$")  # a filter may add to the front


@dataclass(frozen=True, slots=True)
class Probe:
    recipient: str
    subject: str
    message_id: str
    raw: bytes


def new_probe(tx: Transaction) -> Probe:
    """Writes a test mail to where a reply would go. A poll passes it over as automatic."""
    us, number = tx.settings.address, secrets.token_hex(6)
    recipient = with_tag(us, "doctor") if tx.settings.plus_addressing else us
    subject = f"pbem doctor's test mail {number}"
    message_id = f"<doctor.{number}@{us.partition('@')[2]}>"
    message = EmailMessage(policy.SMTP)
    message["From"], message["To"], message["Subject"] = us, recipient, subject
    message["Date"], message["Message-ID"] = format_datetime(tx.now), message_id
    message["Auto-Submitted"] = "auto-generated"
    message.set_content("This mail tested the way out and the way in. You may delete it.")
    return Probe(recipient, subject, message_id, message.as_bytes())


def probe_subject(heading: Heading) -> str | None:
    found = _SUBJECT.search(heading.subject) if heading.robot == "auto-reply" else None
    return found[0] if found else None


def note_probe(tx: Transaction, subject: str) -> None:
    """Records that a test mail came, for the doctor to see."""
    set_mark(tx.session, _MARK, tx.now, subject)


def was_noted(tx: Transaction, probe: Probe) -> bool:
    mark = find_mark(tx.session, _MARK)
    return bool(mark and mark.text == probe.subject)
