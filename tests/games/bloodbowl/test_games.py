"""Whole games: their course, their aftermath, and the published figures."""

from dataclasses import replace
from itertools import pairwise
from statistics import mean

import pytest

from pbem.engine.dice import Dice
from pbem.games.bloodbowl.rules import STATS
from tests.games.bloodbowl.teams import (
    GAME,
    WASP_AND_STOP,
    altered,
    house,
    injured,
    of_kind,
    play,
    season,
    team,
)

HOME, AWAY = team("Home", orders=WASP_AND_STOP), team("Away", orders=WASP_AND_STOP)
GAMES = season(HOME, AWAY, 40)
EVERYONE = range(1, 16)


def always(injury):
    """Every injury lasts, and is this one."""
    faces = {f"lasting__{key}__faces": int(key == injury) for key in GAME.rules.lasting}
    return house(injury__lasting_least=1000, **faces)


def test_rookie_humans_give_the_published_averages():
    games = [play(HOME, AWAY, seed, record=False) for seed in range(1200)]
    assert mean(game.length for game in games) == pytest.approx(50, abs=2.5)
    for tally, figure, margin in [("hurt", 16, 0.5), ("lasting", 1.9, 0.12), ("dead", 0.2, 0.04)]:
        assert mean(mean(g.tallies[tally]) for g in games) == pytest.approx(figure, abs=margin)


@pytest.mark.parametrize(
    ("race", "defense", "wins"),
    [
        ("Human", "TO", 0.37),
        ("Human", "Trap", 0.33),
        ("Human", "Blitz", 0.30),
        ("Human", "Kill", 0.28),
        ("Human", "Normal", 0.17),
        ("Dwarf", "Stop", 0.77),
    ],
)
def test_the_published_win_rates(race, defense, wins):
    """Three standard errors of 600 games are about 6 points."""
    home = team("Home", race, f"Score *-* OFF=Wasp DEF={defense}")
    won = mean(play(home, AWAY, seed, record=False).winner == 0 for seed in range(600))
    assert won == pytest.approx(wins, abs=0.06)


def test_a_game_leaves_nothing_behind_for_the_next():
    undead, fresh = team("Home", "Skeletons and Mummy"), always("dead")
    used = always("dead")
    season(undead, AWAY, 3, used)
    assert play(undead, AWAY, game=used) == play(undead, AWAY, game=fresh)


def test_a_coin_decides_who_receives_and_then_whoever_conceded():
    assert {of_kind("kick_off", game)[0].team for game in GAMES} == {"Home", "Away"}
    for game in GAMES:
        marks = [e for e in game.events if e.kind() in ("kick_off", "touchdown", "empty_field")]
        for before, after in pairwise(marks):
            if before.kind() == "touchdown":
                assert after.team == before.opponents


def test_nobody_comes_on_between_kick_offs():
    for game in GAMES:
        for event in game.events:
            if event.kind() == "kick_off":
                on_field = {event.team: event.players, event.opponents: event.opposing_players}
            elif event.kind() == "hurt":
                on_field[event.team] -= 1
            elif event.kind() == "snap":
                assert on_field[event.team] == event.players
                assert on_field[event.opponents] == event.opposing_players


def test_a_hurt_carrier_scatters_the_ball_and_cannot_score():
    dropped, scatters = False, 0
    for event in (event for game in GAMES for event in game.events):
        if event.kind() == "snap":
            assert not dropped
            carrier = event.team, event.carrier
        elif event.kind() == "hurt":
            dropped |= (event.team, event.player) == carrier
        elif event.kind() == "attempt":
            assert not dropped
        elif event.kind() in ("scatter", "struggle"):
            assert dropped or event.kind() == "struggle"
            scatters += dropped
            dropped = False
    assert scatters > 100


def test_a_chance_of_n_scores_on_n_or_less():
    for game in GAMES:
        for event, following in pairwise(game.events):
            if event.kind() == "attempt":
                assert (following.kind() == "chart_roll") == (event.roll > event.chance)


def test_an_empty_side_concedes_and_two_kick_off_again():
    games = season(HOME, AWAY, game=house(injury__chance=90))
    assert any(touchdown.variant == "walk_in" for touchdown in of_kind("touchdown", *games))
    restarts = 0
    for game in games:
        marks = [e for e in game.events if e.kind() in ("snap", "empty_field", "kick_off")]
        for snap, empty, kick_off in zip(marks, marks[1:], marks[2:], strict=False):
            if empty.kind() == "empty_field":
                assert kick_off.team == snap.team
                restarts += 1
    assert restarts


def test_a_side_with_nobody_fit_forfeits():
    result = play(injured(HOME, EVERYONE), AWAY)
    assert (result.winner, result.score, result.length) == (1, (0, 3), 0)
    assert GAME.walkover_score() == 3


def test_with_nobody_on_either_side_the_leader_wins_or_else_a_coin():
    level = season(injured(HOME, EVERYONE), injured(AWAY, EVERYONE))
    assert {game.score for game in level} == {(3, 0), (0, 3)}
    games = season(HOME, AWAY, 60, house(injury__chance=60, injury__lasting_least=100))
    led = [game for game in games if any(f.reason == "lead" for f in of_kind("forfeit", game))]
    assert led
    for game in led:
        scorers = [touchdown.team for touchdown in of_kind("touchdown", game)]
        assert game.winner == (scorers.count("Away") > scorers.count("Home"))


def test_plans_follow_the_score_and_the_game():
    orders = "Score behind OFF=Charge\nScore *-* OFF=Wasp\nGAME 2\nScore *-* OFF=Spiral"
    for number, usual in [(1, "*-*"), (2, "game 2, *-*"), (3, "*-*")]:
        home = replace(team("Home", orders=orders), game_number=number)
        seen = set()
        for game in season(home, AWAY, 6):
            lead = 0
            for event in game.events:
                if event.kind() == "touchdown":
                    lead += 1 if event.team == "Home" else -1
                elif event.kind() == "snap" and event.team == "Home":
                    seen.add((lead < 0, event.offense_plan, event.defense_plan))
        assert seen == {(True, "behind", "*-*"), (False, usual, "*-*")}


@pytest.mark.parametrize(
    ("injury", "games_out", "after"),
    [("arm", 2, {"CS": 2, "TS": 2}), ("leg", 2, {"MA": 3}), ("skull", 4, {"CL": 3})],
)
def test_a_lasting_injury_costs_games_and_stats(injury, games_out, after):
    result = play(HOME, AWAY, game=always(injury))
    number = next(hurt.number for hurt in of_kind("hurt", result) if hurt.team == "Home")
    roster = result.rosters["Home"]
    player = roster.players[number - 1]
    assert (player.injury, player.games_out) == (injury, games_out)
    assert player.stats == HOME.roster.players[0].stats | after
    for missed in range(games_out + 1):
        result = play(replace(HOME, roster=roster), AWAY, missed, house(injury__save_on=2))
        roster = result.rosters["Home"]
        if missed < games_out:
            assert roster.players[number - 1].experience == player.experience
    assert roster.players[number - 1].experience > player.experience


def test_no_stat_falls_below_1():
    goblins = team("Home", "Chaos")
    frail = replace(
        goblins, roster=altered(goblins.roster, range(1, 17), stats=dict.fromkeys(STATS, 1))
    )
    result = play(frail, AWAY, game=always("skull"))
    assert min(player.stats["CL"] for player in result.rosters["Home"].players) == 1
    assert {c.losses for c in of_kind("casualty", result) if c.entrant == "Home"} == {()}


def test_the_dead_miss_the_second_game_and_are_replaced_between_rounds():
    home = injured(team("Home", players="PLAYER 1: Doomed, kicker, +MA"), [1], "dead", 0)
    result = play(home, AWAY)
    assert "Doomed" not in [line.performer for line in result.stat_lines]
    roster, signings = GAME.next_round("Home", result.rosters["Home"], Dice(1))
    rookie = roster.players[0]
    assert (rookie.number, rookie.role, rookie.injury, rookie.stats["MA"]) == (1, "kicker", None, 4)
    assert (signings[0].topic, signings[0].player) == ("injuries", "Doomed")
    assert signings[0].rookie == rookie.name != "Doomed"


def test_a_week_off_heals_nobody_but_a_new_season_does():
    roster = injured(injured(HOME, [1]), [2], "dead", 0).roster
    assert GAME.next_round("Home", roster, Dice(1))[0].players[0].games_out == 2
    assert {(p.injury, p.games_out) for p in GAME.next_season(roster).players} == {(None, 0)}


def test_broken_skeletons_are_replaced_at_the_next_kick_off_and_mummies_are_not():
    undead = team("Home", "Skeletons and Mummy", players="PLAYER 2: defender")
    games = season(undead, AWAY, 10, always("leg"))
    rookies = {event.rookie for event in of_kind("replacement", *games)}
    assert rookies & {line.performer for game in games for line in game.stat_lines}
    rosters = [game.rosters["Home"] for game in games]
    assert {p.race for roster in rosters for p in roster.players if p.injury} == {"mummy"}
    assert {(r.players[1].role, r.players[1].stats["MA"]) for r in rosters} == {("defender", 3)}


def test_experience_is_for_playing_touchdowns_and_great_plays():
    for game in GAMES:
        lines = {line.performer: line.numbers for line in game.stat_lines if line.entrant == "Home"}
        assert sum(numbers["great_plays"] for numbers in lines.values()) == 6
        for player in game.rosters["Home"].players:
            did = lines.get(player.name)
            earned = 1 + 3 * did["touchdowns"] + did["great_plays"] if did else 0
            assert player.experience == (0 if player.injury == "dead" else earned)


def test_each_full_10_points_gives_a_skill_roll():
    veterans = replace(HOME, roster=altered(HOME.roster, EVERYONE, experience=19))
    rolled = set()
    for game in season(veterans, AWAY, 10):
        rolls = [event for event in of_kind("skill_roll", game) if event.entrant == "Home"]
        rolled |= {(event.roll, event.stat) for event in rolls}
        for player in game.rosters["Home"].players:
            gains = sum(event.number == player.number for event in rolls)
            assert gains == player.experience // 10 - 1
            assert player.injury or sum(player.stats.values()) == 25 + gains
    assert rolled == set(enumerate(STATS, start=1))


def test_namesakes_have_their_own_lines_in_the_box_score():
    result = play(team("Home", players="PLAYER 1: Twin\nPLAYER 2: Twin"), AWAY)
    assert [line.performer for line in result.stat_lines[:2]] == ["Twin #1", "Twin #2"]
