import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.engine.reading import Reading, lines_of
from pbem.engine.wrestling.forms import read_forms

MARTA = """\
WRESTLER: Iron Marta
PERSONA: face
QUALITIES: Powerful, Strong, Smart (early), Favorite (late)
SPECIALTY: Anvil Drop, 3
FINISHER: The Foundry"""
MALONE = """\
WRESTLER: Mad Dog Malone
WEIGHT: 255
PERSONA: heel
ATTRIBUTES: STR 55, TEC 50, BRA 70, AGI 35, SAV 60, STA 55, TOU 65
ARSENAL: Punch, Forearm Smash, Feint, Clothesline, DDT, Lariat, Body Slam,
  Powerslam, Bearhug, Suplex
DEFENSES: Block, Play Possum
BONUSES: Punch +10, Clothesline +10
FINISHER: Lariat
FINISHER NAME: Last Call
VARIATION: head
MANAGER: Slick Eddie"""
DOLLY = """\
WRESTLER: Dolly Dynamite
PERSONA: heel
CHAIN: d4 d4 d6 d8 d10
SPEED: 5
SIGNATURE: Short Fuse
FINISHER: Big Bang Driver"""

KEYS = [
    *["BUILD", "PERSONA", "QUALITIES", "SPECIALTY", "FINISHER", "FINISHER NAME", "WEIGHT"],
    *["ATTRIBUTES", "ARSENAL", "DEFENSES", "BONUSES", "VARIATION", "MANAGER"],
    *["CHAIN", "SPEED", "SIGNATURE"],
]

every_example = pytest.mark.parametrize("text", [MARTA, MALONE, DOLLY], ids=lambda t: t[10:14])


def read(text, **more):
    reading = Reading()
    forms = read_forms(lines_of(text), KEYS, reading, **more)
    values = [
        {"WRESTLER": form.name} | {key: entry.text for key, entry in form.entries.items()}
        for form in forms
    ]
    return values, [str(error) for error in reading.errors]


@every_example
@pytest.mark.parametrize(
    "retype",
    [
        str,
        lambda text: text.replace(": ", ":"),
        lambda text: text.replace(": ", " :  "),
        lambda text: text.replace(": ", "\t"),
        lambda text: text.replace(": ", " "),
        lambda text: text.replace(": ", " - "),
        lambda text: text.replace(": ", ":\n"),
        lambda text: text.replace("WRESTLER:", "*Wrestler:*"),
        lambda text: text.replace("PERSONA:", "2. persona:"),
        lambda text: text.replace("PERSONA:", "• Persona:"),
        lambda text: text.replace(", ", ",\n"),
        lambda text: text.replace("PERSONA", "and what a wrestler that is\nPERSONA"),
        lambda text: f"JOIN spring\nHello, here is mine:\n{text}\nSent from my iPhone",
        lambda text: f"{text}\nCheers,\nBo\nTel: 555-0100",
        lambda text: f"{text}\nWHEN hurt: FINISHER=buy\nALWAYS:\nMANAGER=yes",
    ],
)
def test_however_it_is_typed(text, retype):
    expected = dict(row.split(": ") for row in text.replace("\n  ", " ").split("\n"))
    assert read(retype(text)) == ([expected], [])


def test_several_wrestlers_in_one_mail():
    forms, errors = read(f"{MARTA}\n{DOLLY}")
    assert ([form["FINISHER"] for form in forms], errors) == (
        ["The Foundry", "Big Bang Driver"],
        [],
    )
    forms, _ = read("BUILD: a\nWRESTLER: Al\nBUILD: b\nWRESTLER: Bo")
    assert forms == [{"WRESTLER": "Al", "BUILD": "a"}, {"WRESTLER": "Bo", "BUILD": "b"}]


@pytest.mark.parametrize(
    "name", ["Always Angry", "When Pigs Fly", "BUILD: Me", "E=MC Hammer", "<i>Tag</i> & {{7*7}}"]
)
def test_names_hold_anything(name):
    assert read(f"WRESTLER: {name}\nFINISHER: {name}") == (
        [{"WRESTLER": name, "FINISHER": name}],
        [],
    )


def test_a_value_goes_on_only_where_the_game_knows_the_words():
    text = "WRESTLER: Al\nARSENAL: Body\nSlam\nAlfred"
    assert read(text, is_more_of=lambda _, more: more == "Slam")[0][0]["ARSENAL"] == "Body Slam"


def test_a_signature_is_never_a_value():
    assert read("WRESTLER: Al\nFINISHER:\nSent from my iPhone")[0][0]["FINISHER"] == ""


@pytest.mark.parametrize("chat", ["When do we play?", "Manager: Accounts", "Wrestling: what fun"])
def test_chat_is_no_sign_up(chat):
    assert read(chat) == ([], [])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("WRESTLER: Al\nFINSHER: Ow", "Line 2: Unknown key 'FINSHER'. Did you mean FINISHER?"),
        ("WRESLER: Al\nBIULD: a", "Line 1: Unknown key 'WRESLER'. Did you mean WRESTLER?"),
        ("WRESTLER=Al\nBUILD=a", "Line 1: Put a colon"),
        ("BUILD: a\nPERSONA: face", "Line 1: The name is missing"),
        ("WRESTLER: Al\nBUILD: a\nBUILD: b", "Line 3: BUILD is given twice"),
        ("WRESTLER: Al\nWRESTLER: al", "Line 2: al is signed up twice"),
        ("WRESTLER: " + "a" * 41, "too long"),
        ("".join(f"WRESTLER: Al {n}\n" for n in range(21)), "at most 20"),
    ],
)
def test_a_mistake_is_named(text, message):
    assert message in read(text)[1][0]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from([*MALONE.split(), *"\n\n\n:=,"]) | st.text(max_size=4)))
def test_nothing_crashes_the_reader(scraps):
    forms, errors = read(" ".join(scraps))
    assert errors or all(form["WRESTLER"] for form in forms)
