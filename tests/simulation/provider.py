"""The league's mail provider: real IMAP and SMTP servers, behind lines that can be cut."""

import asyncio
import imaplib
from contextlib import suppress
from functools import partial

from aiosmtpd.smtp import SMTP

from pbem.demo.servers import HOST, PASSWORD, USER, Provider

LEAGUE = "league@pbem.example"
FOLDERS = ("INBOX", "Junk")
SMTP_STEPS = ("greeting", "MAIL", "RCPT", "DATA", "message")


class Line:
    """Passes a talk on to a server, and hangs up in place of its answer number `cut_at`."""

    def __init__(self, port):
        self.cut_at = None
        self._port = port

    async def carry(self, from_client, to_client):
        from_server, to_server = await asyncio.open_connection(HOST, self._port)
        answers, is_servers_turn = 0, True

        async def pass_questions():
            nonlocal is_servers_turn
            with suppress(OSError):
                while words := await from_client.read(1 << 18):
                    is_servers_turn = True
                    to_server.write(words)
            to_server.close()

        questions = asyncio.create_task(pass_questions())
        with suppress(OSError, asyncio.CancelledError):
            while words := await from_server.read(1 << 18):
                answers, is_servers_turn = answers + is_servers_turn, False
                if answers == self.cut_at:
                    break
                to_client.write(words)
        questions.cancel()
        to_server.close()
        to_client.close()


class _RefusingServer(SMTP):
    """Refuses at the two steps that aiosmtpd has no hook for."""

    async def push(self, status):
        is_greeting = status.startswith("220")
        await super().push((is_greeting and self.event_handler.refusal("greeting")) or status)

    async def smtp_DATA(self, argument):  # noqa: N802
        refusal = self.event_handler.refusal("DATA")
        await (self.push(refusal) if refusal else super().smtp_DATA(argument))


class FickleProvider(Provider):
    def __init__(self):
        super().__init__(LEAGUE, clock=None)

    def __enter__(self):
        super().__enter__()
        refusing = partial(_RefusingServer, self, hostname="provider.example")
        smtp_port = self._listen_on(self._loop.create_server(refusing, HOST, 0))
        self.imap_line, self.smtp_line = Line(self.imap_port), Line(smtp_port)
        imap, smtp = self._open(self.imap_line), self._open(self.smtp_line)
        self.imap_url = f"imap://{USER}:{PASSWORD}@{HOST}:{imap}/INBOX"
        self.smtp_url = f"smtp://{HOST}:{smtp}"
        self._imap = imaplib.IMAP4(HOST, self.imap_port)
        self._imap.login(USER, PASSWORD)
        return self

    def __exit__(self, *_):
        self._imap.shutdown()
        super().__exit__()

    def start_afresh(self):
        self._filed = []
        self.taken = []  # each a recipient and a message
        self.dead = {}  # by recipient, and then by step: the answer
        self.mend()
        self.renumber()

    def mend(self):
        """Dead addresses stay dead."""
        self.imap_line.cut_at = self.smtp_line.cut_at = None
        self.refuses_everyone = {}  # by step: the answer
        self.deferrals = {}  # by recipient: the answer to the message

    def file(self, raw, folder, at):
        self._filed.append((raw, folder, at))
        self._append(raw, folder, at)

    def renumber(self):
        """As when a provider restores a mailbox: the same mail, under a new UIDVALIDITY."""
        self._imap.rename("INBOX", "Old")
        self._imap.delete("Old")
        self._imap.delete("Junk")
        self._imap.create("Junk")
        for filed in reversed(self._filed):
            self._append(*filed)

    @property
    def asks_for_a_pause(self):
        """Whether one address gets an answer that speaks of the whole account."""
        return any(not answer.startswith("451") for answer in self.deferrals.values())

    def refusal(self, step, recipient=None):
        return self.refuses_everyone.get(step) or self.dead.get(recipient, {}).get(step)

    async def handle_MAIL(self, _server, _session, envelope, sender, _options):  # noqa: N802
        refusal = self.refusal("MAIL")
        envelope.mail_from = None if refusal else sender
        return refusal or "250 OK"

    async def handle_RCPT(self, _server, _session, envelope, recipient, _options):  # noqa: N802
        refusal = self.refusal("RCPT", recipient)
        envelope.rcpt_tos += [] if refusal else [recipient]
        return refusal or "250 OK"

    async def handle_DATA(self, _server, _session, envelope):  # noqa: N802
        (recipient,) = envelope.rcpt_tos
        refusal = self.refusal("message", recipient) or self.deferrals.get(recipient)
        self.taken += [] if refusal else [(recipient, envelope.original_content)]
        return refusal or "250 OK"

    def _append(self, raw, folder, at):
        verdict, words = self._imap.append(folder, "", imaplib.Time2Internaldate(at), raw)
        assert verdict == "OK", words

    def _open(self, line):
        return self._listen_on(asyncio.start_server(line.carry, HOST, 0))

    def _listen_on(self, starting):
        server = self._run(starting)
        self._servers.append(server)
        return server.sockets[0].getsockname()[1]
