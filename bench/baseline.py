"""The least that a server could do for an order mail: aiosmtpd, one commit, one fixed reply.

`bench.mail` runs it: python -m bench.baseline DATABASE PORT SMTP_PORT
"""

import asyncio
import re
import smtplib
import sqlite3
import sys

from aiosmtpd.smtp import SMTP, Envelope

HOST = "127.0.0.1"
REPLY = (
    b"From: league@example.com\r\nSubject: Orders in for round 1\r\nIn-Reply-To: %s\r\n\r\nOK\r\n"
)


class Bare:
    def __init__(self, file: str, smtp_port: int) -> None:
        self._database = sqlite3.connect(file)
        self._database.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE inbox (raw BLOB)"
        )
        self._line = smtplib.SMTP(HOST, smtp_port, "bare.example")

    async def handle_DATA(self, _server: SMTP, _session: object, envelope: Envelope) -> str:  # noqa: N802
        raw = envelope.original_content or b""
        with self._database:
            self._database.execute("INSERT INTO inbox VALUES (?)", [raw])
        message_id = re.findall(rb"Message-ID: (\S+)", raw)[0]
        self._line.sendmail("league@example.com", [envelope.mail_from or ""], REPLY % message_id)
        return "250 OK"


async def serve(file: str, port: str, smtp_port: str) -> None:
    bare, loop = Bare(file, int(smtp_port)), asyncio.get_running_loop()
    server = await loop.create_server(lambda: SMTP(bare, hostname="bare"), HOST, int(port))
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(serve(*sys.argv[1:]))
