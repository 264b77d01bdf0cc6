"""What the Rules and Join pages, and the RULES mail, say of a league."""

import re

import pytest

from pbem.league.options import Options
from tests.web.visitors import Visitor
from tests.world import ANN


def test_the_sign_up_on_the_rules_page_can_be_sent_as_it_stands(world):
    world.open_league()
    world.open_league("autumn")
    page = Visitor(world).get("/autumn/rules.html")
    (prompt,) = world.write(ANN, re.search("<pre>(.*?)</pre>", page.html, re.DOTALL)[1])
    assert "CONFIRM" in prompt.subject and "Autumn" in prompt.message["From"]


@pytest.mark.parametrize(
    ("game", "options", "said", "unsaid"),
    [
        ("bloodbowl", {}, ["every other once", "best 2 teams", "Friday at 18:00"], ["big event"]),
        (
            "bloodbowl",
            {"format": "cup", "best_of": 3},
            ["knock-out cup", "best of 3"],
            ["playoffs", "round robin", "A win earns", "best 2"],
        ),
        (
            "bloodbowl",
            {"format": "swiss", "rounds": 5, "playoffs": 0, "divisions": 2, "scrimmages": 0},
            ["Swiss tournament of 5 rounds", "no playoffs"],
            ["division", "knock-out", "scrimmage"],
        ),
        (
            "shockwave",
            {"deadline": "tue, sat 6pm", "holidays": "2027-04-02", "limit": 12},
            ["big event every 4", "Tuesday at 18:00 and Saturday", "2 April 2027", "12 places"],
            ["score difference", "round robin"],
        ),
    ],
)
def test_the_options_that_apply_are_said_in_words(world, game, options, said, unsaid):
    world.open_league(game=game, **options)
    page = Visitor(world).get("/spring/rules.html")
    assert not [key for key in Options.model_fields if "_" in key and key in page]
    section = page.text.split("This league ")[1].split("A sign-up")[0]
    assert [words for words in said + unsaid if words in section] == said


def test_the_rules_mail_says_that_a_cup_is_a_cup(world):
    world.open_league(coaches=1, format="cup")
    mail = world.ask(ANN, "RULES")
    assert "knock-out cup" in mail
    assert "two best" not in mail
    assert re.search(r"playoffs +2 +Not used", world.ask(ANN, "RULES options").text)


def test_a_private_league_is_by_invitation(league, visitor):
    assert "invitation" not in visitor.get("/spring/join.html")
    league.run("league", "set", "spring", "private=yes")
    visitor.enter_as(ANN)
    assert "by invitation" in visitor.get("/spring/join.html")
