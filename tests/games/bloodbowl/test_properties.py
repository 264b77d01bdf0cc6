"""What holds for any legal teams and orders, and for any text at all."""

import json
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.engine.match import Entrant
from pbem.engine.reading import lines_of
from pbem.games.bloodbowl.rules import STATS
from tests.games.bloodbowl.teams import GAME, of_kind, play, read, roster_of, sign_up

RULES = GAME.rules
SCORES = [f"{own}-{other}" for own in "012*" for other in "012*"] + ["ahead", "behind", "tied"]
WORDS = """
    Score LINEUP OFF DEF Wasp Stop Target then to TO GAME Normal ahead TEAM RACE PLAYER Human Chaos
    kicker +MA H D K none EXP and or 0 1 2 7 16 99 1-0 *-* ² ٣ İ ſ = : # , ; | ( ) " * + - . !
"""
PIECES = [*WORDS.split(), *"\n\n \t", "4 3 3 3 3 1 1 7 0", "TEAM: A\nRACE: Orc\n", "9" * 4400]
QUICK = settings(derandomize=True, deadline=None, max_examples=50, database=None)


@st.composite
def rosters(draw):
    """Random PLAYER lines, of which the legal ones are kept."""
    kind = draw(st.sampled_from(list(RULES.teams.values())))
    roster = roster_of(kind.name)
    traits = ["defender", "kicker", *(f"+{stat}" for stat in STATS)]
    traits += [RULES.races[race].name for race in kind.mixes]
    for number, trait in draw(st.lists(st.tuples(st.integers(1, 15), st.sampled_from(traits)))):
        reading = GAME.read_roster_changes(lines_of(f"PLAYER {number}: {trait}"), roster)
        roster = roster if reading.errors else reading.value
    return roster


@st.composite
def typed_plans(draw):
    targets = [f"target #{number}" for number in draw(st.lists(st.integers(1, 16), max_size=2))]
    last = draw(st.sampled_from([key for key in RULES.defenses if key != "target"]))
    offense = draw(st.none() | st.sampled_from(list(RULES.offenses)))
    defense = targets + [last] * (not offense or draw(st.booleans()))
    return {"offense": offense, "defense": defense}


@st.composite
def typed_orders(draw):
    """Orders as text, and what they should export as."""
    lineup = draw(st.permutations(range(1, 16)))[: draw(st.integers(1, 15))]
    by_score = draw(st.dictionaries(st.sampled_from(SCORES), typed_plans(), max_size=5))
    plans = [{"score": score, **plan} for score, plan in by_score.items()]
    text = f"LINEUP: {' '.join(map(str, lineup))}"
    for plan in plans:
        text += f" Score {plan['score']}"
        text += f" OFF={plan['offense']}" if plan["offense"] else ""
        text += f" DEF={' then '.join(plan['defense'])}" if plan["defense"] else ""
    return text, {"lineup": lineup, "plans": plans}


@QUICK
@given(rosters(), typed_orders(), rosters(), typed_orders(), st.integers(0, 10**6))
def test_any_legal_teams_and_orders_finish_their_games(roster, orders, other, others, seed):
    home = Entrant("Home", roster, read(orders[0], roster).value)
    away = Entrant("Away", other, read(others[0], other).value)
    for game in range(3):
        result = play(home, away, seed + game)
        assert result.score[result.winner] == 3 > result.score[1 - result.winner]
        assert result.length == len(of_kind("snap", result))
        assert sum(result.tallies["hurt"]) == len(of_kind("hurt", result))
        bare = replace(result, rosters={}, events=(), stat_lines=())
        assert play(home, away, seed + game, record=False) == bare
        json.dumps([event.record() for event in result.events])
        home, away = (replace(side, roster=result.rosters[side.name]) for side in (home, away))
        assert (
            GAME.load_roster(json.loads(json.dumps(GAME.dump_roster(home.roster)))) == home.roster
        )
        assert all(min(player.stats.values()) >= 1 for player in home.roster.players)


@QUICK
@given(typed_orders(), st.randoms(use_true_random=False))
def test_line_breaks_and_case_never_matter(typed, random):
    text, expected = typed
    words = [random.choice([str.upper, str.lower, str])(word) for word in text.split()]
    reading = read("".join(word + random.choice([" ", "\n", "\t", ", "]) for word in words))
    assert (reading.errors, GAME.export_orders(reading.value)) == ([], expected)
    orders = replace(reading.value, game_lineups={2: (1, 2)})
    assert GAME.load_orders(json.loads(json.dumps(GAME.dump_orders(orders)))) == orders
    assert read("\n".join(GAME.describe_orders(orders, None))).value is None


@settings(QUICK, max_examples=250)
@given(
    st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30), st.sampled_from(["", " "])
)
def test_any_text_gives_a_playable_value_or_errors_on_its_own_lines(pieces, joiner):
    text = joiner.join(pieces)
    lines = lines_of(text)
    orders = read(text)
    for reading in (orders, sign_up(text), GAME.read_roster_changes(lines, roster_of())):
        for problem in reading.errors + reading.warnings:
            assert problem.line is None or 1 <= problem.line <= len(lines)
            assert len(problem.message) < 400
    if orders.value and not orders.errors:
        assert all(plan.offense or plan.defense for plan in orders.value.plans)
