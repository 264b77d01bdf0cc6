"""Works out which keys an instruction sets or rejects, and to what."""

from collections.abc import Mapping, Sequence
from itertools import pairwise, product
from typing import Any

from pbem.engine.prose.clauses import Clause, Named
from pbem.engine.prose.dialect import Dialect, Setting, Unclear
from pbem.engine.prose.instructions import Instruction
from pbem.engine.prose.phrases import Choice, Step, Test
from pbem.engine.prose.words import Word, any_means

_SHIFTS = {("<", "<="): -1, (">", ">="): 1}  # from what was said to a key's own comparison


def fill_in_settings(instruction: Instruction, dialect: Dialect[Any]) -> None:
    """Fills in `new` and `old`. A condition that is really a key's number is taken from `tests`."""
    _Filler(instruction, dialect.settings).fill()
    if not (instruction.new or instruction.old or instruction.has("RULE", "RULES")):
        _take_as_a_limit(instruction, dialect)


def _take_as_a_limit(one: Instruction, dialect: Dialect[Any]) -> None:
    """Reads a last test with no "if" as a setting: "keep my stamina above 2"."""
    clause = next((x for x in reversed(one.clauses) if x.tests or x.old_tests), None)
    if not clause or clause.has("IF"):
        return
    said = [clause] if one.has("IF") else one.clauses
    limits = [tests for each in said for tests in (*each.tests, *each.old_tests)]
    if implied := dialect.implied(limits):
        one.new, one.old_tests, one.is_guess = implied, [], True
        one.tests = [x for each in one.clauses if each not in said for x in each.tests]


class _Filler:
    def __init__(self, instruction: Instruction, settings: Mapping[str, Setting]) -> None:
        self._instruction, self._settings = instruction, settings
        self._keys: list[tuple[Named, Clause]] = []  # the words that can only be naming a key
        self._amounts: list[tuple[Named, Clause]] = []
        self._last_amount: Test | Step | None = None  # for "both floors to 0"
        self._valued: set[tuple[str, bool]] = set()  # each key, and whether a value was rejected

    def fill(self) -> None:
        one = self._instruction
        for clause in one.clauses:
            for named in clause.named:
                self._read(named, clause)
        for named, clause in sorted(self._keys, key=lambda key: not key[0].is_rejected):
            if not self._has_a_value(named, clause):
                self._read_bare_key(named, clause)
        if (
            not one.new
            and (not one.old or one.has("INSTEAD_OF"))
            and (one.tests or one.has("USE", "EVERYWHERE", "ALWAYS", "ONLY"))
        ):
            self._take_a_lone_value()
        for key, values in one.new.items():
            values[:] = [value for value in values if value not in one.old.get(key, ())] or values
            if self._settings[key].is_list and self._names_the_later_first:
                values.reverse()
                one.is_guess = True
        for named, _ in self._amounts:
            if not named.is_rejected:
                self._read_spare_amount(named.word)

    @property
    def _names_the_later_first(self) -> bool:
        """True of "Seize after Choice Heat"."""
        words = (word for word in self._instruction.words if not word.means("FILLER"))
        return any(one.means("after") and other.means("VALUE") for one, other in pairwise(words))

    def _has_a_value(self, key: Named, clause: Clause) -> bool:
        """Whether a key was given one. In "cheat, but no weapons" it is still bare."""
        kinds = [False, True] if key.is_rejected or len(clause.named) > 1 else [False]
        return not self._valued.isdisjoint(product(key.word.meanings["KEY"], kinds))

    def _read_spare_amount(self, word: Word) -> None:
        """Finds a use for a number that no key has taken."""
        one = self._instruction
        names_rule = bool(one.old_tests or one.about)
        if word.means("AMOUNT"):  # "when I'm on 12 or more"
            one.tests = [(*tests, word.meanings["AMOUNT"]) for tests in one.tests or [()]]
        elif word.means("STEP") and names_rule:  # "move the pins rule up one"
            one.marks.add("FIRST" if word.meanings["STEP"].plus > 0 else "LAST")
        elif word.means("NUMBER") and names_rule and not one.tests and not one.old:
            one.tests = [(Test("", "~", word.meanings["NUMBER"]),)]  # "make the pins rule 2"
        one.is_guess |= not word.means("FILLER")

    def _take_a_lone_value(self) -> None:
        """Guesses from a value that needs its key, as in "run when he's down"."""
        for named in (one for clause in self._instruction.clauses for one in clause.named):
            word, choices = named.word, named.word.meanings.get("VALUE", [])
            if (
                named.is_rejected
                or len({one.key for one in choices}) != 1
                or word.means("NOT", "now")
            ):
                continue
            if word.means(str(choices[0].value)) or not word.means("FILLER"):
                self._give(choices[0].key, choices[0].value, is_rejected=False)
                self._instruction.is_guess = True

    def _read(self, named: Named, clause: Clause) -> None:
        word = named.word
        if (
            word.means("KEY")
            and word.means("SAME")
            and any(x.word.means("VALUE") for x in clause.named)
        ):
            self._instruction.marks.discard("SAME")  # "keep Never Surrender"
        if word.means("VALUE") and (choice := self._choice(named, clause)):
            later = clause.named[clause.named.index(named) + 1 :]
            is_passive = (
                len(later) == 1
                and later[0].is_rejected
                and choice.key in later[0].word.meanings.get("KEY", ())
            )
            self._give(choice.key, choice.value, named.is_rejected or is_passive)
            self._instruction.marks -= {"WAIT"} & word.meanings.keys()  # "save my grit"
            if named.names_rule:
                self._instruction.about[choice.key] = [choice.value]
        elif word.means("KEY"):
            self._keys.append((named, clause))
        elif word.means("AMOUNT", "NUMBER", "STEP"):
            self._amounts.append((named, clause))
        elif not word.means("FILLER", "ALWAYS", "SAME", "USE", "FIRST", "LAST", "WAIT"):
            self._instruction.is_guess = True

    def _choice(self, named: Named, clause: Clause) -> Choice | None:
        """What a word sets: the nearest key that is named and has such a value, or else its own."""
        word = named.word
        choices: Sequence[Choice] = word.meanings["VALUE"]
        alone = [one for one in choices if one.stands_alone]
        earlier = self._instruction.clauses[: self._instruction.clauses.index(clause)]
        is_list = any(self._settings[one.key].is_list for one in choices)
        reach = (
            [clause, *reversed(earlier)] if not alone or is_list or named.is_rejected else [clause]
        )
        for one in reach[: 1 if word.means("FILLER", "KEY") else None]:
            keys = [key.word for key in one.named if key.word.means("KEY") and key is not named]
            for key in sorted(keys, key=lambda key: abs(key.start - word.start)):
                if fitting := [choice for choice in choices if choice.key in key.meanings["KEY"]]:
                    return fitting[0]
            if (
                alone
                and any(not key.word.means("KEY") for key in one.named if key is not named)
                and not is_list
            ):
                break
        self._instruction.is_guess |= len({one.key for one in alone}) > 1
        return alone[0] if alone else None

    def _give(self, key: str, value: Any, is_rejected: bool) -> None:
        values = (self._instruction.old if is_rejected else self._instruction.new).setdefault(
            key, []
        )
        values += [value] * (value is not None and value not in values)
        self._valued.add((key, is_rejected))

    def _read_bare_key(self, named: Named, clause: Clause) -> None:
        instruction, keys = self._instruction, named.word.meanings["KEY"]
        for key in keys:
            if (number := self._number_for(key, named, clause)) is not None:
                is_limit = self._settings[key].counts is not None  # "never go below 2"
                self._give(key, number, named.is_rejected and not is_limit)
                instruction.is_guess |= named.is_rejected and not (is_limit and clause.has("UNTIL"))
                instruction.marks -= {"UNTIL", "UNLESS", "ONLY", "NOT"} if is_limit else set()
                return
        setting = self._settings[keys[0]]
        if named.word.means("FILLER") or ("SAME" in clause.marks and not named.word.means("SAME")):
            return
        if named.is_rejected:
            self._give(keys[0], None, True)
            instruction.about |= {keys[0]: []} if named.names_rule else {}
        elif named.names_rule:
            instruction.about[keys[0]] = []
        elif setting.on is not None:
            self._give(keys[0], setting.on, False)
            instruction.is_guess |= any(
                x.word.means("VALUE") and not x.word.means("FILLER", "KEY") for x in clause.named
            )
        else:
            instruction.is_guess = True
            if setting.numbers and any_means(clause.words, "MORE", "LESS"):  # "take more risks"
                self._give(keys[0], Step(1 if any_means(clause.words, "MORE") else -1), False)

    def _number_for(self, key: str, named: Named, clause: Clause) -> int | Step | None:
        """Takes the number that belongs to a key: one beside it, or a test of what it counts."""
        setting = self._settings[key]
        if not setting.numbers or named.names_rule:
            return None
        said = self._take_amount(named, clause) or self._take_test(setting)
        self._instruction.is_guess |= said is None and self._last_amount is not None
        said = self._last_amount = said or (
            self._last_amount if setting.on is None and not named.is_rejected else None
        )
        if said is None or isinstance(said, Step):
            return said
        wanted = setting.counts.comparison if setting.counts else "="
        vague = () if setting.counts else ("<=",)  # "turn the risk up to 3"
        shift = _SHIFTS.get((said.comparison, wanted), 0)
        self._instruction.is_guess |= not shift and said.comparison not in (
            "",
            "~",
            "=",
            wanted,
            *vague,
        )
        if said.number + shift not in setting.numbers:
            raise Unclear
        return said.number + shift

    def _take_amount(self, key: Named, clause: Clause) -> Test | Step | None:
        fitting = [one for one in self._amounts if one[0].is_rejected <= key.is_rejected]
        if not fitting:
            return None
        taken = min(
            fitting,
            key=lambda one: (one[1] is not clause, one[0].word.start < key.word.start),
        )
        self._amounts.remove(taken)
        self._instruction.is_guess |= taken[1] is not clause
        meanings = taken[0].word.meanings
        return meanings.get("STEP") or meanings.get("AMOUNT") or Test("", "", meanings["NUMBER"])

    def _take_test(self, setting: Setting) -> Test | None:
        instruction, fact = self._instruction, setting.counts and setting.counts.fact
        said = [test for tests in instruction.tests for test in tests]
        found = [test for test in said if test.fact == fact]
        if (
            not found
            and fact
            and instruction.clauses[-1].tests
            and not instruction.clauses[-1].has("IF")
        ):
            found = [test for test in said if test.fact == Test(fact).subject]  # "pin from level 2"
            instruction.is_guess |= bool(found)
        if not found:
            return None
        rest = (
            tuple(test for test in tests if test is not found[-1]) for tests in instruction.tests
        )
        instruction.tests = list(filter(None, rest))
        instruction.marks -= set() if instruction.tests else {"IF"}
        return found[-1]
