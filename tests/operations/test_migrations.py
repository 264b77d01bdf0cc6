import json
from zipfile import ZipFile

import pytest
from sqlalchemy import inspect, text

from pbem.engine.refusal import Refusal
from pbem.installation.transactions import Installation
from pbem.store.database import METADATA
from pbem.store.migrate import known_revisions, revision_of
from tests.operations.rig import everything_in, mode_of, start_league

REMAKE_EVERY_TABLE = (
    f"for name in {sorted(METADATA.tables)}:",
    "    with op.batch_alter_table(name, recreate='always') as table:",
    "        table.add_column(sa.Column('novelty', sa.Integer))",
)


@pytest.fixture
def installation(set_up):
    installation = set_up()
    start_league(installation)
    return installation


@pytest.fixture
def upgrade(next_version, home, clock):
    def upgrade(*body):
        with next_version(*body):
            Installation(home, clock).close()

    return upgrade


def revision(installation):
    with installation.engine.connect() as connection:
        return revision_of(connection)


def test_an_upgrade_applies_itself_and_keeps_rows_that_would_cascade(installation, upgrade):
    before = everything_in(installation.engine)
    cascading = [
        table.name
        for table in METADATA.sorted_tables
        if any(key.ondelete == "CASCADE" for key in table.foreign_keys)
    ]
    assert any(before[name] for name in cascading)
    upgrade(*REMAKE_EVERY_TABLE)
    assert (revision(installation), everything_in(installation.engine)) == ("9999", before)
    assert inspect(installation.engine).get_columns(cascading[0])[-1]["name"] == "novelty"


def test_the_backup_from_before_an_upgrade_takes_the_old_version_back(
    installation, upgrade, home, pbem
):
    before, old = everything_in(installation.engine), revision(installation)
    assert not (home / "backups").exists()
    upgrade(*REMAKE_EVERY_TABLE)
    installation.close()
    (backup,) = (home / "backups").iterdir()
    with ZipFile(backup) as archive:
        assert (json.loads(archive.read("manifest.json"))["revision"], mode_of(backup)) == (
            old,
            0o600,
        )

    refused = pbem("status")
    assert refused.status == 1 and "written by a newer pbem (schema 9999" in refused.said
    assert pbem("restore", backup, "--yes").status == 0
    assert (revision(installation), everything_in(installation.engine)) == (old, before)


@pytest.mark.parametrize(
    ("last_step", "fault"),
    [("1 / 0", ZeroDivisionError), ("op.execute('DELETE FROM people')", Refusal)],
)
def test_an_upgrade_that_goes_wrong_changes_nothing(installation, upgrade, last_step, fault):
    before = revision(installation), everything_in(installation.engine)
    with pytest.raises(fault):
        upgrade(*REMAKE_EVERY_TABLE, last_step)
    assert (revision(installation), everything_in(installation.engine)) == before
    assert "novelty" not in str(inspect(installation.engine).get_columns("people"))


def test_there_is_no_upgrade_without_its_backup(installation, upgrade, home):
    (home / "backups").write_text("in the way")
    with pytest.raises(OSError):
        upgrade(*REMAKE_EVERY_TABLE)
    assert revision(installation) == known_revisions()[-1]


def test_foreign_keys_are_on_again_after_an_upgrade(installation, next_version, home, clock, stack):
    with next_version("pass"):
        later = Installation(home, clock)
    stack.callback(later.close)
    with later.transaction() as tx:
        assert tx.session.scalar(text("PRAGMA foreign_keys")) == 1
