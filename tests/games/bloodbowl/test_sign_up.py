"""Sign-ups, pasted roster tables, and changes before the first game."""

import textwrap
from collections import Counter
from dataclasses import replace

import pytest

from pbem.engine.reading import Line, lines_of
from tests.games.bloodbowl.teams import GAME, read, roster_of, sign_up

HEADER = "No Name R DK MA CS TS ST TH WD AT CL EXP INJ"
ROWS = [
    "1 Ann Anvil H 4 3 3 3 3 1 1 7 0 none",
    "2 Mr T D 3 4 3 3 4 1 1 9 0 none",
    "3*Nessa Longarm H 4 3 4 3 3 1 1 7 0 none",
    "4*Agent 99 H 5 3 3 3 3 1 1 7 0 none",
    *(f"{number} H 4 3 3 3 3 1 1 7 0 none" for number in range(5, 9)),
    "9*Doorstop H D 3 3 4 3 3 1 1 7 0 none",
    *(f"{number} Wall No {number} H D 3 3 3 3 3 1 1 7 0 none" for number in range(10, 14)),
    "14*Old Boot H K 4 4 3 3 2 1 1 7 0 none",
    "15 Stumpy D K 3 4 3 3 3 1 1 9 0 none",
]


def figures(player):
    return " ".join(map(str, player.stats.values()))


def change(text, roster):
    return GAME.read_roster_changes(lines_of(text), roster)


@pytest.mark.parametrize(
    ("race", "squad"),
    [
        ("Human", {"human": 15}),
        ("half orcs", {"half_orc": 15}),
        ("Dwarves", {"dwarf": 15}),
        ("HALFLING", {"halfling": 15}),
        ("Orc", {"orc": 15}),
        ("Elves", {"elf": 15}),
        ("dark-elf", {"dark_elf": 15}),
        ("Hobgoblins.", {"hobgoblin": 15}),
        ("Skeletons and Zombies", {"skeleton": 8, "zombie": 7}),
        ("Skeletons & a Mummy", {"mummy": 1, "skeleton": 14}),
        ("Skeletons and 4 ghouls", {"ghoul": 4, "skeleton": 11}),
        ("Chaos All Stars", {"ogre": 2, "troglodyte": 1, "troll": 1, "goblin": 12}),
    ],
)
def test_team_and_race_are_enough(race, squad):
    players = roster_of(race).players
    assert list(Counter(player.race for player in players).items()) == list(squad.items())
    assert len({player.name for player in players}) == len(players)


def test_a_fuller_sign_up():
    reading = sign_up(
        "JOIN spring\nTEAM: Riverside Rotters\nRACE: Human\nPLAYER 3: Nessa Longarm, +TS\n"
        "PLAYER 9: Doorstop, defender, +TS\nPLAYER 12: Stumpy, Dwarf\n"
        "PLAYER 14: Old Boot, kicker, +CS\n\nJill\nTeam Leader, Accounts"
    )
    (entry,) = reading.value
    assert (entry.name, reading.errors) == ("Riverside Rotters", [])
    assert [
        (p.name, p.role, figures(p)) for p in entry.roster.players if p.number in (3, 9, 12, 14)
    ] == [
        ("Nessa Longarm", None, "4 3 4 3 3 1 1 7"),
        ("Doorstop", "defender", "3 3 4 3 3 1 1 7"),
        ("Stumpy", None, "3 4 3 3 4 1 1 9"),
        ("Old Boot", "kicker", "4 4 3 3 2 1 1 7"),
    ]
    assert ["1 extra point unspent" in warning.message for warning in reading.warnings] == [True]


@pytest.mark.parametrize(
    "text",
    [
        "team: Ash Vale\nrace: orcs\nplayer #2: Big Al, hobgoblin, defender, +ma, +ma",
        "- *TEAM:* Ash Vale\n- *RACE*: Orc\n- **PLAYER 2: Big Al (Hobgoblin) defender +2 MA**",
        "Team name = Ash Vale\nRace = Orc\nPlayer 2 - Big Al - Hobgoblin - defender - MA+2",
        "TEAM\tAsh Vale\t\nRACE\tOrc\t\nPLAYER 2\tBig Al\tHobgoblin\tdefender\t+MA +MA",
        "TEAM:;Ash Vale;;\nRACE:;Orc;;\nPLAYER 2:;Big Al;Hobgoblin;defender;+MA;+MA",
        "| TEAM | Ash Vale |\n| RACE | Orc |\n"
        "| PLAYER 2 | Big Al | Hobgoblin | defender | +MA+MA |",
        '"TEAM: Ash Vale"\n"RACE: Orc"\n"PLAYER 2: Big Al, Hobgoblin, defender, +MA, +MA"',
        "1. TEAM Ash Vale\n2. RACE Orc\n3. PLAYER 2 Big Al, Hobgoblin,\ndefender, +MA, +MA",
        "JOIN springTEAM: Ash ValeRACE: OrcPLAYER 2: Big Al, Hobgoblin, defender, "
        "+2MASent from my Galaxy",
        "team: Ash Vale race: Orc player 2: Big Al, Hobgoblin, defender, +MA x2",
        "TEAM:\nAsh Vale\nRACE:\nOrc\nPLAYER 2: Big Al, Hobgoblin, defender\nPLAYER 2: +MA +MA",
    ],
)
def test_other_ways_to_type_a_sign_up(text):
    reading = sign_up(text)
    (entry,) = reading.value
    player = entry.roster.players[1]
    assert (reading.errors, entry.name, entry.roster.kind) == ([], "Ash Vale", "orc")
    assert (player.name, player.role, figures(player)) == ("Big Al", "defender", "5 3 2 3 4 1 1 6")
    assert not read(text).found


@pytest.mark.parametrize(
    "name",
    [
        "<i>Tag</i> & {{7*7}}",
        "Zoë's Ünits",
        "Score 1-0 OFF=Wasp",
        "Master Race: Redux",
        "C++ (old) A+",
        "*Stars*",
        "49ers",
        'Al "Boot" Ng',
        "Kicker of Elves",
    ],
)
def test_names_may_hold_anything(name):
    text = f"TEAM: {name}\nRACE: Human\nPLAYER 1: {name}, +MA\nPLAYER 2: {name}"
    reading = sign_up(text)
    (entry,) = reading.value
    assert reading.errors == []
    assert [entry.name, *(player.name for player in entry.roster.players[:2])] == [name] * 3
    assert not read(text).found


def test_quotes_protect_a_name():
    roster = roster_of(players='PLAYER 1: "Smith, Jr.", kicker\nPLAYER 2: "Dwarf"')
    assert [(p.name, p.race) for p in roster.players[:2]] == [
        ("Smith, Jr.", "human"),
        ("Dwarf", "human"),
    ]


@pytest.mark.parametrize(
    ("race", "typed", "name"),
    [
        ("Chaos", '"Trog"', "Trog"),
        ("Chaos", "Trog, Troll", "Trog"),
        ("Chaos", "Trogdor", "Trogdor"),
        ("Human", "Hob", "Hob"),
    ],
)
def test_a_name_like_a_race_stands_where_it_cannot_mean_one(race, typed, name):
    assert roster_of(race, f"PLAYER 1: {typed}").players[0].name == name


def test_a_name_that_ends_like_a_race_is_warned_of():
    (warning, _) = sign_up("TEAM: A\nRACE: Chaos\nPLAYER 1: Big Trog").warnings
    assert "If you meant Troglodyte" in warning.message


def test_extra_points_can_make_a_kicker():
    assert roster_of("Hobgoblin", "PLAYER 1: kicker, +CL").players[0].role == "kicker"


def test_a_dwarf_defends_for_free():
    assert figures(roster_of("Dwarf", "PLAYER 1: defender").players[0]) == "3 4 3 3 4 1 1 9"


@pytest.mark.parametrize(
    ("race", "line", "says"),
    [
        ("Human", "PLAYER 1: Orc", "Choose Human, Dwarf, Elf or Halfling"),
        ("Elf", "PLAYER 1: Dark Elf", "Dark Elves can't play"),
        ("Chaos", "PLAYER 5: Troll", "Choose Goblin"),
        ("Chaos", "PLAYER 1: Goblin", "Choose Ogre, Troglodyte or Troll"),
        ("Skeletons and Mummy", "PLAYER 2: Mummy", "Choose Skeleton"),
        ("Human", "PLAYER 16: Extra", "1 to 15"),
        ("Human", "PLAYER 1: +5 MA", "5 extra points, and a team has 4"),
        ("Chaos", "PLAYER 1: +MA, +ST", "only 1 extra point each"),
        ("Skeletons and Ghouls", "PLAYER 4: +MA", "no extra points"),
        ("Skeletons and Zombies", "PLAYER 15: +MA", "no extra points"),
        ("Dark Elf", "PLAYER 1: defender", "refuse"),
        ("Halfling", "PLAYER 1: kicker", "needs ST 3 and CL 7, and #1 has ST 2 and CL 6"),
        ("Human", "PLAYER 1: kicker, defender", "Nobody is both"),
        ("Human", "PLAYER 1: Al, defnder", "Did you mean defender?"),
        ("Human", "PLAYER 1: Al, TS", "Did you mean +TS?"),
        ("Human", "PLAYER 1: Al +TX", "Unknown stat 'TX'"),
        ("Human", "PLAYER 1: Elf, Dwarf", "one race"),
        ("Chaos", "PLAYER 1: Trog", "Did you mean Troglodyte? Write that in full. If 'Trog'"),
        ("Chaos", "PLAYER 1: trogs, +MA", "Did you mean Troglodyte?"),
        ("Chaos", "PLAYER 1: Tro", "Did you mean Troglodyte or Troll?"),
        ("Chaos", "PLAYER 1: Oger", "Did you mean Ogre?"),
        ("Chaos", "PLAYER 1: a Troll", "Did you mean Troll?"),
        ("Chaos", "PLAYER 1: Y", "Did you mean Troglodyte?"),
        ("Orc", "PLAYER 1: Hob", "Did you mean Hobgoblin?"),
        ("Human", "PLAYER 1: Dwarfs", "Did you mean Dwarf?"),
        ("Human", "PLAYER 1: Hobbit", "Did you mean Halfling?"),
        ("Human", "PLAYER 1: Def", "Did you mean defender?"),
        ("Human", "PLAYER 1: Kiker", "Did you mean kicker?"),
        ("Human", "PLAYER 1: TS", "Did you mean +TS?"),
        ("Human", "PLAYR 1: Al", "Did you mean PLAYER?"),
        ("Human", "PLAYER: Al", "needs a number"),
        ("Human", "PLAYER 1:", "needs a name"),
        ("Human", f"PLAYER 1: {'Al' * 21}", "too long"),
        ("Human", "TEAM: Another", "second TEAM"),
    ],
)
def test_an_illegal_player_line(race, line, says):
    (error,) = sign_up(f"TEAM: Test\nRACE: {race}\n{line}").errors
    assert error.line == 3
    assert says in error.message


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("TEAM: A", "needs a race"),
        ("RACE: Orc", "needs a name"),
        ("TAEM: A\nRACE: Orc", "Did you mean TEAM?"),
        ("TEAM: A\nRCAE: Orc", "Did you mean RACE?"),
        ("TEAM: A\nRACE: Hunam", "Did you mean Human?"),
        ("TEAM: A\nRACE: Goblin", "Did you mean Chaos?"),
        ("TEAM: A\nRACE: Undead", "Skeletons and Mummy"),
        ("TEAM: A\nRACE: Orc\nPLAYER 1: Al\nPLAYER 1: Bo", "given twice"),
        (
            "TEAM: A\nRACE: Skeletons and Zombies\n"
            + "".join(f"PLAYER {number}: Skeleton\n" for number in range(9, 16)),
            "at least one Zombie",
        ),
        (" ".join([HEADER, *ROWS]), "Add a line such as 'TEAM:"),
    ],
    ids=lambda text: text[:30],
)
def test_a_faulty_sign_up(text, says):
    (error,) = sign_up(text).errors
    assert says in error.message


def test_chat_and_orders_are_no_sign_up_and_no_change():
    text = (
        "Team talk at six.\nRace you there!\nPlayer 3 was great\nRate: 5\nLINEUP 1 2 3 4 5 6 7 8 9"
    )
    assert not sign_up(text).found
    assert not change(text, roster_of()).found


@pytest.mark.parametrize(
    "table",
    [
        " ".join(["A new team", HEADER, *ROWS]),
        textwrap.fill(" ".join([HEADER, *ROWS]), 47),
        "\n".join([HEADER, *ROWS]),
        "\n\n".join(row.removesuffix(" none") for row in ROWS),
        "\n".join(row.replace(" ", "\t") for row in [HEADER, *ROWS]),
        "\n".join(f"| {row.replace(' H ', ' | Human | ')} |" for row in ROWS),
    ],
    ids=["run-on", "wrapped", "rows", "bare", "tabs", "bars"],
)
def test_a_pasted_table_is_a_sign_up(table):
    text = f"TEAM: Printed\n{table}\nScore *-* OFF=Wasp"
    reading = sign_up(text)
    assert (reading.errors, reading.warnings) == ([], [])
    players = reading.value[0].roster.players
    assert all(f" {figures(p)} 0 " in row for p, row in zip(players, ROWS, strict=True))
    assert [player.name for player in players[:4]] == [
        "Ann Anvil",
        "Mr T",
        "Nessa Longarm",
        "Agent 99",
    ]
    assert [player.role for player in players[7:]] == [None, *["defender"] * 5, "kicker", "kicker"]
    assert [player.number for player in players if player.race == "dwarf"] == [2, 15]
    assert (len(read(text).value.plans), read(text).errors) == (1, [])


@pytest.mark.parametrize("race", [team.name for team in GAME.rules.teams.values()])
def test_our_own_sheet_can_be_pasted(race):
    roster = roster_of(race, "PLAYER 5: +MA")
    rows = GAME.sheet("Test", roster)[0].rows
    reading = sign_up("TEAM: Test\n" + "\n".join("  ".join(map(str, row)) for row in rows))
    assert (reading.errors, reading.value[0].roster) == ([], roster)


@pytest.mark.parametrize("joiner", ["\n", " "])
@pytest.mark.parametrize(
    ("row", "says"),
    [
        ("5 H 4 3 3 3 3 1 1 8 0 none", "5 extra points"),
        ("5 H 3 3 3 3 3 1 1 7 0 none", "at least MA 4"),
        ("5 H 4 3 3 3 3 1 1 7 9 arm broken", "EXP 0"),
        ("5 O 4 3 3 3 4 1 1 7 0 none", "Orcs can't play"),
        ("5 H 4 3 3 3 1 1 7 0 none", "A row of the table needs"),
        ("5 Q 4 3 3 3 3 1 1 7 0 none", "A row of the table needs"),
    ],
)
def test_a_faulty_row(row, says, joiner):
    (error,) = sign_up("TEAM: A\n" + joiner.join([HEADER, *ROWS[:4], row, *ROWS[5:]])).errors
    assert says in error.message


def test_points_can_be_spent_until_the_first_game():
    roster = roster_of(players="PLAYER 1: Al, defender, +MA, +ST")
    changed = change("Thanks!\nPLAYER 1: +ST\nPLAYER 2: Bo, kicker, +CL", roster).value
    assert [(p.name, p.role, figures(p)) for p in changed.players[:2]] == [
        ("Al", "defender", "4 3 3 5 3 1 1 7"),
        ("Bo", "kicker", "4 3 3 3 2 1 1 8"),
    ]
    assert changed.players[2:] == roster.players[2:]
    assert figures(change("PLAYER 1: no role", changed).value.players[0]) == "5 3 3 5 3 1 1 7"
    assert "5 extra points" in change("PLAYER 3: +MA", changed).errors[0].message
    late = change("PLAYER 1: +ST", replace(roster, games_played=1))
    assert "after a team's first game" in late.errors[0].message


def test_a_whole_sign_up_is_no_change_and_a_change_is_no_sign_up():
    assert not change("TEAM: A\nRACE: Orc\nPLAYER 1: +MA", roster_of()).found
    assert not sign_up("PLAYER 1: +MA").found


def test_a_point_outside_a_player_line_is_not_dropped_in_silence():
    assert "PLAYER 3" in change("3: Nessa, +TS", roster_of()).errors[0].message
    assert "PLAYER 3" in sign_up("TEAM: A\nRACE: Orc\nGive Nessa +TS").warnings[0].message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("PLAYER 2: Big Al, +MASent from my Galaxy", ["Sent from my Galaxy"]),
        ("Bench him but PLAYER 2: +MA", ["Bench him but"]),
        ("Score *-* OFF=Wasp PLAYER 2: +MA", []),
        (f"{HEADER} {ROWS[0]} Captain", ["Captain"]),
        (f"{HEADER}\n1 Ann Anvil H 4 3 3\n3 3 1 1 7 0 none", []),
        ("PLAYER 2: Big Al,\ndefender", []),
    ],
)
def test_other_words_on_a_sign_ups_line_are_passed_over(text, words):
    reading = sign_up(f"TEAM:\nAsh Vale\nRACE: Human\n{text}")
    assert (reading.errors, reading.taken) == ([], set(range(1, text.count("\n") + 5)))
    assert reading.passed_over == [Line(4, one) for one in words]


def test_chat_under_a_table_is_no_injury():
    reading = sign_up("TEAM: A\n1 Ann H 4 3 3 3 3 1 1 7 0\nDead keen to start")
    assert (reading.errors, reading.taken) == ([], {1, 2})


def test_a_player_line_may_follow_other_words():
    text = "Score *-* OFF=Wasp and also PLAYER 3: +TS"
    assert change(text, roster_of()).value.players[2].points == ("TS",)
    assert read(text).value.plans[0].offense == "wasp"
