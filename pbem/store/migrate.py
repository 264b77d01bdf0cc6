"""Brings a database's tables up to date, after a backup."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, Engine, inspect, text

from pbem.engine.refusal import Refusal
from pbem.engine.resources import shipped
from pbem.store.database import snapshot
from pbem.store.locks import lock_installation

SCRIPTS = shipped("migrations")

BackUp = Callable[[Connection, str], None]  # given the database as it was, and its revision


def bring_up_to_date(engine: Engine, back_up: BackUp) -> None:
    known = known_revisions()
    with snapshot(engine) as connection:
        if revision_of(connection) == known[-1]:
            return
    with rebuilding(engine) as connection:
        current = revision_of(connection)  # again, since another process may have got here first
        if current and current not in known:
            raise Refusal(
                f"The database was written by a newer pbem (schema {current}; this one knows up "
                f"to {known[-1]}). Upgrade pbem, or restore a backup."
            )
        if current == known[-1]:
            return
        if current:
            back_up(connection, current)
        upgrade(connection, "head")


def known_revisions() -> list[str]:
    """The revisions, oldest first. They come from file names, since Alembic is slow to import."""
    return sorted(file.name.partition("_")[0] for file in SCRIPTS.glob("versions/[0-9]*.py"))


def revision_of(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return revision


@contextmanager
def rebuilding(engine: Engine) -> Iterator[Connection]:
    """One transaction for changing tables, so that a crash leaves the old ones whole."""
    with engine.connect() as connection:
        driver = connection.connection.driver_connection
        if isinstance(driver, sqlite3.Connection):
            # Altering a table drops and remakes it, which would fire ON DELETE CASCADE.
            driver.execute("PRAGMA foreign_keys=OFF")
        try:
            with connection.begin():
                lock_installation(connection)
                yield connection
                if isinstance(driver, sqlite3.Connection):
                    _check_references(driver)
        finally:
            connection.invalidate()


def upgrade(connection: Connection, revision: str) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    command.upgrade(config, revision)


def _check_references(driver: sqlite3.Connection) -> None:
    if orphan := driver.execute("PRAGMA foreign_key_check").fetchone():
        raise Refusal(
            f"A row of {orphan[0]} would point at nothing in {orphan[2]}, so the database was left "
            "as it was. Please report this as a fault in pbem."
        )
