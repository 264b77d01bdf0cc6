"""What follows from a wrestler's roster and strategy alone, and so serves for many matches."""

from collections.abc import Hashable
from typing import Any

from pbem.engine.wrestling.strategy import Choice, Playbook, Strategy, Vocabulary, When
from pbem.games.bodyslam.health import quarters, starting_stun
from pbem.games.bodyslam.maneuvers import LEVELS, PUNCH
from pbem.games.bodyslam.match.moves import Move
from pbem.games.bodyslam.roster import Roster
from pbem.games.bodyslam.rules import Rules

Menu = tuple[list[Move], list[float]]  # the attacks to draw from, and their weights

# The conditions that look only at the two wrestlers' levels and at one's own warnings.
_STEADY_FACTS = {"level", "opponent level", "hurt", "opponent hurt", "warnings"}


class Repertoire:
    def __init__(
        self, roster: Roster, strategy: Strategy, vocabulary: Vocabulary[Any], rules: Rules
    ) -> None:
        self.roster, self.rules = roster, rules
        self.playbook = Playbook(strategy, vocabulary)
        always = self.playbook.always.settings
        self.worked_area = _area_meant(always["WORK"], roster)
        self.protected_area = _area_meant(always.get("PROTECT", ""), roster)
        ever = {
            one
            for line in (*strategy.whens, When((), strategy.always))
            for one in line.settings.items()
        }
        self.ever_seizes_by_trick = ("TRICK", "now") in ever
        self.ever_calls_manager = ("MANAGER", "yes") in ever
        self.ever_goes_outside = ("RINGSIDE", "yes") in ever

        body = rules.body
        self.wdb = rules.creation.class_of(roster.weight).wdb
        self.full_stun = body.full_stun(roster.attributes["TOU"])
        self.quarters = quarters(self.full_stun)
        self.starting_stun = starting_stun(roster, rules)
        self.tier = rules.fans.tier_of(roster.fans)
        # By level:
        self.attributes = {level: body.worn(roster.attributes, level) for level in LEVELS}
        self.recs = {level: body.recovery(now["STA"]) for level, now in self.attributes.items()}
        self.movs = {level: body.movement(now["AGI"]) for level, now in self.attributes.items()}

        self._moves: dict[str, Move] = {}
        self._kinds: dict[str, list[Move]] = {}
        self.arsenal = [self.move(name) for name in sorted(roster.arsenal)]
        strikes = self._standing("strike") or [self.move(PUNCH)]  # to counter with
        self.strikes = sorted(strikes, key=lambda move: -move.force)
        self.slams = self._standing("slam")

        # Answers that are remembered, each under all that it depends on.
        facts = {test.fact for when in strategy.whens for test in when.conditions}
        self.is_steady = facts <= _STEADY_FACTS
        self.choices: dict[Hashable, Choice] = {}
        self.menus: dict[Hashable, Menu] = {}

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


def _area_meant(setting: str, roster: Roster) -> str:
    return roster.variation if setting == "variation" else setting
