"""A game's rules change between releases, while its leagues go on."""

import json
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path

import pytest

from pbem.engine.catalogue import find_game
from pbem.seasons import leagues
from tests.fair_play.forging import resealed, run_verify

EXAMPLE = Path(__file__).parents[2] / "docs" / "tug-of-war"


def second_release(first):
    """A match is now won by the other side, and a number and a roster's field are new."""

    class Rules(first.rules_type):
        mud: int = 0

    @dataclass(frozen=True)
    class Team(first.roster_type):
        boots: int = 2

    class Second(first):
        version, rules_type, roster_type = 2, Rules, Team

        @classmethod
        def earlier_versions(cls):
            return [First]

        def play(self, match, dice, *, record=True):
            result = super().play(match, dice, record=record)
            winner = None if result.winner is None else 1 - result.winner
            return replace(result, winner=winner, rosters={})

    class First(Second):
        version = 1

        def play(self, match, dice, *, record=True):
            result = first.play(self, match, dice, record=record)
            wetter = {name: Team(team.soakings) for name, team in result.rosters.items()}
            return replace(result, rosters=wetter)

    return Second


@pytest.fixture
def upgrade(tmp_path, monkeypatch):
    """The example game is installed. This puts its second release in its place, or takes it out."""
    package = tmp_path / "packages" / "tug-1.dist-info"
    package.mkdir(parents=True)
    (package / "METADATA").write_text("Name: tug\nVersion: 1\n")
    (package / "entry_points.txt").write_text("[pbem.games]\ntug = pbem_tug:TugOfWar\n")
    monkeypatch.syspath_prepend(package.parent)
    monkeypatch.syspath_prepend(EXAMPLE)
    module = import_module("pbem_tug")
    releases = {1: module.TugOfWar, 2: second_release(module.TugOfWar)}

    def install(release):
        module.TugOfWar = releases[release]
        find_game.cache_clear()
        leagues._GAMES.clear()

    yield install
    install(1)


def test_a_season_keeps_its_rules_through_an_upgrade(world, upgrade, tmp_path):
    world.open_league(game="tug", rounds=2)
    world.run("league", "fill", "spring", "4")
    world.run("league", "start", "spring")
    world.run("round", "run", "spring")
    upgrade(2)
    for _ in range(2):
        world.run("round", "run", "spring")
    world.run("league", "new-season", "spring")
    world.run("league", "start", "spring")
    for _ in range(3):
        world.run("round", "run", "spring")
    old, new = (json.loads(world.run("export", "spring", "--season", n)) for n in (1, 2))
    assert "(rules version 1) replayed" in run_verify(tmp_path, old)[1]
    assert "(rules version 2) replayed" in run_verify(tmp_path, new)[1]

    upgrade(1)
    assert run_verify(tmp_path, old)[0] == 0
    status, printed = run_verify(tmp_path, new)
    assert status == 1
    assert "version 2 of the rules of Tug of War, and this pbem has only up to 1" in printed

    upgrade(2)
    old["record"][0]["numbers"]["rules_version"] = 2
    assert "differs: the file has winner" in run_verify(tmp_path, resealed(old))[1]
