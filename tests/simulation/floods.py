"""Many letters at once. Each flood returns its letters."""

from pbem.engine.dice import Dice
from tests.simulation.cast import STRANGERS_DOMAIN
from tests.simulation.moves import good_orders, reply
from tests.simulation.opening import SLUG

ANSWERS_OWED = 10  # to one coach in a day, before the rest may wait for other mail


def sign_ups(run, _coach):
    letters = [run.letter("JOIN") for _ in range(6 + run.dice.d(8))]
    for letter in letters:
        sign_up = run.marks.game.invent_sign_up(Dice("stranger", letter.number))
        letter.write(f"fan{letter.number}@{STRANGERS_DOMAIN}", f"JOIN {SLUG}\n{sign_up}")
    return letters


def private_press(run, coach):
    name = run.now_is.names[run.dice.pick(list(run.model.coach_of))]
    taunts = "\n".join(f"PRESS TO {name}: Taunt number {number}." for number in range(25))
    return [reply(run, run.letter("25 PRESS TO", coach), taunts)]


def questions(run, coach):
    return [
        reply(run, run.letter("STATUS", coach, is_surplus=number >= ANSWERS_OWED), "STATUS")
        for number in range(2 * ANSWERS_OWED)
    ]


def forged_questions(run, coach):
    letters = [run.letter("forged STATUS", coach, genuine=False) for _ in range(12)]
    return [letter.write(coach.address, "STATUS") for letter in letters]


def changes_of_mind(run, coach):
    return [good_orders(run, coach) for _ in range(9)]


FLOODS = (sign_ups, private_press, questions, forged_questions, changes_of_mind)
