"""Works out which keys an instruction sets or rejects, and to what."""

from collections.abc import Mapping, Sequence
from itertools import pairwise, product
from typing import Any

from pbem.prose.amounts import Amounts
from pbem.prose.dialect import Dialect, Setting
from pbem.prose.instructions import Instruction
from pbem.prose.phrases import Choice, Step
from pbem.prose.roles import Clause, Named
from pbem.prose.words import Word, any_means

_LOOK_BACK = 4  # clauses, in which a value's key may have been named


def fill_in_settings(one: Instruction, dialect: Dialect[Any]) -> None:
    """Fills in `new` and `old`. A condition that is really a key's number is taken from `tests`."""
    _Filler(one, dialect.settings).fill()
    if not (one.new or one.old or one.has("RULE", "RULES")):
        _take_as_a_limit(one, dialect)


def _take_as_a_limit(one: Instruction, dialect: Dialect[Any]) -> None:
    """Reads a last test with no "if" as a setting: "keep my stamina above 2"."""
    clause = next((each for each in reversed(one.clauses) if each.tests or each.old_tests), None)
    if not clause or clause.has("IF"):
        return
    said = [clause] if one.has("IF") else one.clauses
    limits = [tests for each in said for tests in (*each.tests, *each.old_tests)]
    if implied := dialect.implied(limits):
        one.new, one.old_tests, one.is_guess = implied, [], True
        one.tests = [tests for each in one.clauses if each not in said for tests in each.tests]


class _Filler:
    def __init__(self, one: Instruction, settings: Mapping[str, Setting]) -> None:
        self._one, self._settings, self._amounts = one, settings, Amounts(one)
        self._keys: list[tuple[Named, Clause]] = []  # the words that can only be naming a key
        self._valued: set[tuple[str, bool]] = set()  # each key, and whether a value was rejected

    def fill(self) -> None:
        one = self._one
        for at, clause in enumerate(one.clauses):
            for named in clause.named:
                self._read(named, clause, one.clauses[max(at - _LOOK_BACK, 0) : at])
        for named, clause in sorted(self._keys, key=lambda key: not key[0].is_rejected):
            if not self._has_a_value(named, clause) and not self._take_a_number(named, clause):
                self._read_bare_key(named, clause)
        if self._lacks_a_value:
            self._take_lone_values()
        for key, values in one.new.items():
            values[:] = [value for value in values if value not in one.old.get(key, ())] or values
            if self._settings[key].is_list and _names_the_later_first(one.words):
                values.reverse()
                one.is_guess = True
        self._amounts.use_the_rest()

    def _give(self, key: str, value: Any, *, is_rejected: bool = False) -> None:
        values = (self._one.old if is_rejected else self._one.new).setdefault(key, [])
        if value is not None and value not in values:
            values.append(value)
        self._valued.add((key, is_rejected))

    # Values

    def _read(self, named: Named, clause: Clause, earlier: Sequence[Clause]) -> None:
        one, word = self._one, named.word
        if word.means("KEY") and word.means("SAME") and any_means(clause.words, "VALUE"):
            one.marks.discard("SAME")  # "keep Never Surrender"
            one.is_guess |= bool(one.tests)  # it may be a rule that is kept
        if word.means("VALUE") and (choice := self._choice(named, clause, earlier)):
            is_rejected = named.is_rejected or _is_rejected_after(named, clause, choice.key)
            self._give(choice.key, choice.value, is_rejected=is_rejected)
            one.marks -= {"WAIT"} & word.meanings.keys()  # "save my grit"
            if named.names_rule:
                one.about[choice.key] = [choice.value]
        elif word.means("KEY"):
            self._keys.append((named, clause))
        elif word.means("AMOUNT", "NUMBER", "STEP"):
            self._amounts.add(named, clause)
        elif not word.means("FILLER", "ALWAYS", "SAME", "USE", "FIRST", "LAST", "WAIT"):
            one.is_guess = True

    def _choice(self, named: Named, clause: Clause, earlier: Sequence[Clause]) -> Choice | None:
        """What a word sets: the nearest key that is named and has such a value, or else its own."""
        choices: Sequence[Choice] = named.word.meanings["VALUE"]
        alone = [choice for choice in choices if choice.stands_alone]
        is_list = any(self._settings[choice.key].is_list for choice in choices)
        looks_back = not alone or is_list or named.is_rejected
        looks_back &= not named.word.means("FILLER", "KEY")
        for each in [clause, *reversed(earlier if looks_back else [])]:
            others = [other.word for other in each.named if other is not named]
            if choice := _of_the_nearest_key(named.word, others):
                return choice
            if alone and not is_list and not all(other.means("KEY") for other in others):
                break  # any key before this has had its value
        self._one.is_guess |= len({choice.key for choice in alone}) > 1
        return alone[0] if alone else None

    @property
    def _lacks_a_value(self) -> bool:
        """Whether it sounds like an order, and has nothing to set."""
        one = self._one
        is_an_order = bool(one.tests) or one.has("USE", "EVERYWHERE", "ALWAYS", "ONLY")
        return is_an_order and not one.new and (not one.old or one.has("INSTEAD_OF"))

    def _take_lone_values(self) -> None:
        """Guesses from values that need their keys, as in "run when he's down"."""
        for named in (each for clause in self._one.clauses for each in clause.named):
            if not named.is_rejected and (choice := _only_choice(named.word)):
                self._give(choice.key, choice.value)
                self._one.is_guess = True

    # Keys that were given no value

    def _has_a_value(self, key: Named, clause: Clause) -> bool:
        """Whether a key was given one. In "cheat, but no weapons" it is still bare."""
        kinds = [False, True] if key.is_rejected or len(clause.named) > 1 else [False]
        return not self._valued.isdisjoint(product(key.word.meanings["KEY"], kinds))

    def _take_a_number(self, named: Named, clause: Clause) -> bool:
        for key in named.word.meanings["KEY"]:
            if (number := self._amounts.take(self._settings[key], named, clause)) is None:
                continue
            is_limit = self._settings[key].counts is not None  # "don't pin until level 4"
            self._give(key, number, is_rejected=named.is_rejected and not is_limit)
            self._one.is_guess |= named.is_rejected != (is_limit and clause.has("UNTIL"))
            if (former := self._amounts.take_former()) is not None:
                self._give(key, former, is_rejected=True)
            if is_limit:
                self._one.marks -= {"UNTIL", "UNLESS", "ONLY", "NOT"}
            return True
        return False

    def _read_bare_key(self, named: Named, clause: Clause) -> None:
        one, key = self._one, named.word.meanings["KEY"][0]
        setting = self._settings[key]
        if named.word.means("FILLER") or (clause.has("SAME") and not named.word.means("SAME")):
            return
        if named.names_rule:  # "the crowd line"
            one.about[key] = []
        if named.is_rejected:  # "don't cheat"
            self._give(key, None, is_rejected=True)
        elif clause.has("ALWAYS") and one.tests and setting.on is None and not one.new:
            # "my usual defense when ahead"
            self._give(key, None, is_rejected=True)
            one.marks, one.is_guess = (one.marks - {"ALWAYS"}) | {"DROP"}, True
        elif not named.names_rule and setting.on is not None:  # "cheat"
            self._give(key, setting.on)
            one.is_guess |= any(_is_only_a_value(other.word) for other in clause.named)
        elif not named.names_rule:
            one.is_guess = True
            if setting.numbers and any_means(clause.words, "MORE", "LESS"):  # "take more risks"
                self._give(key, Step(1 if any_means(clause.words, "MORE") else -1))


def _of_the_nearest_key(value: Word, others: Sequence[Word]) -> Choice | None:
    keys = [word for word in others if word.means("KEY")]
    for key in sorted(keys, key=lambda key: abs(key.start - value.start)):
        for choice in value.meanings["VALUE"]:
            if choice.key in key.meanings["KEY"]:
                return Choice(*choice)
    return None


def _only_choice(word: Word) -> Choice | None:
    """What a word sets if only one key has it, and it isn't a filler for some other value."""
    choices: list[Choice] = word.meanings.get("VALUE", [])
    if len({choice.key for choice in choices}) != 1 or word.means("NOT", "now"):
        return None
    return choices[0] if word.means(str(choices[0].value)) or not word.means("FILLER") else None


def _is_only_a_value(word: Word) -> bool:
    return word.means("VALUE") and not word.means("FILLER", "KEY")


def _is_rejected_after(value: Named, clause: Clause, key: str) -> bool:
    """True of the card in "Seize is not to be discarded"."""
    last = clause.named[-1]
    is_just_before = len(clause.named) > 1 and clause.named[-2] is value
    return is_just_before and last.is_rejected and key in last.word.meanings.get("KEY", ())


def _names_the_later_first(words: Sequence[Word]) -> bool:
    """True of "Seize after Choice Heat"."""
    telling = (word for word in words if not word.means("FILLER"))
    return any(one.means("after") and other.means("VALUE") for one, other in pairwise(telling))
