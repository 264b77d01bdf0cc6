"""The mail of computer players, and the guess at an opponent's orders."""

import pytest

from pbem.engine.computer import Strength
from pbem.engine.dice import Dice
from pbem.engine.reading import lines_of
from pbem.games.shockwave import events as ev
from tests.games.shockwave.wrestlers import BALANCED, GAME, house, marta, match_of, orders, sign_up
from tests.games.words import stored

CRAMPED = house(
    sign_up__points=1,
    track__finisher_at=2,
    track__pin_from=1,
    track__late_from=1,
    track__after_a_miss=0,
)


def sign_ups(game, strength, count):
    for seed in range(count):
        reading = sign_up(game.invent_sign_up(Dice(seed), strength), game)
        assert reading.errors == []
        yield reading.value[0]


@pytest.mark.parametrize("strength", Strength)
@pytest.mark.parametrize("game", [GAME, BALANCED, CRAMPED], ids=["classic", "balanced", "cramped"])
def test_computers_write_legal_mail(game, strength):
    for new in sign_ups(game, strength, 20):
        text = game.invent_orders(new.roster, Dice(new.name), strength)
        reading = game.read_orders(lines_of(text), new.roster)
        assert reading.value
        assert reading.errors == reading.warnings == []


@pytest.mark.parametrize("strength", Strength)
def test_their_wrestlers_differ(strength):
    wrestlers = list(sign_ups(BALANCED, strength, 100))
    assert len({new.name for new in wrestlers}) > 85
    assert len({str(new.roster.qualities) for new in wrestlers}) >= 6


def guessed(strategy, game=BALANCED):
    al = marta("Al", strategy, game=BALANCED)
    match = match_of("singles", [al, marta("Bo", "ALWAYS: PLAY=Nullify Heat")])
    seen = [stored(BALANCED.play(match, Dice(seed)).events) for seed in range(5)]
    return game.guess_orders("Al", al.roster, seen)


def test_the_guess_has_the_cards_that_were_planned_and_discarded():
    strategy = "WHEN space >= 9: PLAY=Bring\nALWAYS: PLAY=Choice Heat DISCARD=Seize"
    guess = orders(guessed(strategy), BALANCED).usual
    assert guess.always == {"PLAY": ("Choice Heat",), "DISCARD": ("Seize the Moment",)}
    late = {when.conditions[0].fact: when.settings["PLAY"] for when in guess.whens}
    assert "Bring the Pain" in late["space"]
    assert "DISCARD" not in guessed(strategy, GAME)


def test_a_wrestler_who_planned_nothing_is_guessed_to_have_no_strategy():
    assert guessed("") == "ALWAYS:"
    assert orders("ALWAYS:").facing([]) == GAME.default_orders().facing([])


def test_the_guess_reads_where_both_stood_and_not_which_line_decided():
    def a_round(how, card, lead):
        played = ev.CardPlayed(how, 1, "Al", card, "WHEN 7", ("WHEN 7",))
        return [played, ev.Initiative("rolled", 1, "Bo", (), "Al", -lead)]

    events = [
        *a_round("oldest", "Seize the Moment", 0),
        *a_round("ordered", "Never Surrender", -9),
        ev.Reaction("painful", "Al", "Bo", "", 1, 2, 9),
        *a_round("ordered", "Bring the Pain", 1),
        *a_round("rally", "Turn It On", 1),
    ]
    assert GAME.guess_orders("Al", marta("Al").roster, [stored(events)]).splitlines() == [
        "WHEN stunned: PLAY=Turn It On",
        "WHEN opponent space >= 9: PLAY=Never Surrender",
        "WHEN space >= 9: PLAY=Bring the Pain",
        "ALWAYS:",
    ]


def test_a_stranger_is_guessed_to_play_like_a_regular():
    roster = marta("Al").roster
    assert GAME.guess_orders("Al", roster, []) == GAME.invent_orders(roster, Dice("guess"))
