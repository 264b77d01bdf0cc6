import json
import re

import pytest

from pbem.engine.odds import Rate
from pbem.lab.findings import Findings
from tests.world import run_pbem


def findings_of(table, games=1000):
    matchups = [f"matchup {number}" for number in range(3)]
    rates = {
        (choice, matchup): Rate(percent * games / 100, games)
        for choice, row in table.items()
        for matchup, percent in zip(matchups, row, strict=True)
    }
    return Findings("A study", list(table), matchups, rates, 1)


def balance(*options):
    status, printed = run_pbem("balance", "--game", "bloodbowl", *options)
    assert status == 0, printed
    return printed


def figures(*options):
    return json.loads(balance("--json", *options).splitlines()[-1])["studies"]


def test_what_dominates_and_what_is_useless_are_named():
    table = {"Rock": [70, 70, 40], "Paper": [50, 50, 60], "Sponge": [60, 30, 50]}
    assert findings_of(table).verdict == (
        "Rock dominates: the best reply in 2 of 3 matchups. "
        "Useless, as clearly beaten in every matchup: Sponge."
    )
    assert findings_of(table, games=10).verdict.startswith("Nothing clearly dominates")


def test_a_gap_that_is_certain_but_small_is_not_named():
    found = findings_of({"Rock": [52, 52, 52], "Paper": [49, 49, 49]}, games=100_000)
    assert (found.dominant, found.useless) == (None, [])


def test_nothing_dominates_where_each_choice_has_its_matchup():
    found = findings_of({"Rock": [90, 40, 50], "Paper": [50, 60, 40], "Scissors": [40, 50, 60]})
    assert (found.dominant, found.useless) == (None, [])


@pytest.mark.parametrize(("hits", "margin"), [(500, 0.031), (0, 0.0027)])
def test_a_margin_is_that_of_the_textbook_and_never_nothing(hits, margin):
    assert Rate(hits, 1000).margin == pytest.approx(margin, rel=0.02)


def test_the_figures_are_the_same_for_any_number_of_jobs():
    options = ("--study", "computer", "--games", "6")
    (study,) = figures(*options, "--jobs", "1")
    assert [study] == figures(*options, "--jobs", "2")
    against = {choice["name"]: choice["matchups"] for choice in study["choices"]}
    assert against["expert"]["novice"]["win"] + against["novice"]["expert"]["win"] == 1


def test_a_house_rule_can_be_tried_and_shows_in_the_tables():
    house_rule = ("--set", "defenses.stop.touchdown=200")
    printed = balance("--study", "defenses", "--games", "60", "--jobs", "1", *house_rule)
    assert "Blood Bowl, balanced, " in printed
    assert "Playing" in printed and "100%" in printed
    assert re.search(r"7 +Stop +\d+\.\d% +±\d\.\d +0 of", printed)
    assert re.search(r"Wasp \(Human\) +[░▒▓█]+\d+", printed)
    assert "Stop" in printed.partition("Useless")[2]


def test_an_unknown_study_is_refused_with_the_choices():
    status, printed = run_pbem("balance", "--game", "shockwave", "--study", "computer couches")
    assert status == 1 and "Did you mean Computer coaches?" in printed


def test_house_rules_that_leave_no_legal_sign_up_are_refused(world):
    rules = ["--game", "bodyslam", "--set", "creation.defenses=1000"]
    world.run("league", "create", "ring", *rules)
    for command in (
        ["balance", *rules, "--study", "computer", "--jobs", "1"],
        ["--home", world.home, "league", "fill", "ring", "2"],
    ):
        status, printed = run_pbem(*command)
        assert status == 1 and "A computer coach can't sign up under these rule numbers" in printed


def test_the_study_of_clubs_plays_whole_leagues_and_gives_each_target():
    study = "balance", "--game", "bloodbowl", "--study", "clubs", "--jobs", "1"
    short = "--set", "game.touchdowns_to_win=1"
    status, printed = run_pbem(*study, *short, "--leagues", "1")
    assert status == 0 and "57 to 68%" in printed and re.search(r"\bmet\b", printed)
    assert "--leagues" in run_pbem(*study, "--games", "2")[1]
    assert "no clubs" in run_pbem(*study, "--preset", "classic")[1]
