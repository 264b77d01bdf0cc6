"""Tug of war: as small as a pbem game can be."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from pbem.engine.computer import Strength
from pbem.engine.dice import Dice
from pbem.engine.events import Event, TurningPoint
from pbem.engine.game import Game, SignUp
from pbem.engine.match import Match, Result
from pbem.engine.numbers import Strict
from pbem.engine.reading import Line, Reading, fault_in_name, unknown
from pbem.engine.tables import Table


class Rules(Strict):
    steps_to_win: int
    most_pulls: int
    styles: dict[str, list[int]]


@dataclass(frozen=True)
class Team:
    soakings: int = 0


@dataclass(frozen=True)
class Orders:
    style: str = "steady"


@dataclass(frozen=True)
class Pull(Event):
    team: str
    number: int


@dataclass(frozen=True)
class Splash(TurningPoint):
    team: str


class TugOfWar(Game[Rules, Team, Orders]):
    key, title, length_noun = "tug", "Tug of War", "pull"
    rules_type, roster_type, orders_type = Rules, Team, Orders

    @classmethod
    def config_folder(cls) -> Path:
        return Path(__file__).parent / "config"

    @classmethod
    def template_folder(cls) -> Path:
        return Path(__file__).parent / "templates"

    def read_sign_up(
        self, lines: Sequence[Line], dice: Dice, *, trial: bool = False
    ) -> Reading[list[SignUp[Team]]]:
        reading: Reading[list[SignUp[Team]]] = Reading()
        for line in lines:
            key, _, name = map(str.strip, line.text.partition(":"))
            if key.upper() == "TEAM":
                reading.value = [SignUp(name, Team())]
                if fault := fault_in_name(name):
                    reading.error(line.number, fault)
        return reading

    def read_orders(self, lines: Sequence[Line], roster: Team | None) -> Reading[Orders]:
        reading: Reading[Orders] = Reading()
        for line in lines:
            key, _, style = map(str.strip, line.text.lower().partition("="))
            if key == "style" and style in self.rules.styles:
                reading.value = Orders(style)
            elif key == "style":
                reading.error(line.number, unknown("style", style, self.rules.styles))
        return reading

    def play(self, match: Match[Team, Orders], dice: Dice, *, record: bool = True) -> Result[Team]:
        home, away = teams = [side[0] for side in match.sides]
        events: list[Event] = []
        rope = 0
        for number in range(1, self.rules.most_pulls + 1):
            one, other = (dice.pick(self.rules.styles[team.orders.style]) for team in teams)
            if one != other:
                rope += 1 if one > other else -1
                events.append(Pull((home if one > other else away).name, number))
            if abs(rope) == self.rules.steps_to_win:
                winner, loser = (0, away) if rope > 0 else (1, home)
                wetter = {loser.name: Team(loser.roster.soakings + 1)}
                return Result(winner, number, rosters=wetter, events=[*events, Splash(loser.name)])
        return Result(None, self.rules.most_pulls, events=events)

    def default_orders(self) -> Orders:
        return Orders()

    def describe_orders(self, orders: Orders, roster: Team | None) -> list[str]:
        return [f"You pull in the {orders.style} way."]

    def write_orders(self, orders: Orders) -> str:
        return f"STYLE={orders.style}"

    def sheet(self, name: str, roster: Team) -> list[Table]:
        return [Table(name, ["Soakings"], [[roster.soakings]])]

    def invent_sign_up(self, dice: Dice, strength: Strength = Strength.REGULAR) -> str:
        return f"TEAM: Platoon {dice.d(999)}"

    def invent_orders(self, roster: Team, dice: Dice, strength: Strength = Strength.REGULAR) -> str:
        """A novice takes the style whose usual roll is lowest, and an expert the highest."""
        styles = sorted(self.rules.styles, key=lambda style: median(self.rules.styles[style]))
        choices = {Strength.NOVICE: styles[:1], Strength.EXPERT: styles[-1:]}.get(strength, styles)
        return self.write_orders(Orders(dice.pick(choices)))
