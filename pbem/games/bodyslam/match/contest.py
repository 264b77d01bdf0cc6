"""The attribute roll, and the table that sets an attack against its countermove."""

from dataclasses import dataclass

from pbem.games.bodyslam.maneuvers import CHARGES
from pbem.games.bodyslam.match.moves import Move
from pbem.games.bodyslam.match.ring import Ring
from pbem.games.bodyslam.rules import Cell, Grade, Rules


@dataclass(slots=True)
class Roll:
    skill: int
    die: int
    grade: Grade

    @property
    def succeeds(self) -> bool:
        return self.grade in ("S", "CS")


NO_ANSWER = Roll(0, 0, "F")


def graded(skill: int, die: int, rules: Rules) -> Roll:
    criticals = rules.skill
    if die <= criticals.critical_success:
        return Roll(skill, die, "CS")
    if die >= criticals.critical_failure:
        return Roll(skill, die, "CF")
    return Roll(skill, die, "S" if die <= skill else "F")


def check(ring: Ring, skill: int) -> Roll:
    return graded(skill, ring.dice.d(100), ring.rules)


def read_table(attack: Roll, counter: Roll, rules: Rules, *, defensive: bool = False) -> Cell:
    both_succeed = attack.grade == counter.grade == "S"
    if defensive and both_succeed and counter.die >= attack.die + rules.counter.defense_margin:
        return rules.contest["S"]["F"]
    return rules.contest[counter.grade][attack.grade]


def attacker_prevails(ring: Ring, attack_skill: int, counter_skill: int) -> bool:
    """A contest that does no damage, with standoffs and collisions rerolled."""
    while True:
        cell = read_table(check(ring, attack_skill), check(ring, counter_skill), ring.rules)
        if cell.wins in ("attacker", "defender"):
            return cell.wins == "attacker"


def counter_modifier(counter: Move, attack: Move, rules: Rules) -> int:
    if counter.kind != "slam":
        return 0
    is_charge = attack.kind in CHARGES
    return rules.counter.slam_against_charge if is_charge else rules.counter.slam_otherwise
