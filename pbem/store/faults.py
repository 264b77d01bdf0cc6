"""Whether the database is to blame for a fault, or the work that was being done."""

import sqlite3

from sqlalchemy.exc import DBAPIError, OperationalError
from sqlalchemy.exc import TimeoutError as NoFreeConnection

_SQLITE_OUTAGES = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_PROTOCOL,
    sqlite3.SQLITE_READONLY,
}
# The beginnings of PostgreSQL's codes for: no connection, read only, idle for too long, no login,
# no such database, deadlock, no room, a lock not to be had, shutting down, I/O, and damage.
_POSTGRESQL_OUTAGES = ("08", "25006", "25P03", "28", "3D", "40", "53", "55P03", "57", "58", "XX")
_DEADLOCK, _LOCK_NOT_AVAILABLE = "40P01", "55P03"


def is_outage(fault: BaseException) -> bool:
    """Whether the database is locked, full or gone. The same work may then succeed later."""
    return bool(outage_behind(fault))


def is_locked(fault: BaseException) -> bool:
    """Whether the wait for another writer ran out."""
    cause = getattr(fault, "orig", None)
    is_busy = getattr(cause, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY
    return is_busy or getattr(cause, "sqlstate", None) == _LOCK_NOT_AVAILABLE


def is_deadlock(fault: BaseException) -> bool:
    return getattr(getattr(fault, "orig", None), "sqlstate", None) == _DEADLOCK


def outage_behind(fault: BaseException | None) -> str:
    """The database's words for an outage, which may hide behind a later fault; or ""."""
    while fault:
        if _shows_outage(fault):
            words = str(getattr(fault, "orig", fault)).strip().partition("\n")[0]
            return " ".join(words.split()) or type(fault).__name__
        fault = fault.__context__
    return ""


def _shows_outage(fault: BaseException) -> bool:
    if isinstance(fault, sqlite3.Error):
        return getattr(fault, "sqlite_errorcode", 0) & 0xFF in _SQLITE_OUTAGES
    if not isinstance(fault, DBAPIError):
        return isinstance(fault, NoFreeConnection)
    if isinstance(fault.orig, sqlite3.Error):
        return _shows_outage(fault.orig)
    if code := getattr(fault.orig, "sqlstate", None):
        return bool(code.startswith(_POSTGRESQL_OUTAGES))
    return fault.connection_invalidated or isinstance(fault, OperationalError)
