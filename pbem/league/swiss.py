"""Swiss pairing: like meets like, and nobody meets twice while that can be helped."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from itertools import islice
from math import ceil, log2

from pbem.league.cards import Card, Fixture, Pair, Played

Meeting = frozenset[int]

_BYE = -1  # the opponent of whoever sits out
_MOST_STEPS = 20_000  # of one search
_MOST_PAIRINGS_TRIED = 30  # by rank, before any will do that lets the season finish


def swiss_rounds(entrants: int, per_round: int) -> int:
    """How many rounds leave at most one entrant unbeaten."""
    return ceil(ceil(log2(entrants)) / per_round)


def swiss_card(
    ranked: Sequence[int], per_round: int, history: Sequence[Played], rounds: int | None
) -> Card:
    """The next round's pairs. Given the season's `rounds`, they force no rematch on a later one."""
    met = Counter(frozenset(f.entrants) for played in history for f in played.card.fixtures)
    met.update(frozenset((_BYE, one)) for played in history for one in played.card.byes)
    pairs: list[Pair] = []
    for day in range(len(history) * per_round, (len(history) + 1) * per_round):
        planned = rounds and _pair_looking_ahead(ranked, met, day, rounds * per_round)
        todays = planned or _pair_for_today(ranked, met)
        met.update(map(frozenset, todays))
        pairs += todays
    return Card(
        tuple(Fixture.between(*pair) for pair in pairs if _BYE not in pair),
        byes=tuple(max(pair) for pair in pairs if _BYE in pair),
    )


def _pair_looking_ahead(
    ranked: Sequence[int], met: Counter[Meeting], day: int, days: int
) -> list[Pair] | None:
    """The closest pairs by rank after which the other days can be paired too, if any are found.

    A day is one game for everyone. A season in which all have met starts on a second leg.
    """
    seats = [_BYE] * (len(ranked) % 2) + list(ranked)
    leg, days_into_leg = divmod(day, len(seats) - 1)
    used = {meeting for meeting, times in met.items() if times > leg}
    days_after = min(days - day, len(seats) - 1 - days_into_leg) - 1
    by_rank = _Search().pairings(seats, used)
    if days_into_leg + days_after < len(seats) / 2:  # then there is always a way (Dirac's theorem)
        return next(by_rank, None)
    for pairs in islice(by_rank, _MOST_PAIRINGS_TRIED):
        if _Search().plan(sorted(seats), used | {*map(frozenset, pairs)}, days_after) is not None:
            return pairs
    plan = _Search().plan(sorted(seats), used, days_after + 1)  # as the day before found it
    return plan[0] if plan else None


def _pair_for_today(ranked: Sequence[int], met: Counter[Meeting]) -> list[Pair]:
    """The closest pairs by rank, with no rematch if there are such, and else with few."""
    playing, byes = list(ranked), []
    if len(playing) % 2:
        resting = min(reversed(playing), key=lambda one: met[frozenset((_BYE, one))])
        playing.remove(resting)
        byes.append((_BYE, resting))
    if fresh := next(_Search().pairings(playing, met.keys()), None):
        return byes + fresh
    pairs = []
    while playing:
        top = playing.pop(0)
        meetings = [met[frozenset((top, other))] for other in playing]
        pairs.append((top, playing.pop(meetings.index(min(meetings)))))
    return byes + pairs


class _Search:
    """A depth-first search for pairs who have not met, which gives up after `_MOST_STEPS`."""

    def __init__(self) -> None:
        self._steps = iter(range(_MOST_STEPS))

    def pairings(self, seats: list[int], used: Set[Meeting]) -> Iterator[list[Pair]]:
        """Yields every way to pair the seats, from the top down. The bye goes from the bottom."""
        if seats[0] == _BYE:
            for resting in (one for one in seats[:0:-1] if frozenset((_BYE, one)) not in used):
                others = [one for one in seats[1:] if one != resting]
                yield from ([(_BYE, resting), *pairs] for pairs in self.pairings(others, used))
            return
        trail: list[tuple[list[int], int]] = []
        left, first_choice = seats, 1
        for _ in self._steps:
            if not left:
                yield [(among[0], among[choice]) for among, choice in trail]
            places = range(first_choice, len(left))
            fresh = (n for n in places if frozenset((left[0], left[n])) not in used)
            if choice := next(fresh, None):
                trail.append((left, choice))
                left, first_choice = left[1:choice] + left[choice + 1 :], 1
            elif trail:
                left, tried = trail.pop()
                first_choice = tried + 1
            else:
                return

    def plan(self, seats: list[int], used: Set[Meeting], days: int) -> list[list[Pair]] | None:
        """Pairs for each of so many days, or None if none were found."""
        if not days:
            return []
        for pairs in self.pairings(seats, used):
            rest = self.plan(seats, used | {*map(frozenset, pairs)}, days - 1)
            if rest is not None:
                return [pairs, *rest]
        return None
