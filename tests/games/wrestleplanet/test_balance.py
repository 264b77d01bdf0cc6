"""What the balanced preset, the sample strategies and the experts' book promise."""

from dataclasses import replace
from itertools import cycle, islice, product

import pytest

from pbem.engine.dice import Dice
from pbem.engine.match import Entrant
from pbem.engine.reading import lines_of
from pbem.games.book import read_book
from pbem.games.wrestleplanet.strategies import SAMPLES, fitted
from tests.games.words import stored, template_of
from tests.games.wrestleplanet.ring_side import BALANCED_GAME as BALANCED
from tests.games.wrestleplanet.ring_side import GAME as CLASSIC
from tests.games.wrestleplanet.ring_side import Scene, give, match_of, orders

BOOK = read_book(BALANCED.config_folder() / "book.toml")
RUNNER = """\
WHEN hand > 4: CROWD=big
WHEN opponent prone: MINSTAMINA=-10 MINMOMENTUM=-8 STYLE=plain
ALWAYS: MINSTAMINA=5 MINMOMENTUM=4 STYLE=run BLOCK=6 REST=0 FINISH=quick GRIT=rally"""


def sides(name, strategies, builds=BALANCED.rules.builds, game=BALANCED):
    def roster(build):
        mail = lines_of(f"WRESTLER: {name}\nBUILD: {build}")
        return game.read_sign_up(mail, Dice(0)).value[0].roster

    read = [orders(fitted(one, game.rules), game) for one in strategies]
    return [Entrant(name, roster(build), one) for build, one in product(builds, read)]


def wins(ours, theirs, matches, game=BALANCED):
    pairs = islice(cycle(product(theirs, ours)), matches)
    results = (game.play(match_of(pair), Dice(n), record=False) for n, pair in enumerate(pairs))
    return sum(result.winner == 1 for result in results) / matches


NEWCOMERS = sides("Bob", SAMPLES.values())


@pytest.mark.parametrize("game", [BALANCED, CLASSIC], ids=["balanced", "classic"])
@pytest.mark.parametrize("name", [*SAMPLES, "the guide's"])
def test_every_sample_beats_the_defaults(name, game):
    sample = SAMPLES.get(name) or template_of(game, "guide.toml")["orders"]
    ours, theirs = (sides(*one, ["standard"], game) for one in [("Ann", [sample]), ("Bob", [""])])
    assert wins(ours, theirs, 120, game) > 0.52


def test_the_runner_is_no_better_than_a_newcomer():
    assert wins(sides("Ann", [RUNNER], ["power"]), NEWCOMERS, 400) < 0.56


@pytest.mark.parametrize("name", ["Grinder", "Showman"])
def test_neither_holds_nor_dives_run_away_with_it(name):
    assert wins(sides("Ann", [SAMPLES[name]], ["technician"]), NEWCOMERS, 400) < 0.6


@pytest.mark.parametrize("build", ["technician", "flyer"])
def test_the_lighter_builds_hold_their_own(build):
    assert wins(sides("Ann", SAMPLES.values(), [build]), NEWCOMERS, 400) > 0.43


@pytest.mark.parametrize(
    ("game", "speed", "damage"),
    [(BALANCED, 4, 3), (BALANCED, 5, 4), (BALANCED, 8, 5), (CLASSIC, 8, 3)],
)
def test_speed_adds_to_an_attack_only_under_balanced(game, speed, damage):
    scene = Scene(game=game, speed=speed)
    scene.ann.works = "head"  # which Bob leaves open
    give(scene.ann, d4=1)
    scene.turn(3)
    assert scene.bob.stamina == 20 - damage
    (sheet,) = game.sheet("Ann", scene.ann.roster)
    assert (f"+{damage - 3} damage" in dict(sheet.rows)["Speed"]) == (damage > 3)


def test_the_book_is_legal_under_both_presets():
    entries = [*BOOK.all_round, *(one for replies in BOOK.replies.values() for one in replies)]
    for game, entry in product([BALANCED, CLASSIC], entries):
        reading = game.read_orders(lines_of(entry), None)
        assert reading.value and reading.errors + reading.warnings == []


@pytest.mark.parametrize(
    ("shown", "kind"),
    [
        (SAMPLES["Brawler"], "spender"),
        (SAMPLES["Guard"], "thief"),
        (SAMPLES["Grinder"].replace("GRIT=steal", "GRIT=rally"), "careful"),
    ],
    ids=["spender", "thief", "careful"],
)
def test_an_expert_mostly_answers_what_its_opponent_has_shown(shown, kind):
    (ann,), (bob,) = sides("Ann", [""], ["power"]), sides("Bob", [shown], ["power"])
    seen = [stored(BALANCED.play(match_of([ann, bob]), Dice(n)).events) for n in range(4)]
    guessed = replace(bob, orders=orders(BALANCED.guess_orders("Bob", bob.roster, seen), BALANCED))
    weeks = [BALANCED.expert_orders(ann.roster, Dice(n), [guessed]) for n in range(20)]
    assert len(set(weeks)) > 1
    assert sum(BOOK.replies[kind][0].strip() in week for week in weeks) > 10
    aim = bob.orders.facing([]).always.get("WORK", "body")
    assert sum(f"PROTECT={aim}" in week for week in weeks) > 10


@pytest.mark.parametrize(("protects", "damage"), [("head", 2), ("legs", 3)])
def test_an_attack_on_a_protected_area_deals_less(protects, damage):
    scene = Scene(game=BALANCED)
    scene.ann.works, scene.bob.protects = "head", protects
    give(scene.ann, d4=1)
    scene.turn(3)
    assert scene.bob.stamina == 20 - damage


def test_guessing_the_areas_right_gains_more_than_five_points():
    guard = SAMPLES["Guard"].replace(" PROTECT=head", "")
    known = sides("Bob", [f"{guard} WORK=legs PROTECT=head"])
    right, wrong = (
        sides("Ann", [f"{guard} {areas}"])
        for areas in ("WORK=body PROTECT=legs", "WORK=head PROTECT=body")
    )
    assert wins(right, known, 200) > wins(wrong, known, 200) + 0.05


def test_classic_refuses_the_areas_and_says_why():
    (error,) = CLASSIC.read_orders(lines_of("ALWAYS: WORK=head"), None).errors
    assert "without WORK" in error.message


def test_the_reply_to_a_spender_gains_on_the_all_round_orders():
    brawlers = sides("Bob", [SAMPLES["Brawler"]])
    reply, usual = (sides("Ann", one) for one in (BOOK.replies["spender"], BOOK.all_round))
    assert wins(reply, brawlers, 300) > wins(usual, brawlers, 300) + 0.05
