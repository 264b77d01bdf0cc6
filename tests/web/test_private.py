"""To anyone outside it, a private league is just like one that doesn't exist."""

import pytest

from tests.web.seasons import fill_and_start, play
from tests.web.visitors import Visitor
from tests.world import BOB

PATHS = [
    *("", "/", "//", "/index.html", "/join.html", "/rules.html/", "/orders", "/commissioner"),
    *("/season-1", "/season-1/", "/season-9/", "/season-1/round-1/match-1.html"),
    *("/season-1/team-2", "/season-1/secret-season-1.json"),
]


def answers(visitor, token):
    paths = ["/", "/_link", "/_enter", "/Secret/", *(f"/secret{path}" for path in PATHS)]
    form = {"token": token, "action": "pause", "orders": "SAME"}
    return {
        (method, path): (answer.status_code, answer.text, answer.location, set(answer.allow))
        for path in paths
        for method in ("GET", "HEAD", "POST", "OPTIONS")
        for answer in [visitor.client.open(path, method=method, data=form)]
    }


def files_in(folder):
    return {file: file.is_file() and file.read_bytes() for file in folder.rglob("*")}


def test_no_answer_or_file_changes_when_a_private_league_is_played(world, tmp_path):
    world.open_league("autumn")
    world.join(BOB, slug="autumn")
    stranger, coach = Visitor(world), Visitor(world)
    token = coach.enter_as(BOB).forms[0]["fields"]["token"]

    def all_that_outsiders_see():
        world.run("site", tmp_path / "site")
        return answers(stranger, token), answers(coach, token), files_in(tmp_path / "site")

    before = all_that_outsiders_see()
    fill_and_start(world, "secret", "bloodbowl", 2, rounds=1, playoffs=0)
    play(world, "secret")
    world.run("site", tmp_path / "site")
    with world.season("secret") as season:
        season.options = season.options.changed({"private": "yes"})
    assert all_that_outsiders_see() == before


@pytest.mark.parametrize("trouble", ["a draft is left", "a file is in the way"])
def test_a_league_that_turns_private_leaves_the_files_whatever_goes_wrong(
    league, tmp_path, trouble
):
    folder = tmp_path / "site"
    league.run("site", folder)
    league.run("league", "set", "spring", "private=yes")
    if trouble == "a draft is left":
        (folder / "spring/rules.html").rename(folder / "spring/.rules.html.draft")
        league.run("site", folder)
    else:
        (folder / "style.css").write_text("mine")
        league.refused("site", folder)
    assert not [file for file, content in files_in(folder).items() if b"pring" in (content or b"")]
    assert not (folder / "spring").exists()
