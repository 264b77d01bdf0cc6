"""From a side's plans to what it runs on this play, and the touchdown chance that follows."""

from pbem.games.bloodbowl.playbook import Clash, Playbook
from pbem.games.bloodbowl.rules import NORMAL, Defense, Offense
from pbem.games.bloodbowl.side import Side
from pbem.games.bloodbowl.squad import Athlete


def look_up_plans(home: Side, away: Side, playbook: Playbook) -> None:
    """At a kick-off. Calls stand, unless a plan changes or they depend on who is on the field."""
    changed = home.follow_plans(away.score) | away.follow_plans(home.score)
    if changed or home.squad.needs_someone or away.squad.needs_someone:
        call_tactics(home, away, playbook)
        call_tactics(away, home, playbook)


def call_tactics(side: Side, opponents: Side, playbook: Playbook) -> None:
    """Settles what is played whenever this side has the ball."""
    defense, side.marked = call_defense(opponents, side)
    side.clash = playbook.clash(call_offense(side), defense)


def call_offense(side: Side) -> Offense:
    """Dunking needs an Ogre and a Goblin on the field, or else it is Normal."""
    offense = side.rules.offenses[side.offense_plan.offense or NORMAL]
    if offense.throws and not (
        any(athlete.race.thrower for athlete in side.field)
        and any(athlete.race.thrown for athlete in side.field)
    ):
        return side.rules.offenses[NORMAL]
    return offense


def call_defense(side: Side, opponents: Side) -> tuple[Defense, Athlete | None]:
    """The first entry that applies, and the player whom it marks."""
    for call in side.defense_plan.defense:
        if call.target is None:
            return side.rules.defenses[call.tactic], None
        for athlete in opponents.field:
            if athlete.player.number == call.target:
                return side.rules.defenses[call.tactic], athlete
    return side.rules.defenses[NORMAL], None


def touchdown_chance(clash: Clash, attackers: Side, defenders: Side) -> int:
    chance = clash.touchdown + attackers.presence - defenders.presence
    if clash.per_kicker:
        chance += clash.per_kicker * min(attackers.kickers, clash.most_kickers)
    if clash.offense_total:
        stat, sign, times, over = clash.offense_total
        chance += sign * (attackers.totals[stat] * times // over)
    if clash.defense_total:
        stat, sign, times, over = clash.defense_total
        chance += sign * (defenders.totals[stat] * times // over)
    return chance
