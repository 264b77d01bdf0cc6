"""A computer coach's strategy."""

from collections.abc import Sequence

from pbem.engine.computer import Strength
from pbem.engine.dice import Dice
from pbem.engine.match import Entrant
from pbem.engine.wrestling.strategy import Strategies
from pbem.games.bodyslam.maneuvers import AREAS, HOLDS, PUNCH, Area
from pbem.games.bodyslam.roster import Roster
from pbem.games.bodyslam.rules import Rules
from pbem.games.book import REPLIES_IN_100

_HANDY = 50  # an attribute worth building a plan on
_HABIT = 3  # a usual countermove or a named attack counts as so many of the arsenal


def invent_orders(roster: Roster, rules: Rules, dice: Dice, strength: Strength) -> str:
    """A novice's or a regular's. An expert's are in `book.toml`."""
    is_novice = strength is Strength.NOVICE
    return "\n".join(_eager(dice) if is_novice else _in_character(roster, rules, dice))


def _eager(dice: Dice) -> list[str]:
    """Goes for the big maneuver and the cover too soon, and works nothing."""
    risk, cover = 1 + dice.d(2), dice.d(2)
    return [f"ALWAYS: WORK=none RISK={risk} COVER={cover} TRICK={dice.pick(['now', 'never'])}"]


def _in_character(roster: Roster, rules: Rules, dice: Dice) -> list[str]:
    """A heel is as dirty as the referee allows, and everyone builds up to the finisher."""
    attributes, is_heel = roster.attributes, roster.persona == "heel"
    lines = ["WHEN warnings >= 2: CHEAT=no TRICK=never"] * is_heel
    if roster.manager:
        lines.append("WHEN level = 4: MANAGER=yes")
    if attributes["AGI"] >= _HANDY:
        lines.append("WHEN opponent level = 4: CAGE=escape")
    if is_heel and attributes["BRA"] >= _HANDY:
        lines.append("WHEN opponent level = 3 AND level < 4: RINGSIDE=yes")
    finisher = rules.maneuvers[roster.finisher]
    favor = "hold" if finisher.kind in HOLDS else "any"
    lines.append(f"WHEN opponent hurt: RISK={dice.d(2)} FAVOR={favor}")
    cheat = "dirty" if is_heel and attributes["SAV"] >= _HANDY else "no"
    opening = "contest" if attributes["SAV"] >= _HANDY else "tieup"
    work = finisher.target if favor == "hold" else dice.pick(AREAS)
    return [
        *lines,
        f"ALWAYS: WORK={work} RISK=1 CHEAT={cheat} OPEN={opening}",
    ]


def areas_against(
    roster: Roster, opponents: Sequence[Entrant[Roster, Strategies]], rules: Rules, dice: Dice
) -> str:
    """An expert mostly works what an opponent relies on and leaves open, and protects what they
    have worked."""
    works, protects = roster.variation, str(dice.pick(AREAS))
    if opponents and dice.chance(REPLIES_IN_100):
        opponent = dice.pick(opponents)
        shown, usual = opponent.orders.facing([]).always, opponent.roster.variation
        covered = shown["PROTECT"] if shown.get("PROTECT") in AREAS else usual
        works = next(area for area in areas_relied_on(opponent, rules) if area != covered)
        protects = str(shown["WORK"]) if shown.get("WORK") in AREAS else usual
    return f"ALWAYS: WORK={works}" + f" PROTECT={protects}" * bool(rules.injury.protected)


def areas_relied_on(opponent: Entrant[Roster, Strategies], rules: Rules) -> list[Area]:
    """The areas by how much an injury would hamper, given the arsenal and the habits shown."""
    roster, shown = opponent.roster, opponent.orders.facing([]).always
    arsenal = {name: rules.maneuvers[name] for name in roster.arsenal}

    def skill(name: str) -> int:
        return roster.attributes[rules.maneuvers[name].attribute] + roster.bonuses.get(name, 0)

    kind = "slam" if shown.get("COUNTER") == "slam" else "strike"
    counters = [name for name, one in arsenal.items() if one.kind == kind and one.can_counter]
    habits = [max(counters, key=skill, default=PUNCH), str(shown.get("MOVE"))]
    reliance = dict.fromkeys(AREAS, 0)
    for name in [*arsenal, *habits * _HABIT]:
        if name in rules.maneuvers:
            reliance[rules.injury.needs[rules.maneuvers[name].attribute]] += skill(name)
    return sorted(reliance, key=reliance.__getitem__, reverse=True)
