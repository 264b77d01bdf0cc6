"""Works out which keys an instruction sets or rejects, and to what."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from pbem.engine.prose.clauses import Clause, Named
from pbem.engine.prose.dialect import Setting, Unclear
from pbem.engine.prose.instructions import Instruction
from pbem.engine.prose.phrases import Choice, Test

_SHIFTS = {("<", "<="): -1, (">", ">="): 1}  # from what was said to a key's own comparison


def fill_in_settings(instruction: Instruction, settings: Mapping[str, Setting]) -> None:
    """Fills in `new` and `old`. A condition that is really a key's number is taken from `tests`."""
    _Filler(instruction, settings).fill()


class _Filler:
    def __init__(self, instruction: Instruction, settings: Mapping[str, Setting]) -> None:
        self._instruction, self._settings = instruction, settings
        self._keys: list[tuple[Named, Clause]] = []  # the words that can only be naming a key
        self._amounts: list[tuple[Named, Clause]] = []
        self._valued: set[tuple[str, bool]] = set()  # each key, and whether a value was rejected

    def fill(self) -> None:
        instruction = self._instruction
        for clause in instruction.clauses:
            for named in clause.named:
                self._read(named, clause)
        for named, clause in self._keys:
            kinds = [False, True] if named.is_rejected or len(clause.named) > 1 else [False]
            if self._valued.isdisjoint(product(named.word.meanings["KEY"], kinds)):
                self._read_bare_key(named, clause)
        for key, values in instruction.new.items():
            values[:] = [one for one in values if one not in instruction.old.get(key, ())] or values
        for named, _ in self._amounts:
            if named.word.means("AMOUNT") and not named.is_rejected:  # "when I'm on 12 or more"
                amount = named.word.meanings["AMOUNT"]
                instruction.tests = [(*tests, amount) for tests in instruction.tests or [()]]
            elif (
                (instruction.old_tests or instruction.about)
                and not instruction.tests
                and not named.is_rejected
            ):
                instruction.tests = [(Test("", "~", named.word.meanings["NUMBER"]),)]
            instruction.is_guess |= not named.is_rejected and not named.word.means("FILLER")

    def _read(self, named: Named, clause: Clause) -> None:
        word = named.word
        if (
            word.means("KEY")
            and word.means("SAME")
            and any(x.word.means("VALUE") for x in clause.named)
        ):
            self._instruction.marks.discard("SAME")  # "keep Never Surrender"
        if word.means("VALUE") and (choice := self._choice(named, clause)):
            self._give(choice.key, choice.value, named.is_rejected)
            if named.names_rule:
                self._instruction.about[choice.key] = [choice.value]
        elif word.means("KEY"):
            self._keys.append((named, clause))
        elif word.means("AMOUNT", "NUMBER"):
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
                instruction.is_guess |= named.is_rejected
                instruction.marks -= {"UNTIL", "UNLESS", "ONLY", "NOT"} if is_limit else set()
                return
        setting = self._settings[keys[0]]
        if named.word.means("FILLER") or ("SAME" in clause.marks and not named.word.means("SAME")):
            return
        if named.is_rejected:
            self._give(keys[0], None, True)
        elif named.names_rule:
            instruction.about[keys[0]] = []
        elif setting.on is not None:
            self._give(keys[0], setting.on, False)
        else:
            instruction.lacking.append(keys[0])
            instruction.is_guess = True

    def _number_for(self, key: str, named: Named, clause: Clause) -> int | None:
        """Takes the number that belongs to a key: one beside it, or a test of what it counts."""
        setting = self._settings[key]
        if not setting.numbers or named.names_rule:
            return None
        said = self._take_amount(named, clause) or self._take_test(setting)
        if said is None:
            return None
        wanted = setting.counts.comparison if setting.counts else "="
        shift = _SHIFTS.get((said.comparison, wanted), 0)
        self._instruction.is_guess |= not shift and said.comparison not in ("", "~", "=", wanted)
        if said.number + shift not in setting.numbers:
            raise Unclear
        return said.number + shift

    def _take_amount(self, key: Named, clause: Clause) -> Test | None:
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
        return meanings.get("AMOUNT") or Test("", "", meanings["NUMBER"])

    def _take_test(self, setting: Setting) -> Test | None:
        instruction, fact = self._instruction, setting.counts and setting.counts.fact
        found = [test for tests in instruction.tests for test in tests if test.fact == fact]
        if not found:
            return None
        rest = (
            tuple(test for test in tests if test is not found[-1]) for tests in instruction.tests
        )
        instruction.tests = list(filter(None, rest))
        instruction.marks -= set() if instruction.tests else {"IF"}
        return found[-1]
