"""A wrestler during a match: wear, injuries, and the skill that they leave for each maneuver."""

from bisect import bisect_left
from collections import defaultdict, deque
from dataclasses import dataclass
from typing import Any, Self

from pbem.games.bodyslam.maneuvers import AREAS, WORST, Attribute
from pbem.games.bodyslam.match.moves import Move
from pbem.games.bodyslam.match.repertoire import Repertoire


@dataclass(slots=True)
class Clock:
    limit: int
    round: int = 0


class Wrestler:
    opponent: Self  # the other side's legal wrestler

    def __init__(self, name: str, repertoire: Repertoire, side: int, clock: Clock) -> None:
        roster, rules = repertoire.roster, repertoire.rules
        self.name, self.side, self.clock = name, side, clock
        self.repertoire, self.roster, self.rules = repertoire, roster, rules
        self.partner: Wrestler | None = None
        self.line = repertoire.playbook.always.label  # of the strategy, as last consulted

        self.stun = self.level = 0
        self.change_stun(repertoire.starting_stun)
        self.injuries = {area: roster.injuries.get(area, 0) for area in AREAS}

        self.tricks = repertoire.tier.tricks(roster.persona)
        self.power_ups = repertoire.tier.power_ups
        self.powered_until = 0  # the last round of a Power-Up, while one lasts
        self.manager_is_ready = bool(roster.manager)
        self.objects = rules.referee.objects
        self.warnings = 0
        self.next_roll = 0
        self.entered = 0  # the round of the last tag in
        self.last_attack: Move | None = None
        self._attacked_with: deque[Attribute] = deque(maxlen=rules.skill.attacks_remembered)
        self.attempts: defaultdict[Move, int] = defaultdict(int)
        self.tally: defaultdict[str, int] = defaultdict(int)

        self._most, self._per_level_early = rules.skill.most, rules.skill.per_level_early
        self._per_injury = rules.injury.skill_per_point
        self._free, self._predictable = rules.skill.free_on_one_attribute, rules.skill.predictable

    def consult(self) -> Any:
        """What the strategy says now, by key."""
        known, situation = self.repertoire, (self.level, self.opponent.level, self.warnings)
        if not (known.is_steady and (choice := known.choices.get(situation))):
            choice = known.choices[situation] = known.playbook.choose(self)
        self.line = choice.label
        return choice.settings

    # Wear

    def current(self, attribute: Attribute) -> int:
        return self.repertoire.attributes[1 if self.powered_until else self.level][attribute]

    @property
    def rec(self) -> int:
        return self.repertoire.recs[1 if self.powered_until else self.level]

    @property
    def mov(self) -> int:
        return self.repertoire.movs[1 if self.powered_until else self.level]

    @property
    def freshness(self) -> int:
        """Stun as a percentage of full Stun."""
        return 100 * self.stun // self.repertoire.full_stun

    def change_stun(self, change: int) -> None:
        stun, most = self.stun + change, self.repertoire.starting_stun
        self.stun = stun = stun if stun < most else most
        self.level = WORST - bisect_left(self.repertoire.quarters, stun)

    # Skill

    def skill(self, move: Move, modifier: int = 0) -> int:
        current = self.repertoire.attributes[1 if self.powered_until else self.level]
        skill = current[move.attribute] + move.modifier + self.next_roll + modifier
        if injuries := self.injuries[move.needs]:
            skill += self._per_injury * injuries
        if move.level > 1:
            early = move.level - (self.level if move.is_defense else self.opponent.level)
            skill += self._per_level_early * early if early > 0 else 0
        if move.degrades:
            skill += move.per_attempt * self.attempts[move]
        if move.lifts:
            skill -= self.opponent.repertoire.wdb
        return skill if skill < self._most else self._most

    def levels_early(self, move: Move) -> int:
        early = move.level - (self.level if move.is_defense else self.opponent.level)
        return early if early > 0 else 0

    def show_attack(self, move: Move) -> int:
        """Notes an attack. Returns its modifier for an attribute that has been overused of late."""
        self.last_attack = move
        if not move.is_fighting:
            return 0
        excess = self._attacked_with.count(move.attribute) - self._free
        self._attacked_with.append(move.attribute)
        return self._predictable * excess if excess > 0 else 0

    def attempt(self, move: Move, modifier: int = 0) -> int:
        """The skill for this attempt, which uses up any modifier to the next roll."""
        skill = self.skill(move, modifier)
        if move.degrades:
            self.attempts[move] += 1
        self.next_roll = 0
        return skill

    def move(self, name: str) -> Move:
        """Any maneuver, owned or improvised."""
        return self.repertoire.move(name)
