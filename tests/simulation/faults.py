"""What goes wrong in the database. A fault comes through SQLAlchemy's events, for one step."""

import sqlite3

from sqlalchemy import event


class Crash(BaseException):
    """The process is dead, and nothing that it tries from now on reaches the database."""


class Bug(Exception):
    """Stands for any mistake in our own code."""


class DatabaseFaults:
    # Each fault strikes at some event of one sort, out of about so many in a step.
    STRIKES = {  # noqa: RUF012
        "crash at a statement": ("statement", 120),
        "crash at a commit": ("commit", 14),
        "locked database": ("begin", 14),
        "full disk": ("write", 14),
        "bug": ("write", 14),
    }

    def __init__(self, file):
        self._rival = sqlite3.connect(file, isolation_level=None, check_same_thread=False)
        self._fault, self._countdown, self.struck = None, 0, None

    def watch(self, engine):
        event.listen(engine, "checkout", _be_impatient)
        event.listen(engine, "do_execute", self._on_statement)
        event.listen(engine, "do_executemany", self._on_statement)
        event.listen(engine, "commit", lambda _: self._count("commit"))

    def arm(self, dice):
        self._fault = dice.pick(list(self.STRIKES))
        most = self.STRIKES[self._fault][1]
        self._countdown = dice.d(dice.pick([most // 4, most, 2 * most]))

    def disarm(self):
        """Returns the fault, if it struck."""
        struck, self._fault, self.struck = self.struck, None, None
        self._rival.rollback()
        return struck

    def close(self):
        self._rival.close()

    def _on_statement(self, _cursor, statement, *_):
        self._count("statement")
        if statement.startswith("BEGIN IMMEDIATE"):
            self._count("begin")
        elif statement.startswith(("INSERT", "UPDATE", "DELETE")):
            self._count("write")

    def _count(self, happening):
        if self.struck and self.struck.startswith("crash"):
            raise Crash
        if self._fault and not self.struck and self.STRIKES[self._fault][0] == happening:
            self._countdown -= 1
            if not self._countdown:
                self._strike()

    def _strike(self):
        self.struck = self._fault
        match self._fault:
            case "locked database":
                self._rival.execute("BEGIN IMMEDIATE")
            case "full disk":
                fault = sqlite3.OperationalError("database or disk is full")
                fault.sqlite_errorcode, fault.sqlite_errorname = sqlite3.SQLITE_FULL, "SQLITE_FULL"
                raise fault
            case "bug":
                raise Bug
            case _:
                raise Crash


def _be_impatient(connection, *_):
    """A lock is really held, but not waited for."""
    connection.execute("PRAGMA busy_timeout=0")
