"""A server keeps leagues loaded between mails, and must never act on one that has changed."""

import pytest
from sqlalchemy import event

from pbem.commands.registry import SPELLINGS, all_commands
from pbem.store import memory
from pbem.store.base import Row
from tests.world import ANN, SPIRAL, WASP, World


@pytest.fixture
def world(tmp_path):
    with World(tmp_path) as world:
        world.open_league(coaches=2)
        world.run("league", "start", "spring")
        world.ask(ANN, WASP)
        yield world


def tables_read_by(world, text):
    read = set()

    def note(_connection, _cursor, sql, *_):
        read.update(table for table in memory.REMEMBERED if f"FROM {table} " in f"{sql} ")

    event.listen(world.installation.engine, "before_cursor_execute", note)
    assert "Your orders are in" in world.ask(ANN, text)
    event.remove(world.installation.engine, "before_cursor_execute", note)
    return read


def test_orders_load_no_league_again_until_too_much_is_kept(world, monkeypatch):
    if world.installation.engine.dialect.name != "sqlite":
        pytest.skip("Only SQLite has the stamp")
    assert not tables_read_by(world, SPIRAL)
    monkeypatch.setattr(memory, "MOST_ROWS", 3)
    assert "leagues" in tables_read_by(world, WASP)


def test_a_change_by_another_process_or_another_desk_is_seen_at_once(world):
    world.run("round", "run", "spring")  # with an engine of its own
    assert "Orders in for round 2" in world.ask(ANN, SPIRAL).subject
    with world.season() as season:
        season.entrants[0].name = "Ash Dale"
    assert "In force for Ash Dale" in world.ask(ANN, WASP)


def test_a_change_that_was_only_rehearsed_is_not_remembered(world):
    assert "CONFIRM" in world.ask(ANN, "RESIGN").subject
    assert "In force for Ash Vale" in world.ask(ANN, SPIRAL)
    assert world.offense() == "spiral"


def test_remembered_rows_lead_only_to_remembered_rows():
    mappers = [one for one in Row.registry.mappers if one.local_table.name in memory.REMEMBERED]
    assert len(mappers) == len(memory.REMEMBERED)
    assert {link.target.name for one in mappers for link in one.relationships} <= memory.REMEMBERED


def test_every_listed_spelling_is_a_command():
    assert set(all_commands()) == SPELLINGS
