"""Reads the values that coaches type: maneuvers, attributes, areas, weights and heights."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from pbem.engine.reading import clip, closest, squash, unknown
from pbem.engine.wrestling.sign_up import PERSONAS, Persona, Word, word_meant
from pbem.games.bodyslam.maneuvers import AREAS, ATTRIBUTES, Area, Attribute
from pbem.games.bodyslam.rules import Rules

ATTRIBUTE_SPELLINGS: dict[str, Attribute] = {
    **{name.lower(): name for name in ATTRIBUTES},
    "strength": "STR",
    "technique": "TEC",
    "technical": "TEC",
    "tech": "TEC",
    "brawling": "BRA",
    "brawl": "BRA",
    "agility": "AGI",
    "dex": "AGI",
    "dexterity": "AGI",
    "savvy": "SAV",
    "stamina": "STA",
    "toughness": "TOU",
}

_FILLERS = ("a", "my", "on", "the", "to")
_AROUND_AREAS = {*_FILLERS, "his", "her", "their", "first", "then", "and", "next", "please", "area"}
_WORST = "worst"
_MOST_ITEMS = 30
_LONGEST_NAME = 6  # in words, with hyphens apart
_ITEM_BREAK = re.compile(r"[,;/|&•]|\band\b", re.IGNORECASE)
_TOKEN = re.compile(r"[^\W\d_]+|(?:\+ ?|(?<![^\W_])-)?\d+(?:\.\d+)?")
_NUMBERING = re.compile(r"(?<![^\s,])(?<![+] )\d{1,2}[.)](?=\s+[^\W\d])")
_NUMBER = re.compile(r"(?:\+ ?|-)?\d{1,4}", re.ASCII)
_WEIGHT = re.compile(r"(\d{1,4}(?:[.,]\d{1,2})?) ?(?:(kgs?|kilos?|kilograms)|lbs?|pounds|#)?")
_FEET = re.compile(r"(\d) ?(?:'|ft\.?|feet|foot|-|$) ?,? ?(\d{1,2})? ?(?:\"|''|in|inch|inches)?")
_HEIGHT = re.compile(r"(\d{1,3}(?:[.,]\d{1,2})?) ?(cm|m|in|inches|\"|)")
_POUNDS_A_KILO = 2.20462
_INCHES = {"cm": 1 / 2.54, "m": 100 / 2.54}
_HEIGHTS = range(48, 97)


class Slip(Exception):
    """A value can't be read. The message says how to mend it."""


@dataclass(frozen=True, slots=True)
class Item:
    """A maneuver or an attribute, and the number typed with it."""

    name: str
    number: int | None = None
    is_signed: bool = False


class Lexicon:
    """Finds known names in a list, whether or not commas part them."""

    def __init__(self, what: str, spellings: dict[str, str]) -> None:
        self._what = what
        self.spellings = spellings
        self._names = {squash(spelling): name for spelling, name in spellings.items()}
        self._words = {word.lower() for one in spellings for word in _TOKEN.findall(one)}
        self._words.update(self._names)

    @staticmethod
    def of_maneuvers(rules: Rules) -> "Lexicon":
        return _maneuver_lexicon(tuple((name, *one.also) for name, one in rules.maneuvers.items()))

    @classmethod
    def of_attributes(cls) -> "Lexicon":
        return cls("attribute", dict(ATTRIBUTE_SPELLINGS))

    def read(self, text: str) -> tuple[list[Item], list[str]]:
        """What could be read, and a fault for each thing that could not."""
        items: list[Item] = []
        faults = []
        for piece in _ITEM_BREAK.split(_NUMBERING.sub(",", text))[: 2 * _MOST_ITEMS]:
            try:
                items += self._items(_TOKEN.findall(piece))
            except Slip as slip:
                faults.append(str(slip))
        return items[:_MOST_ITEMS], faults

    def one(self, text: str) -> str:
        items, faults = self.read(text)
        if faults or len(items) != 1 or items[0].number is not None:
            raise Slip(faults[0] if faults else f"Name one {self._what}, and not '{clip(text)}'.")
        return items[0].name

    def covers(self, text: str) -> bool:
        """Whether this looks like more of a list, and not like chat or a signature."""
        words = [word.lower() for word in _TOKEN.findall(text[:300]) if word.isalpha()]
        if not words:
            return bool(_NUMBER.fullmatch(text.strip(" ,.")))
        words = [word for word in words if word not in (*_FILLERS, "and")]
        return 2 * sum(word in self._words for word in words) > len(words)

    def _items(self, tokens: list[str]) -> list[Item]:
        parts = list(self._parts(tokens))
        if parts and _NUMBER.fullmatch(parts[0]):  # "+10 Punch"
            return self._paired(parts[::-1])[::-1]
        return self._paired(parts)

    def _paired(self, parts: list[str]) -> list[Item]:
        items: list[Item] = []
        for part in parts:
            if not _NUMBER.fullmatch(part):
                items.append(Item(part))
            elif items and items[-1].number is None:
                items[-1] = Item(items[-1].name, int(part.replace(" ", "")), part[0] in "+-")
            else:
                raise Slip(f"Say which {self._what} the {part} is for.")
        return items

    def _parts(self, tokens: list[str]) -> Iterator[str]:
        """Names and numbers. The longest name that fits is the one meant."""
        at = 0
        while at < len(tokens):
            for end in range(min(len(tokens), at + _LONGEST_NAME), at, -1):
                if name := self._name(tokens[at:end]):
                    yield name
                    break
            else:
                end = at + 1
                if _NUMBER.fullmatch(tokens[at]):
                    yield tokens[at]
                elif tokens[at].lower() not in _FILLERS:
                    raise Slip(self._unknown(tokens, at))
            at = end

    def _name(self, tokens: Sequence[str]) -> str | None:
        spelling = squash("".join(tokens))
        forms = [spelling, spelling.removesuffix("s"), spelling.removesuffix("es")]
        return next(filter(None, map(self._names.get, forms)), None)

    def _unknown(self, tokens: list[str], at: int) -> str:
        words = [token for token in tokens if not _NUMBER.fullmatch(token)]
        typed = " ".join(words) if len(words) <= 4 else tokens[at]
        if not tokens[at].isalpha():
            return f"'{clip(tokens[at])}' is not a number that fits here."
        if guess := closest(typed, self.spellings):
            return f"Unknown {self._what} '{clip(typed)}'. Did you mean {self.spellings[guess]}?"
        if self._what == "attribute":
            return unknown(self._what, typed, ATTRIBUTES)
        return f"Unknown maneuver '{clip(typed)}'. Send RULES maneuvers for the list."


@lru_cache(maxsize=4)  # a search reads many sign-ups under the same rules
def _maneuver_lexicon(maneuvers: tuple[tuple[str, ...], ...]) -> Lexicon:
    """Each maneuver is its name, and then its other spellings."""
    return Lexicon("maneuver", {one: names[0] for names in sorted(maneuvers) for one in names})


def choice(what: str, text: str, choices: Sequence[Word]) -> Word:
    if word := word_meant(text, choices):
        return word
    raise Slip(unknown(what, text, choices))


def persona(text: str) -> Persona:
    return choice("persona", text, PERSONAS)


def areas(text: str) -> list[Area]:
    """In the order given, as in "my leg first, then the arm". "worst" may end the list."""
    typed = _area_words(text)
    named = typed[:-1] if typed[-1:] == [_WORST] else typed
    if not typed or _WORST in named:
        raise Slip("Name the areas to heal first, as in 'HEAL: leg, arm', or send 'HEAL: worst'.")
    return [choice("area", word, AREAS) for word in named]


def are_areas(text: str) -> bool:
    typed = _area_words(text)
    return bool(typed) and {*AREAS, _WORST}.issuperset(typed)


def _area_words(text: str) -> list[str]:
    typed = (word.lower() for word in _TOKEN.findall(text))
    plurals = {f"{area}s": area for area in AREAS}
    return [plurals.get(word, word) for word in typed if word not in _AROUND_AREAS]


def pounds(text: str, rules: Rules) -> int:
    weights = rules.creation.weights
    if typed := _WEIGHT.fullmatch(text.lower().rstrip(".,")):
        weight = round(float(typed[1].replace(",", ".")) * (_POUNDS_A_KILO if typed[2] else 1))
        if weight in weights:
            return weight
    raise Slip(f"WEIGHT can be {weights[0]} to {weights[-1]} lb, and not '{clip(text)}'.")


def inches(text: str) -> int:
    typed, height = text.lower().rstrip(".,"), 0
    if (feet := _FEET.fullmatch(typed)) and int(feet[2] or 0) < 12:
        height = 12 * int(feet[1]) + int(feet[2] or 0)
    elif other := _HEIGHT.fullmatch(typed):
        height = round(float(other[1].replace(",", ".")) * _INCHES.get(other[2], 1))
    if height not in _HEIGHTS:
        raise Slip(f"HEIGHT is 4 to 8 feet, such as 6'2\" or 188 cm, and not '{clip(text)}'.")
    return height
