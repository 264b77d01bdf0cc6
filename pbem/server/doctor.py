"""`pbem doctor`: tries each thing that a league depends on, and says how to mend what fails."""

import os
import re
import shlex
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Literal

from sqlalchemy.exc import DBAPIError

from pbem.engine.reading import listed
from pbem.engine.refusal import Refusal
from pbem.inbox.probes import Probe, new_probe, probe_subject, was_noted
from pbem.installation.clock import Clock
from pbem.installation.private_files import (
    BACKUPS,
    DATABASE_FILES,
    OUTBOX,
    SECRETS,
    SETTINGS_FILE,
)
from pbem.installation.settings import Settings, load_settings
from pbem.installation.transactions import Installation
from pbem.mail.carriers import Refused, SmtpCarrier
from pbem.mail.incoming import Heading
from pbem.mail.listener import IDENT, bind
from pbem.mail.mailbox import Mailbox, open_mailbox
from pbem.mail.providers import find_provider
from pbem.mail.reading import read_heading
from pbem.mail.servers import Server, TurnedAway, Unreachable
from pbem.outbox.backoff import end_pause
from pbem.store.database import damage
from pbem.store.marks import set_mark

_ROUND_TRIP = "Round trip"
_CLOCKS_MAY_DIFFER_BY = timedelta(minutes=5)
_LONGEST_PAUSE = 3.0  # seconds between looks for the test mail
_PASSWORD_IN_A_URL = re.compile(rb"://[^:/\s]*:[^/\s]*@")
_ANY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}
_SECONDS_FOR_A_GREETING = 5


@dataclass(frozen=True, slots=True)
class Finding:
    verdict: Literal["ok", "note", "FAILED"]
    topic: str
    text: str  # for a failure, with how to mend it


ok = partial(Finding, "ok")
note = partial(Finding, "note")
failed = partial(Finding, "FAILED")


def examine(home: Path, clock: Clock, wait: float, *, pipe: bool = False) -> Iterator[Finding]:
    """Runs the checks. The test mail has `wait` seconds, and with `pipe` comes to `deliver`."""
    try:
        settings = load_settings(home)
    except Refusal as refusal:
        yield failed("Settings", str(refusal))
        return
    yield from _check_settings(settings)
    yield from _check_files(home, settings)
    try:
        with closing(Installation(home, clock)) as installation:
            database = _check_database(installation)
            yield database
            if database.verdict == "ok":
                yield from _check_mail(installation, wait, pipe=pipe)
    except Refusal as refusal:
        yield failed("Database", str(refusal))
    except OSError as fault:
        yield failed("Files", f"{fault.filename}: {fault.strerror}. Run pbem as the file's owner.")
    except DBAPIError as fault:
        yield _unusable_database(fault.orig)


# Checks that need no mail server


def _check_settings(settings: Settings) -> Iterator[Finding]:
    yield ok("Settings", f"{settings.address}, run by {settings.commissioner}.")
    if bool(settings.dmarc_server) != bool(settings.dmarc_doors):
        remark = "DMARC proves nothing until dmarc_server and dmarc_doors are both set."
        yield note("Settings", remark)


def _check_files(home: Path, settings: Settings) -> Iterator[Finding]:
    private = [*(home / SECRETS).glob("*"), *(home / n for n in (*DATABASE_FILES, BACKUPS, OUTBOX))]
    if settings.password_file:
        private.append(settings.password_path(home))
    if _PASSWORD_IN_A_URL.search((home / SETTINGS_FILE).read_bytes()):
        private.append(home / SETTINGS_FILE)
    exposed = sorted({str(path) for path in private if _is_open_to_others(path)})
    if exposed:
        fix = shlex.join(["chmod", "go-rwx", *exposed])
        yield failed("Files", f"Other users can read secrets or orders. Run: {fix}")
    elif not os.access(home, os.W_OK):
        yield failed("Files", f"{home} can't be written. Run pbem as the folder's owner.")
    else:
        yield ok("Files", "Only their owner can read the secrets and the database.")


def _check_database(installation: Installation) -> Finding:
    if fault := damage(installation.engine):
        return _unusable_database(fault)
    with installation.transaction() as tx:
        set_mark(tx.session, "last examined", tx.now)
    return ok("Database", "It is sound, up to date and can be written.")


def _unusable_database(why: object) -> Finding:
    return failed(
        "Database",
        f"It can't be used ({why}). Check database_url, the file's owner and the space on the "
        "disk. If it is damaged, run `pbem restore` with your latest backup.",
    )


def _is_open_to_others(path: Path) -> bool:
    return os.name == "posix" and os.access(path, os.F_OK) and bool(path.stat().st_mode & 0o077)


# The mailbox, the SMTP server and the listener


def _check_mail(installation: Installation, wait: float, *, pipe: bool) -> Iterator[Finding]:
    verdicts = {}
    checks = {"Mailbox": _check_mailbox, "Sending": _check_sending, "Listener": _check_listener}
    for topic, check in checks.items():
        try:
            finding = check(installation)
        except Unreachable as fault:
            finding = failed(topic, f"{fault} {_advice(installation.settings, fault)}".strip())
        if finding:
            verdicts[topic] = finding.verdict
            yield finding
    can_receive = pipe or "ok" in (verdicts["Mailbox"], verdicts.get("Listener"))
    if verdicts["Sending"] == "ok" and can_receive:
        yield from _check_round_trip(installation, wait, by_imap=verdicts["Mailbox"] == "ok")
    else:
        yield note(
            _ROUND_TRIP, "Not tried. It needs SMTP, and a mailbox, a running listener or --pipe."
        )


def _check_mailbox(installation: Installation) -> Finding:
    if not (server := installation.settings.imap(installation.home)):
        return note("Mailbox", "No imap_url is set, so no mailbox is polled.")
    with open_mailbox(server) as mailbox:
        folders = mailbox.folders()
        for folder in folders:
            mailbox.open(folder)
        reached = _note_login(installation, server, encrypted=mailbox.is_encrypted)
        is_prompt = mailbox.can_idle and installation.settings.imap_idle
    pace = "as mail comes" if is_prompt else f"every {installation.settings.poll_seconds} seconds"
    return ok("Mailbox", f"{reached} Reads {listed(folders)}. `pbem serve` looks {pace}.")


def _check_sending(installation: Installation) -> Finding:
    if not (server := installation.settings.smtp(installation.home)):
        return note(
            "Sending", f"No smtp_url is set, so mail is written to {installation.home / OUTBOX}."
        )
    with closing(SmtpCarrier(server)) as carrier:
        carrier.open()
        return ok("Sending", _note_login(installation, server, encrypted=carrier.is_encrypted))


def _check_listener(installation: Installation) -> Finding | None:
    if not (server := installation.settings.as_written("listen_url")):
        return None
    try:
        bind(server).close()
    except Refusal as refusal:
        if _is_our_listener(server):
            return ok("Listener", f"pbem is listening on {server}.")
        return failed("Listener", str(refusal))
    return note("Listener", f"{server} is free. `pbem serve` will listen there.")


def _is_our_listener(server: Server) -> bool:
    place = _ANY_ADDRESS.get(server.host, server.host), server.port
    try:
        with socket.create_connection(place, _SECONDS_FOR_A_GREETING) as connection:
            return connection.recv(1000).rstrip().endswith(IDENT.encode())
    except OSError:
        return False


def _note_login(installation: Installation, server: Server, *, encrypted: bool) -> str:
    """Describes a login that worked, and ends any backoff from its earlier refusals."""
    with installation.transaction() as tx:
        end_pause(tx, server)
    who = f"Logged in as {server.user} at" if server.user else "Connected to"
    return f"{who} {server}, {'with verified TLS' if encrypted else 'in plain text on loopback'}."


def _advice(settings: Settings, fault: Unreachable) -> str:
    """The provider's advice on logging in, if a login was refused."""
    provider = find_provider(settings.provider, settings.address)
    if not provider or not isinstance(fault, TurnedAway):
        return ""
    chose_oauth = provider.takes_passwords and settings.oauth_client_id
    return "" if chose_oauth else provider.advice


# A test mail to the league


def _check_round_trip(installation: Installation, wait: float, *, by_imap: bool) -> list[Finding]:
    with installation.transaction() as tx:
        probe = new_probe(tx)
    imap = installation.settings.imap(installation.home) if by_imap else None
    try:
        with ExitStack() as stack:
            watch = _MailboxWatch(stack.enter_context(open_mailbox(imap))) if imap else None
            _send_probe(installation, probe)
            for _ in _attempts(wait):
                if findings := _find_probe(installation, probe, watch):
                    return findings
        trouble = f"The test mail to {probe.recipient} did not arrive in {wait:g} seconds."
    except Refused as refusal:
        trouble = f"The test mail to {probe.recipient} was refused ({refusal})."
    except Unreachable as fault:
        return [failed(_ROUND_TRIP, str(fault))]
    fix = "Check that address is this mailbox's own, and that no filter moves its mail."
    if installation.settings.plus_addressing:
        fix += " If the provider has no + addresses, set plus_addressing = false."
    return [failed(_ROUND_TRIP, f"{trouble} {fix}")]


class _MailboxWatch:
    """Lists the mail that comes into the mailbox from now on."""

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


def _send_probe(installation: Installation, probe: Probe) -> None:
    server = installation.settings.smtp(installation.home)
    assert server
    with closing(SmtpCarrier(server)) as carrier:
        carrier.open()
        carrier.send(installation.settings.address, probe.recipient, probe.raw)


def _attempts(seconds: float) -> Iterator[None]:
    """Yields at once, and then after ever longer pauses until the time is up."""
    too_late, pause = time.monotonic() + seconds, 0.1
    yield
    while (left := too_late - time.monotonic()) > 0:
        time.sleep(min(pause, left))
        pause = min(2 * pause, _LONGEST_PAUSE)
        yield


def _find_probe(
    installation: Installation, probe: Probe, watch: _MailboxWatch | None
) -> list[Finding]:
    for folder, arrived_at, heading in watch.arrivals() if watch else ():
        if probe_subject(heading) == probe.subject:
            remarks = _remarks(installation, probe, arrived_at, heading)
            if watch and folder != watch.mailbox.inbox:
                remarks.append(f"A stranger's JOIN is not read in {folder}. Mark this as not spam.")
            arrival = ok(_ROUND_TRIP, f"A mail to {probe.recipient} arrived in {folder}.")
            return [arrival, *(note(_ROUND_TRIP, remark) for remark in remarks)]
    with installation.transaction() as tx:
        arrived = was_noted(tx, probe)
    return [ok(_ROUND_TRIP, f"A mail to {probe.recipient} was handed to pbem.")] if arrived else []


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
