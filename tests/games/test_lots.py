"""In our wrestling games lots decide who starts, and the order of a booking decides nothing."""

from collections import Counter
from dataclasses import replace

import pytest

from pbem.engine.catalogue import find_game
from pbem.engine.computer import Strength
from pbem.engine.dice import Dice
from pbem.engine.match import Match
from pbem.engine.reading import lines_of
from pbem.lab.balance import computer_side

STARTERS = {  # from the event that opens a match
    "shockwave": lambda bell: bell.starters,
    "bodyslam": lambda bell: (bell.team[0], bell.opponents[0]),
    "wrestleplanet": lambda bell: (bell.wrestler, bell.opponent),
}


def tag_matches(game, number):
    one = computer_side(game, Strength.REGULAR, Dice("lots"))
    match = Match([[replace(one, name=name) for name in side] for side in ("AB", "CD")], "tag")
    return [game.play(match, Dice(seed)) for seed in range(number)]


@pytest.mark.parametrize("key", STARTERS)
def test_either_partner_may_start_and_results_keep_the_booked_order(key):
    results = tag_matches(find_game(key).from_preset(), 40)
    starts = Counter(name for result in results for name in STARTERS[key](result.events[0]))
    assert all(10 <= starts[name] <= 30 for name in "ABCD"), starts
    for result in results:
        assert [line.entrant for line in result.stat_lines] == [*result.rosters] == [*"ABCD"]


@pytest.mark.parametrize("key", STARTERS)
def test_under_version_1_the_first_named_start(key):
    for result in tag_matches(find_game(key).of_version(1).from_preset(), 5):
        assert tuple(STARTERS[key](result.events[0])) == ("A", "C")


@pytest.mark.parametrize(("version", "chosen"), [(2, ["Bo", "Bo"]), (1, ["Al", "Bo"])])
def test_the_coachs_own_order_decides_between_strategies_for_two_opponents(version, chosen):
    game = find_game("bodyslam").of_version(version).from_preset()
    text = "AGAINST Bo\nALWAYS: RISK=0\nAGAINST Al\nALWAYS: RISK=3"
    orders = game.read_orders(lines_of(text), None).value
    played = [game.orders_played(orders, 1, seats) for seats in (["Al", "Bo"], ["Bo", "Al"])]
    assert [name for one in played for name in one.against] == chosen
