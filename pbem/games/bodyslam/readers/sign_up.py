"""Reads a sign-up: a BUILD, the full form, or a BUILD with changes."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from pbem.engine.game import SignUp
from pbem.engine.reading import Line, Reading, fault_in_name, listed, squash
from pbem.engine.wrestling.forms import Form
from pbem.engine.wrestling.sign_up import read_wrestlers
from pbem.games.bodyslam import legality
from pbem.games.bodyslam.maneuvers import AREAS, ATTRIBUTES, Attribute
from pbem.games.bodyslam.readers import words
from pbem.games.bodyslam.readers.words import ATTRIBUTE_SPELLINGS, Item, Lexicon, Slip
from pbem.games.bodyslam.roster import Roster
from pbem.games.bodyslam.rules import Rules

T = TypeVar("T")

# What the full form must have, each with an example.
REQUIRED = {
    "WEIGHT": "240",
    "PERSONA": "face",
    "ATTRIBUTES": "STR 55, TEC 50, BRA 70, ...",
    "ARSENAL": "Punch, Suplex, DDT, ...",
    "DEFENSES": "Block, Dodge",
    "BONUSES": "Punch +10, Suplex +10",
    "FINISHER": "DDT",
    "VARIATION": "head",
}
KEYS = ("BUILD", *REQUIRED, "FINISHER NAME", "MANAGER", "HEIGHT")
_OTHER_KEYS = {
    "ARSENALS": "ARSENAL",
    "MANEUVERS": "ARSENAL",
    "DEFENCES": "DEFENSES",
    "DEFENSIVE MANEUVERS": "DEFENSES",
    "SKILL BONUSES": "BONUSES",
    "FINISHING MOVE": "FINISHER",
}

_NOTHING = ("", "no", "none", "nobody", "na")
_ATTRIBUTE_AS_KEY = re.compile(
    rf"\b({'|'.join(ATTRIBUTE_SPELLINGS)})\s{{0,3}}[:=\t]\s{{0,3}}(?=\d)", re.IGNORECASE
)


def read_sign_up(lines: Sequence[Line], rules: Rules) -> Reading[list[SignUp[Roster]]]:
    maneuvers, attributes = Lexicon.of_maneuvers(rules), Lexicon.of_attributes()
    lists = dict.fromkeys(["ARSENAL", "DEFENSES", "BONUSES"], maneuvers) | {
        "ATTRIBUTES": attributes
    }
    return read_wrestlers(
        [_respelt(line) for line in lines],
        KEYS,
        roster_of=lambda form, reading: _Application(form, rules, lists, reading).roster(),
        is_more_of=lambda key, text: key in lists and lists[key].covers(text),
        also=_OTHER_KEYS,
    )


def _respelt(line: Line) -> Line:
    """A line such as "STR: 55" is more of ATTRIBUTES, and no key of its own."""
    return replace(line, text=_ATTRIBUTE_AS_KEY.sub(r"\1 ", line.text))


class _Application:
    """One form. A value is None where it is missing or can't be read, and the rest is checked."""

    def __init__(
        self, form: Form, rules: Rules, lists: dict[str, Lexicon], reading: Reading[Any]
    ) -> None:
        self._form, self._rules, self._lists, self._reading = form, rules, lists, reading
        self._errors_before = len(reading.errors)
        self._garbled: set[str] = set()  # lists that were read only in part
        name = self._value("BUILD", lambda text: words.choice("build", text, sorted(rules.builds)))
        self._build = rules.builds[name] if name else None

    def roster(self) -> Roster | None:
        rules, build = self._rules, self._build
        self._ask_for_missing()
        weight = self._value(
            "WEIGHT", lambda text: words.pounds(text, rules), build.weight if build else None
        )
        persona = self._value("PERSONA", words.persona, build and build.persona)
        variation = self._value(
            "VARIATION", lambda text: words.choice("area", text, AREAS), build and build.variation
        )
        manager = self._value("MANAGER", _name, build and build.manager) or ""
        finisher_name = self._value("FINISHER NAME", _name) or ""
        height = self._value("HEIGHT", words.inches)
        attributes = self._attributes(weight)
        points = self._points_left(weight, attributes, manager)
        arsenal, defenses = self._arsenal(), self._defenses()
        finisher = self._finisher(arsenal)
        bonuses = self._bonuses(attributes, arsenal, defenses, finisher or "")
        if len(self._reading.errors) > self._errors_before:
            return None
        assert weight and persona and variation and arsenal and defenses is not None and finisher
        return Roster(
            *(weight, persona, attributes, arsenal, defenses, bonuses, finisher, variation),
            finisher_name=finisher_name,
            manager=manager,
            height=height,
            points=points,
        )

    def _ask_for_missing(self) -> None:
        entries = self._form.entries
        missing = [] if "BUILD" in entries else [key for key in REQUIRED if key not in entries]
        if len(missing) > len(REQUIRED) // 2:
            builds = listed(sorted(self._rules.builds), "or")
            self._refuse("", [f"Add a BUILD ({builds}), or else give {listed(missing)}."])
        else:
            self._refuse("", (f"Add a line such as '{key}: {REQUIRED[key]}'." for key in missing))

    def _attributes(self, weight: int | None) -> dict[Attribute, int]:
        typed = {
            ATTRIBUTE_SPELLINGS[name.lower()]: value
            for name, value in self._numbers("ATTRIBUTES", "60").items()
        }
        given = (self._build.attributes if self._build else {}) | typed
        lowest = min(self._rules.creation.prices)
        attributes = {name: given.get(name, lowest) for name in ATTRIBUTES}
        missing = [name for name in ATTRIBUTES if name not in given]
        if missing and "BUILD" not in self._form.entries and self._is_whole("ATTRIBUTES"):
            self._refuse("ATTRIBUTES", [f"Give {listed(missing)} too. The least is {lowest}."])
        faults = legality.attribute_faults(attributes, weight, self._rules)
        self._refuse("ATTRIBUTES" if typed else "WEIGHT", faults)
        return attributes

    def _points_left(
        self, weight: int | None, attributes: dict[Attribute, int], manager: str
    ) -> int:
        if not weight:
            return 0
        points = self._rules.creation.class_of(weight).points
        price = legality.price(attributes, self._rules, manager=bool(manager))
        if price > points:
            what = "The attributes and the manager" if manager else "The attributes"
            fault = f"{what} cost {price} points, and at {weight} lb you have {points}."
            blamed = (key for key in ("ATTRIBUTES", "MANAGER") if key in self._form.entries)
            now = ", ".join(f"{name} {value}" for name, value in attributes.items())
            self._refuse(next(blamed, "WEIGHT"), [f"{fault} Lower one of ATTRIBUTES: {now}."])
        return points - price

    def _arsenal(self) -> tuple[str, ...] | None:
        """None unless all of it is known."""
        if "ARSENAL" not in self._form.entries:
            return self._build.arsenal if self._build else None
        arsenal = self._names("ARSENAL")
        self._refuse("ARSENAL", legality.arsenal_excesses(arsenal, self._rules))
        if not self._is_whole("ARSENAL"):
            return None
        self._refuse("ARSENAL", legality.arsenal_gaps(arsenal, self._rules))
        return arsenal

    def _defenses(self) -> tuple[str, ...] | None:
        if "DEFENSES" not in self._form.entries:
            return self._build.defenses if self._build else None
        defenses = self._names("DEFENSES")
        if not self._is_whole("DEFENSES"):
            return None
        self._refuse("DEFENSES", legality.defense_faults(defenses, self._rules))
        return defenses

    def _finisher(self, arsenal: Sequence[str] | None) -> str | None:
        inherited = self._build.finisher if self._build else None
        if finisher := self._value("FINISHER", self._lists["ARSENAL"].one, inherited):
            self._refuse("FINISHER", legality.finisher_faults(finisher, arsenal, self._rules))
            if self._rules.maneuvers[finisher].fist:
                no_pin = (
                    f"{finisher} is a closed fist, so it can knock out but can't lead to a pin."
                )
                self._reading.warn(self._line("FINISHER"), no_pin)
        return finisher

    def _bonuses(
        self,
        attributes: dict[Attribute, int],
        arsenal: Sequence[str] | None,
        defenses: Sequence[str] | None,
        finisher: str,
    ) -> dict[str, int]:
        creation = self._rules.creation
        inherits = self._build and "BONUSES" not in self._form.entries
        inherited = self._build.bonuses if self._build and inherits else {}
        bonuses = {name: bonus for name, bonus in inherited.items() if bonus}
        bonuses |= self._numbers("BONUSES", "+10")
        faults = list(
            legality.bonus_faults(bonuses, attributes, finisher, creation.most_bonus, self._rules)
        )
        for name in bonuses:
            owned = defenses if self._rules.maneuvers[name].kind == "defensive" else arsenal
            if owned is not None and name not in owned:
                choices = f", which are {listed(owned)}" if owned else ""
                faults.append(f"{name} has a bonus, but is not one of your maneuvers{choices}.")
        if (total := sum(bonuses.values())) > creation.bonus_points:
            faults.append(f"The bonuses add up to {total}, and you have {creation.bonus_points}.")
        advice = " That bonus came with the BUILD, so give BONUSES of your own." if inherits else ""
        self._refuse("BONUSES", (fault + advice for fault in faults))
        if total < creation.bonus_points and self._is_whole("BONUSES"):
            unspent = (
                f"{creation.bonus_points - total} points of bonuses are unspent, and are lost."
            )
            self._reading.warn(self._line("BONUSES"), unspent)
        return bonuses

    # Reading one key

    def _value(self, key: str, read: Callable[[str], T], default: T | None = None) -> T | None:
        if key not in self._form.entries:
            return default
        try:
            return read(self._form.entries[key].text)
        except Slip as slip:
            self._refuse(key, [str(slip)])
            return None

    def _items(self, key: str) -> list[Item]:
        entry = self._form.entries.get(key)
        if not entry or squash(entry.text) in _NOTHING:
            return []
        items, faults = self._lists[key].read(entry.text)
        self._garble(key, faults)
        return items

    def _names(self, key: str) -> tuple[str, ...]:
        items = self._items(key)
        numbered = (item.name for item in items if item.number is not None)
        self._refuse(key, (f"{name} takes no number here. Use BONUSES." for name in numbered))
        return tuple(item.name for item in items)

    def _numbers(self, key: str, example: str) -> dict[str, int]:
        numbers: dict[str, int] = {}
        for item in self._items(key):
            if item.number is None:
                self._garble(key, [f"Give {item.name} a number, as in '{item.name} {example}'."])
            elif item.name in numbers:
                self._garble(key, [f"{item.name} is given twice. Keep one."])
            else:
                numbers[item.name] = item.number
        return numbers

    def _is_whole(self, key: str) -> bool:
        return key in self._form.entries and key not in self._garbled

    def _garble(self, key: str, faults: list[str]) -> None:
        if faults:
            self._garbled.add(key)
            self._refuse(key, faults)

    def _refuse(self, key: str, faults: Iterable[str]) -> None:
        for fault in faults:
            self._reading.error(self._line(key), fault)

    def _line(self, key: str) -> int:
        return self._form.entries.get(key, self._form).line


def _name(text: str) -> str:
    """Of a manager or a finisher."""
    if squash(text) in _NOTHING:
        return ""
    if fault := fault_in_name(text):
        raise Slip(fault)
    return text
