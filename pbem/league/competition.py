"""A season's shape: given what has been played, the table, the next card and the champion."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from string import ascii_uppercase
from typing import ClassVar

from pbem.engine.match import MatchKind
from pbem.engine.reading import counted
from pbem.engine.refusal import Refusal
from pbem.league.cards import Bracket, Card, Fixture, Played
from pbem.league.federation.feuds import Relations
from pbem.league.federation.pacts import Pact
from pbem.league.knockout import draw_bracket, knockout_card, survivors
from pbem.league.options import Options
from pbem.league.round_robin import RoundRobin
from pbem.league.standings import Points, Standing, standings
from pbem.league.swiss import swiss_card, swiss_rounds

# The version of the rules for pairings, tables and titles. A season keeps the one it started under.
#   2  Swiss looks ahead, a cup's table follows its bracket, and all who tie share an award.
LEAGUE_RULES = 2


@dataclass(frozen=True)
class Competition:
    """A round robin, a Swiss tournament or a cup. Other formats override what differs."""

    table_title: ClassVar[str] = "Standings"
    belts: ClassVar[Sequence[str]] = ()  # the titles that can be held
    has_booker: ClassVar[bool] = False  # who makes each card to order, from challenges and bookings
    is_show: ClassVar[bool] = False  # all follow the whole card, which builds to a main event
    usual_options: ClassVar[Mapping[str, str]] = {}

    options: Options
    by_lot: Sequence[int]  # the entrants, in the order drawn when the season started
    history: Sequence[Played]
    per_round: int = 1
    final_title: str = "Final"
    version: int = LEAGUE_RULES
    owners: Mapping[int, int] = field(default_factory=dict)  # equal for one player's entrants
    kinds: Mapping[str, MatchKind] = field(default_factory=dict)
    pacts: Sequence[Pact] = ()

    def __post_init__(self) -> None:
        if self.version > LEAGUE_RULES:
            raise Refusal(
                f"This season is played under version {self.version} of the league's rules, and "
                f"this pbem has only up to {LEAGUE_RULES}. Upgrade it."
            )

    @cached_property
    def divisions(self) -> dict[str, Sequence[int]]:
        """Each division's entrants, by its name, which is empty where there is only one."""
        count = min(self.options.divisions, len(self.by_lot) // 2) if self._all_meet else 1
        if count <= 1:
            return {"": self.by_lot}
        return {f"Division {ascii_uppercase[n]}": self.by_lot[n::count] for n in range(count)}

    def scheduled(self, number: int) -> Card | None:
        """A round's card, if that is known from the start, as it is in a round robin."""
        pairs = [pair for drawn in self._round_robins for pair in drawn.pairs(number - 1)]
        return Card(tuple(Fixture.between(*pair) for pair in pairs)) if pairs else None

    @property
    def regular_rounds(self) -> int:
        if self.options.format == "swiss":
            return self.options.rounds or swiss_rounds(len(self.by_lot), self.per_round)
        return max(map(len, self._round_robins), default=0)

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

    @cached_property
    def places(self) -> dict[int, tuple[int, int]]:
        """Each entrant's table, counted from 0, and its place there, from 1."""
        return {
            row.entrant: (number, place)
            for number, rows in enumerate(self.tables.values())
            for place, row in enumerate(rows, start=1)
        }

    @property
    def ranking(self) -> list[int]:
        """The entrants, best first. Division winners come before all runners-up, and so on down."""
        placed = [(place, row) for rows in self.tables.values() for place, row in enumerate(rows)]
        placed.sort(key=lambda at: (at[0], -at[1].points / max(at[1].played, 1)))
        return [row.entrant for _, row in placed]

    @property
    def relations(self) -> Relations:
        """Who is allied with whom, and who is feuding."""
        return Relations((), ())

    @property
    def unused_options(self) -> set[str]:
        """The keys of the options that change nothing in this format."""
        unused = {"big_event_every", "defend_every"}
        if self.options.format == "cup":
            unused |= {"rounds", "playoffs"}
        elif self.options.playoffs < 2:
            unused.add("best_of")
        return unused if self._all_meet else unused | {"divisions"}

    def regular_season_in_words(self, noun: str, *, is_drawn: bool) -> str:
        """Describes the rounds before the playoffs, to a coach. An entrant is a `noun`."""
        options = self.options
        number = self.regular_rounds if is_drawn else options.rounds
        length = f" of {counted(number, 'round')}" if number else ""
        if options.format == "swiss":
            meetings = f"in which {noun}s with like records meet"
            return f"A Swiss tournament{length}, {meetings}. A bye is worth a win."
        divisions = len(self.divisions) if is_drawn else options.divisions
        where = f", in each of {divisions} divisions" if divisions > 1 else ""
        if options.rounds:  # which cuts the schedule short, or repeats it
            return f"A round robin{length}{where}: {noun}s meet each other in turn."
        times = "twice" if options.format == "double-round-robin" else "once"
        return f"A round robin{length}{where}: every {noun} meets every other {times}."

    def qualifiers_in_words(self, noun: str, places: int, *, has_divisions: bool) -> str:
        return f"the best {places} {noun}s{', division winners first,' * has_divisions}"

    def check_can_start(self) -> None:
        """Raises `Refusal` if these entrants can't make a season, though there are two."""

    def could_draw(self, card: Card, drawn: Collection[Card | None]) -> bool:
        """Whether the next round can have this card, where the rules have `drawn` one of those."""
        return card in drawn

    def could_end(self, drawn: Collection[Card | None]) -> set[bool]:
        """Whether the season is over now. Both answers, where the results alone can't tell."""
        return {card is None for card in drawn}

    def rebooked(self, card: Card, kept: Sequence[Fixture], resting: Collection[int]) -> Card:
        """The card with only the `kept` matches, and new ones for those whom that leaves idle."""
        raise Refusal("This league's matches follow from its schedule, and can't be booked.")

    def next_card(self, unfit: Collection[int] = ()) -> Card | None:
        """Draws the next card, or None after the last. A fixed schedule ignores the `unfit`."""
        played = len(self.history)
        if played < self.regular_rounds:
            if card := self.scheduled(played + 1):
                return card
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
        """The winner of a season that is over."""
        if not self.history[-1].card.bracket:
            return self.ranking[0]
        (winner,) = filter(None, self._still_in())
        return winner.entrant

    def _still_in(self, unfit: Collection[int] = ()) -> Bracket:
        if self.history and self.history[-1].card.bracket:
            return survivors(self.history[-1].card.bracket, self.history[-1].outcomes)
        return draw_bracket(self._qualifiers(unfit))

    def _rounds_survived(self) -> Counter[int]:
        """How many rounds of a cup each entrant has come through."""
        if self.options.format != "cup" or self.version == 1:
            return Counter()
        through = (survivors(played.card.bracket, played.outcomes) for played in self.history)
        return Counter(one.entrant for bracket in through for one in bracket if one)

    def _qualifiers(self, unfit: Collection[int]) -> list[int]:
        return self.ranking[: self._qualifying]

    @property
    def _round_robins(self) -> list[RoundRobin]:
        legs = 2 if self.options.format == "double-round-robin" else 1
        divisions = self.divisions.values() if self._all_meet and len(self.by_lot) > 1 else ()
        return [RoundRobin(one, self.per_round, legs, self.options.rounds) for one in divisions]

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
