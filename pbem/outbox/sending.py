"""Empties the outbox, within the provider's limits."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import timedelta
from pathlib import Path

from sqlalchemy import Connection

from pbem.installation.private_files import OUTBOX
from pbem.installation.transactions import Installation
from pbem.mail.carriers import Carrier, MaildirCarrier, Refused, SmtpCarrier
from pbem.mail.servers import AccountRefused, Server, Unreachable
from pbem.outbox.account import clear_if_recovered
from pbem.outbox.alarms import REFUSED, SENDING, clear_alarm, raise_alarm, trouble
from pbem.outbox.backoff import with_backoff
from pbem.outbox.quota import Allowance, allowance, has_mail_waited, note_waiting_mail
from pbem.outbox.refusals import Refusals
from pbem.store.locks import has_many_writers, sending_lock
from pbem.store.queues import QueuedMail, mark_sent

log = logging.getLogger(__name__)

MOST_AT_ONCE = 10  # mails that are marked as sent in one commit
_LONGEST_UNSETTLED = timedelta(milliseconds=100)
_SECONDS_TO_WAIT_FOR_ANOTHER_SENDER = 10
_SECONDS_TO_HOLD_THE_LINE = 2  # after a mail, in case another follows


def send_outbox(
    installation: Installation, more_comes: Callable[[float], bool] = lambda _: False
) -> None:
    """Raises `Unreachable` if the server can't be used. The mail then waits for the next call.

    The connection is kept if `more_comes` within the seconds that it is given to wait.
    """
    try:
        with ExitStack() as hanging_up:
            line = _Line(installation, hanging_up)
            _send_as_sole_sender(installation, line)
            while (left := line.kept_until - time.monotonic()) > 0 and more_comes(left):
                _send_as_sole_sender(installation, line)
            if _refusal(installation) and installation.with_shared_lock(clear_if_recovered):
                _send_as_sole_sender(installation, line)  # the all-clear, and what was put off
    except Unreachable as fault:
        with installation.transaction() as tx:  # no mail could leave until it was untrue
            raise_alarm(tx, SENDING, str(fault), after=timedelta.max)
        raise
    if refusal := _refusal(installation):
        raise AccountRefused(refusal)


def carrier_for(installation: Installation, server: Server | None) -> Carrier:
    return SmtpCarrier(server) if server else MaildirCarrier(installation.home / OUTBOX)


class _Line:
    """The way out, opened for the first mail that needs it."""

    def __init__(self, installation: Installation, hanging_up: ExitStack) -> None:
        self._installation, self._hanging_up = installation, hanging_up
        self._carrier: Carrier | None = None
        self.refusals: Refusals | None = None
        self._has_worked = False
        self.kept_until = 0.0  # a server hangs up on a line that is idle for long

    def hand_over(self, queued: QueuedMail) -> Refused | Unreachable | None:
        """The refusal, if there is one."""
        carrier = self._carrier or self._open()
        try:
            carrier.send(self._installation.settings.address, queued.address, queued.raw)
        except (Refused, Unreachable) as refusal:
            return refusal
        finally:
            self.kept_until = time.monotonic() + _SECONDS_TO_HOLD_THE_LINE
        return None

    def note_that_it_works(self) -> None:
        if not self._has_worked:
            self._installation.with_shared_lock(lambda tx: clear_alarm(tx, SENDING))
        self._has_worked = True

    def _open(self) -> Carrier:
        installation = self._installation
        if server := installation.settings.smtp(installation.home):
            self._hanging_up.enter_context(with_backoff(installation, server))
        self._carrier = self._hanging_up.enter_context(closing(carrier_for(installation, server)))
        self._carrier.open()
        self.refusals = Refusals(installation, self._carrier)
        return self._carrier


class _SentJournal:
    """The tokens of mail that the server has taken and the outbox doesn't yet show as sent.

    So neither a kill nor a database that can be read but not written has it sent again.
    The file is written over in place, which a full disk allows.
    """

    _WIDTH = 32 * MOST_AT_ONCE

    def __init__(self, file: Path) -> None:
        if not file.exists():
            file.touch(mode=0o600)
        self._stream = file.open("r+b", buffering=0)
        self.tokens = self._stream.read(self._WIDTH).decode(errors="replace").split()

    def write(self, *tokens: str) -> None:
        self.tokens = list(tokens)
        self._stream.seek(0)
        self._stream.write(" ".join(tokens).encode().ljust(self._WIDTH))

    def close(self) -> None:
        self._stream.close()


def _send_as_sole_sender(installation: Installation, line: _Line) -> None:
    """So the limits and the order of the mail hold, however many processes there are."""
    home, patience = installation.home, _SECONDS_TO_WAIT_FOR_ANOTHER_SENDER
    with (
        _minding_files(home),
        installation.engine.connect() as connection,
        sending_lock(connection, home / "sending.lock", patience) as is_ours,
    ):
        if not is_ours:
            log.info("Another process is sending, and will take this mail too")
            return
        with closing(_SentJournal(home / "last-sent")) as journal:
            _send_all(installation, connection, line, journal)


def _send_all(
    installation: Installation, connection: Connection, line: _Line, journal: _SentJournal
) -> None:
    """No transaction is open while we talk to the server, which may be slow."""
    allowed = _settle_and_look(installation, connection, journal)
    if installation.settings.sends_per_day and _note_quota(installation, allowed):
        allowed = _settle_and_look(installation, connection, journal)  # an alarm may be due now
    while not installation.stopping.is_set():
        if not (allowed.batch or (line.refusals and line.refusals.queue_test_mail())):
            return
        if _send_some(installation, allowed.batch, line, journal):
            line.note_that_it_works()
        allowed = _settle_and_look(installation, connection, journal)


def _send_some(
    installation: Installation, batch: list[QueuedMail], line: _Line, journal: _SentJournal
) -> bool:
    """Sends up to the first refusal, and returns whether any left.

    Only a quick server gets more than one, since a power cut may lose the counterfoil.
    """
    began = installation.clock()
    for queued in batch:
        refusal = line.hand_over(queued)
        assert line.refusals
        if refusal:
            with installation.transaction() as tx:
                mark_sent(tx.session.connection(), journal.tokens, tx.now)
            line.refusals.note(queued, refusal)
            break
        journal.write(*journal.tokens, queued.token)
        line.refusals.note_sent()
        log.info("Mail %d (%s): sent", queued.id, queued.kind)
        if installation.stopping.is_set() or installation.clock() - began > _LONGEST_UNSETTLED:
            break
    return bool(journal.tokens)


def _settle_and_look(
    installation: Installation, connection: Connection, journal: _SentJournal
) -> Allowance:
    """Marks what has gone as sent and finds the next, on the connection that holds the lock."""
    most = 1 if has_many_writers(connection) else MOST_AT_ONCE  # no other node sees our file
    with installation.turn_to_write, connection.begin():
        now = installation.clock()
        mark_sent(connection, journal.tokens, now)
        allowed = allowance(connection, installation.settings, now, most)
    if allowed.batch or journal.tokens:
        journal.write()
    return allowed


def _refusal(installation: Installation) -> str:
    """Describes the account's trouble, if there is any."""
    with installation.read_only() as tx:
        return f"{REFUSED}. {alarm.text}" if (alarm := trouble(tx, REFUSED)) else ""


def _note_quota(installation: Installation, allowed: Allowance) -> bool:
    """Raises or clears the alarms about the quota. Returns whether there was anything to do."""
    with installation.read_only() as tx:
        if not (allowed.held_back or has_mail_waited(tx)):
            return False
    with installation.transaction() as tx:
        note_waiting_mail(tx, allowed.held_back)
    return True


@contextmanager
def _minding_files(home: Path) -> Iterator[None]:
    try:
        yield
    except OSError as fault:
        raise Unreachable(
            f"{home} can't be written ({fault.strerror}). Check its owner and the disk."
        ) from None
