"""Known exploits stay down, the samples are sound, and an expert gains by scouting."""

import re
from dataclasses import replace
from itertools import product
from pathlib import Path
from statistics import mean

import pytest

from pbem.engine.computer import Strength
from pbem.engine.dice import Dice
from pbem.engine.match import Entrant
from pbem.engine.reading import lines_of
from pbem.games.bodyslam import Bodyslam, legality
from pbem.games.bodyslam.computer.orders import areas_relied_on
from pbem.games.bodyslam.computer.sign_up import legal_designs
from pbem.games.bodyslam.studies import SAMPLES
from pbem.games.book import read_book
from pbem.lab.balance import computer_side
from tests.games.bodyslam.wrestlers import (
    DOCS,
    GAME,
    Scene,
    booking,
    entrant,
    series,
    sign_up,
    strategy,
)
from tests.games.words import template_of

BALANCED = Bodyslam.from_preset("balanced")
PRESETS = pytest.mark.parametrize("game", [GAME, BALANCED], ids=["classic", "balanced"])
WALL = entrant(Path(__file__).with_name("wall.txt").read_text("utf-8"))


def builds(game, orders=""):
    for name in game.rules.builds:
        (one,) = sign_up(f"WRESTLER: {name}\nBUILD: {name}", game).value
        yield Entrant(name, one.roster, strategy(orders))


def wins(pairs, matches, game):
    results = [result for pair in pairs for result in series(booking(*pair), matches, game)]
    return mean({0: 1, None: 0.5, 1: 0}[result.winner] for result in results)


@PRESETS
@pytest.mark.parametrize(
    "orders",
    [WALL.orders, strategy("ALWAYS: MOVE=Forearm Smash RISK=0 COVER=never RINGSIDE=yes")],
    ids=["padded", "named"],
)
def test_an_arsenal_padded_round_one_attribute_loses_to_newcomers(game, orders):
    wall = replace(WALL, orders=orders)
    assert wins([(wall, one) for one in builds(game, SAMPLES["Patient"])], 25, game) < 0.45


@pytest.mark.parametrize("name", ["cheat", "heavy"])
def test_neither_cheating_nor_sheer_weight_dominates(name):
    side = entrant(Path(__file__).with_name(f"{name}.txt").read_text("utf-8"))
    pairs = [(side, one) for one in builds(BALANCED, SAMPLES["Patient"])]
    assert wins(pairs, 50, BALANCED) < 0.55


@PRESETS
def test_every_build_has_a_legal_arsenal(game):
    for build in game.rules.builds.values():
        assert not list(legality.arsenal_excesses(build.arsenal, game.rules))
        assert not list(legality.arsenal_gaps(build.arsenal, game.rules))


def test_the_padded_arsenal_wins_only_when_it_is_not_predictable():
    game = Bodyslam.from_preset("classic", {"skill.predictable": "0"})
    assert wins([(WALL, one) for one in builds(game, SAMPLES["Patient"])], 20, game) > 0.65


def test_the_mails_and_the_manual_show_only_the_samples():
    texts = [template_of(GAME, "guide.toml")["orders"]]
    texts += re.findall(r"```mail\n(.*?)```", (DOCS / "bodyslam.md").read_text("utf-8"), re.S)
    texts += [path.read_text("utf-8") for path in (DOCS / "bodyslam").iterdir()]
    shown = {GAME.write_orders(strategy(text)) for text in texts} - {""}
    assert shown == set(SAMPLES.values())


@PRESETS
@pytest.mark.parametrize("sample", SAMPLES)
def test_each_sample_beats_a_twin_on_the_defaults(game, sample):
    twins = [
        (one, replace(one, name="Twin", orders=game.default_orders()))
        for one in builds(game, SAMPLES[sample])
        if sample == "Patient" or one.roster.manager
    ]
    matches, least = (150, 0.55) if game is BALANCED else (400, 0.52)  # for each build
    assert wins(twins, matches, game) > least


def test_most_matches_end_on_a_big_maneuver_and_no_pin_follows_a_fist():
    field = list(builds(BALANCED))
    pairs = zip(field, field[1:] + field[:1], strict=True)
    results = [one for pair in pairs for one in series(booking(*pair), 8, BALANCED, record=True)]
    ends = [event for one in results for event in one.events if event.kind() == "finish"]
    moves = [(end.finish, BALANCED.rules.maneuvers[end.move]) for end in ends if end.move]
    assert sum(move.level >= 3 for _, move in moves) > 0.65 * len(results)
    assert not any(move.fist for finish, move in moves if finish == "pinfall")


def test_each_entry_of_the_book_is_legal():
    book = read_book(GAME.config_folder() / "book.toml")
    assert all(strategy(one).usual for one in book.all_round)
    assert legal_designs(book.sign_ups, BALANCED.rules) == list(book.sign_ups)


@PRESETS
def test_an_expert_is_a_match_for_a_newcomer(game):
    newcomers = list(builds(game, SAMPLES["Patient"]))
    experts = [computer_side(game, Strength.EXPERT, Dice("expert", n)) for n in range(12)]
    assert wins(product(experts, newcomers), 6, game) > 0.42


def test_an_expert_finds_the_area_that_a_wrestler_and_their_habits_rely_on():
    areas = {one.name: areas_relied_on(one, GAME.rules)[0] for one in builds(GAME)}
    assert areas == {"Power": "body", "Technician": "arm", "Flyer": "leg", "Brawler": "head"}
    _, _, flyer, _ = builds(GAME, "ALWAYS: COUNTER=slam")
    assert areas_relied_on(flyer, GAME.rules)[0] == "arm"  # its slam is the Suplex


def test_an_expert_varies_and_does_best_against_the_opponent_whom_it_has_studied():
    _, technician, flyer, brawler = builds(BALANCED, SAMPLES["Patient"])

    def weeks(seen):
        return [BALANCED.expert_orders(flyer.roster, Dice(week), [seen]) for week in range(12)]

    def against_technician(seen):
        orders = enumerate(strategy(text, BALANCED) for text in weeks(seen))
        experts = [replace(flyer, name=f"Week {week}", orders=one) for week, one in orders]
        return wins([(one, technician) for one in experts], 50, BALANCED)

    assert len(set(weeks(brawler))) > 2
    assert against_technician(technician) > against_technician(brawler) + 0.05


@pytest.mark.parametrize(
    ("works", "protects", "taken_off"),
    [("body", "variation", 3), ("leg", "leg", 3), ("leg", "body", 0), ("none", "body", 0)],
)
def test_a_blow_does_less_only_where_it_works_the_protected_area(works, protects, taken_off):
    power, _, _, brawler = builds(BALANCED)
    attacker = replace(brawler, orders=strategy(f"ALWAYS: WORK={works}"))
    victim = replace(power, orders=strategy(f"ALWAYS: PROTECT={protects}", BALANCED))
    scene = Scene(attacker, victim, game=BALANCED).round("Chop", [20, 90], face=2)
    assert scene.last("blow").damage == 2 * 2 + 2 * 2 - taken_off


def test_the_builds_work_different_areas_so_that_no_one_guard_stops_them_all():
    assert len({one.roster.variation for one in builds(BALANCED)}) == 4


def test_classic_has_no_protection():
    assert GAME.read_orders(lines_of("ALWAYS: PROTECT=leg"), None).errors
