from pbem.league.cards import Card, Fixture, Outcome, Played
from pbem.league.competition import Competition
from pbem.league.news import Race, Settled, Streak, Upset, news_of
from pbem.league.options import Options

NAMES = dict(enumerate("ABCD", start=1))


def news(*rounds, ratings=(1500,) * 4, length=6):
    """Each round is a list of (winner, loser)."""
    history = [
        Played(Card(()), tuple(Outcome(Fixture.between(*pair), 0, length=9) for pair in pairs))
        for pairs in rounds
    ]
    season = Competition(Options(rounds=length), list(NAMES), history)
    return news_of(season, NAMES, dict(zip(NAMES, ratings, strict=True)))


def test_an_upset_goes_by_the_ratings_before_the_round():
    assert news([(1, 2), (3, 4)], ratings=(1400, 1500, 1600, 1500)) == [Upset("A", "B", 100)]


def test_streaks_grow_and_end():
    three = [[(1, 2), (3, 4)], [(1, 3), (2, 4)], [(1, 4), (2, 3)]]
    assert news(*three, length=20) == [Streak("A", 3, "winning"), Streak("D", 3, "losing")]
    assert Streak("A", 3, "ended", "B") in news(*three, [(2, 1), (4, 3)], length=20)


def test_the_race_for_the_playoffs():
    two = [[(1, 2), (3, 4)], [(1, 3), (2, 4)]]
    assert news(*two, length=3) == [Race("B", "C", 0, 1)]
    four = [[(1, 3), (2, 4)], [(1, 4), (2, 3)], [(1, 3), (2, 4)]]
    settled = [one for one in news(*four, length=5) if isinstance(one, Settled)]
    assert settled == [Settled("A and B", True), Settled("C and D", False)]
