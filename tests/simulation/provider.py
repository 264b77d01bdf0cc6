"""The league's mail provider: real IMAP and SMTP servers, behind lines that can be cut."""

import asyncio
import imaplib
from contextlib import suppress

from pbem.demo.servers import HOST, PASSWORD, USER, Provider

LEAGUE = "league@pbem.example"
FOLDERS = ("INBOX", "Junk")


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


class FickleProvider(Provider):
    def __init__(self):
        super().__init__(LEAGUE, clock=None)

    def __enter__(self):
        super().__enter__()
        self.imap_line, self.smtp_line = Line(self.imap_port), Line(self.smtp_port)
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
        self.taken, self.refused_for_good = [], []  # each a recipient and a message
        self.mend()
        self.renumber()

    def mend(self):
        self.imap_line.cut_at = self.smtp_line.cut_at = None
        self.refusals = {}  # by recipient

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

    async def handle_DATA(self, _server, _session, envelope):  # noqa: N802
        (recipient,) = envelope.rcpt_tos
        answer = self.refusals.get(recipient, "250 OK")
        if answer.startswith("250"):
            self.taken.append((recipient, envelope.original_content))
        elif answer.startswith("550 5.1.1"):
            self.refused_for_good.append((recipient, envelope.original_content))
        return answer

    def _append(self, raw, folder, at):
        verdict, words = self._imap.append(folder, "", imaplib.Time2Internaldate(at), raw)
        assert verdict == "OK", words

    def _open(self, line):
        server = self._run(asyncio.start_server(line.carry, HOST, 0))
        self._servers.append(server)
        return server.sockets[0].getsockname()[1]
