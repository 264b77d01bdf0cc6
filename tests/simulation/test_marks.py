"""A leak in any of these forms would be seen."""

import json

import pytest

from pbem.engine.catalogue import find_game
from pbem.engine.dice import Dice
from pbem.engine.reading import lines_of
from tests.simulation.marks import Marks
from tests.simulation.opening import GAMES


@pytest.mark.parametrize("key", GAMES)
def test_a_mark_is_found_in_every_form_of_its_orders(key):
    game, dice = find_game(key).from_preset(), Dice("marks")
    (entrant,) = game.read_sign_up(lines_of(game.invent_sign_up(dice)), dice).value
    marks = Marks(game, {1: entrant.roster})
    mark, typed = marks.orders(1)
    orders = game.read_orders(lines_of(typed), entrant.roster).value
    described = " ".join(game.describe_orders(orders, entrant.roster))
    forms = [typed, described, described.replace(" ", "\n  "), game.write_orders(orders)]
    forms += [json.dumps(game.dump_orders(orders)), json.dumps(game.export_orders(orders))]
    assert [marks.found_in(form) for form in forms] == [{mark}] * len(forms)
