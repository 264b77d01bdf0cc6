"""BODYSLAM! as the server sees it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import ClassVar

from pbem.engine.advice import Advice
from pbem.engine.chances import Chance
from pbem.engine.computer import Strength
from pbem.engine.dice import Dice
from pbem.engine.events import Event, Record
from pbem.engine.game import SignUp
from pbem.engine.match import SINGLES, TAG, Entrant, MatchKind, Result
from pbem.engine.reading import Line, Problem, Reading
from pbem.engine.stipulations import ANY_FALL, MUST_WIN, STIPULATIONS
from pbem.engine.story import MatchLog, Story
from pbem.engine.study import Study
from pbem.engine.tables import Table
from pbem.engine.wrestling.analysis import LinesUsed
from pbem.engine.wrestling.game import FINISHES, WrestlingGame
from pbem.engine.wrestling.strategy import Strategies, Vocabulary
from pbem.engine.wrestling.version_1 import InBookedOrder
from pbem.games.bodyslam import (
    aftermath,
    analysis,
    chances,
    guessed_orders,
    health,
    sheets,
    vocabulary,
)
from pbem.games.bodyslam.computer.orders import areas_against, invent_orders
from pbem.games.bodyslam.computer.sign_up import TASTES, invent_sign_up, legal_designs, sign_up_from
from pbem.games.bodyslam.editor import BodyslamEditor
from pbem.games.bodyslam.events import Moment
from pbem.games.bodyslam.match import billing, bout, cage
from pbem.games.bodyslam.match.wrestler import Wrestler
from pbem.games.bodyslam.readers.changes import read_roster_changes
from pbem.games.bodyslam.readers.sign_up import read_sign_up
from pbem.games.bodyslam.roster import Roster
from pbem.games.bodyslam.rules import Rules
from pbem.games.bodyslam.space import BodyslamSpace
from pbem.games.bodyslam.story import story_of
from pbem.games.bodyslam.studies import studies
from pbem.games.book import from_the_book, read_book
from pbem.games.strategy_advice import changes_to_try

_IN_THE_RING = tuple(STIPULATIONS)
_IN_A_CAGE = (MUST_WIN, ANY_FALL)  # which has no disqualification, count or outsider anyway


class Bodyslam(WrestlingGame[Rules, Roster]):
    key = "bodyslam"
    title = "BODYSLAM!"
    version = 2
    edge = "an opponent who starts rattled, and short of Stun"
    stats = aftermath.BOX_SCORE
    risks = aftermath.RISKS
    routine_events = frozenset({"damage", "healing.healed"})  # the news is what lingers
    match_kinds: ClassVar[Mapping[str, MatchKind]] = {
        SINGLES: MatchKind("Singles match", stipulations=_IN_THE_RING),
        TAG: MatchKind("Tag match", side_size=2, stipulations=_IN_THE_RING),
        bout.CAGE: MatchKind(
            "Cage match", options=cage.OPTIONS, also=["steel cage"], stipulations=_IN_A_CAGE
        ),
        bout.TAG_CAGE: MatchKind(
            "Tag cage match", side_size=2, options=cage.OPTIONS, stipulations=_IN_A_CAGE
        ),
    }
    finishes: ClassVar[Mapping[str, str]] = {
        **{key: words for key, words in FINISHES.items() if key != "finisher"},
        "escape": "escaping the cage",
    }

    rules_type = Rules
    roster_type = Roster
    finisher_key = "FINISHER NAME"

    def make_vocabulary(self) -> Vocabulary[Wrestler]:
        return vocabulary.make_vocabulary(self.rules)

    @cached_property
    def repertoires(self) -> bout.Repertoires:
        return bout.Repertoires(self.rules, self.vocabulary)

    def read_sign_up(
        self, lines: Sequence[Line], dice: Dice, *, trial: bool = False
    ) -> Reading[list[SignUp[Roster]]]:
        return read_sign_up(lines, self.rules)

    def read_roster_changes(self, lines: Sequence[Line], roster: Roster) -> Reading[Roster]:
        return read_roster_changes(lines, roster, self.rules)

    def order_words(self) -> Iterable[str]:
        return [*super().order_words(), *self.rules.maneuvers, *vocabulary.PROSE_WORDS]

    def review_orders(self, orders: Strategies, roster: Roster) -> list[Problem]:
        return [Problem(None, remark) for remark in vocabulary.review(orders, roster, self.rules)]

    def play(self, match: bout.Booking, dice: Dice, *, record: bool = True) -> Result[Roster]:
        drawn = match
        if any(len(side) > 1 for side in match.sides):
            drawn = replace(match, sides=[self.draw_lots(side, dice) for side in match.sides])
        ring = bout.set_up(drawn, self.repertoires, dice, record=record)
        bell = bout.wrestle(ring, for_title=match.for_title)
        result: Result[Roster] = Result(
            winner=bell.winner.side if bell.winner else None,
            length=ring.clock.round,
            finish=bell.finish,
            tallies=aftermath.tallies(ring),
        )
        if not record:
            return result
        wrestlers = [wrestler for team in ring.teams for wrestler in team]
        wrestlers.sort(key=lambda one: match.names.index(one.name))
        events: list[Event] = [*billing.edit(ring.scenes)]
        rosters = {}
        for wrestler in wrestlers:
            rosters[wrestler.name], news = aftermath.after_match(wrestler, bell)
            events += news
        if ring.angles:
            events = ring.angles.woven(events, _round_of, bout.time_limit(match, self.rules))
        return replace(
            result,
            rosters=rosters,
            events=events,
            stat_lines=[aftermath.stat_line(wrestler) for wrestler in wrestlers],
            bonds=list(aftermath.bonds(ring, bell)),
        )

    def next_round(self, name: str, roster: Roster, dice: Dice) -> tuple[Roster, list[Event]]:
        return aftermath.next_week(name, roster, self.rules)

    def next_season(self, roster: Roster) -> Roster:
        return replace(roster, negative_stun=0, injuries={}, swaps=0)

    def is_fit(self, roster: Roster) -> bool:
        return health.is_fit(roster, self.rules)

    def editor(self) -> BodyslamEditor:
        return BodyslamEditor(self.rules)

    def sheet(self, name: str, roster: Roster) -> list[Table]:
        return sheets.wrestler_sheet(name, roster, self.rules)

    def injuries(self, name: str, roster: Roster) -> list[str]:
        return sheets.injuries(name, roster, self.rules)

    def reference(self) -> list[Table]:
        conditions, keys = self.strategy_tables()
        return [*sheets.reference(self.rules), conditions, vocabulary.in_short(keys, self.rules)]

    def story(self, log: MatchLog) -> Story:
        return story_of(log)

    def swing(self, events: Sequence[Record], side: Sequence[str]) -> list[float]:
        return analysis.swing(events, side)

    def win_chances(self, events: Sequence[Record], side: Sequence[str]) -> list[Chance]:
        return chances.win_chances(events, side)

    def changes_to_try(self, played: Strategies) -> list[Advice]:
        return changes_to_try(played, self.vocabulary.keys)

    def sorest_area(self, roster: Roster) -> str:
        return max(roster.injuries, key=roster.injuries.__getitem__, default="")

    def kind_of(self, roster: Roster) -> str:
        return roster.persona

    def lines_used(self, events: Sequence[Record], name: str) -> LinesUsed:
        return analysis.lines_used(events, name)

    def scout(self, name: str, roster: Roster, seen: Sequence[Sequence[Record]]) -> list[str]:
        return analysis.scout(name, roster, seen, self.finishes)

    def guess_orders(self, name: str, roster: Roster, seen: Sequence[Sequence[Record]]) -> str:
        return guessed_orders.guess_orders(name, seen, self.rules)

    def search_space(self) -> BodyslamSpace:
        return BodyslamSpace(self.rules, self.vocabulary)

    def studies(self) -> list[Study]:
        return studies(self.rules)

    def invent_sign_up(self, dice: Dice, strength: Strength = Strength.REGULAR) -> str:
        if strength is Strength.EXPERT and self._expert_designs:
            return sign_up_from(dice.pick(self._expert_designs), dice)
        return invent_sign_up(self.rules, dice, TASTES[strength])

    @cached_property
    def _expert_designs(self) -> list[str]:
        return legal_designs(read_book(self.config_folder() / "book.toml").sign_ups, self.rules)

    def invent_orders(
        self, roster: Roster, dice: Dice, strength: Strength = Strength.REGULAR
    ) -> str:
        if strength is Strength.EXPERT:
            return self.expert_orders(roster, dice, [])
        return invent_orders(roster, self.rules, dice, strength)

    def expert_orders(
        self, roster: Roster, dice: Dice, opponents: Sequence[Entrant[Roster, Strategies]]
    ) -> str:
        if found := from_the_book(self, roster, dice):
            return f"{found}\n{areas_against(roster, opponents, self.rules, dice)}"
        return self.invent_orders(roster, dice)

    @classmethod
    def earlier_versions(cls) -> Sequence[type["Bodyslam"]]:
        return [BodyslamVersion1]


def _round_of(event: Event) -> int:
    return event.round if isinstance(event, Moment) else 0


class BodyslamVersion1(InBookedOrder[Rules, Roster], Bodyslam):
    version = 1
