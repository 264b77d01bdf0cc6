"""Hands mail to an SMTP server, or writes it into a Maildir."""

import mailbox
import re
import smtplib
import ssl
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Protocol

from pbem.mail.servers import AccountRefused, Server, TurnedAway, Unreachable, tls_context

# Gmail's and Microsoft's words for the daily limit: a 5xx, but over by tomorrow.
_DAILY_LIMIT = re.compile(r"^5\d\d 5\.4\.5\b|SubmissionQuotaExceeded")
_CLOSING, _LOG_IN_FIRST, _TOO_BIG = 421, 530, 552


class Refused(Exception):
    """The server won't take this message. The fault may be the message's or the account's."""

    def __init__(self, answer: str, *, of_recipient: bool = False) -> None:
        super().__init__(answer)
        self.is_permanent = not answer.startswith("4")
        self.of_recipient = of_recipient  # and not of the message itself


class Dropped(Unreachable):
    """The connection broke while a message was handed over, so the server may have taken it."""


class Carrier(Protocol):
    def open(self) -> None:
        """Gets ready to send. Raises `Unreachable`."""

    def send(self, sender: str, recipient: str, raw: bytes) -> None:
        """Hands over one message. Raises `Refused` or `Unreachable`."""

    def takes_mail_for(self, sender: str, recipient: str) -> bool:
        """Asks whether it takes this address, and sends nothing. Raises `Unreachable`."""

    def close(self) -> None: ...


class MaildirCarrier:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def open(self) -> None:
        try:
            self._folder.mkdir(mode=0o700, exist_ok=True)
            for part in ("tmp", "new", "cur"):
                (self._folder / part).mkdir(mode=0o700, exist_ok=True)
        except OSError as fault:
            raise unwritable(self._folder, fault) from None

    def send(self, sender: str, recipient: str, raw: bytes) -> None:
        try:
            mailbox.Maildir(self._folder).add(raw.replace(b"\r\n", b"\n"))
        except OSError as fault:
            raise unwritable(self._folder, fault) from None

    def takes_mail_for(self, sender: str, recipient: str) -> bool:
        return True

    def close(self) -> None:
        """Does nothing, since nothing is open."""


class SmtpCarrier:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._smtp: smtplib.SMTP | None = None

    @property
    def is_encrypted(self) -> bool:
        return bool(self._smtp and isinstance(self._smtp.sock, ssl.SSLSocket))

    def open(self) -> None:
        server, trust = self._server, tls_context()
        token = server.bearer.token() if server.bearer else None
        host, port, me = server.host, server.port, "[127.0.0.1]"  # our real name would wait on DNS
        try:
            smtp = self._smtp = (
                smtplib.SMTP_SSL(host, port, me, timeout=server.timeout, context=trust)
                if server.tls_from_the_start
                else smtplib.SMTP(host, port, me, timeout=server.timeout)
            )
            smtp.ehlo()
            if server.needs_starttls(smtp.has_extn("starttls")):
                smtp.starttls(context=trust)
                smtp.ehlo()
            if server.user:
                self._log_in(smtp, token)
        except smtplib.SMTPAuthenticationError as fault:
            answer = _said(fault.smtp_code, fault.smtp_error)
            if fault.smtp_code < 500:
                raise self._not_now(server.quoted(answer)) from None
            raise server.refused_login(answer) from None
        except OSError as fault:
            raise server.failure(fault) from None

    def send(self, sender: str, recipient: str, raw: bytes) -> None:
        with self._envelope(sender, recipient, len(raw)) as smtp:
            try:
                self._check("DATA", *smtp.data(raw))
            except smtplib.SMTPDataError as fault:
                raise self._refusal("DATA", fault.smtp_code, fault.smtp_error) from None
            except OSError as fault:
                raise Dropped(str(self._server.failure(fault))) from None

    def takes_mail_for(self, sender: str, recipient: str) -> bool:
        with suppress(Refused), self._envelope(sender, recipient) as smtp:
            smtp.rset()
            return True
        return False

    def close(self) -> None:
        if smtp := self._smtp:
            self._smtp = None
            with suppress(OSError):
                smtp.quit()
            smtp.close()

    def _log_in(self, smtp: smtplib.SMTP, token: str | None) -> None:
        """Logs in by one method. smtplib would try a wrong password by each, and only in ASCII."""
        user, password = self._server.user, self._server.password
        offered = smtp.esmtp_features.get("auth", "").upper().split()
        if token and "XOAUTH2" in offered:
            method, answers = "XOAUTH2", [f"user={user}\1auth=Bearer {token}\1\1", ""]
        elif not token and "PLAIN" in offered:
            method, answers = "PLAIN", [f"\0{user}\0{password}"]
        elif not token and "LOGIN" in offered:
            method, answers = "LOGIN", [user, password]
        else:
            raise Unreachable(
                f"{self._server} offers no login by {'OAuth2' if token else 'password'}. "
                "Check the port, or take the user out of smtp_url if the server needs none."
            )
        encoded = [b64encode(answer.encode()).decode() for answer in answers]
        opening = method if method == "LOGIN" else f"{method} {encoded.pop(0)}"
        code, words = smtp.docmd("AUTH", opening)
        while code == 334 and encoded:
            code, words = smtp.docmd(encoded.pop(0))
        if code != 235:
            raise smtplib.SMTPAuthenticationError(code, words)

    @contextmanager
    def _envelope(self, sender: str, recipient: str, size: int = 0) -> Iterator[smtplib.SMTP]:
        """Opens a mail's transaction, and resets it if it is refused at any step."""
        smtp = self._smtp
        assert smtp, "open() comes first"
        if not recipient.isascii():
            raise Refused("The address is not plain ASCII.", of_recipient=True)
        try:
            options = [f"size={size}"] if size and smtp.has_extn("size") else []
            self._check("MAIL", *smtp.mail(sender, options))
            self._check("RCPT", *smtp.rcpt(recipient))
            yield smtp
        except (Refused, AccountRefused):
            with suppress(OSError):  # the next command will find that out
                smtp.rset()
            raise
        except OSError as fault:
            raise self._server.failure(fault) from None

    def _check(self, step: str, code: int, words: bytes | str) -> None:
        if code not in (250, 251):
            raise self._refusal(step, code, words)

    def _refusal(self, step: str, code: int, words: bytes | str) -> Exception:
        """Makes the exception for an answer: `TurnedAway` if every other message would get it."""
        answer, on_sender = _said(code, words), step == "MAIL"
        if _DAILY_LIMIT.search(answer):
            return AccountRefused(
                f"The daily limit has been reached at {self._server} ({answer}). Give it time."
            )
        if code == _CLOSING or (on_sender and code < 500):
            return self._not_now(answer)
        if code == _LOG_IN_FIRST or (on_sender and code != _TOO_BIG):
            return AccountRefused(
                f"{self._server} takes no mail from us ({answer}). "
                "Check that smtp_url has a user who may send as the league's address."
            )
        return Refused(answer, of_recipient=step == "RCPT")

    def _not_now(self, answer: str) -> TurnedAway:
        return TurnedAway(f"{self._server} takes no more mail for now ({answer}). Give it time.")


def unwritable(folder: Path, fault: OSError) -> Unreachable:
    advice = "Check its owner and the disk."
    return Unreachable(f"{folder} can't be written ({fault.strerror}). {advice}")


def _said(code: int, words: bytes | str) -> str:
    text = words.decode(errors="replace") if isinstance(words, bytes) else words
    return f"{code} {' '.join(text.split())}"
