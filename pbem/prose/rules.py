"""A coach's rules while they are being edited, and the ways to find one."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pbem.prose.dialect import Dialect, Rule
from pbem.prose.phrases import Tests, subjects_of
from pbem.prose.words import Word

NTH_RULE = "rule"  # the fact of a test that names a rule by its place; 0 is the last


class Rules:
    """Look-ups and additions are within the current `scope`."""

    def __init__(self, dialect: Dialect[Any]) -> None:
        self.dialect = dialect
        self.all = dialect.rules()
        self.scope: Any = None
        self.latest: list[Rule] = []  # the rules that "it" would mean
        self.added: list[Rule] = []  # and those that "both" would
        self.written: set[tuple[Rule, str]] = set()  # each with the key that the mail has set
        self.is_guess = False

    def doubt(self, reason: object = True) -> None:
        """Makes the result a guess, if there is a reason."""
        self.is_guess |= bool(reason)

    def in_scope(self) -> list[Rule]:
        return [rule for rule in self.all if rule.scope == self.scope]

    def specials(self) -> list[Rule]:
        """The rules that have tests."""
        return [rule for rule in self.in_scope() if rule.tests]

    def find(self, tests: Tests) -> Rule | None:
        return next((rule for rule in self.in_scope() if {*rule.tests} == {*tests}), None)

    def at(self, tests: Tests) -> Rule:
        """The rule with just these tests, which is added last if there is none."""
        if not (rule := self.find(tests)):
            self.all.append(rule := Rule(tests, {}, self.scope))
            if tests:
                self.added.append(rule)
        if rule not in self.latest:
            self.latest.append(rule)
        return rule

    def named(self, alternatives: Iterable[Tests]) -> list[Rule]:
        """The rules that a coach means by these tests: "the 2-2 plan", "my pins rule"."""
        return list(dict.fromkeys(rule for tests in alternatives for rule in self._meant_by(tests)))

    def _meant_by(self, tests: Tests) -> list[Rule]:
        facts, specials = {test.fact for test in tests}, self.specials()
        if facts == {NTH_RULE}:
            place = tests[0].number
            return specials[place - 1 : place] if place else specials[-1:]
        if exact := self.find(tests):
            return [exact]
        alike = [rule for rule in specials if facts - {""} <= {test.fact for test in rule.tests}]
        if not alike:  # "the space rule", of one that tests the opponent's space
            subjects = {test.subject for test in tests}
            alike = [rule for rule in specials if subjects <= {one.subject for one in rule.tests}]
            self.doubt()
        numbers = {test.number for test in tests if test.comparison}
        self.doubt(numbers or len(alike) > 1)
        return [rule for rule in alike if numbers & {test.number for test in rule.tests}] or alike

    def fit(self, rule: Rule, words: Sequence[Word]) -> float:
        """Points for each word for a rule's own keys, values and facts, less some for others."""
        own = {test.subject for test in rule.tests}
        said = {subject for word in words for subject in subjects_of(word)} - {NTH_RULE}
        points = len(said & own) - 3.0 * len(said - own)
        for word in words:
            if word.means("VALUE", "KEY") and not word.means("FILLER", "COUNT"):
                points += 1 if self._sets(rule, word) else -0.5
        return points

    def _sets(self, rule: Rule, word: Word) -> bool:
        choices = word.meanings.get("VALUE", ())
        is_value = any(self.holds(rule.settings.get(one.key), [one.value]) for one in choices)
        return is_value or any(key in rule.settings for key in word.meanings.get("KEY", ()))

    def holders(self, key: str, values: list[Any], tests: Sequence[Tests] = ()) -> list[Rule]:
        """The rules that set a key to one of these values: the scope's own, or else general."""
        holding = [rule for rule in self.all if self.holds(rule.settings.get(key), values)]
        if tests:
            holding = [rule for rule in holding if any({*rule.tests} == {*each} for each in tests)]
        own = [rule for rule in holding if rule.scope == self.scope]
        return own or [rule for rule in holding if rule.scope is None]

    def holds(self, held: Any, values: Sequence[Any]) -> bool:
        """Whether a setting has one of these values. With none, whether it has any."""
        items = held if isinstance(held, tuple) else [] if held is None else [held]
        if not values:
            return bool(items)
        return any(self.dialect.matches(item, value) for item in items for value in values)

    def does(self, rule: Rule, settings: Mapping[str, list[Any]]) -> bool:
        """Whether a rule gives each key one of its values already."""
        return all(self.holds(rule.settings.get(key), values) for key, values in settings.items())

    def value_at(self, key: str, tests: Tests) -> Any:
        """What a key is under these tests, by their own rule or by default."""
        for place in [(scope, {*each}) for each in (tests, ()) for scope in (self.scope, None)]:
            for rule in self.all:
                if (rule.scope, {*rule.tests}) == place and key in rule.settings:
                    return rule.settings[key]
        return self.dialect.settings[key].default

    def applies(self, key: str, values: list[Any], tests: Tests) -> bool:
        return self.holds(self.value_at(key, tests), values)

    def strip(self, key: str, rules: Sequence[Rule]) -> None:
        """Takes a key out of some rules, and drops those that are left empty."""
        for rule in rules:
            rule.settings.pop(key, None)
        self.remove([rule for rule in rules if not rule.settings])

    def remove(self, doomed: Sequence[Rule]) -> None:
        self.all = [rule for rule in self.all if rule not in doomed]
