"""Forms and mails show what `write_orders` writes, so it must read back the same, even wrapped."""

from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.engine.catalogue import find_game, installed_games
from pbem.engine.dice import Dice
from pbem.engine.reading import lines_of
from pbem.engine.wrestling.strategy import COMPARISONS, Condition, Strategies, Strategy, When
from pbem.games.bloodbowl.orders import Call, Orders, Plan
from pbem.mail.reading.body import read_text_file
from pbem.templating.plain_text import verbatim

OPPONENTS = ["Bo", "<i>Tag</i> & {{77}}", "Always Ready", "Dr. Night: The Return", "Émile l'Ours"]


@cache
def game_called(key):
    return find_game(key).from_preset()


def read_back(game, orders):
    reading = game.read_orders(lines_of(game.write_orders(orders)), None)
    assert reading.errors == []
    as_mailed = read_text_file(verbatim(game.write_orders(orders)).encode())
    assert game.read_orders(as_mailed, None).value == reading.value
    return game.default_orders() if reading.value is None else reading.value


@st.composite
def football_orders(draw):
    rules = game_called("bloodbowl").rules
    lineups = st.lists(st.integers(1, 15), unique=True, min_size=1).map(tuple)
    untargeted = st.sampled_from([Call(key) for key in rules.defenses if key != "target"])
    targets = st.lists(st.builds(Call, st.just("target"), st.integers(1, 15)), unique=True)
    scores = ["*-*", "ahead", "behind", "tied", "0-0", "1-2", "2-*", "*-1"]
    plans = []
    for game in (None, 1, 2):
        for score in draw(st.lists(st.sampled_from(scores), unique=True, max_size=3)):
            offense = draw(st.none() | st.sampled_from(list(rules.offenses)))
            defense = (*draw(targets)[:2], *draw(st.lists(untargeted, max_size=1)))
            plans += [Plan(score, offense, defense, game)] if offense or defense else []
    by_game = draw(st.dictionaries(st.integers(1, 2), lineups))
    return Orders(draw(st.just(()) | lineups), tuple(plans), by_game)


def conditions(vocabulary):
    return st.one_of(
        st.builds(Condition, st.just(name), *map(st.sampled_from, choices))
        for name, fact in vocabulary.facts.items()
        for choices in [(list(COMPARISONS), fact.values) if fact.values else (["="], [0, 1])]
    )


def values(key):
    if key.is_list:
        return st.lists(st.sampled_from(key.words), min_size=1, max_size=4, unique=True).map(tuple)
    return st.sampled_from([*key.words, *key.numbers])


@cache
def wrestling_orders(key):
    vocabulary = game_called(key).vocabulary
    every = {name: values(key) for name, key in vocabulary.keys.items()}
    in_when = {name: every[name] for name in every if not vocabulary.keys[name].only_in_always}
    when = st.builds(
        When,
        st.lists(conditions(vocabulary), min_size=1, max_size=3).map(tuple),
        st.fixed_dictionaries({}, optional=in_when).filter(bool),
    )
    strategy = st.builds(
        Strategy, st.lists(when, max_size=3).map(tuple), st.fixed_dictionaries({}, optional=every)
    )
    against = st.dictionaries(st.sampled_from(OPPONENTS), st.none() | strategy, max_size=2)
    return st.builds(Strategies, st.none() | strategy, against)


@settings(max_examples=50)
@given(football_orders())
def test_football_orders_read_back(orders):
    assert read_back(game_called("bloodbowl"), orders) == orders


@pytest.mark.parametrize("key", ["bodyslam", "shockwave", "wrestleplanet"])
@settings(max_examples=25)
@given(data=st.data())
def test_strategies_read_back(key, data):
    orders = data.draw(wrestling_orders(key))
    assert read_back(game_called(key), orders) == orders


@pytest.mark.parametrize("key", installed_games())
def test_what_a_computer_coach_sends_reads_back(key):
    game = game_called(key)
    assert game.write_orders(game.default_orders()) == ""
    for dice in map(Dice, range(10)):
        (new,) = game.read_sign_up(lines_of(game.invent_sign_up(dice)), dice).value
        orders = game.read_orders(lines_of(game.invent_orders(new.roster, dice)), None).value
        assert read_back(game, orders) == orders
