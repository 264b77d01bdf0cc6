"""The targets of the balanced preset, as `pbem balance` measures them."""

from dataclasses import replace

import pytest

from pbem.engine.reading import lines_of
from pbem.lab.balance import Lab, cells_of
from pbem.lab.side_files import SideFile, read_entrants
from tests.games.shockwave.wrestlers import BALANCED, house

BUILDS, COACHED_BUILDS, STRATEGIES = BALANCED.studies()


@pytest.mark.parametrize("study", [BUILDS, COACHED_BUILDS], ids=lambda study: study.title)
def test_no_build_wins_above_58_in_100_against_the_field(study):
    """The ready-made builds are the field, so only those made to beat them are tried."""
    challengers = [choice for choice in study.choices if choice not in study.matchups]
    findings = Lab(BALANCED, games=120).run(replace(study, choices=challengers))
    assert len(challengers) == 5
    assert 0.5 < max(findings.overall(choice).share for choice in challengers) < 0.58


def test_the_best_strategy_beats_the_worst_60_times_in_100():
    study = replace(STRATEGIES, choices=["expert"], matchups=["wasteful"])
    rate = Lab(BALANCED, games=800).run(study).overall("expert")
    assert rate.share - rate.margin > 0.6


@pytest.mark.parametrize(("better", "worse"), [("expert", "regular"), ("regular", "novice")])
def test_a_stronger_computer_wins_by_its_orders_alone(better, worse):
    study = replace(STRATEGIES, choices=[better], matchups=[worse])
    rate = Lab(BALANCED, games=1000).run(study).overall(better)
    assert rate.share - rate.margin > 0.5


@pytest.mark.parametrize(
    ("rules", "count"),
    [
        ({"sign_up__points": 1}, 3),
        ({"sign_up__points": 99, "sign_up__best_specialty": 9, "cards__discards": 3}, 3),
        ({"sign_up__costs__Mean": 0, "sign_up__costs__Agile": 50, "tactics": "false"}, 1),
    ],
)
def test_the_studies_follow_any_house_rule(rules, count):
    game = house(**rules)
    studies = game.studies()
    assert len(studies) == count
    assert sum(len(cells_of(study)) for study in studies) <= 250
    sides = {text for study in studies for cell in cells_of(study) for text in study.sides(*cell)}
    assert all(read_entrants(game, SideFile("A side", lines_of(text)))[0].roster for text in sides)


def test_the_challengers_take_up_a_bargain():
    builds, *_ = house(sign_up__costs__Agile=1).studies()
    assert "Agile," in builds.sides("mostly Heat", "giant")[0]
    assert "Agile," not in BUILDS.sides("mostly Heat", "giant")[0]
