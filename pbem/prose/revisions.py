"""Guesses at a change to one standing rule, from words in any order.

"Twelve minutes is too long to wait. Bring it forward to nine" has no instruction in either
sentence. But one rule has minute 12, and 9 is the only thing in the mail that it lacks.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pbem.prose.dialect import Rule, Unclear
from pbem.prose.instructions import PLACES, Instruction, Passage, Revision
from pbem.prose.phrases import Step, Test, Tests, subjects_of, tests_in
from pbem.prose.rules import Rules
from pbem.prose.words import Word, among, any_means

ENOUGH = 2  # points of evidence; a word for one of the rule's keys, values or facts is worth one


class Guess(NamedTuple):
    points: float
    revision: Revision


class Mentions:
    """A mail's words as they bear on one rule, less those of instructions about other things."""

    def __init__(self, rule: Rule, rules: Rules, passages: Sequence[Passage]) -> None:
        self._rule, self._rules, self._dialect = rule, rules, rules.dialect
        self.explained: list[Instruction] = []  # those that may be misreadings of these words
        self._words: list[Word] = []
        self._meant: list[Word] = []  # those that are in no question, story or hearsay
        for passage in passages:
            self.explained += filter(self._explains, passage.instructions)
            others = (one for one in passage.instructions if not self._explains(one))
            taken = set(among(passage.phrases, (word for one in others for word in one.words)))
            own = [word for word in passage.phrases if word not in taken]
            self._words += own
            self._meant += among(own, passage.meant)
        is_called_a_rule = bool(rule.tests) and any_means(self._words, "RULE")
        self._fit = rules.fit(rule, self._words) + is_called_a_rule
        self._counted = [test for test in rule.tests if self._dialect.range_of(test.fact)]

    def _explains(self, one: Instruction) -> bool:
        if one.moves or one.has(*PLACES) or one.scope is not None:
            return False
        is_held = one.old.keys() <= self._rule.settings.keys()
        return is_held and self._rules.does(self._rule, one.new)

    def guesses(self) -> Iterator[Guess]:
        if any_means(self._meant, "WAIVE"):
            yield from self._without_a_test()
        elif not (any_means(self._meant, "DROP") and any_means(self._meant, "RULE", "RULES")):
            if change := self._new_number():
                yield from self._with_a_test_changed(change)
                yield from self._with_a_setting_changed(change)
            yield from self._under_other_tests()
            yield from self._by_the_game()

    def _mentions(self, subject: str) -> bool:
        return any(subject in subjects_of(word) for word in self._words)

    def _without_a_test(self) -> Iterator[Guess]:
        """Reads "never mind whether I'm ahead, in the space rule"."""
        tests, words = self._rule.tests, self._words
        cue = next(at for at, word in enumerate(words) if word.means("WAIVE")) + 0.1  # just after
        for test in tests if len(tests) > 1 else ():
            if places := [at for at, word in enumerate(words) if test.subject in subjects_of(word)]:
                nearness = 1 / min(abs(at - cue) for at in places)
                rest = tuple(one for one in tests if one is not test)
                yield Guess(self._fit + ENOUGH + nearness, Revision(tests, rest, {}))

    # Another number

    def _new_number(self) -> Test | Step | None:
        """The only number that the rule lacks, or else a new comparison, or else a step."""
        settings = (value for value in self._rule.settings.values() if isinstance(value, int))
        held = {*(test.number for test in self._counted), *settings}
        fresh = [one for word in self._meant for one in _numbers(word) if one.number not in held]
        said = (test for word in self._meant for test in tests_in(word))
        fresh = fresh or [test for test in said if _is_recompared(test, self._counted)]
        steps: list[Step] = [word.meanings["STEP"] for word in self._meant if word.means("STEP")]
        changes: list[Test | Step] = [*steps, *fresh]
        return changes[-1] if changes and len({one.number for one in fresh}) <= 1 else None

    def _recalls(self, number: int) -> bool:
        """Whether the mail mentions one of the rule's own numbers."""
        if any(word.meanings.get("FORMERLY") == number for word in self._words):
            return True
        return any(one.number == number for word in self._words for one in _numbers(word))

    def _with_a_test_changed(self, change: Test | Step) -> Iterator[Guess]:
        """Reads "the late rule should start at 7"."""
        tests = self._rule.tests
        is_read = any(one.tests and one.new for one in self.explained)
        is_read &= not any(one.old for one in self.explained)
        for test in self._counted:
            new, is_recalled = _renumbered(test, change), self._recalls(test.number)
            fits = new.subject == test.subject and new.number in self._dialect.range_of(test.fact)
            if fits and (is_recalled or not is_read):
                points = self._fit + ENOUGH * is_recalled + self._mentions(test.subject) / 2
                revised = tuple(new._replace(fact=test.fact) if x is test else x for x in tests)
                yield Guess(points, Revision(tests, revised, {}))

    def _with_a_setting_changed(self, change: Test | Step) -> Iterator[Guess]:
        """Reads "risk 3 is too much, make it 2"."""
        tests = self._rule.tests
        for key, value in self._rule.settings.items():
            setting = self._dialect.settings[key]
            if not isinstance(value, int):
                continue
            counted = setting.counts.subject if setting.counts else ""
            number = (
                change.of(value, setting.numbers) if isinstance(change, Step) else change.number
            )
            is_its_own = isinstance(change, Step) or change.subject in ("", counted)
            if not is_its_own or number not in setting.numbers:
                continue
            is_named = any(key in word.meanings.get("KEY", ()) for word in self._words)
            points = self._fit + ENOUGH * self._recalls(value) + is_named * 0.75 + (not tests) / 2
            points += 4 * self._mentions(counted)  # which `fit` took for a fact of another rule
            yield Guess(points, Revision(tests, tests, {key: number}))

    # Other changes

    def _under_other_tests(self) -> Iterator[Guess]:
        """Reads "whatever I do when behind, do it when level too", and the same with "instead"."""
        own = self._rule.tests
        fresh = {tests for tests in _conditions(self._meant) if tests != own}
        is_copy = any_means(self._words, "ADD", "ALSO", "COPY")
        is_read = any(one.tests and one.old_tests for one in self.explained) and not is_copy
        if own not in _conditions(self._words) or len(fresh) != 1 or is_read:
            return
        try:
            tests = self._dialect.completed(fresh.pop(), self._rule)
        except Unclear:
            return
        points = ENOUGH + (not self._rules.find(tests)) / 2
        if is_copy and any_means(self._words, "COPY", "RULE", "THAT"):
            yield Guess(points, Revision(tests, tests, self._rule.settings))
        elif any_means(self._meant, "INSTEAD", "INSTEAD_OF", "REPLACE") and not self.explained:
            yield Guess(points, Revision(own, tests, {}))

    def _by_the_game(self) -> Iterator[Guess]:
        """Lets the game read such as "the man to target is no longer 2 but 11"."""
        tests = self._rule.tests
        if settings := self._dialect.revised(self._rule, self._meant, self._words):
            points = 2 * (tests in _conditions(self._words)) if tests else 1
            yield Guess(ENOUGH + points, Revision(tests, tests, settings))


def _conditions(words: Sequence[Word]) -> list[Tests]:
    return [tests for word in words for tests in word.meanings.get("TESTS", ())]


def _numbers(word: Word) -> list[Test]:
    """The numbers in a word, each with its fact and comparison if they were said."""
    if word.means("AMOUNT"):
        return [word.meanings["AMOUNT"]]
    if word.means("NUMBER"):
        return [Test("", "~", word.meanings["NUMBER"])]
    return tests_in(word) if word.means("COUNTED") else []


def _is_recompared(said: Test, held: Sequence[Test]) -> bool:
    """True of "4 dice or more", for a rule that has "more than 4"."""
    is_explicit = said.comparison not in ("", "~")
    return is_explicit and any(one.fact == said.fact and one != said for one in held)


def _renumbered(test: Test, said: Test | Step) -> Test:
    """A test with another number. It keeps its fact and comparison, unless others are said."""
    if isinstance(said, Step):
        return test._replace(number=said.of(test.number, range(-99, 100)))
    comparison = test.comparison if said.comparison == "~" else said.comparison
    return Test(said.fact or test.fact, comparison, said.number)
