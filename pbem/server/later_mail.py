"""Saves from a restore the mail that came after the backup, where no mailbox still has it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy import Connection, Engine, LargeBinary, func, select, type_coerce
from sqlalchemy.exc import SQLAlchemyError

from pbem.engine.refusal import Refusal
from pbem.installation.private_files import DATABASE_FILE, SECRET_FILE
from pbem.installation.settings import load_settings
from pbem.store.database import connect, snapshot
from pbem.store.mail import Inbound
from pbem.store.migrate import revision_of
from pbem.store.queues import add_message, message_with

_AS_IT_CAME = ("fingerprint", "door", "arrived_at", "sender", "size", "envelope_to")


def carry_over_mail(replaced: Path, restored: Path) -> int:
    """Queues in one home what the listener and the pipe had since stored in the other.

    Returns how many messages. The old database may be damaged, so it is read as far as it can be.
    """
    count = 0
    with suppress(OSError, Refusal, SQLAlchemyError):
        if (replaced / SECRET_FILE).read_bytes() != (restored / SECRET_FILE).read_bytes():
            return 0  # it is another installation
        with _database(replaced) as old, _database(restored) as new, snapshot(old) as source:
            with new.begin() as target:
                latest = target.scalar(select(func.max(Inbound.id))) or 0
            for message in _messages_after(source, latest):
                with new.begin() as target:
                    if not message_with(target, str(message["fingerprint"])):
                        add_message(target, **message)
                        count += 1
    return count


def _messages_after(source: Connection, latest: int) -> Iterator[dict[str, object]]:
    """Reads either form of the inbox, since an upgrade may not have opened this database yet."""
    is_packed = (revision_of(source) or "") >= "0007"
    raw = Inbound.raw if is_packed else type_coerce(Inbound.raw, LargeBinary).label("raw")
    later = select(*(getattr(Inbound, column) for column in _AS_IT_CAME), raw).where(
        Inbound.id > latest, Inbound.door != "imap", func.length(Inbound.raw) > 0
    )
    yield from map(dict, source.execute(later.order_by(Inbound.id)).mappings())


@contextmanager
def _database(home: Path) -> Iterator[Engine]:
    url = load_settings(home).database_url
    if not url:
        (home / DATABASE_FILE).stat()  # or connecting would make one
    engine = connect(url or home / DATABASE_FILE)
    try:
        yield engine
    finally:
        engine.dispose()
