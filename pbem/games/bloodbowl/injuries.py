"""Who is hit on a play, and how badly."""

from bisect import bisect
from functools import cache
from math import floor

from pbem.engine.dice import Dice
from pbem.games.bloodbowl.chronicle import Chronicle
from pbem.games.bloodbowl.rules import INJURIES, Injury, Rules
from pbem.games.bloodbowl.side import Side
from pbem.games.bloodbowl.squad import Athlete

_RARER_THAN_ANY_ROLL = 1 / 2**53


class Hits:
    """The injury rolls of one game.

    In place of a roll for each player, one roll says how many are passed over before the next
    hit, and what is left of that gap waits for the next players to face the same chance. The odds
    are the same.
    """

    def __init__(self, dice: Dice, log: Chronicle | None) -> None:
        self.dice = dice
        self.random = dice.random
        self.log = log
        self.singled_out: dict[Athlete, int] = {}  # whose chance is higher on this play, by so much
        self.gaps: dict[int, int] = {}  # by chance

    def roll(self, side: Side, chance: int, opponents: Side) -> None:
        """Everyone on the field rolls against the chance, and then for armour."""
        exposed, gaps, random = side.field, self.gaps, self.random
        if self.singled_out:
            exposed = self.roll_for_the_singled_out(side, chance, opponents)
        if chance not in gaps:
            gaps[chance] = bisect(_odds_of_a_hit_by(chance), random())
        place = gaps[chance] - len(exposed)  # counted back from the end
        while place < 0:
            self.hit(exposed[place], side, opponents)
            place += 1 + bisect(_odds_of_a_hit_by(chance), random())
        gaps[chance] = place

    def roll_for_the_singled_out(self, side: Side, chance: int, opponents: Side) -> list[Athlete]:
        """Gives the others."""
        others = side.field.copy()
        for athlete, more in self.singled_out.items():
            if athlete in others:
                others.remove(athlete)
                if self.dice.chance(chance + more):
                    self.hit(athlete, side, opponents)
        return others

    def hit(self, victim: Athlete, side: Side, opponents: Side) -> None:
        random = self.random
        armour = floor(random() * 6.0) + 1
        if armour >= victim.saves_on:
            if self.log:
                self.log.armour_save(side, victim, armour)
            return
        hitter = opponents.draw_hitter(random)
        lasts = random() * 100.0 < victim.lasting_chance(hitter)
        side.carry_off(victim, roll_lasting_injury(side.rules, self.dice) if lasts else None)
        if self.log:
            self.log.injury(side, victim, opponents, hitter, armour)


@cache
def _odds_of_a_hit_by(chance: int) -> list[float]:
    """The odds of a hit by the first roll against this chance, by the second, and so on."""
    odds, all_spared = [], 1.0
    while all_spared > _RARER_THAN_ANY_ROLL:
        all_spared *= max(0, 100 - chance) / 100
        odds.append(1 - all_spared)
    return odds


def roll_lasting_injury(rules: Rules, dice: Dice) -> Injury:
    return dice.weighted(INJURIES, [rules.lasting[injury].faces for injury in INJURIES])
