"""A computer coach's strategy."""

from pbem.engine.computer import Strength
from pbem.engine.dice import Dice
from pbem.games.bodyslam.maneuvers import AREAS, HOLDS
from pbem.games.bodyslam.roster import Roster
from pbem.games.bodyslam.rules import Rules

_HANDY = 50  # an attribute worth building a plan on
_SKILLED = 70


def invent_orders(roster: Roster, rules: Rules, dice: Dice, strength: Strength) -> str:
    match strength:
        case Strength.NOVICE:
            lines = _eager(dice)
        case Strength.REGULAR:
            lines = _in_character(roster, rules, dice)
        case Strength.EXPERT:
            lines = _patient(roster, rules, dice)
    return "\n".join(lines)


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


def _patient(roster: Roster, rules: Rules, dice: Dice) -> list[str]:
    """Waits until the opponent is hurt, and works the head, which most countermoves need.

    A wrestler who finishes with a submission prepares that instead.
    """
    attributes, finisher = roster.attributes, rules.maneuvers[roster.finisher]
    work, finish = (finisher.target, "hold") if finisher.kind == "submission" else ("head", "any")
    strike, slam = (_skill_with(kind, roster, rules) for kind in ("strike", "slam"))
    cheats = strike < _SKILLED  # so fouls are better than the basics, and one warning is free
    climbs = max(attributes["STR"], attributes["AGI"]) >= _HANDY
    counter = "slam" if slam >= strike else "strike"
    favor = dice.pick(["any", "strike"]) if strike else "any"
    return [
        f"WHEN opponent level = 4: TRICK=now FAVOR={finish} CAGE={'escape' if climbs else 'fight'}",
        f"WHEN opponent hurt: RISK=1 FAVOR={finish}",
        *["WHEN warnings < 1: CHEAT=dirty"] * cheats,
        *["WHEN ahead: RINGSIDE=yes"] * dice.chance(60),
        f"ALWAYS: WORK={work} RISK=0 FAVOR={favor} COUNTER={counter} OPEN=tieup",
    ]


def _skill_with(kind: str, roster: Roster, rules: Rules) -> int:
    """The best that this wrestler can counter with at the bell, or 0 with nothing of the kind."""
    maneuvers = {name: rules.maneuvers[name] for name in roster.arsenal}
    skills = [
        roster.attributes[one.attribute] + roster.bonuses.get(name, 0)
        for name, one in maneuvers.items()
        if one.kind == kind and one.position == "stand" and one.level <= 2
    ]
    return max(skills, default=0)
