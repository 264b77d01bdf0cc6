"""A league whose game has been uninstalled leaves the others to newcomers and visitors."""

import pytest

from tests.web.visitors import Visitor
from tests.world import EVE, WASP


@pytest.fixture
def beside_a_broken_one(league):
    league.open_league("autumn")
    league.open_league("winter")
    with league.season("winter") as season:
        season.league.game = "uninstalled"
    return league


def test_the_front_page_lists_the_others(beside_a_broken_one):
    front = Visitor(beside_a_broken_one).get("/")
    assert "Autumn" in front and "Winter" not in front


def test_a_stranger_is_told_how_to_join_the_others(beside_a_broken_one):
    (answer,) = beside_a_broken_one.write(EVE, WASP)
    assert "JOIN autumn" in answer and "winter" not in answer
    assert "Welcome" in beside_a_broken_one.join(EVE, slug="").subject
