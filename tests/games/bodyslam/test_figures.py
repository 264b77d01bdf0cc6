"""How matches go, on samples small enough to be quick. Tolerances are three sigma."""

from collections import Counter
from dataclasses import replace
from itertools import combinations
from statistics import mean

from pytest import approx

from pbem.engine.dice import Dice
from pbem.games.bodyslam import Bodyslam
from tests.games.bodyslam.wrestlers import GAME, POOR, anyone, archetype, booking, series, strategy

ARCHETYPES = [archetype(name) for name in ("Power", "Technician", "Flyer", "Brawler")]
FIELD = [anyone(seed) for seed in range(60)]


def shares(results):
    return {key: count / len(results) for key, count in Counter(r.finish for r in results).items()}


def points(results):
    return mean({0: 1, None: 0.5, 1: 0}[result.winner] for result in results)


def drawn_from(field, matches, size=1, kind=None):
    for number in range(matches):
        dice = Dice("field", number)
        picked = dice.shuffled(field)
        yield GAME.play(booking(picked[:size], picked[size : 2 * size], kind), dice, record=False)


def test_how_matches_between_the_four_builds_end():
    """Under `balanced`, with the manual's files."""
    game = Bodyslam.from_preset("balanced")
    builds = [archetype(name, game) for name in game.rules.builds]
    pairings = [series(booking(*pair), 100, game) for pair in combinations(builds, 2)]
    results = [result for results in pairings for result in results]
    finishes = shares(results)
    assert mean(result.length for result in results) == approx(41, abs=2.5)
    assert finishes["pinfall"] == approx(0.82, abs=0.05)
    assert finishes["knockout"] == approx(0.11, abs=0.04)
    assert max(abs(points(results) - 0.5) for results in pairings) < 0.25


def test_random_wrestlers():
    results = list(drawn_from(FIELD, 150))
    assert 30 <= mean(result.length for result in results) <= 90
    assert shares(results)["pinfall"] > 0.4


def test_a_sound_strategy_beats_a_poor_one():
    mirrors = (booking(one, replace(one, name="Poor", orders=strategy(POOR))) for one in FIELD)
    assert points([result for match in mirrors for result in series(match, 3)]) >= 0.62


def test_tag_matches_seldom_run_out_of_time():
    assert shares(list(drawn_from(ARCHETYPES, 80, size=2))).get("draw", 0) < 0.08


def test_a_cage_is_often_but_not_usually_won_by_escape():
    assert 0.12 < shares(list(drawn_from(FIELD, 100, kind="cage")))["escape"] < 0.45


def test_all_six_endings_occur_among_random_wrestlers():
    brawling = strategy("ALWAYS: RINGSIDE=yes")
    field = [replace(one, orders=brawling) if n % 2 else one for n, one in enumerate(FIELD)]
    endings = set(shares(list(drawn_from(field, 300))))
    assert endings == {"pinfall", "submission", "knockout", "countout", "dq", "draw"}
