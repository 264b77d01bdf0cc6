"""A mail provider in miniature: pymap for the league's mailbox, and an SMTP server for all."""

import asyncio
import imaplib
import threading
from argparse import Namespace
from collections import defaultdict
from collections.abc import Awaitable, Coroutine
from datetime import datetime
from typing import Any, Self, TypeVar

from aiosmtpd.smtp import SMTP, Envelope
from proxyprotocol.sock import SocketInfoLocal
from pymap.backend.dict import DictBackend
from pymap.imap import IMAPServer
from pysasl.hashing import Cleartext

from pbem.installation.clock import Clock
from pbem.mail.addresses import without_tag

T = TypeVar("T")

HOST = "127.0.0.1"
USER, PASSWORD = "league", "secret"


class Provider:
    """Serves IMAP and SMTP. Mail for `address` goes to its mailbox, and the rest to `mailboxes`."""

    def __init__(self, address: str, clock: Clock) -> None:
        self.address = address
        self.mailboxes: dict[str, list[bytes]] = defaultdict(list)
        self._clock = clock
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        self._servers = self._run(self._listen())
        self.imap_port, self.smtp_port = (s.sockets[0].getsockname()[1] for s in self._servers)
        self.imap_url = f"imap://{USER}:{PASSWORD}@{HOST}:{self.imap_port}/INBOX"
        self.smtp_url = f"smtp://{HOST}:{self.smtp_port}"
        return self

    def __exit__(self, *_: object) -> None:
        self._run(self._close())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def file(self, raw: bytes, folder: str = "INBOX", at: datetime | None = None) -> None:
        """Put a message into the league's mailbox."""
        with imaplib.IMAP4(HOST, self.imap_port) as imap:
            imap.login(USER, PASSWORD)
            if folder != "INBOX":
                imap.create(folder)
            imap.append(folder, "", imaplib.Time2Internaldate(at or self._clock()), raw)

    async def handle_DATA(self, _server: SMTP, _session: object, envelope: Envelope) -> str:  # noqa: N802
        raw = envelope.original_content or b""
        for recipient in envelope.rcpt_tos:
            if without_tag(recipient) == self.address:
                await asyncio.to_thread(self.file, raw)
            else:
                self.mailboxes[recipient].append(raw)
        return "250 OK"

    async def _listen(self) -> list[asyncio.Server]:
        options = Namespace(
            host=HOST,
            port=0,
            debug=False,
            cert=None,
            key=None,
            tls=False,
            passlib_cfg=None,
            proxy_protocol=None,
            demo_data=False,
            demo_user=USER,
            demo_password=PASSWORD,
        )
        backend, config = await DictBackend.init(options, hash_context=Cleartext())
        imap = IMAPServer(backend.login, config)

        def talk_imap(
            reader: asyncio.StreamReader, writer: asyncio.StreamWriter
        ) -> Awaitable[None]:
            return imap(reader, writer, SocketInfoLocal(writer))

        return [
            await asyncio.start_server(talk_imap, HOST, 0),
            await self._loop.create_server(lambda: SMTP(self, hostname="demo.example"), HOST, 0),
        ]

    async def _close(self) -> None:
        for server in self._servers:
            server.close()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)

    def _run(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()
