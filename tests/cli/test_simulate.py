"""`pbem simulate`, for every kind of match."""

import json

import pytest

from pbem.engine.catalogue import find_game, installed_games
from pbem.engine.dice import Dice
from pbem.engine.reading import lines_of
from pbem.lab.side_files import SideFile, read_match
from tests.world import run_pbem

KINDS = [(key, kind) for key in installed_games() for kind in find_game(key).match_kinds]
AL, BO = "WRESTLER: Al\nBUILD: Power\n", "WRESTLER: Bo\nBUILD: Flyer\n"
HUMANS = "TEAM: Humans\nRACE: Human\n"


@pytest.fixture
def simulate(tmp_path):
    """Saves each text as a file, and gives the status and what was printed."""

    def run(game, texts, *options):
        files = [tmp_path / f"side-{number}.txt" for number in range(len(texts))]
        for file, text in zip(files, texts, strict=True):
            file.write_text(text)
        return run_pbem("simulate", "--game", game, *files, "--games", "20", *options)

    return run


def figures(ran):
    status, printed = ran
    assert status == 0, printed
    return json.loads(printed) | {"seconds": 0}


def tag_sides(*texts):
    """Each wrestler's name, and the RISK that they play."""
    files = [SideFile("side.txt", lines_of(text)) for text in texts]
    sides = read_match(find_game("bodyslam").from_preset(), files, "tag", {}).sides
    return [
        {one.name: one.orders.facing([x.name for x in other]).always.get("RISK") for one in side}
        for side, other in zip(sides, reversed(sides), strict=True)
    ]


@pytest.mark.parametrize(("key", "kind"), KINDS)
def test_every_kind_is_played_from_copies_of_one_file(simulate, key, kind):
    game = find_game(key).from_preset()
    sides = game.match_kinds[kind].sides[:4][-1]
    found = figures(simulate(key, [game.invent_sign_up(Dice(1))] * sides, "--kind", kind, "--json"))
    assert {len(value) for value in found.values() if isinstance(value, list)} == {sides}
    assert found["wins"][0] == found["win"]
    assert sum(found["wins"]) + found.get("finishes", {}).get("draw", 0) == pytest.approx(1)


def test_wins_are_in_the_order_of_the_files_and_a_row_is_printed_for_each(simulate):
    weak = "WRESTLER: Al\nBUILD: standard\nALWAYS: REST=10 MINSTAMINA=10 MINMOMENTUM=10"
    texts = [weak, weak, "WRESTLER: Bo\nBUILD: standard"]
    wins = figures(simulate("wrestleplanet", texts, "--kind", "three-way", "--json"))["wins"]
    assert wins[2] > 0.5 > sum(wins[:2])
    rows = simulate("wrestleplanet", texts, "--kind", "three-way")[1].splitlines()[2:5]
    assert [row.split("%")[0].rsplit(maxsplit=1) for row in rows] == [
        [f"  {name}", f"{100 * share:.1f}"]
        for name, share in zip(["Al", "Al (2)", "Bo"], wins, strict=True)
    ]


@pytest.mark.parametrize(
    ("text", "risks"),
    [
        (f"{AL}{BO}FOR Bo\nALWAYS: RISK=2\nFOR Al\nALWAYS: RISK=3", [3, 2]),
        (f"{AL}ALWAYS: RISK=3\n\n{BO}ALWAYS: RISK=2", [3, 2]),
        (f"{AL}{BO}\nFOR Bo: ALWAYS: RISK=2", [None, 2]),
        (f"{AL}{BO}ALWAYS: RISK=2", [2, 2]),
        (f"ALWAYS: RISK=3\n{AL}{BO}FOR Bo\nALWAYS: RISK=2", [3, 2]),
    ],
)
def test_a_file_may_hold_a_whole_team(text, risks):
    assert tag_sides(text, AL)[0] == dict(zip(["Al", "Bo"], risks, strict=True))


def test_one_wrestler_is_copied_to_fill_a_side_unless_each_has_a_file():
    assert [[*side] for side in tag_sides(AL, BO)] == [["Al", "Al (2)"], ["Bo", "Bo (2)"]]
    assert [[*side] for side in tag_sides(AL, BO, BO, AL)] == [["Al", "Bo"], ["Bo (2)", "Al (2)"]]


def test_a_strategy_against_a_name_covers_its_copies():
    both = f"{AL}AGAINST Al\nALWAYS: RISK=3"
    assert [[*side.values()] for side in tag_sides(both, both)] == [[3, 3], [3, 3]]


def test_a_match_option_is_played(simulate):
    ran = simulate("bodyslam", [AL, BO], "--kind", "cage", "--option", "escape=only", "--json")
    assert {way for way, share in figures(ran)["finishes"].items() if share} <= {"escape", "draw"}


@pytest.mark.parametrize(
    ("texts", "options", "complaint"),
    [
        ([AL] * 2, "--kind tagg", "Did you mean tag?"),
        ([AL] * 4, "", "you gave 4. For 4 files, use --kind tag or tag-cage."),
        ([AL] * 3, "--kind tag", "needs 2 files, one for each side, or 4, one for each wrestler"),
        ([AL + BO, AL, AL, AL], "--kind tag", "or give one file for each side"),
        ([AL + BO + AL.replace("Al", "Cy"), AL], "--kind tag", "Sign up 2, or one to be copied."),
        (
            [f"{AL}{BO}FOR Cy\nALWAYS: RISK=2", AL],
            "--kind tag",
            "Line 5: Unknown wrestler of yours 'Cy'",
        ),
        ([f"{AL}{BO}FOR Bo\nALWAYS: RISK=9", AL], "--kind tag", "side-0.txt: Line 6"),
        (
            [f"ALWAYS: RISK=1\n{AL}ALWAYS: RISK=2\n{BO}ALWAYS: RISK=2", AL],
            "--kind tag",
            "The orders at the top are for nobody.",
        ),
        ([AL] * 2, "--option walls=pipe", "Unknown option for a singles match 'walls'"),
        ([AL] * 2, "--kind cage --option wall=pipe", "Did you mean walls?"),
        ([AL] * 2, "--kind cage --option walls=brick", "Choose from wire or pipe."),
    ],
)
def test_a_mistake_names_its_fix(simulate, texts, options, complaint):
    status, printed = simulate("bodyslam", texts, *options.split())
    assert status == 1 and complaint in printed, printed


def test_a_side_with_no_plans_plays_the_fallback(simulate):
    texts = [HUMANS, f"{HUMANS}Score *-* OFF=Normal DEF=Normal"]
    assert figures(simulate("bloodbowl", texts, "--games", "200", "--json"))["win"] > 0.7


def test_balanced_is_played_unless_classic_is_named(simulate):
    usual, balanced, classic = (
        figures(simulate("bloodbowl", [HUMANS] * 2, "--json", *options))
        for options in ([], ["--preset", "balanced"], ["--preset", "classic"])
    )
    assert usual == balanced != classic


@pytest.mark.parametrize(("line", "status"), [("RISK: 3", 1), ("PROTECT: leg", 1), ("Note: hi", 0)])
def test_an_order_with_a_colon_is_refused_and_never_dropped(tmp_path, line, status):
    (file := tmp_path / "side.txt").write_text(f"WRESTLER: Me\nBUILD: Power\n{line}\n")
    done, printed = run_pbem("simulate", "--game", "bodyslam", file, file, "--games", "1")
    assert (done, line in printed) == (status, bool(status))
