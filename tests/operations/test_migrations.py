import json
from zipfile import ZipFile

import pytest
from sqlalchemy import inspect, text

from pbem.engine.refusal import Refusal
from pbem.service.office import Office
from pbem.store.database import METADATA
from pbem.store.migrate import known_revisions, revision_of
from tests.operations.rig import everything_in, mode_of, start_league

REMAKE_EVERY_TABLE = (
    f"for name in {sorted(METADATA.tables)}:",
    "    with op.batch_alter_table(name, recreate='always') as table:",
    "        table.add_column(sa.Column('novelty', sa.Integer))",
)


@pytest.fixture
def office(set_up):
    office = set_up()
    start_league(office)
    return office


@pytest.fixture
def upgrade(next_version, home, clock):
    return lambda *body: Office(home, clock, next_version(*body)).close()


def revision(office):
    with office.engine.connect() as connection:
        return revision_of(connection)


def test_an_upgrade_applies_itself_and_keeps_rows_that_would_cascade(office, upgrade):
    before = everything_in(office.engine)
    cascading = [
        table.name
        for table in METADATA.sorted_tables
        if any(key.ondelete == "CASCADE" for key in table.foreign_keys)
    ]
    assert any(before[name] for name in cascading)
    upgrade(*REMAKE_EVERY_TABLE)
    assert (revision(office), everything_in(office.engine)) == ("9999", before)
    assert inspect(office.engine).get_columns(cascading[0])[-1]["name"] == "novelty"


def test_the_backup_from_before_an_upgrade_takes_the_old_version_back(office, upgrade, home, pbem):
    before, old = everything_in(office.engine), revision(office)
    assert not (home / "backups").exists()
    upgrade(*REMAKE_EVERY_TABLE)
    office.close()
    (backup,) = (home / "backups").iterdir()
    with ZipFile(backup) as archive:
        assert (json.loads(archive.read("manifest.json"))["revision"], mode_of(backup)) == (
            old,
            0o600,
        )

    refused = pbem("status")
    assert refused.status == 1 and "written by a newer pbem (schema 9999" in refused.said
    assert pbem("restore", backup, "--yes").status == 0
    assert (revision(office), everything_in(office.engine)) == (old, before)


@pytest.mark.parametrize(
    ("last_step", "fault"),
    [("1 / 0", ZeroDivisionError), ("op.execute('DELETE FROM people')", Refusal)],
)
def test_an_upgrade_that_goes_wrong_changes_nothing(office, upgrade, last_step, fault):
    before = revision(office), everything_in(office.engine)
    with pytest.raises(fault):
        upgrade(*REMAKE_EVERY_TABLE, last_step)
    assert (revision(office), everything_in(office.engine)) == before
    assert "novelty" not in str(inspect(office.engine).get_columns("people"))


def test_there_is_no_upgrade_without_its_backup(office, upgrade, home):
    (home / "backups").write_text("in the way")
    with pytest.raises(OSError):
        upgrade(*REMAKE_EVERY_TABLE)
    assert revision(office) == known_revisions()[-1]


def test_foreign_keys_are_on_again_after_an_upgrade(office, next_version, home, clock, stack):
    later = Office(home, clock, next_version("pass"))
    stack.callback(later.close)
    with later.desk() as desk:
        assert desk.session.scalar(text("PRAGMA foreign_keys")) == 1
