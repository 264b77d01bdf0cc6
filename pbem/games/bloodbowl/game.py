"""Blood Bowl as the server sees it."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, ClassVar

from pbem.engine.advice import Advice
from pbem.engine.chances import Chance
from pbem.engine.computer import Strength
from pbem.engine.dice import Dice
from pbem.engine.events import Event, Record
from pbem.engine.game import Game, LineUse, SignUp
from pbem.engine.match import Entrant, Match, Member, Result, StatLine
from pbem.engine.reading import Line, Problem, Reading
from pbem.engine.story import MatchLog, Story
from pbem.engine.study import LeagueStudy, Study
from pbem.engine.tables import Table
from pbem.games.bloodbowl import (
    advice,
    aftermath,
    analysis,
    chances,
    computer,
    guessed_orders,
    receipts,
    recruiting,
    sheets,
    skills,
    studies,
)
from pbem.games.bloodbowl.ages import founded, is_last_season, with_ages
from pbem.games.bloodbowl.choices import BloodBowlChoices
from pbem.games.bloodbowl.chronicle import Chronicle
from pbem.games.bloodbowl.clubs.journeymen import play_with_journeymen
from pbem.games.bloodbowl.clubs.market import ClubMarket
from pbem.games.bloodbowl.clubs.study import clubs_study
from pbem.games.bloodbowl.clubs.tables import money_table
from pbem.games.bloodbowl.editor import BloodBowlEditor
from pbem.games.bloodbowl.fallback import fill_in
from pbem.games.bloodbowl.new_races import apply_with_new_races
from pbem.games.bloodbowl.orders import Orders
from pbem.games.bloodbowl.pitch import Pitch
from pbem.games.bloodbowl.playbook import Playbook
from pbem.games.bloodbowl.prose.dialect import BloodBowlDialect, Language
from pbem.games.bloodbowl.readers.orders import read_orders
from pbem.games.bloodbowl.readers.sign_up import read_roster_changes, read_sign_up
from pbem.games.bloodbowl.roles import Roles, RolesVersion1
from pbem.games.bloodbowl.roster import Roster
from pbem.games.bloodbowl.rules import GAMES_A_ROUND, Rules
from pbem.games.bloodbowl.side import Side
from pbem.games.bloodbowl.skill_play import SkilledPitch
from pbem.games.bloodbowl.space import BloodBowlSpace
from pbem.games.bloodbowl.story import story_of
from pbem.prose.opponents import Opponent

_PROSE_WORDS = ("offense", "offence", "defense", "defence", "turnover", "kicker", "defender", "sub")


class BloodBowl(Game[Rules, Roster, Orders]):
    key = "bloodbowl"
    title = "Blood Bowl"
    version = 2
    final_title = "Blood Bowl"
    routine_events = frozenset({"experience", "advance_offered"})
    matches_per_round = GAMES_A_ROUND
    risks: ClassVar[Mapping[str, str]] = {"lasting": "a lasting injury", "dead": "a death"}

    rules_type = Rules
    roster_type = Roster
    orders_type = Orders
    roles_type: ClassVar[type[Roles]] = Roles

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self.stats = aftermath.box_score(rules)
        self._playbook = Playbook(rules)
        self._roles = self.roles_type(rules)

    def read_sign_up(
        self, lines: Sequence[Line], dice: Dice, *, trial: bool = False
    ) -> Reading[list[SignUp[Roster]]]:
        reading = read_sign_up(lines, self.rules, dice, trial=trial)
        if reading.value:
            reading.value = [SignUp(n.name, founded(n.roster, self.rules)) for n in reading.value]
        return reading

    def read_orders(self, lines: Sequence[Line], roster: Roster | None) -> Reading[Orders]:
        return read_orders(lines, self.rules, roster)

    def read_roster_changes(self, lines: Sequence[Line], roster: Roster) -> Reading[Roster]:
        return read_roster_changes(lines, self.rules, roster)

    def dialect(
        self, standing: Orders, roster: Roster | None, opponents: Sequence[Opponent]
    ) -> BloodBowlDialect:
        return BloodBowlDialect(self._language, standing, roster, opponents)

    @cached_property
    def _language(self) -> Language:
        return Language(self.rules, self.words)

    def order_words(self) -> Iterable[str]:
        return {*self.rules.offenses, *self.rules.defenses, *_PROSE_WORDS} - {"to"}

    def default_orders(self) -> Orders:
        return Orders()

    def with_fallback(self, orders: Orders, roster: Roster) -> Orders:
        return fill_in(orders, roster, self.rules)

    def merge_orders(self, standing: Orders, new: Orders) -> tuple[Orders, list[str]]:
        merged = receipts.merge(standing, new)
        return merged, receipts.dropped(standing, merged, self.rules)

    def describe_changes(self, before: Orders, after: Orders, roster: Roster | None) -> list[str]:
        size = len(roster.players) if roster else self.rules.squad_sizes[0]
        changes = receipts.changes(before, after, self.rules, size)
        return changes + receipts.dropped(before, after, self.rules)

    def orders_played(self, orders: Orders, game_number: int, opponents: Sequence[str]) -> Orders:
        plans = tuple(plan for plan in orders.plans if plan.game in (None, game_number))
        return Orders(orders.game_lineups.get(game_number, orders.lineup), plans)

    def review_orders(self, orders: Orders, roster: Roster) -> list[Problem]:
        return [Problem(None, warning) for warning in receipts.review(orders, roster, self.rules)]

    def describe_orders(self, orders: Orders, roster: Roster | None) -> list[str]:
        return receipts.describe(orders, self.rules)

    def write_orders(self, orders: Orders) -> str:
        return receipts.write(orders, self.rules)

    def order_choices(
        self, orders: Orders, roster: Roster, opponents: Sequence[str]
    ) -> BloodBowlChoices:
        return BloodBowlChoices(orders, roster, self.rules)

    def export_orders(self, orders: Orders) -> dict[str, Any]:
        return receipts.export(orders)

    def play(
        self, match: Match[Roster, Orders], dice: Dice, *, record: bool = True
    ) -> Result[Roster]:
        if self.rules.clubs:
            return play_with_journeymen(match, self.rules, partial(self._play, dice, record))
        return self._play(dice, record, match)

    def _play(self, dice: Dice, record: bool, match: Match[Roster, Orders]) -> Result[Roster]:
        home, away = sides = [
            Side(self._playbook.squad(side[0]), self._roles) for side in match.sides
        ]
        log = Chronicle() if record else None
        kind = SkilledPitch if home.squad.knacks or away.squad.knacks else Pitch
        pitch = kind(self._playbook, sides, dice, log)
        winner = pitch.play_game()
        result: Result[Roster] = Result(
            winner=sides.index(winner),
            length=pitch.plays,
            score=(home.score, away.score),
            tallies={
                "hurt": (home.hurt, away.hurt),
                "lasting": (home.lasting, away.lasting),
                "dead": (home.dead, away.dead),
            },
        )
        if log is None:
            return result
        log.final_whistle(winner, away if winner is home else home)
        rosters = {}
        stat_lines: list[StatLine] = []
        for side, opponents in [(home, away), (away, home)]:
            account = aftermath.Aftermath(side, opponents, log, dice)
            rosters[side.name] = account.settle()
            stat_lines += account.stat_lines()
        return replace(result, rosters=rosters, events=log.events, stat_lines=stat_lines)

    def walkover_score(self) -> int:
        return self.rules.game.touchdowns_to_win

    def next_round(self, name: str, roster: Roster, dice: Dice) -> tuple[Roster, list[Event]]:
        return aftermath.replace_the_dead(name, with_ages(roster, self.rules), self._roles, dice)

    def next_season(self, roster: Roster) -> Roster:
        living = (one for one in roster.players if one.injury != "dead")
        retired = tuple(one.name for one in living if is_last_season(one, self.rules))
        return replace(aftermath.rest_until_next_season(roster, self.rules), retired=retired)

    def market(self) -> ClubMarket | None:
        return ClubMarket(self.rules) if self.rules.clubs else None

    def editor(self) -> BloodBowlEditor:
        return BloodBowlEditor(self.rules)

    def sheet(self, name: str, roster: Roster) -> list[Table]:
        return sheets.roster_sheet(name, roster, self.rules)

    def injuries(self, name: str, roster: Roster) -> list[str]:
        return sheets.injuries(roster, self.rules)

    def members(self, roster: Roster) -> Mapping[str, Member]:
        shows = bool(roster.games_played and (self.rules.experience.playing or self.rules.clubs))
        return {
            name: Member(
                one.number,
                one.experience,
                shows and not one.has_played,
                roster.identity_of(one) if self.rules.clubs else "",
            )
            for one in roster.players
            for name in (one.name, f"{one.name} #{one.number}")
        }

    def profile(self, roster: Roster, performer: str) -> Sequence[str]:
        member = self.members(roster).get(performer) if self.rules.clubs else None
        return skills.about(roster.players[member.place - 1], self.rules) if member else ()

    def reference(self) -> list[Table]:
        return [*sheets.reference(self.rules), *[money_table(self.rules)] * self.rules.clubs]

    def story(self, log: MatchLog) -> Story:
        return story_of(log)

    def swing(self, events: Sequence[Record], side: Sequence[str]) -> list[float]:
        return analysis.swing(events, side)

    def win_chances(self, events: Sequence[Record], side: Sequence[str]) -> list[Chance]:
        return chances.win_chances(events, side, self.rules)

    def changes_to_try(self, played: Orders) -> list[Advice]:
        return advice.changes_to_try(played, self.rules)

    def without_tactics(self, orders: Orders) -> Orders:
        return replace(orders, plans=())

    def kind_of(self, roster: Roster) -> str:
        return self.rules.teams[roster.kind].name

    def tactics_shown(self, events: Sequence[Record], name: str) -> str:
        return advice.tactics_shown(events, name)

    def account_for_orders(
        self, events: Sequence[Record], entrant: Entrant[Roster, Orders], opponents: Sequence[str]
    ) -> list[LineUse]:
        plans = analysis.account_for_plans(events, entrant, self.rules)
        return [*plans, analysis.account_for_lineup(events, entrant)]

    def scout(self, name: str, roster: Roster, seen: Sequence[Sequence[Record]]) -> list[str]:
        return analysis.scout(name, roster, seen, self.rules)

    def guess_orders(self, name: str, roster: Roster, seen: Sequence[Sequence[Record]]) -> str:
        guess = guessed_orders.guess_orders(name, roster, seen, self.rules)
        return self.write_orders(guess) if guess else super().guess_orders(name, roster, seen)

    def invent_sign_up(self, dice: Dice, strength: Strength = Strength.REGULAR) -> str:
        return recruiting.invent_sign_up(self.rules, dice, strength)

    def invent_orders(
        self, roster: Roster, dice: Dice, strength: Strength = Strength.REGULAR
    ) -> str:
        return computer.invent_orders(roster, self.rules, dice, strength)

    def expert_orders(
        self, roster: Roster, dice: Dice, opponents: Sequence[Entrant[Roster, Orders]]
    ) -> str:
        return computer.invent_orders(roster, self.rules, dice, Strength.EXPERT, opponents)

    def search_space(self) -> BloodBowlSpace:
        return BloodBowlSpace(self.rules, self._sample_orders)

    @cached_property
    def _sample_orders(self) -> str:
        guide = tomllib.loads((self.template_folder() / "guide.toml").read_text("utf-8"))
        return str(guide["orders"]).strip()

    def studies(self) -> list[Study]:
        return studies.studies(self.rules)

    def league_studies(self) -> list[LeagueStudy]:
        return [clubs_study(self)]

    def pinned_numbers(self) -> dict[str, Any]:
        """Without clubs, their numbers are left out."""
        unused = {key for key, field in Rules.model_fields.items() if not field.is_required()}
        numbers = super().pinned_numbers()
        return {key: numbers[key] for key in numbers if self.rules.clubs or key not in unused}

    @classmethod
    def apply_house_rules(cls, numbers: dict[str, Any], house_rules: Mapping[str, str]) -> None:
        apply_with_new_races(numbers, house_rules)

    @classmethod
    def earlier_versions(cls) -> Sequence[type["BloodBowl"]]:
        return [BloodBowlVersion1]


class BloodBowlVersion1(BloodBowl):
    version = 1
    roles_type = RolesVersion1
