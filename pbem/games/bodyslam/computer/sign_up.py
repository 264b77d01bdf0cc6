"""A computer coach's wrestler. The stronger the coach, the more it specialises."""

from collections.abc import Sequence
from dataclasses import dataclass

from pbem.engine.computer import Strength
from pbem.engine.dice import Dice
from pbem.engine.reading import lines_of
from pbem.engine.wrestling.sign_up import PERSONAS
from pbem.games.bodyslam import legality
from pbem.games.bodyslam.computer import names
from pbem.games.bodyslam.maneuvers import (
    AREAS,
    ARSENAL_KINDS,
    ATTRIBUTES,
    LEVELS,
    Attribute,
    Maneuver,
)
from pbem.games.bodyslam.readers.sign_up import read_sign_up
from pbem.games.bodyslam.rules import Rules

Attributes = dict[Attribute, int]


@dataclass(frozen=True, slots=True)
class Taste:
    """Weights in the draws that make a wrestler. With the defaults, all sorts come out."""

    main: int = 1  # of the attribute to fight with, against 1 for a neglected one
    second: int = 1
    staying_power: int = 1  # STA and TOU
    for_skill: int = 0  # a maneuver's weight is its attribute to this power,
    for_damage: int = 0  # times its dice for its level to this one
    is_shrewd: bool = False  # works the head, trains the basics, and pays for no manager


TASTES = {
    Strength.NOVICE: Taste(for_skill=1),
    Strength.REGULAR: Taste(main=3, staying_power=2, for_skill=5, for_damage=2),
    Strength.EXPERT: Taste(300, 40, 30, for_skill=10, for_damage=2, is_shrewd=True),
}


def invent_sign_up(rules: Rules, dice: Dice, taste: Taste) -> str:
    """Under house rules so tight that its arsenal comes out illegal, it names a BUILD."""
    name = _name(dice)
    weights, persona = rules.creation.weights, dice.pick(PERSONAS)
    weight = (dice.pick(weights) + dice.pick(weights)) // 2
    manager = "" if taste.is_shrewd else _manager(persona, weight, rules, dice)
    attributes = _attributes(weight, bool(manager), rules, dice, taste)
    arsenal = _arsenal(attributes, rules, dice, taste)
    if not arsenal:
        return f"{name}\nBUILD: {dice.pick(sorted(rules.builds))}"
    finisher, *others = arsenal
    defenses = dice.shuffled(rules.named("defensive"))[: rules.creation.defenses]
    trained = others if taste.is_shrewd else dice.shuffled(others + defenses)
    bonuses = _bonuses(trained, attributes, rules)
    lines = {
        "WEIGHT": weight,
        "PERSONA": persona,
        "ATTRIBUTES": ", ".join(f"{key} {value}" for key, value in attributes.items()),
        "ARSENAL": ", ".join(arsenal),
        "DEFENSES": ", ".join(defenses) or "none",
        "BONUSES": ", ".join(f"{move} +{bonus}" for move, bonus in bonuses.items()) or "none",
        "FINISHER": finisher,
        "FINISHER NAME": dice.pick(names.FINISHERS),
        "VARIATION": "head" if taste.is_shrewd else dice.pick(AREAS),
        "MANAGER": manager or "none",
    }
    return "\n".join([name, *(f"{key}: {value}" for key, value in lines.items())])


def legal_designs(designs: Sequence[str], rules: Rules) -> list[str]:
    """Those of the book's wrestlers that these rules allow."""
    return [
        design
        for design in designs
        if not read_sign_up(lines_of(sign_up_from(design, Dice("trial"))), rules).errors
    ]


def sign_up_from(design: str, dice: Dice) -> str:
    """One of the book's wrestlers, with all that it leaves to the coach."""
    return (
        f"{_name(dice)}\n{design.strip()}\nFINISHER NAME: {dice.pick(names.FINISHERS)}\n"
        f"PERSONA: {dice.pick(PERSONAS)}\nVARIATION: {dice.pick(AREAS)}"
    )


def _name(dice: Dice) -> str:
    return f"WRESTLER: {dice.pick(names.NICKNAMES)} {dice.pick(names.SURNAMES)}"


def _manager(persona: str, weight: int, rules: Rules, dice: Dice) -> str:
    untrained = dict.fromkeys(ATTRIBUTES, min(rules.creation.prices))
    points = rules.creation.class_of(weight).points
    can_pay = legality.price(untrained, rules, manager=True) <= points
    is_wanted = dice.chance(50 if persona == "heel" else 10)
    return dice.pick(names.MANAGERS) if can_pay and is_wanted else ""


def _attributes(weight: int, manager: bool, rules: Rules, dice: Dice, taste: Taste) -> Attributes:
    """Raised a step at a time until no step can be paid for."""
    prices, weight_class = rules.creation.prices, rules.creation.class_of(weight)
    steps = sorted(prices)
    attributes = dict.fromkeys(ATTRIBUTES, steps[0])
    left = weight_class.points - legality.price(attributes, rules, manager=manager)
    caps = {name: weight_class.caps.get(name, steps[-1]) for name in ATTRIBUTES}
    main, second, *_ = sorted(dice.shuffled(ATTRIBUTES[:4]), key=lambda name: -caps[name])
    wanted = dict.fromkeys(ATTRIBUTES, 1) | {main: taste.main, second: taste.second}
    wanted["STA"] = wanted["TOU"] = taste.staying_power
    while wanted:
        name = dice.weighted(list(wanted), wanted.values())
        step = next((step for step in steps if attributes[name] < step <= caps[name]), None)
        if step and (price := prices[step] - prices[attributes[name]]) <= left:
            attributes[name], left = step, left - price
        else:
            del wanted[name]
    return attributes


def _arsenal(attributes: Attributes, rules: Rules, dice: Dice, taste: Taste) -> list[str]:
    """The finisher, a strike to counter with, the other basics, and the rest. Empty if illegal."""
    creation, maneuvers = rules.creation, rules.maneuvers
    liking = {
        name: _liking(maneuvers[name], attributes, taste) for name in rules.named(*ARSENAL_KINDS)
    }
    slots = [LEVELS[creation.finisher_level - 1 :], *[LEVELS[:1]] * creation.fewest_level_one]
    slots += [LEVELS[1:] if taste.for_damage else LEVELS] * (creation.arsenal - len(slots))
    arsenal: list[str] = []
    for slot, levels in enumerate(slots):
        fitting = [name for name in liking if maneuvers[name].level in levels]
        if slot == 0:
            fitting = [name for name in fitting if not maneuvers[name].fist]
        if slot == 1 and taste.for_skill:
            fitting = [name for name in fitting if _is_countermove(maneuvers[name])] or fitting
        while fitting:
            fitting.remove(name := dice.weighted(fitting, map(liking.__getitem__, fitting)))
            if name not in arsenal and not any(legality.arsenal_excesses([*arsenal, name], rules)):
                arsenal.append(name)
                break
    is_legal = not any(legality.arsenal_gaps(arsenal, rules))
    return arsenal if is_legal and maneuvers[arsenal[0]].level >= creation.finisher_level else []


def _liking(maneuver: Maneuver, attributes: Attributes, taste: Taste) -> int:
    """In whole numbers, which are the same on every machine."""
    dice_for_level = 1 + 4 * (2 * maneuver.force + maneuver.dice) // (1 + maneuver.level)
    liking: int = (
        attributes[maneuver.attribute] ** taste.for_skill * dice_for_level**taste.for_damage
    )
    return liking


def _is_countermove(maneuver: Maneuver) -> bool:
    return maneuver.kind == "strike" and maneuver.position == "stand"


def _bonuses(moves: list[str], attributes: Attributes, rules: Rules) -> dict[str, int]:
    """As much as it can take for each maneuver in turn."""
    creation, step = rules.creation, rules.creation.bonus_step
    bonuses, left = {}, creation.bonus_points
    for name in moves:
        room = rules.skill.most - attributes[rules.maneuvers[name].attribute]
        if (bonus := min(left, creation.most_bonus, room) // step * step) > 0:
            bonuses[name], left = bonus, left - bonus
    return bonuses
