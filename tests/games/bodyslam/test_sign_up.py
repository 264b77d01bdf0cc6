"""Sign-ups as coaches type them."""

from dataclasses import replace

import pytest

from pbem.engine.reading import lines_of
from tests.games.bodyslam.wrestlers import GAME, RULES, built, sign_up

FULL = """WRESTLER: Mad Dog Malone
WEIGHT: 255
HEIGHT: 6'3"
PERSONA: heel
ATTRIBUTES: STR 55, TEC 50, BRA 70,
  AGI 35, SAV 60, STA 55, TOU 65
ARSENAL: Punch, Forearm Smash, Feint,
  Clothesline, DDT, Lariat, Body Slam,
  Powerslam, Bearhug, Suplex
DEFENSES: Block, Play Possum
BONUSES: Punch +10, Clothesline +10
FINISHER: Lariat
FINISHER NAME: Last Call
VARIATION: head
MANAGER: Slick Eddie
"""
MALONE = replace(built("Brawler").roster, finisher_name="Last Call", height=75)


def roster(text):
    reading = sign_up(text)
    assert reading.errors == []
    (one,) = reading.value
    return one.roster


def faults(text):
    return [str(error) for error in sign_up(text).errors]


def flyer(*lines):
    return "\n".join(["WRESTLER: Kid", "BUILD: Flyer", *lines])


def test_the_full_form():
    assert roster(FULL) == MALONE
    assert sign_up(FULL).value[0].name == "Mad Dog Malone"


@pytest.mark.parametrize("build", sorted(RULES.builds))
def test_each_build_is_legal_as_a_full_form(build):
    one = RULES.builds[build]
    lists = f"ARSENAL: {', '.join(one.arsenal)}\nDEFENSES: {', '.join(one.defenses)}"
    reading = sign_up(f"wrestler: A\nbuild: {build.lower()}\n{lists}")
    assert reading.errors + reading.warnings == []
    assert reading.value[0].roster == built(build).roster


@pytest.mark.parametrize(
    ("typed", "retyped"),
    [
        ("Body Slam,\n  Powerslam", "Body\nSlam, power-slam"),
        ("Punch, Forearm Smash, Feint,", "\n- Punch\n- Forearm Smash\n- Feint"),
        ("Punch, Forearm Smash, Feint,", "1. punches 2. forearm 3. feint;"),
        ("Bearhug, Suplex", "bear hug and a vertical suplex."),
        ("DDT", "D.D.T."),
        ("STR 55, TEC 50, BRA 70,", "\nSTR: 55\nTEC=50\nBrawling 70"),
        ("STR 55, TEC 50, BRA 70,", "55 str, tec50 / BRA - 70,"),
        ("AGI 35", "DEX 35"),
        ("Punch +10, Clothesline +10", "+10 Punch, Clothesline (+ 10%)"),
        ("Punch +10, Clothesline +10", "Punch 10 Clothesline\n+10"),
        ("DEFENSES: Block, Play Possum", "Defences: block & possum"),
        ("255", "255 lbs."),
        ("255", "115.7 kg"),
        ("6'3\"", "6’ 3”"),
        ("6'3\"", "6 ft 3 in"),
        ("6'3\"", "1,90 m"),
        ("6'3\"", "191cm"),
        ("Slick Eddie", "Slick Eddie\nSent from my iPhone"),
        ("WRESTLER", "Hi all,\n\nWrestler"),
        ("Slick Eddie", "Slick Eddie\nALWAYS: MANAGER=yes\n\nCheers,\nSam"),
    ],
)
def test_other_ways_to_type_it(typed, retyped):
    assert typed in FULL
    assert roster(FULL.replace(typed, retyped)) == MALONE


def test_a_list_under_the_last_key_wraps_and_stops_at_a_signature():
    assert roster(flyer("DEFENSES: Block, Play", "Possum", "Sam Catch Jones")).defenses == (
        "Block",
        "Play Possum",
    )


def test_every_maneuver_is_found_by_each_of_its_spellings():
    for name, maneuver in RULES.maneuvers.items():
        for spelling in (name, *maneuver.also):
            errors = faults(flyer(f"BONUSES: {spelling.upper()} +5"))
            assert not errors or any(name in error for error in errors)
            assert not any("Unknown" in error or "Say which" in error for error in errors)


def test_other_keys_change_a_build_and_unspent_points_are_kept():
    changed = roster(flyer("PERSONA: heel", "ATTRIBUTES: STA 60", "MANAGER: Aunt Vera"))
    assert (changed.persona, changed.manager, changed.attributes["STA"]) == (
        "heel",
        "Aunt Vera",
        60,
    )
    assert changed.points == built("Flyer").roster.points + 5 - 2
    assert roster("WRESTLER: A\nBUILD: Brawler\nMANAGER: none").points == 2


def test_names_are_text():
    name = "<i>Tag</i> & {{7*7}} Ñ"
    reading = sign_up(f"WRESTLER: {name}\nBUILD: Brawler\nFINISHER NAME: {name}\nMANAGER: {name}")
    (one,) = reading.value
    assert (one.name, one.roster.finisher_name, one.roster.manager) == (name, name, name)


def test_one_mail_signs_up_several():
    reading = sign_up(f"{FULL}\n{flyer()}")
    assert [one.name for one in reading.value] == ["Mad Dog Malone", "Kid"]


def test_every_fault_is_listed_at_once():
    assert faults(
        "WRESTLER: Oops\nWEIGHT: 130\nPERSONA: hel\n"
        "ATTRIBUTES: STR 80, TEC 52, BRA 80, AGI 80, SAV 30, STA 30, TOU 30\n"
        "ARSENAL: Punch, Punch, Dodge, Low Blow, Lariat, Spear, Moonsault, Suplx\n"
        "DEFENSES: Block\nBONUSES: Punch +10, Kick +15\nFINISHER: Punch"
    ) == [
        "Line 1: Add a line such as 'VARIATION: head'.",
        "Line 3: Unknown persona 'hel'. Did you mean heel?",
        "Line 4: At 130 lb, STR can be 50 at most, and not 80.",
        "Line 4: TEC can be 30, 35, 40, 45, 50, 55, 60, 65, 70, 75 or 80, and not 52.",
        "Line 4: The attributes cost 66 points, and at 130 lb you have 59. Lower one of "
        "ATTRIBUTES: STR 80, TEC 52, BRA 80, AGI 80, SAV 30, STA 30, TOU 30.",
        "Line 5: Unknown maneuver 'Suplx'. Did you mean Suplex?",
        "Line 5: Punch is there more than once. Each maneuver must be different.",
        "Line 5: Dodge is a defensive maneuver. It belongs under DEFENSES.",
        "Line 5: Low Blow takes no place in an arsenal: a strategy calls for it. Choose another.",
        "Line 5: At most 2 maneuvers may be of level IV, and 3 do: Lariat, Spear and Moonsault.",
        "Line 6: Choose 2 defenses, and not 1.",
        "Line 7: Punch is the finisher, which takes no skill bonus.",
        "Line 7: A bonus goes in steps of 5 up to +10, and Kick would have +15.",
        "Line 7: The bonuses add up to 25, and you have 20.",
        "Line 8: A finisher must be of level III or more, and Punch is I.",
    ]


@pytest.mark.parametrize(
    ("typed", "retyped", "fault"),
    [
        ("255", "99", "WEIGHT can be 100 to 375 lb, and not '99'."),
        ("255", "9" * 5000, "WEIGHT can be 100 to 375 lb"),
        ("6'3\"", "tall", "HEIGHT is 4 to 8 feet"),
        (", TOU 65", "", "Give TOU too. The least is 30."),
        ("TOU 65", "TOU", "Give TOU a number"),
        ("TOU 65", "TOU 65, TOU 60", "TOU is given twice."),
        ("TOU 65", "TOU 6.5", "'6.5' is not a number that fits here."),
        ("TOU 65", "TUO 65", "Unknown attribute 'TUO'. Did you mean TOU?"),
        ("TOU 65", "TOU 70", "The attributes and the manager cost 53 points"),
        (", Suplex", "", "An arsenal has 10 maneuvers, and this one has 9."),
        ("Suplex", "Germen Suplex", "Did you mean German Suplex?"),
        ("Suplex", "Xyzzy", "Send RULES maneuvers for the list."),
        ("Suplex", "Suplex +10", "Suplex takes no number here."),
        ("Suplex", "Kick", "At most 4 maneuvers may use BRA"),
        ("Suplex", "Moonsault", "At most 2 maneuvers may have the W bonus"),
        ("Feint", "Taunt", "at least 3 maneuvers of level I, and this one has 2."),
        ("Play Possum", "Kick", "Kick can't be one of your defenses."),
        (
            "Punch +10",
            "Dodge +10",
            "not one of your maneuvers, which are Block and Play Possum",
        ),
        ("Punch +10", "Punch -5", "Punch would have -5."),
        ("Punch +10", "+10", "Say which maneuver the +10 is for."),
        ("FINISHER: Lariat", "FINISHER: Spear", "The finisher, Spear, is not in the arsenal."),
        ("FINISHER: Lariat", "FINISHER: Lariat, DDT", "Name one maneuver"),
        ("head", "neck", "Choose from head, arm, body or leg."),
        ("Slick Eddie", "x" * 41, "is too long"),
    ],
)
def test_one_fault_gives_one_message(typed, retyped, fault):
    (found,) = faults(FULL.replace(typed, retyped))
    assert fault in found


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("WRESTLER: Kid", "Add a BUILD (Brawler, Flyer, Power or Technician)"),
        ("WRESTLER: Kid\nBUILD: Flier", "Unknown build 'Flier'. Did you mean Flyer?"),
        (flyer("ATTRIBUTES: AGI 80, STA 55"), "That bonus came with the BUILD"),
        (flyer("WEIGHT: 250"), "Line 3: At 250 lb, AGI can be 65 at most"),
    ],
)
def test_faults_of_the_short_form(text, fault):
    assert fault in faults(text)[0]


def test_unspent_bonuses_bring_a_warning():
    (warning,) = sign_up(flyer("BONUSES: Kick +5")).warnings
    assert warning.message == "15 points of bonuses are unspent, and are lost."


@pytest.mark.parametrize(
    "text", ["Good luck all!\n\nSam\nManager: Accounts", "ALWAYS: MANAGER=yes", "RAISE: STR 60"]
)
def test_other_mail_is_no_sign_up(text):
    assert not sign_up(text).found


def test_a_sign_up_is_no_strategy():
    assert not GAME.read_orders(lines_of(FULL), None).found
