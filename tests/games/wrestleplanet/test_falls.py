"""Pins and holds, and the chances that can be worked out exactly."""

from collections import Counter
from contextlib import suppress
from fractions import Fraction
from functools import partial

import pytest

from pbem.games.wrestleplanet import crowd, falls
from pbem.games.wrestleplanet.bout import Decided
from pbem.games.wrestleplanet.damage import strike
from pbem.games.wrestleplanet.ring import Node
from pbem.games.wrestleplanet.rounds import end_round, play_round
from pbem.games.wrestleplanet.tactics import plain_attack
from pbem.games.wrestleplanet.turns import take_turn
from tests.games.wrestleplanet.ring_side import Scene, floor, give, house


class MoreDice(Exception):
    pass


class Every:
    """Dice that stop the scene when it goes past the rolls given."""

    def __init__(self, rolls):
        self.rolls = list(rolls)

    def d(self, sides):
        if not self.rolls:
            raise MoreDice(sides)
        return self.rolls.pop(0)

    def pick(self, choices):
        return choices[0]


def chances(play, rolls=(), most_rolls=9):
    """The exact chance of each thing that `play(dice)` returns, by trying every roll."""
    try:
        return Counter({play(Every(rolls)): Fraction(1)})
    except MoreDice as more:
        sides, total = more.args[0], Counter()
    for roll in range(1, sides + 1) if len(rolls) < most_rolls else ():
        for outcome, chance in chances(play, (*rolls, roll), most_rolls).items():
            total[outcome] += chance / sides
    return total


def staged(dice, *strategies, **traits):
    scene = Scene(*strategies, **traits)
    scene.bout.dice = dice
    return scene


@pytest.mark.parametrize(
    ("count", "staminas", "chance"),
    [
        (0, [0, -4], Fraction(5, 27)),
        (0, [-5, -6], Fraction(5, 18)),
        (0, [-7, -8], Fraction(5, 9)),
        (0, [-9, -10], Fraction(5, 6)),
        (1, [0, -8], Fraction(5, 9)),
        (1, [-9, -10], Fraction(5, 6)),
        (2, [0, -10], Fraction(5, 6)),
    ],
)
def test_the_chance_of_a_pin(count, staminas, chance):
    def is_pinned(stamina, dice):
        scene = staged(dice)
        floor(scene.bob, stamina)
        scene.bob.grit, scene.bob.count = 0, count
        with suppress(Decided):
            falls.pin(scene.bout, scene.ann)
        return bool(scene.told("finish"))

    for stamina in staminas:
        assert chances(partial(is_pinned, stamina))[True] == chance


def test_a_submission_takes_nine_rolls_on_average():
    def is_downgraded(downgrades, dice):
        scene = staged(dice)
        scene.bob.grit, scene.bob.recovery_dice = 0, [8, 6, 4][downgrades:]
        with suppress(Decided):
            falls.lock_in(scene.bout, scene.ann)
        return len(scene.bob.recovery_dice) < 3 - downgrades

    odds = [chances(partial(is_downgraded, downgrades))[True] for downgrades in range(3)]
    assert odds == [Fraction(1, 4), Fraction(1, 3), Fraction(1, 2)]
    assert sum(1 / chance for chance in odds) == 9


def test_a_weapon_is_caught_one_time_in_six():
    def is_caught(dice):
        scene = staged(dice, "STYLE=weapon", build="flyer")
        give(scene.ann, d4=[1, 2])
        take_turn(scene.bout, scene.ann)
        return not scene.ann.weapon

    assert chances(is_caught)[True] == Fraction(1, 6)


def test_an_exploding_d10_averages_55_ninths():
    def force(dice):
        scene = staged(dice)
        give(scene.ann, d10=1)
        return strike(scene.bout, scene.ann, plain_attack(scene.ann)).force

    mean = sum(total * chance for total, chance in chances(force).items())
    assert 0 < Fraction(55, 9) - mean < Fraction(1, 10**6)  # nine 10s running are left out


def test_the_chances_of_a_d10_and_d12_appeal():
    def answer(dice):
        scene = staged(dice)
        scene.bob.spots.invincible = 1
        give(scene.ann, d10=1, d12=1)
        crowd.appeal(scene.bout, scene.ann, list(scene.ann.hand))
        return scene.told("appeal")[0].total, scene.ann.heat

    odds = chances(answer)
    assert odds[22, 0] == Fraction(1, 120)
    assert sum(chance for (_, heat), chance in odds.items() if heat) == Fraction(1, 12)


def test_grit_is_saved_for_the_last_count_and_the_pin_clears_the_count():
    scene = Scene()
    floor(scene.bob)
    scene.bob.count = 1
    scene.turn(3)
    assert (scene.bob.grit, scene.bob.stamina, scene.bob.count) == (1, -2, 0)
    assert (scene.told("kick_out")[0].count, scene.ann.momentum) == (2, -2)


@pytest.mark.parametrize("finish", ["pin", "submit"])
def test_grit_spent_early(finish):
    scene = Scene(f"FINISH={finish}", "GRIT=early")
    floor(scene.bob)
    scene.turn()
    assert (scene.bob.grit, scene.bob.stamina, scene.bout.holder) == (1, 0, None)


@pytest.mark.parametrize(("stamina", "kind"), [(0, "hold"), (-1, "cover")])
def test_either_means_a_hold_unless_the_opponent_is_far_gone(stamina, kind):
    scene = Scene()
    floor(scene.bob, stamina)
    scene.turn(3)
    assert scene.told(kind)


def test_a_quick_pin_follows_six_damage_on_a_standing_target():
    scene = Scene("FINISH=quick")
    give(scene.ann, d10=[1, 2])
    scene.turn(5)
    assert not scene.told("cover")
    scene.turn(6, 4)
    assert (scene.ann.stamina, scene.ann.momentum, scene.bob.stamina) == (14, -3, 5)


@pytest.mark.parametrize(("finish", "price"), [("pin", 2), ("submit", 1)])
@pytest.mark.parametrize(
    ("is_on", "extra", "node"), [(True, 2, Node.NORTH_ROPES), (False, 0, Node.RINGSIDE)]
)
def test_house_rule_a_fall_at_ringside_is_brought_back_in(finish, price, is_on, extra, node):
    scene = Scene(f"FINISH={finish}", game=house(house__ringside_return=is_on))
    floor(scene.bob)
    scene.bob.node = Node.RINGSIDE
    scene.turn(3)
    assert (scene.ann.momentum, scene.ann.node, scene.bob.node) == (-price - extra, node, node)


def test_a_hold_replaces_turns_and_wears_the_recovery_die_away():
    scene = Scene("FINISH=submit")
    floor(scene.bob)
    scene.bob.grit, scene.bob.chain, scene.ann.chain = 0, [], []
    scene.ann.gain_momentum(2)
    scene.play(play_round, rolls=[2])
    scene.play(end_round)  # no free Recovery roll
    scene.play(play_round, rolls=[3])
    scene.play(play_round, rolls=[1])
    assert (scene.ann.stamina, scene.bob.stamina, scene.bob.recovery_die) == (11, 0, 4)
    with pytest.raises(Decided) as decided:
        scene.play(play_round, rolls=[2])
    assert (decided.value.winner, decided.value.finish) == (scene.ann, "submission")


def test_grit_escapes_a_hold_at_the_last_die():
    scene = Scene("FINISH=submit")
    floor(scene.bob)
    scene.bob.recovery_dice = [4]
    scene.turn()
    assert (scene.bob.grit, scene.bout.holder) == (1, None)


@pytest.mark.parametrize(("stamina", "left", "is_on"), [(0, -5, False), (-8, -10, True)])
def test_resisting_adds_to_the_upkeep_as_far_as_it_can_be_paid(stamina, left, is_on):
    scene = Scene("FINISH=submit", "RESIST=5")
    floor(scene.bob, stamina)
    scene.ann.stamina = 6
    scene.turn(8)
    assert (scene.bob.stamina, bool(scene.bout.holder)) == (left, is_on)


def test_a_holder_who_drops_lets_go():
    scene = Scene("FINISH=submit MINSTAMINA=-10")
    floor(scene.bob)
    scene.ann.stamina = 3
    scene.turn(8)
    assert scene.told("escape")[0].reason == "collapse"


def test_a_holder_who_bleeds_to_the_floor_lets_go_before_the_next_round():
    scene = Scene("FINISH=submit")
    floor(scene.bob)
    scene.ann.stamina, scene.ann.spots.bleeding = 4, True
    scene.bob.chain, scene.ann.chain = [], []
    scene.turn(8)
    scene.play(end_round, rolls=[2, 5])
    assert (scene.bout.holder, scene.ann.stamina, scene.bob.stamina) == (None, 2, 5)
