"""The targets of the balanced preset, measured by the game's own studies."""

from dataclasses import replace
from functools import cache

import pytest

from pbem.engine.reading import lines_of
from pbem.lab.balance import Lab
from pbem.lab.side_files import SideFile, read_entrants
from tests.games.bloodbowl.teams import BALANCED, GAME, house

ONE_OF_EACH = {
    "Offenses": ["Stop (H", "TO (H", "Trap (C", "Target (H", "Blitz (C", "Kill (C"],
    "Defenses": ["Gauntlet (H", "Wasp (H", "Spiral (H", "Charge (H", "Poodle (C", "Dunking (C"],
}


@cache
def findings(title):
    """To save time, tactics leave out Normal, and meet each opposing tactic in one team only."""
    lab = Lab(BALANCED, games=80 if title == "Teams" else 200)
    (study,) = lab.studies(title)
    if study.is_round_robin:
        return lab.run(study)
    matchups = [one for one in study.matchups if one.startswith(tuple(ONE_OF_EACH[title]))]
    choices = [choice for choice in study.choices if choice != "Normal"]
    return lab.run(replace(study, choices=choices, matchups=matchups))


@pytest.mark.parametrize("title", ["Offenses", "Defenses"])
def test_every_tactic_is_the_best_reply_to_just_one_of_the_other_sides(title):
    found = findings(title)
    assert sorted(map(found.best_reply, found.matchups)) == sorted(found.choices)


def test_every_kind_of_team_wins_40_to_60_in_100():
    found = findings("Teams")
    assert len(found.choices) == 12
    assert all(0.4 <= found.overall(kind).share <= 0.6 for kind in found.choices)


@pytest.mark.parametrize("title", ["Offenses", "Defenses", "Teams"])
def test_a_game_takes_15_to_30_plays(title):
    assert 15 <= findings(title).length <= 30


def test_balanced_leaves_teams_as_they_are():
    for table in ("races", "teams", "roles", "sign_up"):
        assert getattr(BALANCED.rules, table) == getattr(GAME.rules, table)


@pytest.mark.parametrize(
    "game",
    [
        GAME,
        house(game__players_on_field=1, game__touchdowns_to_win=1, sign_up__extra_points=30),
        house(roles__kicker__needs="{ ST = 9 }", races__ogre__thrower="false"),
    ],
)
def test_the_studies_have_legal_sides_under_other_rules(game):
    for study in game.studies():
        cells = [(choice, study.matchups[0]) for choice in study.choices]
        cells += [(study.choices[0], matchup) for matchup in study.matchups]
        for text in {text for cell in cells for text in study.sides(*cell)}:
            assert read_entrants(game, SideFile(study.title, lines_of(text)))[0].orders.plans
