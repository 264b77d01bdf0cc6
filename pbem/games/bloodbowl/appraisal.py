"""What a computer coach reckons each tactic is worth, from the rule numbers alone.

Worth is in points of touchdown chance: gained by an offense, or taken away by a defense.
"""

from collections.abc import Mapping, Sequence

from pbem.games.bloodbowl.roster import Player
from pbem.games.bloodbowl.rules import Defense, Offense, Rules, Tactic

# Rules of thumb
_PLAYS_MISSED = 4  # by a player who is hurt
_IN_TOTALS = 2  # what a player adds to the totals, beyond the head count
_RISK_FROM_TACTICS = 5  # on an average play
_A_DROPPED_BALL = 30
_KICKERS_STANDING = 0.7
_MARKED_HAS_THE_BALL = 1 / 6
_OBVIOUS = 2  # how many tactics most coaches choose from


class Appraisal:
    """Of these starters. Tactics are given by their keys, and the best come first."""

    def __init__(self, starters: Sequence[Player], rules: Rules) -> None:
        self.starters = starters
        self.rules = rules
        self.kickers = sum(player.role == "kicker" for player in starters)
        # What one more point of injury chance costs a side, or its carrier
        a_player = (rules.touchdown.per_player + _IN_TOTALS) * _PLAYS_MISSED
        own_armour = sum(rules.saves_on(one.race, one.role) - 1 for one in starters) / 600
        plain_armour = (rules.injury.save_on - 1) / 600
        self.own_risk = own_armour * a_player
        self.their_risk = plain_armour * len(starters) * a_player
        self.carriers_risk = plain_armour * (a_player + _A_DROPPED_BALL)
        # What the tables show, before injuries and whatever the other side plays
        self.offenses_on_paper = _best_first(
            {
                key: self._touchdown(offense)
                + offense.touchdown_per_kicker * self._kicking(offense)
                for key, offense in rules.offenses.items()
                if self._can_play(offense)
            }
        )
        self.defenses_on_paper = _best_first(
            {key: -self._touchdown(defense) for key, defense in rules.defenses.items()}
        )
        self.obvious_offenses = [*self.offenses_on_paper][:_OBVIOUS]
        self.obvious_defenses = [*self.defenses_on_paper][:_OBVIOUS]

    def offenses(self, expected: Sequence[str] = ()) -> dict[str, float]:
        """Those that can be played, expecting one of these defenses."""
        defenses = [self.rules.defenses[key] for key in expected]
        return _best_first(
            {
                key: worth
                + _mean([defense.against.get(key, 0) for defense in defenses])
                + self._injuries_on_offense(self.rules.offenses[key])
                for key, worth in self.offenses_on_paper.items()
            }
        )

    def defenses(self, expected: Sequence[str] = ()) -> dict[str, float]:
        """Expecting one of these offenses."""
        return _best_first(
            {
                key: worth
                - _mean([self.rules.defenses[key].against.get(one, 0) for one in expected])
                + self._injuries_on_defense(self.rules.defenses[key])
                for key, worth in self.defenses_on_paper.items()
            }
        )

    def of_the_team(self) -> float:
        """With its best offense and defense. Everyday injuries count with the ball and without."""
        injuries = 2 * (self.rules.injury.chance + _RISK_FROM_TACTICS) * self.own_risk
        return max(self.offenses().values()) + max(self.defenses().values()) - injuries

    def _can_play(self, offense: Offense) -> bool:
        if offense.throws:
            return self.rules.can_throw(player.race for player in self.starters)
        return bool(self.kickers or not offense.touchdown_per_kicker)

    def _kicking(self, offense: Offense) -> float:
        return min(_KICKERS_STANDING * self.kickers, offense.most_kickers or self.kickers)

    def _touchdown(self, tactic: Tactic) -> float:
        total = sum(player.stats[tactic.total] for player in self.starters) if tactic.total else 0
        return tactic.touchdown + total * tactic.total_times / tactic.total_over

    def _injuries_on_offense(self, offense: Offense) -> float:
        kicking = offense.injury_per_kicker * self._kicking(offense) * self.own_risk
        return self._attrition(offense) - kicking - offense.carrier_injury * self.carriers_risk

    def _injuries_on_defense(self, defense: Defense) -> float:
        marked = self.their_risk / len(self.starters) + self.carriers_risk * _MARKED_HAS_THE_BALL
        carrier = defense.carrier_injury * self.carriers_risk
        return self._attrition(defense) + carrier + defense.marked_injury * marked

    def _attrition(self, tactic: Tactic) -> float:
        return tactic.their_injury * self.their_risk - tactic.own_injury * self.own_risk


def _mean(amounts: Sequence[int]) -> float:
    return sum(amounts) / len(amounts) if amounts else 0


def _best_first(worths: Mapping[str, float]) -> dict[str, float]:
    return dict(sorted(worths.items(), key=lambda item: (-item[1], item[0])))


def as_good_as_any(worths: Mapping[str, float], within: float = 1) -> list[str]:
    """The tactics that are within so many points of the best."""
    least = max(worths.values()) - within
    return [key for key, worth in worths.items() if worth >= least]
