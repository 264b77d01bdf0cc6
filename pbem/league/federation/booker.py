"""The booker makes one week's card, from the main event down, until everyone fit has a match."""

from collections.abc import Collection, Iterable, Mapping
from itertools import combinations

from pbem.engine.match import SINGLES, TAG, MatchKind
from pbem.league.cards import GRUDGE, TAG_TITLE, TITLE, TITLE_SHOT, Fixture
from pbem.league.competition import Competition
from pbem.league.federation.feuds import FEUD
from pbem.league.federation.pacts import Pact
from pbem.league.federation.titles import Titles
from pbem.league.federation.undercard import Matchmaker

ROYALE = 8  # a kind of match that takes this many sides is for big events
CONTENDERS = 3

Team = tuple[int, ...]


class Booker:
    def __init__(self, season: Competition, titles: Titles, unfit: Collection[int]) -> None:
        self._number = len(season.history) + 1
        self._ranking = season.ranking
        self._fit = [wrestler for wrestler in self._ranking if wrestler not in unfit]
        self._kinds = season.kinds
        self._titles = titles
        self._relations = season.relations
        self._pacts = season.pacts
        self._matchmaker = Matchmaker(self._ranking, season.owners, self._relations, self._number)
        self._booked: list[Fixture] = []
        self.free = list(self._fit)  # best first

    @property
    def running_order(self) -> tuple[Fixture, ...]:
        """The matches in the order shown. What was booked first matters most, and goes on last."""
        return tuple(reversed(self._booked))

    def book(self, *fixtures: Fixture) -> None:
        self._booked += fixtures
        working = {wrestler for fixture in fixtures for wrestler in fixture.entrants}
        self.free = [wrestler for wrestler in self.free if wrestler not in working]

    def book_title_match(self, *, with_stipulation: bool) -> None:
        """Books the champion against the first contender, or the first two for a vacant title."""
        reign = self._titles.reign(TITLE)
        first = reign.holders[0] if reign else next(iter(self._contenders()), None)
        if first is None or first not in self.free:
            return
        rivals = [one for one in self._contenders() if self._matchmaker.may_meet(first, one)]
        challenges = [pact for pact in self._open_challenges() if first in pact.pair]
        challengers = {one: pact.detail for pact in challenges for one in pact.pair}
        shortlist = sorted(
            rivals[:CONTENDERS],
            key=lambda one: (
                one != self._titles.shot,
                one not in challengers,
                self._matchmaker.just_met(first, one),
            ),
        )
        if shortlist:
            usual = self._stipulation() if with_stipulation else SINGLES
            agreed = challengers.get(shortlist[0], "")
            kind = agreed if agreed in self._kinds else usual
            self.book(Fixture(((first,), (shortlist[0],)), kind, stakes=TITLE))

    def book_tag_title_match(self) -> None:
        reign, teams = self._titles.reign(TAG_TITLE), self._free_teams()
        champions = [team for team in teams if reign and set(team) == set(reign.holders)]
        sides = [*champions, *(team for team in teams if team not in champions)][:2]
        if TAG in self._kinds and len(sides) == 2 and (champions or not reign):
            self.book(Fixture(tuple(sides), TAG, stakes=TAG_TITLE))

    def book_challenges(self) -> None:
        for pact in self._open_challenges():
            if self._can_book(pact.one, pact.other):
                kind = pact.detail if pact.detail in self._kinds else SINGLES
                stakes = GRUDGE if pact.pair in self._relations.feuds else ""
                self.book(
                    Fixture(((pact.one,), (pact.other,)), kind, billing="Challenge", stakes=stakes)
                )

    def book_grudge_matches(self, *, at_big_event: bool) -> None:
        """Books the hot feuds, or at a big event all, where the hottest gets the stipulation."""
        for two in self._relations.feuds:
            one, other = sorted(two, key=self._ranking.index)
            is_hot = self._relations.heat[two] > FEUD and not self._matchmaker.just_met(one, other)
            if (at_big_event or is_hot) and self._can_book(one, other):
                kind = self._stipulation() if at_big_event else SINGLES
                self.book(Fixture(((one,), (other,)), kind, stakes=GRUDGE))

    def book_free_for_all(self, *, at_big_event: bool) -> None:
        """Books as large a match as the game has, for a title shot, at a big event."""
        reign = self._titles.reign(TITLE)
        field = [one for one in self.free if not (reign and one in reign.holders)]
        kinds = [
            key
            for key, kind in self._kinds.items()
            if kind.side_size == 1
            and kind.sides[-1] > 2
            and max(kind.sides[0], 3) <= len(field)
            and (at_big_event or kind.sides[-1] < ROYALE)
        ]
        if at_big_event:
            most = max((self._kinds[key].sides[-1] for key in kinds), default=0)
            kinds = [key for key in kinds if self._kinds[key].sides[-1] == most]
        if kinds:
            key = kinds[self._number // 4 % len(kinds)]
            sides = tuple((one,) for one in field[: self._kinds[key].sides[-1]])
            self.book(Fixture(sides, key, stakes=TITLE_SHOT if at_big_event else ""))

    def book_tag_matches(self) -> None:
        """Pairs the standing teams. If there are too few, the lowest ranked are teamed up."""
        if TAG not in self._kinds:
            return
        teams = self._free_teams()
        if len(teams) < 2 and not any(fixture.kind == TAG for fixture in self._booked):
            while len(teams) < 2 and (scratch := self._scratch_team(teams)):
                teams.append(scratch)
        for home, away in zip(teams[::2], teams[1::2], strict=False):
            self.book(Fixture((home, away), TAG))

    def book_everyone_else(self) -> None:
        pairs, stranded = self._matchmaker.pair_off(self.free)
        self.book(*(Fixture.between(*pair) for pair in pairs))
        for wrestler in stranded:
            if not self._join_a_match(wrestler):
                self._give_a_second_match_to_someone(wrestler)

    def _join_a_match(self, wrestler: int) -> bool:
        """Makes an ordinary match a three-way. Returns whether the game and the card allow it."""
        three_ways = [
            key
            for key, kind in self._kinds.items()
            if kind.side_size == 1 and 3 in kind.sides and ROYALE not in kind.sides
        ]
        plain = [f for f in self._booked if f == Fixture(f.sides) and len(f.sides) == 2]
        if three_ways and plain:
            self._booked.remove(plain[-1])
            self.book(Fixture((*plain[-1].sides, (wrestler,)), three_ways[0]))
        return bool(three_ways and plain)

    def _give_a_second_match_to_someone(self, wrestler: int) -> None:
        """Finds an opponent, preferably one with little at stake who isn't working twice."""
        load = dict.fromkeys(self._fit, 0)
        for fixture in self._booked:
            for one in set(fixture.entrants).intersection(load):
                load[one] += 3 if fixture.stakes or fixture.wins_needed else 2
        allowed = [one for one in self._fit if self._matchmaker.may_meet(wrestler, one)]
        lightest = [one for one in allowed if load[one] == min(load[other] for other in allowed)]
        if (opponent := self._matchmaker.best_opponent(wrestler, lightest)) is not None:
            self.book(Fixture.between(wrestler, opponent))

    def _contenders(self) -> list[int]:
        return sorted(self.free, key=lambda one: one != self._titles.shot)

    def _open_challenges(self) -> list[Pact]:
        last_met = self._relations.last_met
        return [
            p for p in self._pacts if p.kind == "challenge" and last_met.get(p.pair, 0) <= p.since
        ]

    def _can_book(self, one: int, other: int) -> bool:
        return one in self.free and other in self.free and self._matchmaker.may_meet(one, other)

    def _free_teams(self) -> list[Team]:
        teams = [
            (p.one, p.other) for p in self._pacts if p.kind == "team" and p.pair <= set(self.free)
        ]
        return sorted(teams, key=lambda team: sum(map(self._ranking.index, team)))

    def _scratch_team(self, others: Iterable[Team]) -> Team | None:
        taken = {wrestler for team in others for wrestler in team}
        lowest = [one for one in reversed(self.free) if one not in taken][:6]
        allies, foes = self._relations.allies, self._relations.foes

        def friction(two: Team) -> tuple[bool, ...]:
            return (
                frozenset(two) in foes,
                frozenset(two) not in allies,
                self._matchmaker.may_meet(*two),
            )

        return min(combinations(lowest, 2), key=friction, default=None)

    def _stipulation(self) -> str:
        """A special kind of match, such as the cage, that isn't on the card yet; else singles."""
        used = {SINGLES, *(fixture.kind for fixture in self._booked)}
        return next((key for key in one_on_one_kinds(self._kinds) if key not in used), SINGLES)


def one_on_one_kinds(kinds: Mapping[str, MatchKind]) -> list[str]:
    return [key for key, kind in kinds.items() if kind.side_size == 1 and kind.sides == range(2, 3)]
