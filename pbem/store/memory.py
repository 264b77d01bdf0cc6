"""Keeps leagues loaded from one mail to the next, for as long as nobody changes any of them.

Loading a league takes far longer than taking a coach's orders, and orders change no league. Every
write to a remembered table puts a new stamp in SQLite's file header, in the same transaction, so
one look at the stamp shows whether any process has changed one. On PostgreSQL nothing is kept.
"""

import re
import secrets
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from sqlalchemy import Connection, Engine, event
from sqlalchemy.orm import Session

from pbem.store.base import Row

T = TypeVar("T")

# These tables have relationships only to each other.
REMEMBERED = {"people", "aliases", "leagues", "coaches"}
REMEMBERED |= {"seasons", "entrants", "offers", "seals", "rounds", "matches"}
MOST_ROWS = 6000  # about 1,200 coaches

_CHANGE = re.compile(rf'(?:INSERT INTO|UPDATE|DELETE FROM) "?(?:{"|".join(REMEMBERED)})\b')


class Memory:
    """For one thread at a time. It must exist before anything is written through `engine`."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._session = Session(engine, expire_on_commit=False, info={"memory": self})
        self._stamp: int | None = None  # None once what we hold may be out of date
        self._rows: list[Row] = []  # a session alone would let go of them
        self._passing: list[Row] = []  # rows of other tables, kept for one mail
        self._answers: dict[Hashable, Any] = {}
        if engine.dialect.name == "sqlite":
            event.listen(engine, "before_cursor_execute", self._stamp_changes)
            event.listen(self._session, "loaded_as_persistent", self._hold)
            event.listen(self._session, "pending_to_persistent", self._hold)
            event.listen(self._session, "after_soft_rollback", self._doubt)

    @contextmanager
    def transaction(self) -> Iterator[Session]:
        if self._engine.dialect.name != "sqlite":
            with Session(self._engine, expire_on_commit=False) as fresh, fresh.begin():
                yield fresh
            return
        session = self._session
        try:
            with session.begin():
                self._forget_if_changed()
                yield session
        except BaseException:
            self._doubt()
            session.close()
            raise
        finally:
            self._drop_passing_rows()

    def start_afresh(self) -> None:
        self._session.flush()
        self._drop_passing_rows()
        if self._stamp is None or len(self._rows) > MOST_ROWS:
            self._forget_if_changed()

    def recall(self, question: Hashable, look_up: Callable[[], T]) -> T:
        self._session.flush()
        if self._stamp is None:
            return look_up()
        if question not in self._answers:
            if (found := look_up()) is None:  # or every stranger would take up room
                return found
            self._answers[question] = found
        answer: T = self._answers[question]
        return answer

    def _drop_passing_rows(self) -> None:
        while self._passing:
            if (row := self._passing.pop()) in self._session:
                self._session.expunge(row)

    def _forget_if_changed(self) -> None:
        stamp = self._session.connection().exec_driver_sql("PRAGMA user_version").scalar_one()
        if stamp != self._stamp or len(self._rows) > MOST_ROWS:
            self._session.expunge_all()
            self._rows.clear()
            self._answers.clear()
        self._stamp = stamp

    def _hold(self, _session: Session, row: Row) -> None:
        (self._rows if row.__tablename__ in REMEMBERED else self._passing).append(row)

    def _doubt(self, *_: object) -> None:
        self._stamp = None

    def _stamp_changes(self, connection: Connection, _cursor: object, sql: str, *_: object) -> None:
        if _CHANGE.match(sql):
            connection.exec_driver_sql(f"PRAGMA user_version = {secrets.randbits(31)}")
            self._doubt()


def start_afresh(session: Session) -> None:
    """Between two mails of one remembering transaction: the next sees what a new one would."""
    session.info["memory"].start_afresh()


def recall(session: Session, question: Hashable, look_up: Callable[[], T]) -> T:
    """The answer to a query of remembered tables. It is shared, so it must not be changed."""
    memory: Memory | None = session.info.get("memory")
    return memory.recall(question, look_up) if memory else look_up()
