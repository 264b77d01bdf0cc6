"""A season's shape: given what has been played, the table, the next card and the champion."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase

from pbem.engine.refusal import Refusal
from pbem.league.cards import Bracket, Card, Fixture, Played
from pbem.league.knockout import draw_bracket, knockout_card, survivors
from pbem.league.options import Options
from pbem.league.round_robin import round_robin
from pbem.league.standings import Points, Standing, standings
from pbem.league.swiss import swiss_card, swiss_rounds

# The version of the rules for pairings, tables and titles. A season keeps the one it started under.
#   2  Swiss looks ahead, a cup's table follows its bracket, and all who tie share an award.
LEAGUE_RULES = 2


@dataclass(frozen=True)
class Competition:
    options: Options
    by_lot: Sequence[int]  # the entrants, in the order drawn when the season started
    history: Sequence[Played]
    per_round: int = 1
    final_title: str = "Final"
    version: int = LEAGUE_RULES

    def __post_init__(self) -> None:
        if self.version > LEAGUE_RULES:
            raise Refusal(
                f"This season is played under version {self.version} of the league's rules, and "
                f"this pbem has only up to {LEAGUE_RULES}. Upgrade it."
            )

    @cached_property
    def divisions(self) -> dict[str, Sequence[int]]:
        """By name; the name is empty where there is only one."""
        count = min(self.options.divisions, len(self.by_lot) // 2) if self._all_meet else 1
        if count <= 1:
            return {"": self.by_lot}
        return {f"Division {ascii_uppercase[n]}": self.by_lot[n::count] for n in range(count)}

    @cached_property
    def schedule(self) -> list[Card]:
        """The cards that are known from the start, which is to say those of a round robin."""
        if not self._all_meet or len(self.by_lot) < 2:
            return []
        legs = 2 if self.options.format == "double-round-robin" else 1
        drawn = [
            round_robin(members, self.per_round, legs, self.options.rounds)
            for members in self.divisions.values()
        ]
        return [
            Card(tuple(Fixture.between(*pair) for d in drawn if n < len(d) for pair in d[n]))
            for n in range(max(map(len, drawn)))
        ]

    @property
    def regular_rounds(self) -> int:
        if self.options.format == "swiss":
            return self.options.rounds or swiss_rounds(len(self.by_lot), self.per_round)
        return len(self.schedule)

    @property
    def total_rounds(self) -> int:
        return self.regular_rounds + (self._qualifying - 1).bit_length()

    @cached_property
    def tables(self) -> dict[str, list[Standing]]:
        """The standings of each division."""
        points, tiebreakers = Points(*self.options.points), self.options.tiebreakers
        survived = self._rounds_survived()
        return {
            name: standings(members, _among(members, self._counted), points, tiebreakers, survived)
            for name, members in self.divisions.items()
        }

    @property
    def ranking(self) -> list[int]:
        """Best first. Division winners come before all runners-up, and so on down."""
        placed = [(place, row) for rows in self.tables.values() for place, row in enumerate(rows)]
        placed.sort(key=lambda at: (at[0], -at[1].points / max(at[1].played, 1)))
        return [row.entrant for _, row in placed]

    def next_card(self, unfit: Collection[int] = ()) -> Card | None:
        """None once there is a champion. A fixed schedule takes no notice of the `unfit`."""
        played = len(self.history)
        if played < self.regular_rounds:
            if self.schedule:
                return self.schedule[played]
            rounds = self.regular_rounds if self.version > 1 else None
            return swiss_card(self.ranking, self.per_round, self.history, rounds)
        bracket = self._still_in()
        if len(bracket) == 1:
            return None
        return knockout_card(bracket, self.options.best_of, self.final_title)

    def revised_card(self, drawn: Card, before: "Competition", unfit: Collection[int]) -> Card:
        """The next card after a ruling has changed the latest results, from those `before`.

        It is as it was `drawn`, but for matches that the results themselves decide.
        """
        return (self.next_card(unfit) or drawn) if drawn.bracket else drawn

    def champion(self) -> int:
        """Of a season that is over."""
        if not self.history[-1].card.bracket:
            return self.ranking[0]
        (winner,) = filter(None, self._still_in())
        return winner.entrant

    def _still_in(self, unfit: Collection[int] = ()) -> Bracket:
        if self.history and self.history[-1].card.bracket:
            return survivors(self.history[-1].card.bracket, self.history[-1].outcomes)
        return draw_bracket(self._qualifiers(unfit))

    def _rounds_survived(self) -> Counter[int]:
        """In a cup, how many rounds each entrant has come through."""
        if self.options.format != "cup" or self.version == 1:
            return Counter()
        through = (survivors(played.card.bracket, played.outcomes) for played in self.history)
        return Counter(one.entrant for bracket in through for one in bracket if one)

    def _qualifiers(self, unfit: Collection[int]) -> list[int]:
        return self.ranking[: self._qualifying]

    @property
    def _counted(self) -> Sequence[Played]:
        """Playoffs don't count in the standings, but a cup's games do."""
        return self.history[: self.regular_rounds or None]

    @property
    def _qualifying(self) -> int:
        everyone = len(self.by_lot)
        return max(
            1, everyone if self.options.format == "cup" else min(everyone, self.options.playoffs)
        )

    @property
    def _all_meet(self) -> bool:
        return self.options.format.endswith("round-robin")


def _among(members: Sequence[int], history: Sequence[Played]) -> list[Played]:
    inside = set(members)
    return [
        Played(played.card, tuple(o for o in played.outcomes if o.fixture.entrants[0] in inside))
        for played in history
    ]
