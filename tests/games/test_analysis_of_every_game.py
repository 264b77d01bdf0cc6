"""What must hold of any game's swing, account of orders and scouting."""

import re
from functools import cache

import pytest

from pbem.engine.catalogue import find_game, installed_games
from pbem.engine.dice import Dice
from pbem.engine.match import Match
from pbem.engine.reading import lines_of
from pbem.engine.tables import Table
from pbem.templating.commentary import Commentator
from pbem.templating.plain_text import laid_out
from tests.games.test_every_game import random_match
from tests.games.words import stored

OURS = [key for key in installed_games() if find_game(key).__module__.startswith("pbem.games.")]
TWO_SIDED = [
    (key, name)
    for key in OURS
    for name, kind in find_game(key).match_kinds.items()
    if 2 in kind.sides
]

every_kind = pytest.mark.parametrize(("key", "kind"), TWO_SIDED)


@cache
def played(key, kind):
    game, matches = find_game(key).from_preset(), []
    for seed in range(5):
        drawn = random_match(game, kind, Dice("analysis", seed))
        match = Match(drawn.sides[:2], kind, drawn.options)
        result = game.play(match, Dice(seed))
        matches.append((match, result, stored(result.events)))
    return game, matches


def names(side):
    return [one.name for one in side]


@every_kind
def test_the_swing_is_the_same_from_both_sides_and_ends_on_the_result(key, kind):
    game, matches = played(key, kind)
    for match, result, events in matches:
        first, second = (game.swing(events, names(side)) for side in match.sides)
        assert first == [-point for point in second]
        assert first[0] == 0
        assert max(map(abs, first[:-1])) < 1
        assert first[-1] == {0: 1, None: 0, 1: -1}[result.winner]


@every_kind
def test_the_account_of_orders_is_nothing_to_the_reader_when_it_is_quoted(key, kind):
    game, matches = played(key, kind)
    for match, _, events in matches:
        for side, others in (match.sides, match.sides[::-1]):
            for one in side:
                uses = game.account_for_orders(events, one, names(others))
                assert uses
                assert all(bool(use.times) == bool(use.fared) for use in uses)
                rows = [[use.line, str(use.times or "never"), use.fared] for use in uses]
                table = laid_out(Table("", ["Line", "Applied", "How it fared"], rows))
                reading = game.read_orders(lines_of(table), one.roster)
                assert (reading.value, reading.errors) == (None, []), table


@every_kind
def test_a_scouting_note_is_two_or_three_sentences_that_name_the_opponent(key, kind):
    game, matches = played(key, kind)
    for match, result, events in matches:
        for name in names([*match.sides[0], *match.sides[1]]):
            for seen in ([], [events], [events, events]):
                note = game.scout(name, result.rosters[name], seen)
                assert len(set(note)) == len(note) in (2, 3)
                assert all(name in one and re.fullmatch(r"[^.]+\.", one) for one in note), note


@pytest.mark.parametrize("key", OURS)
def test_neither_a_scout_nor_the_public_log_gives_away_the_lines_of_orders(key):
    game, matches = played(key, "singles")
    private = re.compile(r"(^|_)(line|plan)$")
    for match, _, events in matches[:2]:
        masked = [
            event | {field: "UNSEEN" for field in event if private.search(field)}
            for event in events
        ]
        ((one,), _), commentator = match.sides, Commentator(game.template_folder(), Dice(1))
        assert masked != events
        assert game.scout(one.name, one.roster, [masked]) == game.scout(
            one.name, one.roster, [events]
        )
        assert "UNSEEN" not in " ".join(map(commentator.log, masked))
