"""`pbem balance --search`, mostly on a small game whose best play is known."""

import json
import re
from dataclasses import dataclass
from itertools import count

import pytest

from pbem.engine.catalogue import find_game
from pbem.engine.computer import Strength
from pbem.engine.game import Game, SignUp
from pbem.engine.match import Result
from pbem.engine.numbers import Strict
from pbem.engine.reading import Reading, lines_of
from pbem.lab.search import arena as arena_module
from pbem.lab.search import measures
from pbem.lab.search.arena import Arena, Budget
from pbem.lab.search.field import Field, grow, unbeatable_shares
from pbem.lab.search.sides import Side
from pbem.lab.search.strongest import strongest
from pbem.search_space import SearchSpace
from tests.world import run_pbem

THROWS = ["rock", "paper", "scissors"]
METALS = ["tin", "lead", "gold", "zinc", "stolen"]


class Duel(Game):
    """Each throw beats the one before it, and each of four rings helps if it is gold. Whoever
    flees mostly draws. A stolen ring is illegal, and a cry does nothing."""

    key, title = "duel", "Duel"
    rules_type = Strict
    describe_orders = write_orders = None

    def sheet(self, name, roster):
        return []

    def read_sign_up(self, lines, dice, *, trial=False):
        reading = Reading([SignUp("Duellist", lines[0].text.split().count("gold"))])
        if "stolen" in lines[0].text:
            reading.error(1, "Give it back.")
        return reading

    def read_orders(self, lines, roster):
        throws = [
            line.text.split()[1].removeprefix("THROW=") for line in lines if "THROW=" in line.text
        ]
        return Reading(throws[0] if throws else None)

    def default_orders(self):
        return "rock"

    def play(self, match, dice, *, record=True):
        (home,), (away,) = match.sides
        if "flee" in (home.orders, away.orders):
            return Result(None if dice.chance(85) else int(home.orders == "flee"), 1)
        edge = (THROWS.index(home.orders) - THROWS.index(away.orders) + 1) % 3 - 1
        return Result(int(not dice.chance(50 + 20 * edge + 15 * (home.roster - away.roster))), 1)

    def invent_sign_up(self, dice, strength=Strength.REGULAR):
        return f"RINGS: {' '.join(dice.pick(METALS[:-1]) for _ in range(4))}"

    def invent_orders(self, roster, dice, strength=Strength.REGULAR):
        return f"ALWAYS: THROW={dice.pick(THROWS)}"


class DescribedDuel(Duel):
    def invent_sign_up(self, dice, strength=Strength.REGULAR):
        return "RINGS: tin tin tin tin"

    def search_space(self):
        return DuelSpace()


@dataclass(frozen=True)
class DuelSpace(SearchSpace):
    def sign_up(self, choose):
        return f"RINGS: {' '.join(choose.one('RINGS', METALS, str(n)) for n in range(4))}"

    def orders(self, choose, roster):
        return f"ALWAYS: THROW={choose.one('THROW', [*THROWS, 'flee'])} CRY=loud"

    def builds(self):
        return {"poor": "RINGS: tin tin tin tin", "rich": "RINGS: gold gold gold tin"}

    def strategies(self, roster):
        return {"rock": "ALWAYS: THROW=rock"}


def golden(throw):
    return Side("RINGS: gold gold gold gold", f"ALWAYS: THROW={throw}")


def measure(name, mixture, game=DescribedDuel):
    arena = Arena(game(Strict()), Budget(matches=15_000))
    with arena.open():
        return measures.take(
            arena, Field({side: side.orders for side in mixture}, mixture), [name]
        )[name]


def test_the_search_finds_the_best_sign_up_and_the_circle_of_throws(monkeypatch):
    monkeypatch.setattr("pbem.lab.search.field._MATCHES_A_STEP", 4000)
    arena = Arena(DescribedDuel(Strict()), Budget(matches=30_000))
    with arena.open():
        section = strongest(arena, grow(arena, 0.85), 1)
    rows = {row.label: row for row in section.rows}
    throws = {
        label: arena.game.read_orders(lines_of(row.side.orders), None).value or "rock"
        for label, row in rows.items()
    }
    assert sorted(throws.values()) == sorted(THROWS)
    for label, row in rows.items():
        assert row.side.sign_up == "RINGS: gold gold gold gold"
        assert "CRY" not in row.side.orders
        assert THROWS[THROWS.index(throws[row.beaten_by]) - 1] == throws[label]
        assert row.figures["Share"].share == pytest.approx(1 / 3, abs=0.12)
        assert row.figures["At worst"].share == pytest.approx(0.3, abs=0.1)
    assert section.unused == {"RINGS": ["lead", "stolen", "tin", "zinc"], "THROW": ["flee"]}
    assert 0 < arena.refused < arena.tried
    assert arena.played == pytest.approx(30_000, rel=0.02)


def test_a_game_that_describes_nothing_is_searched_through_its_computer_coaches():
    (row,) = measure("best", {golden("rock"): 1}, Duel).rows
    assert row.side == golden("paper")
    assert row.figures["Against mixture"].share == pytest.approx(0.7, abs=0.08)


def test_each_build_is_rated_with_its_best_orders():
    rows = measure("builds", {golden("rock"): 1}).rows
    rates = {row.label: row.figures["Against mixture"].share for row in rows}
    assert rates == pytest.approx({"rich": 0.55, "poor": 0.42}, abs=0.08)


def test_good_orders_are_rated_against_the_defaults():
    overall = measure("orders", {golden("paper"): 1}).overall
    assert overall["Against defaults"].share == pytest.approx(0.7, abs=0.06)


def test_scouting_gains_what_the_right_throw_is_worth():
    gain = measure("scouting", {golden(throw): 1 / 3 for throw in THROWS}).overall["Gain"]
    assert gain.share == pytest.approx(0.2, abs=gain.margin)
    assert gain.margin < 0.1


def test_the_search_for_a_title_finds_the_way_to_keep_it_without_winning():
    keeper, honest = measure("title", {golden("rock"): 1}).rows
    assert "flee" in keeper.side.orders
    assert [figure.share for figure in keeper.figures.values()] == pytest.approx(
        [0.85, 0, 0.85], abs=0.07
    )
    assert honest.figures["Keeps"].share == pytest.approx(0.5, abs=0.08)


def test_a_search_ends_when_its_time_is_up(monkeypatch):
    ticks = count()
    monkeypatch.setattr(arena_module.time, "monotonic", lambda: next(ticks) / 100)
    arena = Arena(DescribedDuel(Strict()), Budget(seconds=5))
    with arena.open():
        grow(arena, 1)
    assert 4.5 < arena.seconds < 6


def test_the_mixture_is_the_one_that_no_side_beats():
    wins = [[0.5, 0.4, 0.7, 0.6], [0.6, 0.5, 0.4, 0.6], [0.3, 0.6, 0.5, 0.6], [0.4, 0.4, 0.4, 0.5]]
    assert unbeatable_shares(wins) == pytest.approx([0.25, 0.5, 0.25, 0], abs=0.01)


def search(*options, game="shockwave"):
    return run_pbem("balance", "--game", game, "--search", "--matches", "150", *options)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    file = tmp_path_factory.mktemp("search") / "field.json"
    status, printed = search("--jobs", "1", "--json", "--save", str(file))
    assert status == 0, printed
    return file, json.loads(printed.splitlines()[-1])


def test_a_budget_in_matches_gives_the_same_on_any_number_of_cores(saved):
    assert json.loads(search("--jobs", "2", "--json")[1].splitlines()[-1]) == saved[1]


def test_the_sides_found_can_be_played(saved, tmp_path):
    for side in saved[1]["strongest"]["sides"]:
        (file := tmp_path / "side.txt").write_text(side["text"])
        assert (
            run_pbem("simulate", "--game", "shockwave", str(file), str(file), "--games", "2")[0]
            == 0
        )
        assert side["against_newcomers"]["margin"] > 0


def test_every_measure_is_taken_against_a_saved_field(saved):
    house_rule = ("--set", "sign_up.points=30")
    status, printed = search(
        "--jobs", "1", "--against", str(saved[0]), "--measure", "all", *house_rule
    )
    assert status == 0, printed
    assert "other rule numbers" in printed
    assert "Racing" not in printed
    for words in (
        "against the mixture",
        "against newcomers",
        "high-flyer",
        "twin",
        "Gain",
        "Keeps",
    ):
        assert words in printed


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_field_that_an_editor_has_saved_again_is_read(saved, tmp_path, encoding):
    (file := tmp_path / "again.json").write_text(saved[0].read_text(), encoding, newline="\r\n")
    assert search("--jobs", "1", "--against", str(file))[0] == 0


def test_a_search_is_saved_over_another_but_over_nothing_else(saved, tmp_path):
    (team := tmp_path / "team.txt").write_text("WRESTLER: Mine")
    assert search("--jobs", "1", "--save", str(team))[0] == 1
    assert team.read_text() == "WRESTLER: Mine"
    (field := tmp_path / "field.json").write_text(saved[0].read_text())
    assert search("--jobs", "1", "--seed", "2", "--save", str(field))[0] == 0
    assert field.read_text() != saved[0].read_text()


@pytest.mark.parametrize("game", ["bodyslam", "wrestleplanet"])
def test_nothing_that_a_strong_side_shows_is_listed_as_unused(game):
    arena = Arena(find_game(game).from_preset("balanced"), Budget(matches=500))
    with arena.open():
        section = strongest(arena, grow(arena, 0.9), 1)
    text = "\n".join(row.side.text for row in section.rows)
    assert section.unused
    for topic, options in section.unused.items():
        assert not {*re.findall(rf"\b{topic}=([a-z]+)", text)} & {*options}
    for weight in re.findall(r"WEIGHT: (\d+)", text):
        limit = arena.game.rules.creation.class_of(int(weight)).up_to
        assert f"up to {limit}" not in section.unused.get("WEIGHT", [])


def test_the_experts_can_stand_for_a_saved_field():
    status, printed = search("--jobs", "1", "--against", "experts", "--measure", "scouting")
    assert status == 0, printed
    assert "Reply to Expert 1" in printed


@pytest.mark.parametrize(
    ("options", "why"),
    [
        (["--against", "SAVED", "--game", "bodyslam"], "was of shockwave"),
        (["--against", "SAVED", "--set", "sign_up.points=5"], "not legal under these"),
        (["--against", "SAVED", "--save", "SAVED"], "Leave one of them out"),
        (["--against", __file__], "not a saved search"),
        (["--against", "expert"], "newcomers or experts"),
        (["--save", "no/such/folder/field.json"], "No such file"),
        (["--measure", "titel"], "title"),
        (["--minutes", "nan"], "above 0"),
        (["--study", "builds"], "not for --search"),
    ],
)
def test_a_mistake_is_refused_before_any_search(saved, options, why):
    before = saved[0].read_text()
    status, printed = search(*(str(saved[0]) if one == "SAVED" else one for one in options))
    assert status == 1
    assert why in printed
    assert "Playing" not in printed
    assert saved[0].read_text() == before


def test_the_options_of_a_search_need_one():
    status, printed = run_pbem("balance", "--game", "shockwave", "--minutes", "1")
    assert (status, "need --search" in printed) == (1, True)


def test_a_ready_made_build_uses_what_is_on_its_sheet_and_the_defaults():
    arena = Arena(find_game("bodyslam").from_preset(), Budget(matches=20))
    flyer = arena.newcomers["Flyer with Patient"]
    with arena.open():
        unused = strongest(arena, Field.of_equals({"Flyer": flyer}), 1).unused
    assert "Piledriver" in unused["ARSENAL"] and "Moonsault" not in unused["ARSENAL"]
    assert unused["OPEN"] == ["strength", "tieup"]
