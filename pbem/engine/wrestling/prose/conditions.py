"""Turns what a phrase says of a fact into tests that one game's vocabulary allows."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from pbem.engine.wrestling.strategy import Vocabulary
from pbem.prose.dialect import Unclear
from pbem.prose.phrases import Test, Tests, meaning
from pbem.prose.words import Word

OPPONENT, PARTNER = "opponent ", "partner "  # how the names of their facts begin

_OPPOSITES = {"<": ">=", "<=": ">", "=": "!=", "!=": "=", ">=": "<", ">": "<="}
_CLOCKS = ("minute", "round")  # facts that are nobody's, and only rise
_MIRRORED = {"ahead": "behind", "behind": "ahead", "tied": "tied"}


class Reach(NamedTuple):
    """How far a counted fact has got. The comparison may be empty, or a word such as "worse"."""

    fact: str
    comparison: str
    number: int


class Unowned(Test):
    """A test that doesn't say whom it is about, like the second of "he's hurt and prone"."""


class Conditions:
    """The methods that the grammar calls give no words if the game has no such fact."""

    def __init__(self, vocabulary: Vocabulary[Any], words: Mapping[str, Any]) -> None:
        self._facts, self._tables = vocabulary.facts, words.get("facts", {})
        self.usual_fact: str = words.get("bare_number", "")

    def counted(self, who: str | None, reach: Reach, *, is_not: bool = False) -> list[Word]:
        is_shared = reach.fact in _CLOCKS
        name = reach.fact if is_shared else f"{who or ''}{reach.fact}"
        if name not in self._facts:
            return []
        rises = self._tables.get(reach.fact, {}).get("rises", False)
        vague = {"worse": ">=" if rises else "<=", "better": "<=" if rises else ">="}
        vague["after"] = ">=" if rises else ">"  # after two warnings, but after minute 20
        vague["none"] = self._tables.get(reach.fact, {}).get("at_zero", "=")
        is_guess = is_not or (rises and reach.comparison == "after")
        comparison = vague.get(reach.comparison, reach.comparison)
        comparison = _OPPOSITES[comparison or "="] if is_not else comparison or "~"
        test = (Unowned if who is None else Test)(name, comparison, reach.number)
        return [Word({"TESTS": [(test,)], "COUNTED": True}, is_guess=is_guess)]

    def is_two_sided(self, fact: str) -> bool:
        """True of pins: "he has 2 pins" may be those that he made or those that he suffered."""
        return bool(self._tables.get(fact, {}).get("is_two_sided"))

    def once(self, phrase: list[Word]) -> list[Word]:
        """Makes "once I have 2 warnings" 2 or more, for a fact that only rises."""
        test = phrase[0].meanings["TESTS"][0][0]
        if test.comparison != "~" or self._usual_comparison(test) != ">=":
            return phrase
        rises = self._tables.get(test.subject, {}).get("rises") or test.subject in _CLOCKS
        tests = [(test._replace(comparison=">=" if rises else "~"),)]
        return [replace(phrase[0], meanings={**phrase[0].meanings, "TESTS": tests})]

    def between(self, who: str | None, fact: str, least: int, most: int) -> list[Word]:
        name = f"{who or ''}{fact}"
        if name not in self._facts or least >= most:
            return []
        tests = (Test(name, ">=", least), Test(name, "<=", most))
        is_from_the_start = fact in _CLOCKS and least <= 1
        return meaning("TESTS", [tests[is_from_the_start:]], is_guess=True)

    def bounded(
        self, who: str | None, fact: str, way: str, number: int, other_way: str, other: int
    ) -> list[Word]:
        """Gives "over 3 and under 8" as one condition, and "under 3 or over 8" as two."""
        name = f"{who or ''}{fact}"
        if name not in self._facts or {way[0], other_way[0]} != {"<", ">"}:
            return []
        first, second = Test(name, way, number), Test(name, other_way[0], other)
        is_between = (way[0] == ">") == (number < other)
        tests: list[Tests] = [(first, second)] if is_between else [(first,), (second,)]
        return meaning("TESTS", tests, is_guess=True)

    def state(self, who: str | None, fact: str, holds: bool) -> list[Word]:
        name = f"{who or ''}{fact}"
        if name not in self._facts and who == OPPONENT:
            name = _MIRRORED.get(fact, name)
        test = (Unowned if who is None else Test)(name, "=", int(holds))
        meanings: dict[str, Any] = {"TESTS": [(test,)]}
        if who is None and not holds:
            meanings["DENIED"] = [(test._replace(number=1),)]
        if who == OPPONENT and not name.startswith(OPPONENT):
            meanings["MIRRORED"] = True  # "he's ahead" has become "I'm behind"
        is_guess = who is None and self._tables.get(fact, {}).get("needs_owner", False)
        return [Word(meanings, is_guess=is_guess)] if name in self._facts else []

    def of_both(self, who: str, fact: str, holds_for_other: bool) -> list[Word]:
        """Gives "he's hurt and I'm not" and "we are both hurt"."""
        other = "" if who else OPPONENT
        tests = (Test(who + fact), Test(other + fact, "=", int(holds_for_other)))
        is_known = all(test.fact in self._facts for test in tests)
        return meaning("TESTS", [tests], is_guess=holds_for_other) if is_known else []

    def owned(self, test: Test, who: str) -> Test:
        """The test as one about somebody, if it didn't say and can be."""
        is_theirs = isinstance(test, Unowned) and who + test.fact in self._facts
        return Test(who + test.fact, test.comparison, test.number) if is_theirs else test

    def negated(self, test: Test) -> Test:
        if test.fact in _CLOCKS and test.comparison == "=":  # "until round 5"
            return test._replace(comparison="<")
        if self._facts[test.fact].values:
            return test._replace(comparison=_OPPOSITES[test.comparison])
        return test._replace(number=1 - test.number)

    def completed(self, tests: Tests, known: Tests) -> Tests:
        """Gives each test a fact and a comparison: those of the `known` tests, or the usual."""
        counted = [test for test in known if self._facts[test.fact].values]
        complete: list[Test] = []
        for test in tests:
            others = [one.fact for one in (*complete, *counted) if self._facts[one.fact].values]
            fact = test.fact or next(iter(others), self.usual_fact)
            if isinstance(test, Unowned):
                fact = next((one.fact for one in known if one.subject == fact), fact)
            if fact not in self._facts or not test.comparison:
                raise Unclear
            held = (one.comparison for one in counted if one.fact == fact)
            usual = next(held, self._usual_comparison(Test(fact, "", test.number)))
            comparison = usual if test.comparison == "~" else test.comparison
            if not (isinstance(test, Unowned) and Test(OPPONENT + fact, *test[1:]) in complete):
                complete.append(Test(fact, comparison, test.number))
        return tuple({(one.fact, one.comparison[0]): one for one in complete}.values())

    def _usual_comparison(self, test: Test) -> str:
        """What "at 3 stamina" means, which is 3 or less."""
        table = self._tables.get(test.subject, {})
        values = self._facts[test.fact].values or ()
        if table.get("rises") and test.number in (*values[:1], *values[-1:]):
            return "="  # there is nothing beyond it
        return str(table.get("comparison" if test.number else "at_zero", "="))
