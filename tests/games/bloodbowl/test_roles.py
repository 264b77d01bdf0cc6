"""Nobody keeps a role without the stats that it needs."""

from dataclasses import replace

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from pbem.engine.dice import Dice
from pbem.engine.match import Entrant
from tests.games.bloodbowl.teams import GAME, altered, house, of_kind, play, roster_of, team
from tests.games.bloodbowl.test_properties import QUICK, rosters

BLOODY = house(injury__lasting_least=60, experience__per_skill=3)
SKELETONS = roster_of(
    "Skeletons and Zombies", "PLAYER 1: kicker, +CL, +CL\nPLAYER 2: kicker, +CL, +CL"
)
HALFLINGS = roster_of("Halfling", "PLAYER 1: kicker, +ST, +CL, +MA")


def assert_legal(roster, signed_up):
    assert [(p.number, p.race) for p in roster.players] == [
        (p.number, p.race) for p in signed_up.players
    ]
    for player, first in zip(roster.players, signed_up.players, strict=True):
        assert player.role in (None, first.role)
        assert all(player.points.count(stat) <= first.points.count(stat) for stat in player.points)
        assert min(player.stats.values()) >= 1
        if player.role == "kicker":
            assert player.stats["ST"] >= 3 and player.stats["CL"] >= 7, player


@QUICK
@given(rosters(), st.integers(0, 10**6))
@example(SKELETONS, 1)
@example(HALFLINGS, 1)
@example(roster_of("Human", "\n".join(f"PLAYER {n}: kicker" for n in range(1, 12))), 1)
def test_a_roster_stays_legal_through_games_weeks_and_seasons(signed_up, seed):
    roster, rivals = signed_up, team("Rivals")
    for week in range(4):
        result = play(Entrant("Ours", roster, rivals.orders), rivals, seed + week, BLOODY)
        assert_legal(result.rosters["Ours"], signed_up)
        roster, _ = BLOODY.next_round("Ours", result.rosters["Ours"], Dice(seed, week))
        assert_legal(roster, signed_up)
        roster = BLOODY.next_season(roster) if week % 2 else roster
        assert_legal(roster, signed_up)


def test_a_rookie_kicker_gets_only_the_extra_points_that_kicking_needs():
    after, _ = GAME.next_round("Ours", altered(HALFLINGS, [1], injury="dead"), Dice(1))
    rookie = after.players[0]
    assert rookie.role == "kicker"
    assert [rookie.stats[stat] for stat in ("ST", "CL", "MA", "TH")] == [3, 7, 3, 1]


@pytest.mark.parametrize(("points", "role", "toughness"), [("", None, 3), ("+4CL", "kicker", 2)])
def test_a_kicker_whose_skull_costs_too_much_cool_gives_up_the_role(points, role, toughness):
    skulls = {f"lasting__{other}__faces": 0 for other in ("arm", "leg", "dead")}
    game = house(injury__lasting_least=100, injury__chance=90, experience__per_skill=99, **skulls)
    result = play(team("A", players=f"PLAYER 1: kicker {points}"), team("B"), game=game)
    player = result.rosters["A"].players[0]
    assert (player.injury, player.role, player.stats["TH"]) == ("skull", role, toughness)
    told = [(one.number, one.lacks, one.regains) for one in of_kind("role_lost", result)]
    assert told == ([] if role else [(1, ("CL 7",), ("1 TH",))])


def test_version_1_keeps_its_rookie_kickers_until_the_season_ends():
    old = GAME.of_version(1).from_preset("classic")
    roster, _ = old.next_round("Ours", altered(SKELETONS, [1], injury="dead"), Dice(1))
    rookie = roster.players[0]
    assert (rookie.role, rookie.stats["CL"]) == ("kicker", 5)
    assert old.next_season(roster).players[:2] == (
        replace(rookie, role=None, stats={**rookie.stats, "TH": 3}),
        SKELETONS.players[1],
    )
