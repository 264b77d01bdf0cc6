import json
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from pbem.engine.reading import Line, Reading, lines_of
from pbem.engine.wrestling.game import WrestlingGame
from pbem.engine.wrestling.strategy import Condition, Playbook, Strategies, Strategy, When
from pbem.engine.wrestling.strategy_reader import read_strategies
from tests.engine.wrestling.vocabularies import CARDS, DICE, SLAMS

CARD_ORDERS = """\
WHEN stunned: PLAY=Turn It On
WHEN opponent space >= 10: PLAY=Never Surrender, Nullify Physical
WHEN space >= 10 AND ahead: PLAY=Bring the Pain, Choice Physical
ALWAYS: PLAY=Choice Physical, Choice Heat, Seize KEEP=Never Surrender"""
SLAM_ORDERS = """\
WHEN warnings >= 2: CHEAT=no TRICK=never
WHEN level = 4 AND opponent level < 4: CHEAT=weapon MANAGER=yes
ALWAYS: WORK=head CHEAT=dirty RINGSIDE=yes"""
DICE_ORDERS = """\
WHEN momentum > 7 AND opponent hurt: FINISHER=buy MINMOMENTUM=-8
WHEN grit > 0 AND opponent momentum < -5: STYLE=weapon
WHEN behind AND minute > 10: GRIT=rally CROWD=big
ALWAYS: PAY=momentum MINMOMENTUM=0 FINISH=pin"""

every_example = pytest.mark.parametrize(
    ("text", "vocabulary"),
    [(CARD_ORDERS, CARDS), (SLAM_ORDERS, SLAMS), (DICE_ORDERS, DICE)],
    ids=["cards", "slams", "dice"],
)

CHAT = [
    "When do we play?",
    "WHEN DO WE PLAY?",
    "Always a pleasure",
    "Against all odds",
    "I am AGAINST the new deadline",
    "When I get home: tea.",
    "Again: thanks!",
    "At all times, be kind.",
    "Sent from my iPhone",
    "Tel: 555-0100",
    "https://example.com/?risk=1&play=2",
    "PROMO: WHEN I GET YOU: PAIN. It is me AGAINST the world",
    "WRESTLER: ALWAYS AHEAD\nSPECIALTY: WHEN HURT, 3\nFINISHER: AGAINST the Wall",
]


def read(text, vocabulary=SLAMS):
    return read_strategies(lines_of(text), vocabulary)


def understood(text, vocabulary=SLAMS):
    reading = read(text, vocabulary)
    assert reading.errors == reading.warnings == []
    return reading.value


def game_with(vocabulary):
    """Only the parts of a game that deal with strategies."""
    parts = dict.fromkeys(WrestlingGame.__abstractmethods__)
    return type("Game", (WrestlingGame,), parts | {"vocabulary": vocabulary})(None)


def test_lists_of_words():
    strategy = understood(CARD_ORDERS, CARDS).usual
    assert strategy.whens[2] == When(
        (Condition("space", ">=", 10), Condition("ahead")),
        {"PLAY": ("Bring the Pain", "Choice Physical")},
    )
    assert strategy.always == {
        "PLAY": ("Choice Physical", "Choice Heat", "Seize the Moment"),
        "KEEP": ("Never Surrender",),
    }


def test_negative_numbers():
    first, second, _ = understood(DICE_ORDERS, DICE).usual.whens
    assert first.settings == {"FINISHER": "buy", "MINMOMENTUM": -8}
    assert second.conditions == (Condition("grit", ">", 0), Condition("opponent momentum", "<", -5))


@every_example
@pytest.mark.parametrize(
    "retype",
    [
        str.lower,
        str.upper,
        str.title,
        lambda text: text.replace("\n", " "),
        lambda text: text.replace("\n", "; "),
        lambda text: text.replace("\n", "\n\n"),
        lambda text: text.replace(":", ""),
        lambda text: text.replace(":", ":\n  "),
        lambda text: text.replace("=", " = ").replace("> =", ">=").replace(" ", "\xa0"),
        lambda text: text.replace(">=", "≥").replace("-", "–"),
        lambda text: text.replace("WHEN", "*WHEN*"),
        lambda text: text.replace("\n", ".\n") + " (my usual)",
        lambda text: textwrap.indent(text, "- "),
        lambda text: textwrap.indent(text, " • "),
        lambda text: "\n".join(f"{n}. {row}" for n, row in enumerate(text.split("\n"), 1)),
        lambda text: f"Orders: {text} www.example.com",
    ],
)
def test_however_it_is_typed(text, vocabulary, retype):
    assert understood(retype(text), vocabulary) == understood(text, vocabulary)


@every_example
def test_wrapped_at_any_width(text, vocabulary):
    for width in range(16, 72):
        by_line = "\n".join(textwrap.fill(row, width) for row in text.split("\n"))
        for wrapped in (by_line, textwrap.fill(text, width)):
            assert understood(wrapped, vocabulary) == understood(text, vocabulary), wrapped


@every_example
@pytest.mark.parametrize("chat", CHAT)
def test_chat_is_passed_over(text, vocabulary, chat):
    assert read(chat, vocabulary) == Reading()
    assert understood(f"{text}\n{chat}", vocabulary) == understood(text, vocabulary)
    assert understood(f"{chat}\n\n{text}", vocabulary) == understood(text, vocabulary)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("ALWAYS: RISK=1 (but not against Bo)", 1, "(but not against Bo)"),
        ("ALWAYS: RISK=1 when I get the chance", 1, "when I get the chance"),
        ("In the cage, ALWAYS: RISK=1", 1, "In the cage"),
        ("My orders: ALWAYS: RISK=1 www.example.com", 1, "www.example.com"),
        ("ALWAYS: CHEAT=no\nRISK=1 // 2 in a cage", 2, "// 2 in a cage"),
        ("ALWAYS: CHEAT=no # for now\nRISK=1 # to be safe", 2, "# to be safe"),
    ],
)
def test_other_words_on_a_strategys_line_are_passed_over(text, line, words):
    reading = read(text)
    assert (reading.errors, reading.value.usual.always["RISK"]) == ([], 1)
    assert (reading.taken, reading.passed_over) == ({1, line}, [Line(line, words)])


def test_a_heading_is_taken_only_with_a_strategy_under_it():
    assert read("against Al\nagainst Bo\nALWAYS: RISK=1\nagainst Cy").taken == {2, 3}


def test_no_amount_of_chat_hides_a_strategy():
    assert understood("When do we play?\n" * 1000 + SLAM_ORDERS) == understood(SLAM_ORDERS)


@pytest.mark.parametrize(
    ("typed", "condition"),
    [
        ("I am hurt", Condition("hurt")),
        ("not hurt", Condition("hurt", "=", 0)),
        ("the opponent is not hurt", Condition("opponent hurt", "=", 0)),
        ("opponent's level => 3", Condition("opponent level", ">=", 3)),
    ],
)
def test_conditions_in_plain_english(typed, condition):
    assert understood(f"WHEN {typed}: RISK=2").usual.whens[0].conditions == (condition,)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("WHNE hurt: RISK=1", "Did you mean WHEN?"),
        ("WHNE hurt: risk 1", "Did you mean WHEN?"),
        ("Alwyas: RISK=1", "Did you mean ALWAYS?"),
        ("AGIANST Bo", "Did you mean AGAINST?"),
        ("IF hurt: RISK=1", "such as 'WHEN ahead: CHEAT=no'"),
        ("Against Bo: RISK=1", "in no WHEN or ALWAYS"),
        ("WHEN hrut: RISK=1", "Did you mean hurt?"),
        ("WHEN hurt: RSIK=1", "Did you mean RISK?"),
        ("WHEN hurt: CHEAT=drity", "Did you mean dirty?"),
        ("TRICK: nevr", "Did you mean never?"),
        ("when hurt today: risk 1", "Did you mean hurt?"),
        ("WHEN hurt: RISK=9", "0 to 3, and not 9"),
        ("WHEN hurt: RISK=" + "9" * 500, "0 to 3"),
        ("WHEN hurt: RISK=1 RISK=2", "set twice"),
        ("WHEN hurt: RISK=1 CHEAT no", "Put an = after CHEAT"),
        ("WHEN hurt: WORK=arm", "Move it to the ALWAYS line"),
        ("WHEN hurt:", "Say what to do"),
        ("WHEN: RISK=1", "A condition is missing"),
        ("WHEN hurt OR behind: RISK=1", "There is no OR"),
        ("WHEN level: RISK=1", "as in 'level >= 3'"),
        ("WHEN hurt > 1: RISK=1", "takes no number"),
        ("ALWAYS: CHEAT=no", "An earlier ALWAYS line sets CHEAT"),
        ("AGAINST Bo", "Put a strategy under AGAINST"),
    ],
)
def test_a_mistake_is_named(line, message):
    errors = read(f"ALWAYS: CHEAT=dirty\n{line}").errors
    assert message in errors[0].message
    assert errors[0].line == (1 if line.startswith("TRICK") else 2)


def test_every_mistake_is_listed():
    errors = read("WHEN hrut: RISK=9\nALWAYS: CHEAT=maybe").errors
    assert [error.line for error in errors] == [1, 1, 2]


def test_too_many_lines():
    assert "12 WHEN lines at most" in read("WHEN hurt: RISK=1\n" * 13).errors[0].message
    assert "at most 300" in read("ALWAYS: RISK=1\n" * 400).errors[0].message


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("WHEN level > 4: RISK=1", "'level' is never as it asks"),
        ("WHEN level > 2 AND level < 3: RISK=1", "'level' is never as it asks"),
        ("WHEN ahead AND behind: RISK=1", "nobody is ahead and behind"),
        ("WHEN level > 1: RISK=1\nWHEN level > 2 AND hurt: RISK=2", "so does WHEN line 1"),
    ],
)
def test_a_line_that_can_never_apply(text, why):
    reading = read(text)
    assert reading.errors == []
    assert why in reading.warnings[0].message


def test_lines_that_fall_through_hide_no_others():
    text = "WHEN ahead: PLAY=Seize\nWHEN ahead AND stunned: PLAY=Turn"
    assert len(understood(text, CARDS).usual.whens) == 2


@pytest.mark.parametrize("name", ["Bo", "Always Angry", "When Pigs Fly", "<i>Tag</i> & {{7*7}}"])
@pytest.mark.parametrize("form", ["AGAINST {}\n", "against {}:\n\n", "vs. {}\n", "AGAINST {}: "])
def test_a_strategy_for_one_opponent(name, form):
    orders = understood(f"ALWAYS: RISK=0\n{form.format(name)}ALWAYS: RISK=3")
    assert orders.facing(["Someone", name.upper()]).always == {"RISK": 3}
    assert orders.facing(["Someone"]).always == {"RISK": 0}


def test_new_orders_replace_only_what_they_name():
    game = game_with(SLAMS)
    standing = understood("WHEN hurt: RISK=0 AGAINST Bo ALWAYS: RISK=2 AGAINST Al ALWAYS: RISK=3")
    merged, remarks = game.merge_orders(standing, understood("AGAINST bo: NONE"))
    assert merged == Strategies(standing.usual, {"Al": Strategy(always={"RISK": 3})})
    assert remarks == ["You have no strategy against Bo now."]
    merged, remarks = game.merge_orders(merged, understood("WHEN ahead: RISK=0 ALWAYS: RISK=1"))
    assert game.opponents_named(merged) == ["Al"]
    assert remarks == ["Dropped: your rule for hurt, which was risk 0."]


@pytest.mark.parametrize(
    ("sent", "after"),
    [
        ("ALWAYS: RISK=2", "WHEN hurt: RISK=0 CHEAT=no ALWAYS: RISK=2 WORK=arm"),
        ("WHEN hurt: RISK=3", "WHEN hurt: RISK=3 CHEAT=no ALWAYS: RISK=1 WORK=arm"),
        (
            "WHEN ahead: RISK=3",
            "WHEN hurt: RISK=0 CHEAT=no WHEN ahead: RISK=3 ALWAYS: RISK=1 WORK=arm",
        ),
        ("WHEN ahead: RISK=3 ALWAYS: RISK=2", "WHEN ahead: RISK=3 ALWAYS: RISK=2"),
        ("ALWAYS:", "ALWAYS:"),
    ],
)
def test_only_whens_with_an_always_replace_a_strategy(sent, after):
    standing = understood("WHEN hurt: RISK=0 CHEAT=no ALWAYS: RISK=1 WORK=arm")
    assert game_with(SLAMS).merge_orders(standing, understood(sent))[0] == understood(after)


@pytest.mark.parametrize(
    ("old", "new", "dropped"),
    [
        (
            "ALWAYS: PAY=momentum FINISH=pin STYLE=run",
            "WHEN opponent hurt: CROWD=big ALWAYS: STYLE=weapon",
            ["pay momentum; finish pin, from what you do by default"],
        ),
        (
            "ALWAYS: PAY=momentum",
            "WHEN behind: PAY=momentum ALWAYS: CROWD=small",
            ["pay momentum, from what you do by default"],
        ),
        (
            "WHEN behind AND grit > 0: GRIT=rally CROWD=big",
            "WHEN grit > 0 AND behind: GRIT=early ALWAYS: CROWD=small",
            ["crowd big, from your rule for behind and grit is over 0"],
        ),
        (
            "AGAINST Bo WHEN behind: GRIT=rally ALWAYS: STYLE=run FINISH=pin",
            "AGAINST BO WHEN opponent hurt: CROWD=big ALWAYS: FINISH=quick",
            [
                "your rule for behind, which was grit rally, facing BO",
                "style run, from what you do by default, facing BO",
            ],
        ),
        (
            "ALWAYS: STYLE=run",
            "AGAINST Bo ALWAYS: FINISH=pin",
            ["all of your usual strategy, but only facing Bo"],
        ),
        (
            "ALWAYS: PLAY=Seize, Turn, Bring",
            "ALWAYS: PLAY=Turn",
            ["play Seize the Moment, then Bring the Pain, from what you do by default"],
        ),
        ("ALWAYS: STYLE=run", "AGAINST Bo ALWAYS: STYLE=weapon", []),
        ("ALWAYS: STYLE=run", "ALWAYS: STYLE=weapon FINISH=pin", []),
    ],
)
def test_all_that_new_orders_take_away_is_named(old, new, dropped):
    vocabulary = CARDS if "PLAY" in old else DICE
    standing, sent = understood(old, vocabulary), understood(new, vocabulary)
    _, remarks = game_with(vocabulary).merge_orders(standing, sent)
    assert remarks == [f"Dropped: {one}." for one in dropped]
    for width in range(20, 80, 3):
        assert read(textwrap.fill(" ".join(remarks), width), vocabulary).value is None


def test_the_first_line_that_holds_is_filled_in_from_always_and_the_defaults():
    playbook = Playbook(understood(SLAM_ORDERS).usual, SLAMS)
    state = {"warnings": 2, "level": 4, "opponent level": 1}
    chosen = playbook.choose(state)
    assert [chosen.settings[key] for key in ("CHEAT", "WORK", "RISK")] == ["no", "head", 1]
    assert [line.label for line in playbook.holding(state)] == ["WHEN 1", "WHEN 2", "ALWAYS"]
    assert playbook.choose(state | {"warnings": 0, "level": 3}).label == "ALWAYS"


@every_example
def test_a_pasted_receipt_shows_the_right_form(text, vocabulary):
    orders = understood(f"{text}\nAGAINST Bo\n{text}", vocabulary)
    for sentence in game_with(vocabulary).describe_orders(orders, None):
        assert "Write lines such as 'WHEN" in read(sentence, vocabulary).errors[0].message


@every_example
def test_orders_survive_json(text, vocabulary):
    orders = understood(f"{text}\nAGAINST Al: NONE\nAGAINST Bo\n{text}", vocabulary)
    adapter = TypeAdapter(Strategies)
    assert adapter.validate_python(json.loads(adapter.dump_json(orders))) == orders


@every_example
@settings(derandomize=True, deadline=None, max_examples=150)
@given(data=st.data())
def test_nothing_crashes_the_reader(text, vocabulary, data):
    scraps = st.sampled_from([*text.split(), *"\n\n:=,-*(", "AGAINST", "NONE"]) | st.text(
        max_size=4
    )
    typed = " ".join(data.draw(st.lists(scraps, max_size=25)))
    reading = read(typed, vocabulary)
    assert all(1 <= error.line <= len(typed.splitlines()) for error in reading.errors)
    if reading.value and not reading.errors:
        assert game_with(vocabulary).describe_orders(reading.value, None)
