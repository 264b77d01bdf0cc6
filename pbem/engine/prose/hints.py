"""Guesses at a change to one standing rule, from all that a mail mentions in any order.

"Twelve minutes is too long to wait. Bring it forward to nine" has no instruction in either
sentence. But one rule has minute 12, and 9 is the only thing in the mail that it lacks.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from pbem.engine.prose.dialect import Dialect, Rule, Unclear
from pbem.engine.prose.instructions import PLACES, Instruction, Passage, Revision
from pbem.engine.prose.phrases import Step, Test, subjects_of, tests_in, with_phrases
from pbem.engine.prose.rules import Rules
from pbem.engine.prose.words import Word, any_means

_LONGEST = 20  # sentences; what a longer mail mentions is about too many things
_ENOUGH = 2  # points of evidence

Guess = tuple[float, Revision]  # with its points


def take_hint(passages: Sequence[Passage], dialect: Dialect[Any]) -> bool:
    """Puts a likely edit in place of the instructions that it explains. Returns whether it did."""
    meant = [word for passage in passages for word in passage.meant]
    if len(passages) > _LONGEST or not meant or any_means(meant, "CANCEL"):
        return False
    phrased = [with_phrases(passage.sentence.words, dialect.grammar) for passage in passages]
    return _take_a_move(passages, phrased, dialect) | _take_a_revision(passages, phrased, dialect)


def _take_a_move(
    passages: Sequence[Passage], phrased: Sequence[list[Word]], dialect: Dialect[Any]
) -> bool:
    """Lets the game guess at one of its own edits, from the words that no other phrase has."""
    words: list[Word] = []
    meant: list[Word] = []
    for passage, phrases in zip(passages, phrased, strict=True):
        others = [
            one for one in phrases if one.means("SCOPE", "VALUE") or _is_a_condition(one, passage)
        ]
        free = [word for word in passage.sentence.words if not _is_among(word, others)]
        words += free
        meant += [word for word in free if _is_among(word, passage.meant)]
    found = [one for passage in passages for one in passage.instructions if one.moves]
    if not (move := dialect.salvaged(meant, words, [x for one in found for x in one.moves])):
        return False
    scopes = (word.meanings.get("SCOPE") for phrases in phrased for word in phrases)
    is_alone = not any(one.new for passage in passages for one in passage.instructions)
    scope = found[0].scope if found else next(filter(None, scopes), None) if is_alone else None
    _replace(passages, found, Instruction(moves=[move], scope=scope, is_guess=True))
    return True


def _is_a_condition(phrase: Word, passage: Passage) -> bool:
    return phrase.means("TESTS") and any(one.new or one.old_tests for one in passage.instructions)


def _replace(passages: Sequence[Passage], old: Sequence[Instruction], new: Instruction) -> None:
    for passage in passages:
        passage.instructions = [one for one in passage.instructions if one not in old]
    passages[-1].instructions.insert(0, new)


def _take_a_revision(
    passages: Sequence[Passage], phrased: Sequence[list[Word]], dialect: Dialect[Any]
) -> bool:
    rules = Rules(dialect)
    guesses = [
        (*guess, mentions)
        for rule in rules.in_scope()
        for mentions in [_Mentions.of(rule, rules, passages, phrased)]
        for guess in mentions.guesses()
        if guess[0] >= _ENOUGH
    ]
    if not guesses:
        return False
    _, revision, mentions = max(guesses, key=lambda guess: guess[0])
    _replace(passages, mentions.explained, Instruction(revision=revision, is_guess=True))
    return True


@dataclass
class _Mentions:
    """A mail's words as they bear on one rule, less those of instructions about other things."""

    rule: Rule
    rules: Rules
    words: list[Word]
    meant: list[Word]  # those that are in no question, story or hearsay
    explained: list[Instruction]

    @classmethod
    def of(
        cls, rule: Rule, rules: Rules, passages: Sequence[Passage], phrased: Sequence[list[Word]]
    ) -> "_Mentions":
        found = cls(rule, rules, [], [], [])
        for passage, words in zip(passages, phrased, strict=True):
            found.explained += filter(found._explains, passage.instructions)
            others = [one.words for one in passage.instructions if one not in found.explained]
            own = [word for word in words if not any(_is_among(word, some) for some in others)]
            found.words += own
            found.meant += [word for word in own if _is_among(word, passage.meant)]
        return found

    def _explains(self, one: Instruction) -> bool:
        """Whether an instruction may be a misreading of words about this rule."""
        settings = self.rule.settings
        is_new = any(not self.rules.holds(settings.get(key), new) for key, new in one.new.items())
        is_other = is_new or one.moves or one.has(*PLACES) or not one.old.keys() <= settings.keys()
        return not is_other and one.scope is None

    def guesses(self) -> Iterator[Guess]:
        if any_means(self.meant, "WAIVE"):
            yield from self._without_a_test()
        elif not self._is_dropping:
            yield from self._with_another_number()
            yield from self._under_other_tests()
            yield from self._in_its_own_way()

    @property
    def _is_dropping(self) -> bool:
        return any_means(self.meant, "DROP") and any_means(self.meant, "RULE", "RULES")

    @property
    def _fit(self) -> float:
        """Points for the rule's own keys, values and facts, less some for any others."""
        is_called_a_rule = bool(self.rule.tests) and any_means(self.words, "RULE")
        return self.rules.fit(self.rule, self.words) + is_called_a_rule

    def _without_a_test(self) -> Iterator[Guess]:
        """Reads "never mind whether I'm ahead, in the space rule"."""
        cue = next(at for at, word in enumerate(self.words) if word.means("WAIVE"))
        for test in self.rule.tests if len(self.rule.tests) > 1 else ():
            places = [at for at, word in enumerate(self.words) if test.subject in subjects_of(word)]
            if places:
                distance = min(abs(at - cue - 0.1) for at in places)
                rest = tuple(one for one in self.rule.tests if one is not test)
                yield self._fit + 2 + 1 / distance, Revision(self.rule.tests, rest, {})

    def _with_another_number(self) -> Iterator[Guess]:
        """Reads "risk 3 is too much, make it 2" and "the late rule should start at 7"."""
        tests, settings = self.rule.tests, self.rule.settings
        counted = [test for test in tests if self.rules.dialect.range_of(test.fact)]
        numeric = {key: value for key, value in settings.items() if isinstance(value, int)}
        held = {*(test.number for test in counted), *numeric.values()}
        said = {one.number for word in self.words for one in _numbers(word)}
        fresh = [one for word in self.meant for one in _numbers(word) if one.number not in held]
        fresh = fresh or [
            x for word in self.meant for x in tests_in(word) if _is_recompared(x, counted)
        ]
        steps = [word.meanings["STEP"] for word in self.meant if word.means("STEP")]
        if len({one.number for one in fresh}) > 1 or not (fresh or steps):
            return
        is_read = any(one.tests and one.new for one in self.explained)
        is_read &= not any(one.old for one in self.explained)
        for test in counted:
            new = _renumbered(test, fresh[-1] if fresh else steps[-1])
            is_named = any(test.subject in subjects_of(word) for word in self.words)
            fits = new.number in self.rules.dialect.range_of(test.fact)
            if fits and new.subject == test.subject and (test.number in said or not is_read):
                points = self._fit + 2 * (test.number in said) + is_named / 2
                revised = tuple(new._replace(fact=test.fact) if x is test else x for x in tests)
                yield points, Revision(tests, revised, {})
        for key, value in numeric.items():
            setting = self.rules.dialect.settings[key]
            number = fresh[-1].number if fresh else steps[-1].of(value, setting.numbers)
            fact = setting.counts.subject if setting.counts else ""
            if number in setting.numbers and (not fresh or fresh[-1].subject in ("", fact)):
                is_named = any(key in word.meanings.get("KEY", ()) for word in self.words)
                is_counted = any(fact in subjects_of(word) for word in self.words)
                points = self._fit + 2 * (value in said) + is_named * 0.75 + 4 * is_counted
                yield points + (not tests) / 2, Revision(tests, tests, {key: number})

    def _in_its_own_way(self) -> Iterator[Guess]:
        """Lets the game read such as "the man to target is no longer 2 but 11"."""
        if settings := self.rules.dialect.revised(self.rule, self.meant, self.words):
            tests = self.rule.tests
            is_its_turn = not tests or any(tests in x.meanings.get("TESTS", ()) for x in self.words)
            yield _ENOUGH + is_its_turn * (1 + len(tests)), Revision(tests, tests, settings)

    def _under_other_tests(self) -> Iterator[Guess]:
        """Reads "whatever I do when behind, do it when level too", and the same with "instead"."""
        own = self.rule.tests
        said = [tests for word in self.words for tests in word.meanings.get("TESTS", ())]
        fresh = [x for word in self.meant for x in word.meanings.get("TESTS", ()) if x != own]
        is_copy = any_means(self.words, "ADD", "ALSO", "COPY")
        is_read = any(one.tests and one.old_tests for one in self.explained) and not is_copy
        if own not in said or len({*fresh}) != 1 or is_read:
            return
        try:
            tests = self.rules.dialect.completed(fresh[0], self.rule)
        except Unclear:
            return
        points = _ENOUGH + (not self.rules.find(tests)) / 2
        if is_copy and any_means(self.words, "COPY", "RULE", "THAT"):
            yield points, Revision(tests, tests, self.rule.settings)
        elif any_means(self.meant, "INSTEAD", "INSTEAD_OF", "REPLACE") and not self.explained:
            yield points, Revision(own, tests, {})


def _is_among(word: Word, others: Sequence[Word]) -> bool:
    """Whether a word or phrase ends within a stretch of the same sentence."""
    return any(one.start < word.end <= one.end for one in others)


def _numbers(word: Word) -> list[Test]:
    """The numbers in a word, each with its fact and comparison if they were said."""
    if word.means("AMOUNT"):
        return [word.meanings["AMOUNT"]]
    if word.means("NUMBER"):
        return [Test("", "~", word.meanings["NUMBER"])]
    is_counted = word.means("COUNTED")
    return [test for test in tests_in(word) if is_counted]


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
