"""The checks of the doors and the way out."""

import socket
from collections.abc import Iterator
from contextlib import closing

from pbem.engine.reading import listed
from pbem.engine.refusal import Refusal
from pbem.installation.private_files import OUTBOX
from pbem.installation.transactions import Installation
from pbem.mail.carriers import SmtpCarrier
from pbem.mail.listener import IDENT, bind
from pbem.mail.mailbox import open_mailbox
from pbem.mail.providers import find_provider
from pbem.mail.servers import Server, TurnedAway, Unreachable
from pbem.outbox.backoff import end_pause
from pbem.server.doctor.findings import Finding, failed, note, ok
from pbem.server.doctor.round_trip import TOPIC, check_round_trip

_ANY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}
_SECONDS_FOR_A_GREETING = 5


def check_mail(installation: Installation, wait: float, *, pipe: bool) -> Iterator[Finding]:
    verdicts = {}
    for topic, check in (("Mailbox", _mailbox), ("Sending", _sending), ("Listener", _listener)):
        try:
            finding = check(installation)
        except Unreachable as fault:
            finding = failed(topic, f"{fault} {_advice(installation, fault)}".strip())
        if finding:
            verdicts[topic] = finding.verdict
            yield finding
    has_a_door = pipe or "ok" in (verdicts["Mailbox"], verdicts.get("Listener"))
    if verdicts["Sending"] == "ok" and has_a_door:
        yield from check_round_trip(installation, wait, by_imap=verdicts["Mailbox"] == "ok")
    else:
        yield note(TOPIC, "Not tried. It needs SMTP, and a mailbox, a running listener or --pipe.")


def _mailbox(installation: Installation) -> Finding:
    if not (server := installation.settings.imap(installation.home)):
        return note("Mailbox", "No imap_url is set, so no mailbox is polled.")
    with open_mailbox(server) as mailbox:
        folders = mailbox.folders()
        for folder in folders:
            mailbox.open(folder)
        reached = _reached(installation, server, encrypted=mailbox.is_encrypted)
        is_prompt = mailbox.can_idle and installation.settings.imap_idle
    pace = "as mail comes" if is_prompt else f"every {installation.settings.poll_seconds} seconds"
    return ok("Mailbox", f"{reached} Reads {listed(folders)}. `pbem serve` looks {pace}.")


def _sending(installation: Installation) -> Finding:
    if not (server := installation.settings.smtp(installation.home)):
        return note(
            "Sending", f"No smtp_url is set, so mail is written to {installation.home / OUTBOX}."
        )
    with closing(SmtpCarrier(server)) as carrier:
        carrier.open()
        return ok("Sending", _reached(installation, server, encrypted=carrier.is_encrypted))


def _listener(installation: Installation) -> Finding | None:
    if not (server := installation.settings.listener(installation.home)):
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
        with socket.create_connection(place, _SECONDS_FOR_A_GREETING) as line:
            return line.recv(1000).rstrip().endswith(IDENT.encode())
    except OSError:
        return False


def _reached(installation: Installation, server: Server, *, encrypted: bool) -> str:
    """A login that works needn't sit out the pause that its earlier refusals earned."""
    with installation.transaction() as tx:
        end_pause(tx, server)
    who = f"Logged in as {server.user} at" if server.user else "Connected to"
    return f"{who} {server}, {'with verified TLS' if encrypted else 'in plain text on loopback'}."


def _advice(installation: Installation, fault: Unreachable) -> str:
    provider = find_provider(installation.settings.provider, installation.settings.address)
    if not provider or not isinstance(fault, TurnedAway):
        return ""
    return (
        ""
        if provider.takes_passwords and installation.settings.oauth_client_id
        else provider.advice
    )
