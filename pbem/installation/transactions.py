"""An open installation, and the transactions in which all its work is done."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from sqlalchemy import Connection
from sqlalchemy.orm import Session

from pbem.engine.refusal import Refusal
from pbem.installation.clock import Clock, real_time
from pbem.installation.private_files import BACKUPS, DATABASE_FILE, SECRET_FILE
from pbem.installation.settings import Settings, load_settings
from pbem.store.database import connect, snapshot
from pbem.store.faults import is_deadlock, is_outage
from pbem.store.locks import has_many_writers, lock_installation, sharing_installation
from pbem.store.memory import Memory
from pbem.store.migrate import bring_up_to_date

T = TypeVar("T")

THE_SERVER = "the server"


@dataclass
class Transaction:
    """One transaction. What is done at it, mail included, happens wholly or not at all."""

    session: Session
    home: Path
    settings: Settings
    secret: bytes
    now: datetime
    actor: str  # whom the audit log names

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """Nothing done inside is kept."""
        savepoint = self.session.begin_nested()
        try:
            yield
        finally:
            savepoint.rollback()


class Installation:
    def __init__(
        self,
        home: Path,
        clock: Clock = real_time,
        scripts: Path | None = None,
        *,
        open_later: bool = False,
    ) -> None:
        """`scripts` is a folder of migrations, in place of our own."""
        self._scripts = scripts
        self.home = home
        self.clock = clock
        self.settings = load_settings(home)
        needed = [SECRET_FILE] if self.settings.database_url else [SECRET_FILE, DATABASE_FILE]
        for name in needed:
            if not (home / name).exists() or not (home / name).stat().st_size:
                raise Refusal(
                    f"{home / name} is missing or empty. Put it back, or run `pbem restore`."
                )
        self._secret = (home / SECRET_FILE).read_bytes().strip()
        self.engine = connect(self.settings.database_url or home / DATABASE_FILE)
        self.stopping = threading.Event()  # once set, long jobs end after the piece in hand
        self.unwritten: dict[str, datetime] = {}  # notes of an outage that no file would take
        self.turn_to_write: AbstractContextManager[object] = (  # fairer than SQLite's own waiting
            nullcontext() if has_many_writers(self.engine) else threading.Lock()
        )
        self._memory = Memory(self.engine)
        if not open_later:
            self.open()

    def open(self) -> None:
        """The first use of the database, which brings its tables up to date."""
        try:
            bring_up_to_date(self.engine, self._back_up_before_upgrade, self._scripts)
        except BaseException:
            self.close()
            raise

    @contextmanager
    def transaction(
        self, actor: str = THE_SERVER, *, remembering: bool = False
    ) -> Iterator[Transaction]:
        """It is the only writer until it closes, in any process and on any node."""
        with self.turn_to_write, self._transaction(remembering=remembering) as session:
            lock_installation(session.connection())  # before the time, so that times are in order
            yield self._wrap(session, actor)

    def with_shared_lock(self, work: Callable[[Transaction], T], *, remembering: bool = False) -> T:
        """Does `work` while other nodes do theirs. It may read only the leagues that it locks.

        If it strays, loses a race or fails in any other way, it is undone and done again alone.
        So a fault that comes out of here is no race's.
        """
        if has_many_writers(self.engine):
            try:
                with self._transaction() as session, sharing_installation(session):
                    return work(self._wrap(session, THE_SERVER))
            except Exception as fault:
                if is_outage(fault) and not is_deadlock(fault):
                    raise
        with self.transaction(remembering=remembering) as tx:
            return work(tx)

    @contextmanager
    def read_only(self) -> Iterator[Transaction]:
        """For pages. It keeps no writer waiting, and nothing done at it is kept."""
        with snapshot(self.engine) as connection, Session(connection, autoflush=False) as session:
            yield self._wrap(session, "a visitor")

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _transaction(self, *, remembering: bool = False) -> Iterator[Session]:
        if remembering:
            with self._memory.transaction() as session:
                yield session
        else:
            with Session(self.engine, expire_on_commit=False) as session, session.begin():
                yield session

    def _wrap(self, session: Session, actor: str) -> Transaction:
        return Transaction(session, self.home, self.settings, self._secret, self.clock(), actor)

    def _back_up_before_upgrade(self, connection: Connection, revision: str) -> None:
        from pbem.installation.archive import write_archive

        file = self.home / BACKUPS / f"before-upgrade-from-{revision}.zip"
        write_archive(file, self.home, connection, self.clock())
