"""Coaches who send no orders."""

import pytest

from tests.world import ANN, BOB, BOSS, WASP


@pytest.mark.parametrize(
    "words", ["PRESS: We fear nobody.", "STATUS", "Thanks!", "Score *-* OFF=Wsap"]
)
def test_any_proved_mail_counts_as_being_present(league, words):
    league.run("league", "set", "spring", "silent_rounds=1")
    league.reply(ANN, words)
    league.write(BOB, words)
    league.play()
    assert "computer" not in league.latest(ANN) and "Nothing came" not in league.latest(ANN)
    assert "computer coach is standing in" in league.latest(BOB)


def test_a_coach_who_is_present_without_orders_is_still_reminded(league):
    league.reply(ANN, "Thanks!")
    league.reply(BOB, WASP)
    reminded = [mail.to for mail in league.tick(league.deadline, hours=-1)]
    assert ANN in reminded and BOB not in reminded


def test_the_fallback_is_shown_and_played_but_never_stored(league):
    league.reply(ANN, "LINEUP: 3 1 2 4 5 6 7 8 9 10 11 12 13 14 15")
    (plan,) = league.export()["to_be_played"]["Ash Vale"]["plans"]
    assert (plan["offense"], plan["defense"]) != ("normal", ["normal"])
    assert plan["offense"] in league.latest(ANN).text.lower()
    league.play()
    for played in league.played_orders("Ash Vale", 1):
        assert (played["plans"][0]["offense"].lower(), played["lineup"][0]) == (plan["offense"], 3)
    assert league.offense() is None


@pytest.mark.parametrize("game", ["bloodbowl", "shockwave"])
def test_a_new_league_is_balanced_unless_classic_is_asked_for(world, game):
    world.open_league(game=game)
    world.run("league", "create", "old", "--game", game, "--preset", "classic")
    world.confirmed(BOSS, f"CREATE mailed {game}")
    presets = [world.export(slug)["preset"] for slug in ("spring", "old", "mailed")]
    assert presets == ["balanced", "classic", "balanced"]


def test_a_report_says_that_orders_were_left_waiting_for_a_confirm(league):
    league.write(ANN, WASP)
    to_ann, to_bob, *_ = league.play()
    assert "waiting for your CONFIRM" in to_ann and "Nothing came" not in to_ann
    assert "Nothing came from you for this round, so the default orders" in to_bob
