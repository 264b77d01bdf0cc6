"""The rule books' own spellings, and what mail apps make of ours, mean the same as ours."""

import pytest

from pbem.engine.catalogue import find_game
from pbem.engine.dice import Dice
from pbem.engine.reading import lines_of

CHAOS = "TEAM: Gore\nRACE: Chaos\n"
DOLLY = "WRESTLER: Dolly\nBUILD: Brawler\n"
WASP = "Score *-* OFF=Wasp DEF=Stop"


def game(key):
    return find_game(key).from_preset()


def orders(key, text):
    return game(key).read_orders(lines_of(text), None)


@pytest.mark.parametrize(
    ("key", "typed", "ours"),
    [
        ("shockwave", "ALWAYS: PLAY=Choice: HEAT Quality", "ALWAYS: PLAY=Choice Heat"),
        ("shockwave", "ALWAYS: KEEP=SIEZE THE MOMENT", "ALWAYS: KEEP=Seize"),
        ("shockwave", "always: play=sieze, TURN IT ON!", "ALWAYS: PLAY=Seize, Turn It On"),
        (
            "shockwave",
            "WHEN stunned PLAY=Nullify: PHYSICAL Quality, Choice:Physical",
            "WHEN stunned: PLAY=Nullify Physical, Choice Physical",
        ),
        (
            "shockwave",
            "ALWAYS: PLAY=Seize,\nNullify: HEAT Quality, Choice:\nHEAT\nQuality",
            "ALWAYS: PLAY=Seize, Nullify Heat, Choice Heat",
        ),
        ("wrestleplanet", "always: finish=submission", "ALWAYS: FINISH=submit"),
        ("wrestleplanet", "ALWAYS: FINISH=pins STYLE=Diving", "ALWAYS: FINISH=pin STYLE=dive"),
        ("wrestleplanet", "ALWAYS: FINISH=submissions", "ALWAYS: FINISH=submit"),
        ("bodyslam", "ALWAYS: OPEN=test of strength WORK=legs", "ALWAYS: OPEN=strength WORK=leg"),
        ("bodyslam", "ALWAYS: OPEN=collar-and-elbow tieup", "ALWAYS: OPEN=tieup"),
        ("bloodbowl", "Score - OFF=Wasp DEF=Stop", WASP),
        ("bloodbowl", "Score  –  OFF=Wasp DEF=Stop", WASP),
        ("bloodbowl", "score—off=wasp def=stop", WASP),
        ("bloodbowl", "Score: _-_ DEF=Stop OFF=Wasp", WASP),
        ("bloodbowl", "Score -\nOFF=Wasp DEF=Stop", WASP),
        ("bloodbowl", "Score - Wasp / Stop", WASP),
        ("bloodbowl", "Score - 1-0 OFF=Wasp", "Score 1-0 OFF=Wasp"),
    ],
)
def test_orders(key, typed, ours):
    reading = orders(key, typed)
    assert (reading.errors, reading.passed_over) == ([], [])
    assert reading.taken == {line.number for line in lines_of(typed)}
    assert reading.value == orders(key, ours).value


@pytest.mark.parametrize(
    ("key", "typed", "message"),
    [
        ("bloodbowl", "Score 2- OFF=Wasp DEF=Stop", "Unknown score '2-'. Did you mean 2-*?"),
        ("bloodbowl", "Score -2 OFF=Wasp DEF=Stop", "Unknown score '-2'. Did you mean *-2?"),
        ("shockwave", "ALWAYS: PLAY=Choice", "could be Choice Heat or Choice Physical"),
    ],
)
def test_what_has_two_meanings_is_queried(key, typed, message):
    (error,) = orders(key, typed).errors
    assert message in error.message


@pytest.mark.parametrize("chat", ["What a score - off to the pub", "Score - charge!"])
def test_a_dash_in_chat_is_no_score(chat):
    assert not orders("bloodbowl", chat).found


@pytest.mark.parametrize(
    ("key", "start", "typed", "ours"),
    [
        ("bloodbowl", CHAOS, "PLAYER 3: Orge", "PLAYER 3: Ogre"),
        ("bloodbowl", CHAOS, "PLAYER 1: Al, Trog", "PLAYER 1: Al, Troglodyte"),
        ("bloodbowl", CHAOS, "PLAYER 5: Al, Defensive Player", "PLAYER 5: Al, defender"),
        ("bloodbowl", CHAOS, "PLAYER 5: Al, +Combat Skill", "PLAYER 5: Al, +CS"),
        (
            "wrestleplanet",
            "WRESTLER: Dolly\nBUILD: standard\n",
            "Die Chain: [d4, d4, d8, d12, d12]\nSignature Move: Fuse",
            "CHAIN: 2d4 d8 2d12\nSIGNATURE: Fuse",
        ),
        ("bodyslam", DOLLY, "Defences: Block, Dodge", "DEFENSES: Block, Dodge"),
        ("shockwave", "WRESTLER: Al\nBUILD: Giant\n", "SPECIALITY Drop, 1", "SPECIALTY: Drop, 1"),
    ],
)
def test_sign_ups(key, start, typed, ours):
    read, usual = (game(key).read_sign_up(lines_of(start + one), Dice(1)) for one in (typed, ours))
    assert not read.errors
    assert (read.value, read.taken) == (usual.value, usual.taken)
