"""Empties the outbox, within the provider's limits."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import timedelta
from pathlib import Path

from sqlalchemy import Connection

from pbem.mail.carriers import Carrier, MaildirCarrier, Refused, SmtpCarrier
from pbem.mail.servers import AccountRefused, Server, Unreachable
from pbem.service.installation.private_files import OUTBOX
from pbem.service.mailroom.quota import Allowance, allowance, has_mail_waited, note_waiting_mail
from pbem.service.mailroom.rebuffs import minding_rebuffs
from pbem.service.mailroom.refusals import Refusals
from pbem.service.office import Office
from pbem.service.running.alarms import SENDING, clear_alarm, raise_alarm
from pbem.store.locks import has_many_writers, sending_lock
from pbem.store.queues import Parcel, mark_sent

log = logging.getLogger(__name__)

MOST_AT_ONCE = 10  # mails that are marked as sent in one commit
_LONGEST_UNSETTLED = timedelta(milliseconds=100)
_SECONDS_TO_WAIT_FOR_ANOTHER_SENDER = 10
_SECONDS_TO_HOLD_THE_LINE = 2  # after a mail, in case another follows


def send_outbox(office: Office, more_comes: Callable[[float], bool] = lambda _: False) -> None:
    """Raises `Unreachable` if the server can't be used. The mail then waits for the next call.

    The connection is kept if `more_comes` within the seconds that it is given to wait.
    """
    try:
        with ExitStack() as hanging_up:
            line = _Line(office, hanging_up)
            _send_as_sole_sender(office, line)
            while (left := line.kept_until - time.monotonic()) > 0 and more_comes(left):
                _send_as_sole_sender(office, line)
    except Unreachable as fault:
        with office.desk() as desk:
            patience = timedelta(hours=0 if isinstance(fault, AccountRefused) else 1)
            raise_alarm(desk, SENDING, str(fault), after=patience)
        raise


def carrier_for(office: Office, server: Server | None) -> Carrier:
    return SmtpCarrier(server) if server else MaildirCarrier(office.home / OUTBOX)


class _Line:
    """The way out, opened for the first mail that needs it."""

    def __init__(self, office: Office, hanging_up: ExitStack) -> None:
        self._office, self._hanging_up = office, hanging_up
        self._carrier: Carrier | None = None
        self.refusals: Refusals | None = None
        self._has_worked = False
        self.kept_until = 0.0  # a server hangs up on a line that is idle for long

    def hand_over(self, parcel: Parcel) -> Refused | Unreachable | None:
        """The refusal, if there is one."""
        carrier = self._carrier or self._open()
        try:
            carrier.send(self._office.settings.address, parcel.address, parcel.raw)
        except (Refused, Unreachable) as refusal:
            return refusal
        finally:
            self.kept_until = time.monotonic() + _SECONDS_TO_HOLD_THE_LINE
        return None

    def note_that_it_works(self) -> None:
        if not self._has_worked:
            self._office.beside_others(lambda desk: clear_alarm(desk, SENDING))
        self._has_worked = True

    def _open(self) -> Carrier:
        office = self._office
        if server := office.settings.smtp(office.home):
            self._hanging_up.enter_context(minding_rebuffs(office, server))
        self._carrier = self._hanging_up.enter_context(closing(carrier_for(office, server)))
        self._carrier.open()
        self.refusals = Refusals(office, self._carrier)
        return self._carrier


class _Counterfoil:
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


def _send_as_sole_sender(office: Office, line: _Line) -> None:
    """So the limits and the order of the mail hold, however many processes there are."""
    home, patience = office.home, _SECONDS_TO_WAIT_FOR_ANOTHER_SENDER
    with (
        _minding_files(home),
        office.engine.connect() as connection,
        sending_lock(connection, home / "sending.lock", patience) as is_ours,
    ):
        if not is_ours:
            log.info("Another process is sending, and will take this mail too")
            return
        with closing(_Counterfoil(home / "last-sent")) as counterfoil:
            _send_all(office, connection, line, counterfoil)


def _send_all(
    office: Office, connection: Connection, line: _Line, counterfoil: _Counterfoil
) -> None:
    """No transaction is open while we talk to the server, which may be slow."""
    allowed = _settle_and_look(office, connection, counterfoil)
    if office.settings.sends_per_day and _note_quota(office, allowed):
        allowed = _settle_and_look(office, connection, counterfoil)  # an alarm may be due now
    while not office.stopping.is_set():
        test = line.refusals and line.refusals.write_test_mail(queue_is_empty=not allowed.parcels)
        if not (parcels := [test] if test else allowed.parcels):
            return
        has_sent = _send_some(office, parcels, line, counterfoil)
        allowed = _settle_and_look(office, connection, counterfoil)
        if has_sent:
            line.note_that_it_works()


def _send_some(
    office: Office, parcels: list[Parcel], line: _Line, counterfoil: _Counterfoil
) -> bool:
    """Sends up to the first refusal, and returns whether any left.

    Only a quick server gets more than one, since a power cut may lose the counterfoil.
    """
    began = office.clock()
    for parcel in parcels:
        refusal = line.hand_over(parcel)
        assert line.refusals
        if refusal:
            with office.desk() as desk:
                mark_sent(desk.session.connection(), counterfoil.tokens, desk.now)
            line.refusals.note(parcel, refusal)
            break
        counterfoil.write(*counterfoil.tokens, parcel.token)
        line.refusals.note_sent()
        log.info("Mail %d (%s): sent", parcel.id, parcel.kind)
        if office.stopping.is_set() or office.clock() - began > _LONGEST_UNSETTLED:
            break
    return bool(counterfoil.tokens)


def _settle_and_look(
    office: Office, connection: Connection, counterfoil: _Counterfoil
) -> Allowance:
    """Marks what has gone as sent and finds the next, on the connection that holds the lock."""
    most = 1 if has_many_writers(connection) else MOST_AT_ONCE  # no other node sees our file
    with office.turn_to_write, connection.begin():
        now = office.clock()
        mark_sent(connection, counterfoil.tokens, now)
        allowed = allowance(connection, office.settings, now, most)
    if allowed.parcels or counterfoil.tokens:
        counterfoil.write()
    return allowed


def _note_quota(office: Office, allowed: Allowance) -> bool:
    """Raises or clears the alarms about the quota. Returns whether there was anything to do."""
    with office.reading_desk() as desk:
        if not (allowed.held_back or has_mail_waited(desk)):
            return False
    with office.desk() as desk:
        note_waiting_mail(desk, allowed.held_back)
    return True


@contextmanager
def _minding_files(home: Path) -> Iterator[None]:
    try:
        yield
    except OSError as fault:
        raise Unreachable(
            f"{home} can't be written ({fault.strerror}). Check its owner and the disk."
        ) from None
