"""What must be the same in each database."""

from contextlib import closing
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import event, select, text

from pbem.demo.mail_app import new_mail
from pbem.inbox.intake import take
from pbem.installation.transactions import Installation
from pbem.store.database import METADATA
from pbem.store.mail import FolderCursor
from pbem.store.marks import find_mark, set_mark
from pbem.store.migrate import known_revisions, revision_of
from tests.operations.rig import everything_in
from tests.world import ANN, BOB, LEAGUE, WASP, run_pbem


def test_the_migrations_agree_with_the_models(world, database):
    with world.installation.engine.connect() as connection:
        assert connection.dialect.name == database
        assert compare_metadata(MigrationContext.configure(connection), METADATA) == []
        assert revision_of(connection) == known_revisions()[-1]


def test_a_database_from_a_newer_release_is_refused(world):
    with world.installation.transaction() as tx:
        tx.session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    assert "written by a newer pbem (schema 9999" in world.refused("status")


def test_odd_text_other_zones_and_big_numbers_are_kept(world):
    noon = datetime(2027, 7, 1, 12, 0, 0, 123, ZoneInfo("Asia/Kathmandu"))
    with world.installation.transaction() as tx:
        set_mark(tx.session, "odd", noon, "a\0b \udcff 🏈")
        tx.session.add(FolderCursor(folder="INBOX", uid_validity=2**32 - 1, last_uid=2**32 - 1))
    with world.installation.transaction() as tx:
        mark = find_mark(tx.session, "odd")
        assert (mark.at, mark.text) == (noon, "ab ? 🏈")
        assert tx.session.scalar(select(FolderCursor.last_uid)) == 2**32 - 1


@pytest.mark.sqlite_only
def test_no_mail_and_no_tick_reads_through_old_mail(league):
    def keep(_connection, _cursor, sql, values, *_):
        if sql.startswith(("SELECT", "UPDATE", "DELETE")) and isinstance(values, tuple):
            statements[sql] = values

    statements = {}
    league.tick()
    event.listen(league.installation.engine, "before_cursor_execute", keep)
    league.reply(ANN, WASP)
    league.tick()
    with league.installation.engine.connect() as connection:
        plans = {
            step.detail
            for sql, values in list(statements.items())
            for step in connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {sql}", values)
        }
    assert any(plan.startswith("SEARCH inbox") for plan in plans)
    assert not [
        one for one in plans if one.startswith(("SCAN inbox", "SCAN outbox", "SCAN orders"))
    ]


@pytest.mark.sqlite_only
def test_a_backup_moves_to_postgresql_and_back_whole(league, postgres, tmp_path):
    def move(source, target, database):
        assert run_pbem("--home", source, "backup", tmp_path / "moving.zip")[0] == 0
        restore = ["restore", tmp_path / "moving.zip", "--database", database]
        status, said = run_pbem("--home", target, *restore)
        assert status == 0, said
        with closing(Installation(target)) as installation:
            return installation.engine.dialect.name, everything_in(installation.engine)

    def play_on(home):
        """Which adds rows to most tables, and so needs each sequence to have moved on."""
        (orders := tmp_path / "orders.eml").write_bytes(
            new_mail(BOB, LEAGUE, WASP, "Orders").as_bytes()
        )
        for command in (["deliver", orders], ["round", "run", "spring"]):
            assert run_pbem("--home", home, "--now", league.now.isoformat(), *command)[0] == 0
        with closing(Installation(home)) as installation:
            return everything_in(installation.engine)

    league.reply(ANN, WASP)
    take(league.installation, b"From: \xff\n\n\0", "pipe")
    league.play()
    at_first = everything_in(league.installation.engine)
    there, back = tmp_path / "there", tmp_path / "back"
    assert move(league.home, there, postgres.empty()) == ("postgresql", at_first)
    later = play_on(there)
    assert all(len(later[name]) > len(at_first[name]) for name in ("inbox", "holds", "matches"))
    assert move(there, back, "sqlite") == ("sqlite", later)
    assert len(play_on(back)["log"]) > len(later["log"])
