"""A wrestler during a match: wear, injuries, and the skill that they leave for each maneuver."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, Self

from pbem.engine.wrestling.strategy import Playbook
from pbem.games.bodyslam.health import starting_stun
from pbem.games.bodyslam.maneuvers import AREAS, LEVELS, PUNCH, WORST, Attribute
from pbem.games.bodyslam.match.moves import Move
from pbem.games.bodyslam.roster import Roster
from pbem.games.bodyslam.rules import Rules


@dataclass(slots=True)
class Clock:
    limit: int
    round: int = 0


def level_at(stun: int, full_stun: int) -> int:
    quarters_lost = WORST * (full_stun - stun) // full_stun
    return 1 + quarters_lost if quarters_lost < WORST else WORST


class Wrestler:
    opponent: Self  # the other side's legal wrestler

    def __init__(
        self,
        name: str,
        roster: Roster,
        playbook: Playbook[Any],
        side: int,
        rules: Rules,
        clock: Clock,
    ) -> None:
        self.name, self.roster, self.side = name, roster, side
        self.rules, self.clock = rules, clock
        self.partner: Wrestler | None = None
        self._playbook = playbook
        self.line = playbook.always.label  # the line of the strategy that was last consulted
        work = playbook.always.settings["WORK"]
        self.worked_area: str = roster.variation if work == "variation" else work

        self.wdb = rules.creation.class_of(roster.weight).wdb
        self.pb = rules.body.power_bonus(roster.attributes["STR"])
        self.full_stun = rules.body.full_stun(roster.attributes["TOU"])
        self.stun = self.starting_stun = starting_stun(roster, rules)
        self.level = level_at(self.stun, self.full_stun)
        self._attributes = {level: rules.body.worn(roster.attributes, level) for level in LEVELS}
        self.injuries = {area: roster.injuries.get(area, 0) for area in AREAS}

        tier = rules.fans.tier_of(roster.fans)
        self.tricks, self.power_ups = tier.tricks(roster.persona), tier.power_ups
        self.powered_until = 0  # the last round of a Power-Up, while one lasts
        self.manager_is_ready = bool(roster.manager)
        self.objects = rules.referee.objects
        self.warnings = 0
        self.next_roll = 0
        self.entered = 0  # the round of the last tag in
        self.last_attack: Move | None = None
        self.tally: Counter[str] = Counter()

        self._most, self._per_level_early = rules.skill.most, rules.skill.per_level_early
        self._per_injury = rules.injury.skill_per_point
        self._moves: dict[str, Move] = {}
        self._kinds: dict[str, list[Move]] = {}
        self.arsenal = [self.move(name) for name in sorted(roster.arsenal)]
        self.strikes = self._standing("strike") or [self.move(PUNCH)]  # to counter with
        self.slams = self._standing("slam")

    def consult(self) -> Any:
        """What the strategy says now, by key."""
        choice = self._playbook.choose(self)
        self.line = choice.label
        return choice.settings

    # Wear

    def current(self, attribute: Attribute) -> int:
        return self._attributes[1 if self.powered_until else self.level][attribute]

    @property
    def rec(self) -> int:
        return self.rules.body.recovery(self.current("STA"))

    @property
    def mov(self) -> int:
        return self.rules.body.movement(self.current("AGI"))

    @property
    def freshness(self) -> int:
        """Stun as a percentage of full Stun."""
        return 100 * self.stun // self.full_stun

    def change_stun(self, change: int) -> None:
        stun = self.stun + change
        self.stun = stun if stun < self.starting_stun else self.starting_stun
        self.level = level_at(self.stun, self.full_stun)

    # Skill

    def skill(self, move: Move, modifier: int = 0) -> int:
        skill = (
            self.current(move.attribute)
            + move.modifier
            + move.per_attempt * move.attempts
            + self._per_level_early * self.levels_early(move)
            + self._per_injury * self.injuries[move.needs]
            - (self.opponent.wdb if move.lifts else 0)
            + self.next_roll
            + modifier
        )
        return skill if skill < self._most else self._most

    def levels_early(self, move: Move) -> int:
        early = move.level - (self.level if move.is_defense else self.opponent.level)
        return early if early > 0 else 0

    def attempt(self, move: Move, modifier: int = 0) -> int:
        """The skill for this attempt, which uses up any modifier to the next roll."""
        skill = self.skill(move, modifier)
        move.attempts += 1
        self.next_roll = 0
        return skill

    def move(self, name: str) -> Move:
        """Any maneuver, owned or improvised."""
        if name not in self._moves:
            self._moves[name] = Move(name, self.roster, self.worked_area, self.rules)
        return self._moves[name]

    def every(self, kind: str) -> list[Move]:
        """All the maneuvers of a kind, owned or improvised."""
        if kind not in self._kinds:
            self._kinds[kind] = [self.move(name) for name in self.rules.named(kind)]
        return self._kinds[kind]

    def _standing(self, kind: str) -> list[Move]:
        return [move for move in self.arsenal if move.kind == kind and move.position == "stand"]
