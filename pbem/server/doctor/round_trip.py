"""Mails the league, and watches for that mail at the doors."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from datetime import datetime, timedelta

from pbem.inbox.probes import Probe, new_probe, probe_subject, was_noted
from pbem.installation.transactions import Installation
from pbem.mail.carriers import Refused, SmtpCarrier
from pbem.mail.incoming import Heading
from pbem.mail.mailbox import Mailbox, open_mailbox
from pbem.mail.reading import read_heading
from pbem.mail.servers import Unreachable
from pbem.server.doctor.findings import Finding, failed, note, ok

TOPIC = "Round trip"

_CLOCKS_MAY_DIFFER_BY = timedelta(minutes=5)
_LONGEST_NAP = 3.0  # seconds between looks


def check_round_trip(installation: Installation, wait: float, *, by_imap: bool) -> list[Finding]:
    with installation.transaction() as tx:
        probe = new_probe(tx)
    imap = installation.settings.imap(installation.home) if by_imap else None
    try:
        with ExitStack() as stack:
            watch = _Watch(stack.enter_context(open_mailbox(imap))) if imap else None
            _send(installation, probe)
            for _ in _looks(wait):
                if findings := _look(installation, probe, watch):
                    return findings
        trouble = f"The test mail to {probe.recipient} did not arrive in {wait:g} seconds."
    except Refused as refusal:
        trouble = f"The test mail to {probe.recipient} was refused ({refusal})."
    except Unreachable as fault:
        return [failed(TOPIC, str(fault))]
    fix = "Check that address is this mailbox's own, and that no filter moves its mail."
    if installation.settings.plus_addressing:
        fix += " If the provider has no + addresses, set plus_addressing = false."
    return [failed(TOPIC, f"{trouble} {fix}")]


class _Watch:
    """Sees what comes into the mailbox from now on."""

    def __init__(self, mailbox: Mailbox) -> None:
        self.mailbox = mailbox
        self._seen = {folder: mailbox.open(folder)[1] for folder in mailbox.folders()}

    def arrivals(self) -> Iterator[tuple[str, datetime, Heading]]:
        for folder in self.mailbox.folders():
            self.mailbox.open(folder)
            for listing in self.mailbox.after(self._seen.get(folder, 0)):
                raw = self.mailbox.fetch(listing, headers_only=True)
                self._seen[folder] = listing.uid
                if raw and listing.arrived_at:
                    yield folder, listing.arrived_at, read_heading(raw)


def _send(installation: Installation, probe: Probe) -> None:
    server = installation.settings.smtp(installation.home)
    assert server
    with closing(SmtpCarrier(server)) as carrier:
        carrier.open()
        carrier.send(installation.settings.address, probe.recipient, probe.raw)


def _looks(seconds: float) -> Iterator[None]:
    too_late, nap = time.monotonic() + seconds, 0.1
    yield
    while (left := too_late - time.monotonic()) > 0:
        time.sleep(min(nap, left))
        nap = min(2 * nap, _LONGEST_NAP)
        yield


def _look(installation: Installation, probe: Probe, watch: _Watch | None) -> list[Finding]:
    for folder, arrived_at, heading in watch.arrivals() if watch else ():
        if probe_subject(heading) == probe.subject:
            remarks = _remarks(installation, probe, arrived_at, heading)
            if watch and folder != watch.mailbox.inbox:
                remarks.append(f"A stranger's JOIN is not read in {folder}. Mark this as not spam.")
            arrival = ok(TOPIC, f"A mail to {probe.recipient} arrived in {folder}.")
            return [arrival, *(note(TOPIC, remark) for remark in remarks)]
    with installation.transaction() as tx:
        arrived = was_noted(tx, probe)
    return [ok(TOPIC, f"A mail to {probe.recipient} was handed to pbem.")] if arrived else []


def _remarks(
    installation: Installation, probe: Probe, arrived_at: datetime, heading: Heading
) -> list[str]:
    remarks = []
    if heading.message_id != probe.message_id:
        sign = (
            "its + address" if installation.settings.plus_addressing else "the tag in its subject"
        )
        remarks.append(f"The provider rewrites Message-ID, so a reply is known by {sign} alone.")
    if (gap := abs(arrived_at - installation.clock())) > _CLOCKS_MAY_DIFFER_BY:
        remarks.append(
            f"The provider's clock is {gap // timedelta(minutes=1)} minutes from this computer's, "
            "and says which orders are in time. Set this computer's clock."
        )
    return remarks
