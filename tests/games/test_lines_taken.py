"""Each installed game says truly which lines it took, whatever else is in the mail."""

import textwrap
from dataclasses import replace
from functools import cache, partial

import pytest

from pbem.engine.catalogue import find_game, installed_games
from pbem.engine.computer import Strength
from pbem.engine.dice import Dice
from pbem.engine.reading import lines_of, read_lines
from pbem.templating.guide import guide_to

STRAYS = """\
and blitz if we're ahead
but use Gauntlet against Kettleby
and save Never Surrender for the end
Also go for the submission this time
DEDUCT Gore Town 3
PS bench number 7
same orders as last week
she is the best there is
When do we play?
Always a pleasure
Against my better judgement
Good luck to both
That was a good game
Player 3 was our best defender
Team talk at six
Raise the roof
3 of them are hurt
(just joking)
Cheers,
Jill
Tel: 555-0100
Sent from my iPhone
https://example.org/?a=b""".splitlines()

WRESTLING = "AGAINST Big Ben\n{orders}\nAGAINST Al: NONE"
MORE_ORDERS = {
    "bloodbowl": "1-0 OFF=Wasp\nGAME 1\nLINEUP: 3 1 2\nGAME 2\n2-0 DEF=Target #7\nahead: Stop",
    **dict.fromkeys(["bodyslam", "shockwave", "wrestleplanet"], WRESTLING),
}
CHANGES = {  # to the guide's short sign-up, given these fields
    "bloodbowl": ("PLAYER 1: Al, +MA\nPLAYER 2: Dwarf\nPLAYER 9: defender, +ST", {}),
    "bodyslam": ("RAISE: STR +5\nTRAIN: Chinlock\nTURN: heel", {"points": 9}),
}
CASES = [
    (key, what)
    for key in installed_games()
    for what in ("orders", "sign-up", "changes")
    if what != "changes" or key in CHANGES
]


@cache
def examples(key, what):
    """A reader, and valid texts for it: the guide's, and computer coaches' from fixed seeds."""
    game = find_game(key).from_preset()
    guide, dice = guide_to(game), Dice("lines taken")
    if what == "sign-up":
        texts = [guide.sign_up, guide.full_sign_up.replace(",\n ", ",")]
        texts += [game.invent_sign_up(dice) for _ in range(2)]
        return lambda lines: game.read_sign_up(lines, Dice(1)), texts
    roster = game.read_sign_up(lines_of(guide.sign_up), dice).value[0].roster
    if what == "changes":
        text, fields = CHANGES[key]
        return partial(game.read_roster_changes, roster=replace(roster, **fields)), [text]
    texts = [guide.orders, MORE_ORDERS.get(key, "{orders}").format(orders=guide.orders.strip())]
    texts += [game.invent_orders(roster, dice, strength) for strength in Strength]
    return partial(game.read_orders, roster=roster), list(filter(None, texts))


def read(reader, rows):
    return read_lines(reader, lines_of("\n".join(rows)))


@pytest.mark.parametrize(("key", "what"), CASES)
def test_a_stray_line_is_never_taken_and_changes_nothing_unless_it_is_an_error(key, what):
    reader, texts = examples(key, what)
    dice, tried, refused = Dice("strays", key, what), 0, 0
    for text in texts:
        rows = text.strip().splitlines()
        clean = read(reader, rows)
        for stray in STRAYS:
            for at in dice.shuffled(range(len(rows) + 1))[:2]:
                mail = [*rows[:at], stray, *rows[at:]]
                reading, tried = read(reader, mail), tried + 1
                if reading.errors:
                    assert at + 1 in [error.line for error in reading.errors], mail
                    refused += 1
                else:
                    assert reading.value == clean.value, mail
                    assert reading.taken == {n + (n > at) for n in clean.taken}, mail
    assert refused < tried / 10


@pytest.mark.parametrize(("key", "what"), CASES)
def test_a_line_is_taken_if_it_matters_and_only_then(key, what):
    """Wrapping makes continuation lines. One that a reader can't join up must not be taken.

    A line that only repeats a default can go, so it matters if typing it twice over would.
    """
    reader, texts = examples(key, what)
    for text in texts:
        for width in (999, 45, 30):
            rows = [part for row in text.strip().split("\n") for part in textwrap.wrap(row, width)]
            reading = read(reader, rows)
            assert width < 999 or (reading.errors, reading.passed_over) == ([], [])
            for at in range(0 if reading.errors else len(rows)):
                is_taken = at + 1 in reading.taken
                others = (
                    read(reader, [*rows[:at], row, *rows[at + 1 :]])
                    for row in (["", f"{rows[at]} {rows[at]}"] if is_taken else [""])
                )
                matters = any(one.errors or one.value != reading.value for one in others)
                assert is_taken == matters, (rows, at)


@pytest.mark.parametrize(("key", "what"), CASES)
def test_words_added_to_a_line_never_vanish(key, what):
    reader, texts = examples(key, what)
    for text in texts[:2]:
        rows = text.strip().splitlines()
        for at, row in enumerate(rows):
            for form in ("{} zebra", "{} (zebra)", "{} - zebra", "{} // zebra", "Zebra, {}"):
                reading = read(reader, [*rows[:at], form.format(row), *rows[at + 1 :]])
                is_shown = "zebra" in repr([reading.value, reading.passed_over]).lower()
                assert is_shown or reading.errors or at + 1 not in reading.taken, form.format(row)
