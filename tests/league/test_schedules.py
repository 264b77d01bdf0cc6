from collections import Counter
from functools import partial
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pbem.engine.dice import Dice
from pbem.league.cards import Outcome, Played
from pbem.league.competition import Competition
from pbem.league.knockout import draw_bracket, is_needed
from pbem.league.options import Options
from pbem.league.round_robin import RoundRobin


def round_robin(*shape, **length):
    drawn = RoundRobin(*shape, **length)
    assert not drawn.pairs(len(drawn))
    return list(map(drawn.pairs, range(len(drawn))))


def season(count, winner, per_round=2, **options):
    entrants, history = range(1, count + 1), []
    while card := Competition(Options(**options), entrants, history, per_round).next_card():
        outcomes = []
        for fixture in card.fixtures:
            if is_needed(fixture, outcomes):
                outcomes.append(Outcome(fixture, winner(fixture)))
        history.append(Played(card, tuple(outcomes)))
    return Competition(Options(**options), entrants, history, per_round)


def lower_number(fixture):
    return fixture.side_of(min(fixture.entrants))


def meetings(pairs):
    return Counter(map(frozenset, pairs))


@pytest.mark.parametrize("count", range(2, 14))
@pytest.mark.parametrize("per_round", [1, 2])
@pytest.mark.parametrize("legs", [1, 2])
def test_everyone_meets_everyone(count, per_round, legs):
    rounds = round_robin(range(count), per_round, legs)
    everyone = meetings(list(combinations(range(count), 2)) * legs)
    assert meetings(pair for pairs in rounds for pair in pairs) == everyone


@pytest.mark.parametrize("count", range(2, 14))
@pytest.mark.parametrize("rounds", [1, 9])
def test_with_rounds_given_everyone_plays_two_different_opponents_a_round(count, rounds):
    schedule = round_robin(range(count), 2, rounds=rounds)
    assert len(schedule) == rounds
    for pairs in schedule:
        assert Counter(one for pair in pairs for one in pair) == dict.fromkeys(range(count), 2)
        assert max(meetings(pairs).values()) == (2 if count == 2 else 1)


def test_the_best_seeds_get_the_byes_and_meet_last():
    bracket = [one and one.seed for one in draw_bracket(range(6))]
    assert bracket == [1, None, 4, 5, 2, None, 3, 6]


def test_a_series_stops_once_it_is_won():
    final = season(2, lower_number, best_of=5).history[-1]
    assert (len(final.card.fixtures), len(final.outcomes)) == (5, 3)


def test_the_higher_seed_survives_a_drawn_series():
    assert (
        season(4, lambda f: None if f.wins_needed else lower_number(f), playoffs=4).champion() == 1
    )


@pytest.mark.parametrize("count", [6, 7, 16, 33])
def test_swiss_has_no_rematch_and_no_second_bye(count):
    history = season(count, lower_number, 1, format="swiss", rounds=4, playoffs=0).history
    assert max(meetings(f.entrants for one in history for f in one.card.fixtures).values()) == 1
    byes = [entrant for one in history for entrant in one.card.byes]
    assert len(set(byes)) == len(byes) == 4 * (count % 2)
    winners = {entrant for outcome in history[0].outcomes for entrant in outcome.winners}
    assert set(history[1].card.fixtures[0].entrants) <= winners | {*byes}


def test_divisions_play_apart_and_their_winners_meet():
    played = season(8, lower_number, divisions=2)
    *regular, final = played.history
    assert {sum(f.entrants) % 2 for one in regular for f in one.card.fixtures} == {0}
    assert sorted(final.card.fixtures[0].entrants) == [1, 2]


@given(
    st.integers(2, 20),
    st.sampled_from(["round-robin", "double-round-robin", "swiss", "cup"]),
    st.fixed_dictionaries(
        {
            "rounds": st.none() | st.integers(1, 12),
            "divisions": st.integers(1, 4),
            "playoffs": st.integers(0, 25),
            "best_of": st.sampled_from([1, 3]),
        }
    ),
    st.integers(1, 2),
)
def test_any_season_ends_when_it_said_it_would(count, form, options, per_round):
    dice = Dice(count)
    played = season(count, lambda _: dice.pick([0, 1, None]), per_round, format=form, **options)
    assert len(played.history) == played.total_rounds
    assert played.champion() in range(1, count + 1)


@pytest.mark.parametrize(
    ("count", "per_round", "rounds"),
    [(6, 2, None), (5, 2, None), (6, 1, 5), (9, 2, 4), (12, 1, 11)],
)
def test_swiss_has_no_rematch_that_the_season_could_do_without(count, per_round, rounds):
    for seed in range(40):
        winner = partial(lambda dice, _: dice.pick([0, 1]), Dice(seed))
        history = season(
            count, winner, per_round, format="swiss", rounds=rounds, playoffs=0
        ).history
        pairs = [fixture.entrants for one in history for fixture in one.card.fixtures]
        byes = [[entrant] for one in history for entrant in one.card.byes]
        assert max(meetings(pairs + byes).values()) == 1


@pytest.mark.parametrize("count", [3, 6, 11])
def test_a_cups_table_follows_its_bracket(count):
    for seed in range(20):
        cup = season(
            count, partial(lambda dice, _: dice.pick([0, 1]), Dice(seed)), format="cup", best_of=3
        )
        last_round = {
            one.entrant: n for n, p in enumerate(cup.history) for one in p.card.bracket if one
        }
        reached = [last_round[entrant] for entrant in cup.ranking]
        assert cup.ranking[0] == cup.champion()
        assert reached == sorted(reached, reverse=True)
