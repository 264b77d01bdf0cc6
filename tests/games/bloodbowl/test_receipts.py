"""Standing orders, and what a coach is told about them."""

import textwrap

import pytest

from tests.games.bloodbowl.teams import FULL_LINEUP, GAME, altered, orders_of, read, roster_of

WHOLE = "*-* OFF=Spiral DEF=Trap"
STANDING = orders_of(
    "LINEUP: 3 2 1\nScore 1-2 OFF=Wasp DEF=Target #7 then TO\nScore 2-* OFF=Spiral\n"
    "GAME 2\nLINEUP: 1 2\nScore ahead DEF=Stop"
)


def warnings(text, roster):
    return [problem.message for problem in GAME.review_orders(orders_of(text), roster)]


def test_a_new_lineup_leaves_the_plans():
    merged, dropped = GAME.merge_orders(STANDING, orders_of("LINEUP: 9 8"))
    assert (merged.lineups, merged.plans) == ({None: (9, 8), 2: (1, 2)}, STANDING.plans)
    assert dropped == []


def test_a_whole_set_leaves_the_lineup_and_each_dropped_plan_is_named():
    new = orders_of("Score 2-* DEF=Kill\nScore *-* OFF=Wasp DEF=Stop")
    merged, dropped = GAME.merge_orders(STANDING, new)
    assert (merged.lineups, merged.plans) == (STANDING.lineups, new.plans)
    assert dropped == [
        "Dropped: your plan for 1-2, which was Wasp and Target #7 then TO.",
        "Dropped: Spiral, from your plan for 2-*.",
        "Dropped: your plan for game 2, ahead, which was Stop.",
    ]
    assert not read("\n".join(dropped)).found


@pytest.mark.parametrize(
    ("old", "new", "dropped"),
    [
        ("*-* OFF=Wasp DEF=Stop", "*-* OFF=Spiral", []),
        ("*-* OFF=Wasp DEF=Stop", WHOLE, []),
        ("1-0 DEF=Target #7 then Kill", "1-0 DEF=Kill", ["Target #7, from your plan for 1-0"]),
        (
            "GAME 2\n0-0 OFF=Wasp DEF=Stop",
            f"{WHOLE}\nGAME 2\n0-0 DEF=Stop",
            ["Wasp, from your plan for game 2, 0-0"],
        ),
        ("*-* OFF=Wasp", "GAME 2\n*-* OFF=Wasp", []),
        ("LINEUP: 2 1", f"{WHOLE}\nGAME 1\nLINEUP: 3 1", ["your lineup for both games"]),
        ("", "*-* OFF=Wasp DEF=Stop", []),
    ],
)
def test_all_that_new_orders_take_away_is_named(old, new, dropped):
    _, remarks = GAME.merge_orders(orders_of(old), orders_of(new))
    assert remarks == [f"Dropped: {one}." for one in dropped]
    for width in range(20, 80, 3):
        assert read(textwrap.fill(" ".join(remarks), width)).value is None


def test_orders_in_words():
    assert GAME.describe_orders(STANDING, None) == [
        "Players go on in this order: 3, 2, 1.",
        "In game 2 only, players go on in this order: 1, 2.",
        "At 1-2 you attack with Wasp and defend with Target #7, then TO.",
        "With your own score on 2 you attack with Spiral.",
        "In game 2 only, when ahead you defend with Stop.",
        "Wherever that leaves a gap, you play what suits your roster.",
    ]
    assert GAME.describe_orders(GAME.default_orders(), None) == [
        "Players go on by number.",
        "Until you send a plan, you play one that suits your roster.",
    ]


@pytest.mark.parametrize("sentence", GAME.describe_orders(STANDING, None)[:-1])
def test_a_pasted_receipt_is_answered_with_the_right_form(sentence):
    reading = read(f"  - {sentence}")
    assert reading.value is None
    assert ["receipt's wording" in error.message for error in reading.errors] == [True]


def test_sound_orders_draw_no_warning():
    roster = roster_of("Chaos", "PLAYER 3: kicker")
    assert warnings("Score 0-0 OFF=Poodle\nScore *-* OFF=Dunking", roster) == []


def test_offenses_that_cannot_work_are_warned_of_once():
    text = "0-0 OFF=Poodle\n1-0 OFF=Poodle\n*-* OFF=Dunking"
    poodle, dunking = warnings(text, roster_of())
    assert "without a kicker" in poodle
    assert "Ogre and Goblin" in dunking


def test_a_short_lineup_is_warned_of_by_the_review_alone():
    text = "LINEUP: 1 2 3 4 5 6 7 8 9 10 11 12 14"
    assert read(text, roster_of()).warnings == []
    assert warnings(text, roster_of()) == [
        "Your lineup is short, so it is filled up in number order with #13 and #15."
    ]


def test_injured_starters_are_warned_of_but_not_injured_reserves():
    roster = altered(roster_of(players="PLAYER 2: Ann"), [2, 14], injury="arm", games_out=2)
    assert warnings(f"LINEUP: {FULL_LINEUP}", roster) == [
        "#2 Ann is out for 2 games with a broken arm, so the next fit player starts."
    ]


def test_a_lineup_from_a_larger_squad_is_warned_of():
    assert "no #16" in warnings(f"LINEUP: 16 {FULL_LINEUP}", roster_of())[0]


@pytest.mark.parametrize(
    ("hurt", "warning"),
    [
        ([1, 2, 3, 4, 5, 6, 15], "You have only 8 fit players."),
        (range(11, 16), "You have only 10 fit players."),
        (range(2, 16), "You have only 1 fit player."),
        (range(1, 16), "You have no fit players."),
    ],
)
def test_too_few_fit_players_are_said_once_and_no_substitute_is_promised(hurt, warning):
    assert warnings("", altered(roster_of(), hurt, injury="leg", games_out=2)) == [warning]


def test_a_short_team_hears_who_is_back_for_its_second_game():
    roster = altered(roster_of(), range(1, 8), injury="leg", games_out=2)
    assert warnings("", altered(roster, range(1, 5), games_out=1)) == [
        "You have only 8 fit players. 4 will be back for game 2."
    ]


def test_eleven_fit_players_are_enough():
    found = warnings("", altered(roster_of(), range(1, 5), injury="leg", games_out=2))
    assert ["the next fit player starts" in warning for warning in found] == [True] * 4
