"""What must hold for any installed game, ours or a plug-in."""

import json
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from math import sqrt

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.engine.catalogue import find_game, installed_games
from pbem.engine.computer import Strength
from pbem.engine.dice import Dice
from pbem.engine.match import SINGLES, Entrant, Match
from pbem.engine.odds import Rate
from pbem.engine.reading import lines_of
from pbem.engine.study import Study
from pbem.lab.balance import COMPUTER_COACHES, Lab, cells_of
from pbem.lab.side_files import SideFile, read_entrants
from pbem.templating.commentary import Commentator
from pbem.templating.guide import guide_to
from pbem.templating.plain_text import laid_out

KINDS = [(key, kind) for key in installed_games() for kind in find_game(key).match_kinds]
PRESETS = [
    (key, folder.name)
    for key in installed_games()
    for folder in sorted(find_game(key).config_folder().iterdir())
    if folder.is_dir()
]
CHAT = """Hi all,

When do we play? Always a pleasure. The team is in good shape, against all odds.
For what it's worth, I expect to score.

Jill Frost | Manager: Accounts
Sent from my iPhone
"""


@pytest.fixture(scope="module", params=installed_games())
def game(request):
    return find_game(request.param).from_preset()


def understood(reading):
    assert reading.errors == []
    assert reading.value is not None
    return reading.value


def entrant(game, number, dice):
    (new,) = understood(game.read_sign_up(lines_of(game.invent_sign_up(dice)), dice))
    orders = game.default_orders()
    if dice.chance(75):
        written = game.invent_orders(new.roster, dice)
        orders, _ = game.merge_orders(
            orders, understood(game.read_orders(lines_of(written), new.roster))
        )
    return Entrant(f"{new.name} {number}", new.roster, orders)


def without_orders(game, dice):
    new = game.computer_sign_up(dice, Strength.REGULAR)
    return Entrant(new.name, new.roster, game.with_fallback(game.default_orders(), new.roster))


def random_match(game, key, dice):
    kind = game.match_kinds[key]
    count = dice.pick(kind.sides[:6])
    sides = [
        [entrant(game, f"{side}{n}", dice) for n in range(kind.side_size)] for side in range(count)
    ]
    return Match(sides, key, {name: dice.pick(values) for name, values in kind.options.items()})


def through_json(value):
    return json.loads(json.dumps(value))


def as_stored(game, one):
    roster = game.load_roster(through_json(game.dump_roster(one.roster)))
    return replace(
        one, roster=roster, orders=game.load_orders(through_json(game.dump_orders(one.orders)))
    )


@pytest.mark.parametrize(("key", "kind"), KINDS)
def test_a_match_ends_replays_from_storage_and_has_words(key, kind):
    game = find_game(key).from_preset()
    stored_game = game.from_numbers(through_json(game.dump_numbers()))
    for seed in range(8):
        match = random_match(game, kind, Dice("sides", seed))
        result = game.play(match, Dice(seed))
        assert result.winner in (None, *range(len(match.sides)))
        assert result.finish in (game.finishes or [""])
        stored = replace(
            match, sides=[[as_stored(game, one) for one in side] for side in match.sides]
        )
        assert stored_game.play(stored, Dice(seed)) == result
        unrecorded = game.play(match, Dice(seed), record=False)
        assert (unrecorded.winner, unrecorded.length, unrecorded.score) == (
            result.winner,
            result.length,
            result.score,
        )

        weeks = [
            game.next_round(name, roster, Dice(seed)) for name, roster in result.rosters.items()
        ]
        events = [*result.events, *(event for _, events in weeks for event in events)]
        commentator = Commentator(game.template_folder(), Dice(seed))
        for record in through_json([event.record() for event in events]):
            assert commentator.log(record), record
        assert {key for line in result.stat_lines for key in line.numbers} <= set(game.stats)


@pytest.mark.parametrize(("key", "kind"), KINDS)
def test_every_seat_wins_equally_often(key, kind):
    """Every side has the same members, each side in another order, under each preset in turn.

    More seats get more matches, since an edge is then spread more thinly.
    """
    games = [find_game(key).from_preset(preset) for of, preset in PRESETS if of == key]
    shape, wins = games[0].match_kinds[kind], Counter()
    seats = shape.sides[:2][-1]
    for batch in range(10):
        game, dice = games[batch % len(games)], Dice("seats", kind, batch)
        team = [without_orders(game, dice) for _ in range(shape.side_size)]
        sides = [
            [replace(team[(seat + n) % len(team)], name=f"{seat} {n}") for n in range(len(team))]
            for seat in range(seats)
        ]
        match = Match(sides, kind, {name: dice.pick(one) for name, one in shape.options.items()})
        wins.update(game.play(match, dice, record=False).winner for _ in range(25 * seats**2))
    by_seat = [wins[seat] for seat in range(seats)]
    fair = sum(by_seat) / seats
    deviation = sqrt(fair * (1 - 1 / seats))
    assert max(abs(won - fair) for won in by_seat) < 3.5 * deviation, by_seat


def test_the_fallback_is_legal_and_is_filled_in_once(game):
    for played in (game, *(old.from_preset() for old in game.earlier_versions())):
        one = without_orders(played, Dice("fallback"))
        assert played.with_fallback(one.orders, one.roster) == one.orders
        assert played.review_orders(one.orders, one.roster) == []
        assert not played.read_orders(lines_of(played.write_orders(one.orders)), one.roster).errors


def test_the_guides_examples_and_the_default_orders_are_legal(game):
    guide = guide_to(game)
    for text in (guide.sign_up, guide.full_sign_up):
        mail = lines_of(f"Hello!\n\n{text}\n\n{guide.orders}\nSent from my iPhone")
        new, *_ = understood(game.read_sign_up(mail, Dice(1)))
        orders = understood(game.read_orders(mail, new.roster))
        assert game.read_orders(lines_of(game.write_orders(orders)), new.roster).value == orders
        assert (
            game.read_orders(lines_of(game.write_orders(game.default_orders())), new.roster).errors
            == []
        )
        for table in [*game.sheet(new.name, new.roster), *game.reference()]:
            assert max(map(len, laid_out(table).splitlines())) <= 72


@pytest.mark.parametrize(("key", "preset"), PRESETS)
@pytest.mark.parametrize(("weaker", "stronger"), list(pairwise(Strength)))
def test_each_strength_of_computer_coach_beats_the_one_below(key, preset, weaker, stronger):
    game = find_game(key).from_preset(preset)
    found = Rate(0, 0)
    while not found.tries or (found.tries < 3000 and abs(found.share - 0.5) < 1.5 * found.margin):
        lab = Lab(game, games=50, seed=str(found.tries))
        study = Study.round_robin(COMPUTER_COACHES, {one: one for one in (weaker, stronger)})
        found = Rate.pooled([found, lab.run(study).overall(stronger)])
    assert found.share - found.margin > 0.5


@pytest.mark.parametrize(("key", "preset"), PRESETS)
def test_every_side_of_every_study_is_legal(key, preset):
    game = find_game(key).from_preset(preset)
    for study in game.studies():
        for text in {text for cell in cells_of(study) for text in study.sides(*cell)}:
            assert read_entrants(game, SideFile(study.title, lines_of(text)))[0].name


def test_the_orders_guessed_from_any_history_are_legal(game):
    for seed in range(6):
        match = random_match(game, SINGLES, Dice("sides", seed))
        result, (one,) = game.play(match, Dice(seed)), match.sides[0]
        seen = [through_json([event.record() for event in result.events])] * (seed % 3)
        roster = result.rosters.get(one.name, one.roster)
        understood(game.read_orders(lines_of(game.guess_orders(one.name, roster, seen)), roster))


def test_a_receipts_wording_is_never_taken_as_orders(game):
    one = entrant(game, 1, Dice(3))
    reading = game.read_orders(
        lines_of("\n".join(game.describe_orders(one.orders, one.roster))), one.roster
    )
    assert reading.errors or reading.value is None


def test_chat_is_nothing_to_any_reader(game):
    roster, lines = entrant(game, 1, Dice(1)).roster, lines_of(CHAT)
    assert not game.read_sign_up(lines, Dice(1)).found
    assert not game.read_orders(lines, roster).found
    assert not game.read_roster_changes(lines, roster).found


@settings(max_examples=40)
@given(st.data())
def test_no_mangling_of_the_examples_crashes_a_reader(game, data):
    guide = guide_to(game)
    words = st.sampled_from(
        f"{guide.full_sign_up}\n{guide.orders}".replace("\n", " \n ").split(" ")
    )
    lines = lines_of(" ".join(data.draw(st.lists(words | st.text(max_size=3), max_size=40))))
    for reading in (game.read_sign_up(lines, Dice(1)), game.read_orders(lines, None)):
        assert all(fault.line is None or 1 <= fault.line <= len(lines) for fault in reading.errors)
