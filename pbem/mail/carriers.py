"""The two ways that mail leaves: by SMTP, or into a Maildir."""

import mailbox
import re
import smtplib
import ssl
from base64 import b64encode
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from pbem.mail.servers import Rebuffed, Server, Unreachable

DAILY_LIMIT_REACHED = "The daily limit has been reached"

# Gmail's and Microsoft's words for the daily limit: a 5xx, but over by tomorrow.
_DAILY_LIMIT = re.compile(r"^5\d\d 5\.4\.5\b|SubmissionQuotaExceeded")
_CLOSING, _LOG_IN_FIRST, _TOO_BIG = 421, 530, 552


class Deferred(Exception):
    """The server won't take this message now, but may later."""


class Rejected(Exception):
    """The server will never take this message."""


class Carrier(Protocol):
    def open(self) -> None:
        """Get ready to send. Raises `Unreachable`."""

    def send(self, sender: str, recipient: str, raw: bytes) -> None:
        """Raises `Deferred`, `Rejected` or `Unreachable`."""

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
            raise self._failure(fault) from None

    def send(self, sender: str, recipient: str, raw: bytes) -> None:
        try:
            mailbox.Maildir(self._folder).add(raw.replace(b"\r\n", b"\n"))
        except OSError as fault:
            raise self._failure(fault) from None

    def close(self) -> None:
        """There is nothing to hang up."""

    def _failure(self, fault: OSError) -> Unreachable:
        return Unreachable(
            f"{self._folder} can't be written ({fault.strerror}). Check its owner and the disk."
        )


class SmtpCarrier:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._smtp: smtplib.SMTP | None = None

    @property
    def is_encrypted(self) -> bool:
        return bool(self._smtp and isinstance(self._smtp.sock, ssl.SSLSocket))

    def open(self) -> None:
        server, trust = self._server, ssl.create_default_context()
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
        assert self._smtp, "open() comes first"
        if not recipient.isascii():
            raise Rejected("The address is not plain ASCII.")
        try:
            self._smtp.sendmail(sender, [recipient], raw)
        except smtplib.SMTPRecipientsRefused as fault:
            raise self._verdict(*fault.recipients[recipient]) from None
        except smtplib.SMTPSenderRefused as fault:
            raise self._verdict(fault.smtp_code, fault.smtp_error, on_sender=True) from None
        except smtplib.SMTPResponseException as fault:
            raise self._verdict(fault.smtp_code, fault.smtp_error) from None
        except OSError as fault:
            raise self._server.failure(fault) from None

    def close(self) -> None:
        if smtp := self._smtp:
            self._smtp = None
            with suppress(OSError):
                smtp.quit()
            smtp.close()

    def _log_in(self, smtp: smtplib.SMTP, token: str | None) -> None:
        """One try by one method. smtplib would try a wrong password by each, and only in ASCII."""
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

    def _verdict(self, code: int, words: bytes | str, *, on_sender: bool = False) -> Exception:
        """Whether a refusal is this message's fault, or would meet every other too."""
        answer = _said(code, words)
        if _DAILY_LIMIT.search(answer):
            return Rebuffed(f"{DAILY_LIMIT_REACHED} at {self._server} ({answer}). Give it time.")
        if code == _CLOSING or (on_sender and code < 500):
            return self._not_now(answer)
        if code == _LOG_IN_FIRST or (on_sender and code != _TOO_BIG):
            return Rebuffed(
                f"{self._server} takes no mail from us ({answer}). "
                "Check that smtp_url has a user who may send as the league's address."
            )
        return Rejected(answer) if code >= 500 else Deferred(answer)

    def _not_now(self, answer: str) -> Rebuffed:
        return Rebuffed(f"{self._server} takes no more mail for now ({answer}). Give it time.")


def _said(code: int, words: bytes | str) -> str:
    text = words.decode(errors="replace") if isinstance(words, bytes) else words
    return f"{code} {' '.join(text.split())}"
