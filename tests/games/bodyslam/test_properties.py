"""What holds for any legal wrestlers, any strategies and any mail."""

import json
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.engine.dice import Dice
from pbem.engine.events import Weight
from pbem.engine.reading import lines_of
from pbem.engine.wrestling.strategy import Condition, Strategies, Strategy, When
from pbem.games.bodyslam.maneuvers import AREAS
from tests.games.bodyslam.wrestlers import GAME, RULES, anyone, booking, built, sign_up

QUICK = settings(derandomize=True, deadline=None, max_examples=60)
KEYS, FACTS = GAME.vocabulary.keys, GAME.vocabulary.facts
POOL = [anyone(seed) for seed in range(40)]

values = {name: st.sampled_from([*key.numbers, *key.words]) for name, key in KEYS.items()}
conditions = st.sampled_from(sorted(FACTS)).flatmap(
    lambda fact: st.builds(
        Condition, st.just(fact), st.sampled_from(["<", "=", ">="]), st.integers(0, 4)
    )
)
whens = st.builds(When, st.tuples(conditions), st.fixed_dictionaries({}, optional=values))
strategies = st.builds(
    Strategy, st.lists(whens, max_size=2).map(tuple), st.fixed_dictionaries(values)
)


@st.composite
def matches(draw):
    kind = draw(st.sampled_from(sorted(GAME.match_kinds)))
    size, options = GAME.match_kinds[kind].side_size, GAME.match_kinds[kind].options
    wrestlers = []
    for one in Dice(draw(st.integers())).shuffled(POOL)[: 2 * size]:
        roster = replace(
            one.roster,
            fans=draw(st.integers(0, 100)),
            negative_stun=draw(st.sampled_from([0, 0, 30, 500])),
            injuries=draw(st.dictionaries(st.sampled_from(AREAS), st.integers(1, 15))),
        )
        wrestlers.append(replace(one, roster=roster, orders=Strategies(draw(strategies))))
    chosen = {name: draw(st.sampled_from(words)) for name, words in options.items()}
    sides = wrestlers[:size], wrestlers[size:]
    return booking(*sides, kind, options=chosen, for_title=draw(st.booleans()))


def possible_finishes(match):
    if "cage" not in match.kind:
        return {"pinfall", "submission", "knockout", "countout", "dq", "draw"}
    falls = {"pinfall", "submission", "knockout"}
    ways = {"yes": {*falls, "escape"}, "no": falls, "only": {"escape"}}
    return {"draw", *ways[match.options["escape"]]}


@QUICK
@given(matches(), st.integers())
def test_every_match_ends_legally(match, seed):
    result = GAME.play(match, Dice(seed))
    limit = 6 * (30 if match.for_title else 25 if "tag" in match.kind else 15)
    assert 1 <= result.length <= limit
    assert result.finish in possible_finishes(match)
    assert (result.winner is None) == (result.finish == "draw")
    assert GAME.play(match, Dice(seed), record=False) == replace(
        result, rosters={}, events=(), stat_lines=(), bonds=()
    )

    played = [event for event in result.events if event.topic == "play"]
    turning_points = [event for event in played if event.weight == Weight.TURNING_POINT]
    assert [event.round for event in played] == sorted(event.round for event in played)
    assert 3 <= len(turning_points) <= 6
    assert turning_points[-1] is played[-1]
    assert set(played[-1].team) == {one.name for one in match.sides[result.winner or 0]}
    json.dumps([event.record() for event in result.events])

    for one in (one for side in match.sides for one in side):
        after = result.rosters[one.name]
        assert GAME.load_roster(json.loads(json.dumps(GAME.dump_roster(after)))) == after
        assert GAME.load_orders(json.loads(json.dumps(GAME.dump_orders(one.orders)))) == one.orders
        assert all(one.roster.injuries.get(a, 0) <= after.injuries.get(a, 0) <= 15 for a in AREAS)
        for _ in range(40):
            after, _ = GAME.next_round(one.name, after, Dice(1))
        assert GAME.is_fit(after)


def test_computer_coaches_use_many_names():
    assert len({GAME.invent_sign_up(Dice(seed)).partition("\n")[0] for seed in range(30)}) > 27


keys = "WRESTLER BUILD WEIGHT HEIGHT ATTRIBUTES ARSENAL DEFENSES BONUSES FINISHER MANAGER"
scraps = st.sampled_from(
    [
        *(f"\n{key}: " for key in [*keys.split(), "RAISE", "TRAIN", "SWAP", "TURN"]),
        *sorted(RULES.maneuvers)[::7],
        *["Power", "STR", "AGI", "for", "heel", ",", "+", "-", "'", "\n", "5", "60", "²", "٣"],
        "9" * 5000,
    ]
)


@settings(QUICK, max_examples=100)
@given(st.lists(scraps | st.text(max_size=3), max_size=25).map(" ".join))
def test_no_mail_crashes_a_reader(text):
    reading = sign_up(f"WRESTLER: A\nBUILD: Power\n{text}")
    assert reading.errors or reading.value
    change = GAME.read_roster_changes(lines_of(text), built("Power", points=9).roster)
    assert change.value is None or change.value.points >= 0
