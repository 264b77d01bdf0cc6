"""What is picked on the order form is sent as typed orders."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.engine.choices import Picks
from pbem.engine.computer import Strength
from pbem.engine.dice import Dice
from pbem.engine.reading import lines_of
from pbem.engine.wrestling.strategy import Strategies
from pbem.games.bloodbowl.game import BloodBowl
from tests.letters.stables import send_other_orders, standing, start_with_stable
from tests.web.test_written_orders import football_orders, game_called, wrestling_orders
from tests.web.visitors import Visitor
from tests.world import ANN, SPIRAL, WASP

SEND, CHECK = "Send these choices", "Only check"
WRESTLING = ["bodyslam", "shockwave", "wrestleplanet"]


def picked(page):
    """The first entrant's fields, by their names within its part."""
    fields = page.form_with(SEND)["fields"]
    first = next(name for name in fields if "." in name).partition(".")[0] + "."
    return first, {k.removeprefix(first): v for k, v in fields.items() if k.startswith(first)}


def pick(visitor, page, picks, button=SEND):
    prefix, _ = picked(page)
    offered = {found["name"] for tag, found in page.elements if tag in ("select", "input")}
    named = {prefix + name: value for name, value in picks.items()}
    assert offered >= named.keys()
    return visitor.press(page, button, **named)


def sent_untouched(game, orders):
    roster = game.computer_sign_up(Dice(0), Strength.REGULAR).roster
    form = game.order_choices(orders, roster, ["Bo"])
    choices = [one for group in form.groups(Picks(form.standing())) for one in group.choices]
    assert all(one.picked in one.options for one in choices if one.kind == "list")
    typed = form.write(Picks.sent_in({one.name: one.picked for one in choices}))
    reading = game.read_orders(lines_of(typed), None)
    assert reading.errors == []
    return reading.value or game.default_orders(), roster


@settings(max_examples=40)
@given(football_orders())
def test_football_orders_mean_the_same_after_the_form(orders):
    sent, roster = sent_untouched(game_called("bloodbowl"), orders)
    assert sent.plans == orders.plans
    for game in (1, 2):
        size = len(roster.players)
        assert sent.full_lineup(game, size) == orders.full_lineup(game, size)


@pytest.mark.parametrize("key", WRESTLING)
@settings(max_examples=20)
@given(data=st.data())
def test_strategies_are_the_same_after_the_form(key, data):
    orders = data.draw(wrestling_orders(key))
    sent, _ = sent_untouched(game_called(key), orders)
    assert sent == Strategies(orders.usual, dict(orders.against))


def test_plans_are_added_changed_and_dropped(league, visitor):
    league.ask(ANN, f"Score ahead DEF=Trap\n{WASP}")
    picks = {"plans.0.drop": "yes", "plans.1.offense": "Spiral", "plans.2.score": "1-2"}
    picks |= {"plans.2.game": "2", "plans.2.defense.0": "Target #7", "plans.2.defense.1": "Kill"}
    page = pick(visitor, visitor.enter_as(ANN), picks)
    assert "Got it" in page and "Dropped: your plan for ahead" in page
    assert page.typed.endswith(
        "\nScore *-* OFF=Spiral DEF=Stop\n\nGAME 2\nScore 1-2 DEF=Target #7 then Kill"
    )
    assert "In game 2 only, at 1-2 you defend with Target #7" in league.latest(ANN)
    assert "plans.3.score" in picked(page)[1]


def test_the_fallback_plan_is_not_shown_as_picked(visitor):
    _, fields = picked(visitor.enter_as(ANN))
    assert not any(value for name, value in fields.items() if name.startswith("plans"))


def test_a_lineup_for_one_game_needs_only_its_differences_and_can_be_dropped(league, visitor):
    swaps = {"lineup.0": "2", "lineup.1": "1", "games.2.2": "12", "games.2.11": "3"}
    page = pick(visitor, visitor.enter_as(ANN), swaps)
    orders = league.export()["orders"]["Ash Vale"]
    assert orders["lineup"][:3] == [2, 1, 3]
    assert orders["game_lineups"] == {"2": [2, 1, 12, *range(4, 12), 3, 13, 14, 15]}
    pick(visitor, page, {"games.2.drop": "yes"})
    assert "game_lineups" not in league.export()["orders"]["Ash Vale"]


@pytest.mark.parametrize(
    ("wrong", "complaint"),
    [
        ({"lineup.0": "2"}, "#2 is in the lineup more than once"),
        ({"plans.1.score": "*-*", "plans.1.offense": "Spiral"}, "two plans for the score *-*"),
        ({"plans.1.offense": "Spiral"}, "Nothing was changed"),
        ({"plans.1.score": "ahead"}, "Nothing was changed"),
        ({"plans.1.score": "tied", "plans.1.offense": "Wsap"}, "Did you mean Wasp"),
    ],
)
def test_a_wrong_choice_gets_the_usual_error_and_all_stays_picked(
    league, visitor, wrong, complaint
):
    picks = {"plans.0.score": "*-*", "plans.0.offense": "Wasp", "lineup.3": "5", "lineup.4": "4"}
    page = pick(visitor, visitor.enter_as(ANN), picks | wrong)
    assert (page.status, league.offense()) == (422, None)
    assert complaint in page
    assert picked(page)[1].items() >= (picks | wrong).items()


def test_checking_keeps_the_picks_and_nothing_else(league, visitor):
    picks = {"plans.0.score": "*-*", "plans.0.offense": "Wasp"}
    page = pick(visitor, visitor.enter_as(ANN), picks, CHECK)
    assert "This would be in force" in page and league.offense() is None
    assert "Got it" in visitor.press(page, SEND) and league.offense() == "wasp"


def test_an_old_page_or_a_reload_changes_nothing_and_loses_nothing(league, visitor):
    old, picks = visitor.enter_as(ANN), {"plans.0.score": "*-*", "plans.0.offense": "Wasp"}
    pick(visitor, old, picks)
    league.ask(ANN, SPIRAL)
    page = pick(visitor, old, picks)
    assert "since this page was shown" in page and league.offense() == "spiral"
    visitor.press(page, SEND)
    assert league.offense() == "wasp"


def test_fields_that_no_form_has_break_nothing(league, visitor):
    page = visitor.enter_as(ANN)
    at, _ = picked(page)
    odd = {f"{at}plans": "x", f"{at}lineup.{'9' * 5000}": "1", at + "a." * 5000: "1"}
    odd |= {f"{at}plans.².score": "<b>", f"{at}plans.7.score": "tied\nRESIGN"}
    assert visitor.press(page, SEND, **odd).status == 422
    assert "CONFIRM" not in league.latest(ANN).subject


def test_a_game_without_choices_has_only_the_box(league, visitor, monkeypatch):
    monkeypatch.delattr(BloodBowl, "order_choices")
    page = visitor.enter_as(ANN)
    assert SEND not in page.buttons
    assert "Got it" in visitor.press(page, "Send orders", orders=WASP)


@pytest.mark.parametrize("game", WRESTLING)
def test_a_stable_sent_untouched_keeps_its_strategies(world, game):
    start_with_stable(world, game)
    send_other_orders(world)
    before, visitor = standing(world), Visitor(world)
    assert "Got it" in visitor.press(visitor.enter_as(ANN), SEND)
    assert standing(world) == before


def test_a_wrestlers_rules_defaults_and_opponents_are_picked(world):
    start_with_stable(world, "bodyslam")
    (first, second), visitor = standing(world), Visitor(world)
    rival = next(name for name in world.export()["orders"] if name not in (first, second))
    picks = {"usual.always.WORK": "leg", "against.0.opponent": rival, "against.0.always.RISK": "3"}
    picks |= {"usual.rules.0.if.0.test": "NOT hurt", "usual.rules.0.then.RISK": "0"}
    picks |= {"usual.rules.0.if.1.test": "minute >="}
    page = pick(visitor, visitor.enter_as(ANN), picks)
    assert "'minute' must be compared with a whole number" in page

    page = pick(visitor, page, {"usual.rules.0.if.1.number": "5"})
    rule, always = "WHEN NOT hurt AND minute >= 5: RISK=0", "ALWAYS: WORK=leg"
    assert "Got it" in page
    assert (
        f"FOR {first}\nSTART AFRESH\n{rule}\n{always}\n\nAGAINST {rival}:\nALWAYS: RISK=3"
        in page.typed
    )
    assert page.typed.strip().endswith(f"FOR {second}\nSTART AFRESH")

    picks = {"usual.rules.1.if.0.test": "ahead", "usual.rules.1.then.COVER": "never"}
    page = pick(visitor, page, picks | {"usual.rules.1.before": "1", "against.0.drop": "yes"})
    assert f"WHEN ahead: COVER=never\n{rule}\n{always}\n\nFOR" in page.typed

    picks = {"usual.rules.0.drop": "yes", "usual.rules.1.drop": "yes", "usual.always.WORK": ""}
    assert f"FOR {first}\nSTART AFRESH\nALWAYS:\n" in pick(visitor, page, picks).typed
