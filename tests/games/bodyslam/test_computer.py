"""Computer coaches, the guess at an opponent's strategy, and the balance studies."""

from dataclasses import replace
from itertools import pairwise

import pytest

from pbem.engine.computer import Strength
from pbem.engine.dice import Dice
from pbem.engine.reading import lines_of
from pbem.games.bodyslam import Bodyslam
from tests.games.bodyslam.wrestlers import GAME, booking, built, entrant, series, sign_up, strategy
from tests.games.words import stored

HOUSE_RULES = [
    {},
    {"creation.arsenal": "7", "creation.defenses": "0", "creation.most_on_one_attribute": "2"},
    {"creation.manager_price": "60", "creation.bonus_step": "3", "skill.most": "60"},
    {"creation.finisher_level": "1", "creation.prices": "{ 20 = 0, 50 = 9 }"},
]


@pytest.mark.parametrize("house_rules", HOUSE_RULES)
def test_coaches_and_studies_write_legal_mail_under_house_rules(house_rules):
    game = Bodyslam.from_preset(house_rules=house_rules)
    rosters = []
    for seed, strength in enumerate([*Strength] * 5):
        reading = sign_up(game.invent_sign_up(Dice(seed), strength), game)
        assert reading.errors == []
        rosters.append(roster := reading.value[0].roster)
        orders = game.read_orders(
            lines_of(game.invent_orders(roster, Dice(seed), strength)), roster
        )
        assert orders.errors + orders.warnings + game.review_orders(orders.value, roster) == []
    assert len({roster.arsenal for roster in rosters}) > 12  # experts may share one from the book
    builds = game.studies()[0]
    assert len(builds.choices) >= 2
    assert not any(sign_up(builds.sides(one, one)[0], game).errors for one in builds.choices)


@pytest.mark.parametrize(("weaker", "stronger"), list(pairwise(Strength)))
def test_a_stronger_coach_wins_with_orders_alone(weaker, stronger):
    winners = []
    for seed in range(60):
        dice = Dice(seed)
        one = entrant(GAME.invent_sign_up(dice, stronger))
        twins = [
            replace(
                one, name=f"{by} {seed}", orders=strategy(GAME.invent_orders(one.roster, dice, by))
            )
            for by in (stronger, weaker)
        ]
        winners += [result.winner for result in series(booking(*twins), 6)]
    assert winners.count(0) > 1.3 * winners.count(1)


def history(orders, build="Brawler", kind=None):
    one = built(build, orders, name="Al")
    results = series(booking(one, built("Flyer"), kind), 4, record=True)
    return one, [stored(result.events) for result in results]


@pytest.mark.parametrize(
    ("build", "kind", "settings"),
    [
        ("Power", None, "WORK=leg RISK=0 COUNTER=slam TRICK=now"),
        ("Brawler", None, "RISK=2 CHEAT=dirty RINGSIDE=yes MANAGER=yes"),
        ("Technician", None, "WORK=none COVER=2"),
        ("Brawler", "cage", "OPEN=strength RISK=3 CAGE=escape"),
    ],
)
def test_a_strategy_is_guessed_from_what_it_did(build, kind, settings):
    one, seen = history(f"ALWAYS: {settings}", build, kind)
    guess = strategy(GAME.guess_orders("Al", one.roster, seen)).usual
    assert one.orders.usual.always.items() <= guess.always.items()


def test_the_guess_sees_patience_and_pays_no_heed_to_the_lines_that_were_used():
    one, seen = history("WHEN opponent hurt: RISK=1\nALWAYS: RISK=0", "Power")
    guess = GAME.guess_orders("Al", one.roster, seen)
    assert guess == "WHEN opponent hurt: RISK=1\nALWAYS: WORK=body RISK=0 COVER=3"
    unlabelled = [
        [{k: v for k, v in e.items() if "line" not in k} for e in match] for match in seen
    ]
    assert GAME.guess_orders("Al", one.roster, unlabelled) == guess


def test_with_no_history_the_guess_is_the_defaults():
    assert GAME.guess_orders("Al", built("Power").roster, []) == "ALWAYS:"
