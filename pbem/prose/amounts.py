"""Shares an instruction's numbers out among its keys, and finds a use for any that are left."""

from pbem.prose.dialect import Setting, Unclear
from pbem.prose.instructions import Instruction
from pbem.prose.phrases import Step, Test
from pbem.prose.roles import Clause, Named
from pbem.prose.words import Word

_SHIFTS = {("<", "<="): -1, (">", ">="): 1}  # from what was said to a key's own comparison


class Amounts:
    def __init__(self, one: Instruction) -> None:
        self._one = one
        self._free: list[tuple[Named, Clause]] = []
        self._last: Test | Step | None = None  # for "stamina floor and momentum floor to 0"
        self._formerly: int | None = None

    def add(self, amount: Named, clause: Clause) -> None:
        self._free.append((amount, clause))

    def take(self, setting: Setting, key: Named, clause: Clause) -> int | Step | None:
        """Takes the number that belongs to a key: one beside it, or a test of what it counts."""
        if not setting.numbers or key.names_rule:
            return None
        self._formerly = None
        said = self._take_nearest(key, clause) or self._take_test(setting)
        if said is None and self._last is not None:
            said = self._last if setting.on is None and not key.is_rejected else None
            self._one.is_guess = True
        self._last = said
        return self._as_a_value(said, setting) if isinstance(said, Test) else said

    def take_former(self) -> int | None:
        """Takes the 4 of "block 5 instead of 4" and of "block from 4 to 5"."""
        if self._formerly is not None:
            return self._formerly
        rejected = (one for one in self._free if one[0].is_rejected and one[0].word.means("NUMBER"))
        if not (former := next(rejected, None)):
            return None
        self._free.remove(former)
        return int(former[0].word.meanings["NUMBER"])

    def _take_nearest(self, key: Named, clause: Clause) -> Test | Step | None:
        """The first number after the key in its clause, or else before it, or else in another."""
        fitting = [one for one in self._free if key.is_rejected or not one[0].is_rejected]
        if not fitting:
            return None
        taken = min(fitting, key=lambda x: (x[1] is not clause, x[0].word.start < key.word.start))
        self._free.remove(taken)
        is_flanked = any(x is clause and n.word.start < key.word.start for n, x in self._free)
        self._one.is_guess |= taken[1] is not clause or is_flanked  # "2 risk 3 cover"
        meanings = taken[0].word.meanings
        self._formerly = meanings.get("FORMERLY")
        return meanings.get("STEP") or meanings.get("AMOUNT") or Test("", "", meanings["NUMBER"])

    def _take_test(self, setting: Setting) -> Test | None:
        """Takes the condition of "tag when I'm down to 3 stamina" as the key's number."""
        one, counted = self._one, setting.counts
        if not counted:
            return None
        said = [test for tests in one.tests for test in tests]
        found = [test for test in said if test.fact == counted.fact]
        if not found and one.clauses[-1].tests and not one.clauses[-1].has("IF"):
            found = [test for test in said if test.fact == counted.subject]  # "pin from level 2"
            one.is_guess |= bool(found)
        if not found:
            return None
        rest = (tuple(test for test in tests if test is not found[-1]) for tests in one.tests)
        one.tests = list(filter(None, rest))
        if not one.tests:
            one.marks.discard("IF")
        one.is_guess |= bool(one.tests)  # it may have been one condition of several
        return found[-1]

    def _as_a_value(self, said: Test, setting: Setting) -> int:
        """Makes 5 of "block anything over 4". Raises `Unclear` if it is out of range."""
        wanted = setting.counts.comparison if setting.counts else "<="  # "risk up to 3"
        shift = _SHIFTS.get((said.comparison, wanted), 0) if setting.counts else 0
        self._one.is_guess |= not shift and said.comparison not in ("", "~", "=", wanted)
        if said.number + shift not in setting.numbers:
            raise Unclear
        return said.number + shift

    def use_the_rest(self) -> None:
        for amount, _ in self._free:
            if not amount.is_rejected:
                self._use(amount.word)

    def _use(self, word: Word) -> None:
        one = self._one
        names_rule = bool(one.old_tests or one.about)
        if word.means("AMOUNT"):  # "when I'm on 12 or more"
            one.tests = [(*tests, word.meanings["AMOUNT"]) for tests in one.tests or [()]]
        elif word.means("STEP") and names_rule:  # "move the pins rule up one"
            one.marks.add("FIRST" if word.meanings["STEP"].plus > 0 else "LAST")
        elif word.means("NUMBER") and names_rule and not one.tests and not one.old:
            one.tests = [(Test("", "~", word.meanings["NUMBER"]),)]  # "make the pins rule 2"
        one.is_guess |= not word.means("FILLER")
