"""What makes a wrestler legal, at sign-up and after every change."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from pbem.engine.reading import counted, listed
from pbem.games.bodyslam.maneuvers import ARSENAL_KINDS, NUMERALS, Attribute
from pbem.games.bodyslam.rules import Rules

Attributes = Mapping[Attribute, int]


def price(attributes: Attributes, rules: Rules, *, manager: bool = False) -> int:
    creation = rules.creation
    paid = sum(creation.prices.get(value, 0) for value in attributes.values())
    return paid + creation.manager_price * manager


def attribute_faults(attributes: Attributes, weight: int | None, rules: Rules) -> Iterator[str]:
    values = sorted(rules.creation.prices)
    caps = rules.creation.class_of(weight).caps if weight else {}
    for name, value in attributes.items():
        if value not in values:
            yield f"{name} can be {listed(values, 'or')}, and not {value}."
        elif value > caps.get(name, value):
            yield f"At {weight} lb, {name} can be {caps[name]} at most, and not {value}."


def arsenal_excesses(arsenal: Sequence[str], rules: Rules) -> Iterator[str]:
    """What no further maneuver could put right."""
    creation = rules.creation
    maneuvers = {name: rules.maneuvers[name] for name in arsenal}
    yield from _repeats(arsenal)
    for name, maneuver in maneuvers.items():
        if maneuver.kind == "defensive":
            yield f"{name} is a defensive maneuver. It belongs under DEFENSES."
        elif maneuver.kind not in ARSENAL_KINDS:
            yield f"{name} takes no place in an arsenal: a strategy calls for it. Choose another."
    own = {name: one for name, one in maneuvers.items() if one.kind in ARSENAL_KINDS}
    limits = [
        (f"use {attribute}", creation.most_on_one_attribute, names)
        for attribute in dict.fromkeys(one.attribute for one in own.values())
        if (names := [name for name in own if own[name].attribute == attribute])
    ] + [
        ("be of level I", creation.most_level_one, [n for n in own if own[n].level == 1]),
        ("be of level IV", creation.most_level_four, [n for n in own if own[n].level == 4]),
        ("have the W bonus", creation.most_with_weight, [n for n in own if "W" in own[n].bonuses]),
    ]
    for what, most, names in limits:
        if len(names) > most:
            yield f"At most {most} maneuvers may {what}, and {len(names)} do: {listed(names)}."


def arsenal_gaps(arsenal: Sequence[str], rules: Rules) -> Iterator[str]:
    creation = rules.creation
    if len(arsenal) != creation.arsenal:
        yield f"An arsenal has {creation.arsenal} maneuvers, and this one has {len(arsenal)}."
    basics = sum(rules.maneuvers[name].level == 1 for name in arsenal)
    if basics < creation.fewest_level_one:
        yield (
            f"An arsenal needs at least {creation.fewest_level_one} maneuvers of level I, "
            f"and this one has {basics}."
        )


def defense_faults(defenses: Sequence[str], rules: Rules) -> Iterator[str]:
    choices, wanted = rules.named("defensive"), rules.creation.defenses
    yield from _repeats(defenses)
    for name in dict.fromkeys(defenses):
        if name not in choices:
            yield f"{name} can't be one of your defenses. Choose from {listed(choices, 'or')}."
    if len(defenses) != wanted:
        yield f"Choose {counted(wanted, 'defense')}, and not {len(defenses)}."


def finisher_faults(finisher: str, arsenal: Sequence[str] | None, rules: Rules) -> Iterator[str]:
    level, least = rules.maneuvers[finisher].level, rules.creation.finisher_level
    if arsenal is not None and finisher not in arsenal:
        big = [name for name in arsenal if rules.maneuvers[name].level >= least]
        choices = f": {listed(big, 'or')}" if big else ""
        yield f"The finisher, {finisher}, is not in the arsenal. Give a FINISHER that is{choices}."
    if level < least:
        needed = NUMERALS.get(least, least)
        yield f"A finisher must be of level {needed} or more, and {finisher} is {NUMERALS[level]}."


def bonus_faults(
    bonuses: Mapping[str, int], attributes: Attributes, finisher: str, most: int, rules: Rules
) -> Iterator[str]:
    step, ceiling = rules.creation.bonus_step, rules.skill.most
    for name, bonus in bonuses.items():
        attribute = rules.maneuvers[name].attribute
        base = attributes.get(attribute, 0)
        if name == finisher:
            yield f"{name} is the finisher, which takes no skill bonus."
        elif bonus % step or not 0 < bonus <= most:
            yield f"A bonus goes in steps of {step} up to +{most}, and {name} would have {bonus:+}."
        elif base + bonus > ceiling:
            yield f"{attribute} {base} with +{bonus} on {name} would pass the limit of {ceiling}."


def _repeats(names: Sequence[str]) -> Iterator[str]:
    for name, times in Counter(names).items():
        if times > 1:
            yield f"{name} is there more than once. Each maneuver must be different."
