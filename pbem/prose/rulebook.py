"""Carries out instructions on whole rules: adds them, drops them and gives them other tests."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pbem.prose.dialect import EVERY_SCOPE, Dialect, Rule, Unclear
from pbem.prose.instructions import PLACES, Instruction, Revision
from pbem.prose.ordering import exchange, put_in_place, reorder
from pbem.prose.phrases import Tests
from pbem.prose.rules import Rules
from pbem.prose.values import KeyEdit
from pbem.prose.words import any_means


class Rulebook:
    def __init__(self, dialect: Dialect[Any]) -> None:
        self.rules = Rules(dialect)
        self._dialect = dialect

    def carry_out(self, one: Instruction) -> None:
        """Raises `Unclear` if the instruction does nothing that can be done."""
        self._enter(one.scope)
        if one.has("UNDONE"):
            self.rules.doubt()
        elif one.revision:
            self._revise(one.revision)
        elif one.moves:
            self._move(one)
        elif one.about and (rule := self._rule_about(one)):
            self.carry_out(_naming(rule, one))
        elif _exchanges_rules(one):
            exchange(self.rules, self.rules.named([*one.old_tests, *one.tests]))
        elif _is_about_all_rules(one):
            self._clear(one)
        elif one.new or one.old:
            self._edit(one)
        else:
            self._rearrange(one)

    def _enter(self, scope: Any) -> None:
        """Turns to a scope. One whose rules stand alone starts as a copy of the general ones."""
        rules = self.rules
        rules.scope = None if scope == EVERY_SCOPE else scope
        if rules.scope is not None and self._dialect.scopes_stand_alone and not rules.in_scope():
            general = [rule for rule in rules.all if rule.scope is None]
            rules.all += [Rule(rule.tests, dict(rule.settings), scope) for rule in general]
            rules.doubt()

    def _revise(self, revision: Revision) -> None:
        rule = self.rules.at(revision.of)
        rule.settings.update(revision.settings)
        if revision.tests != rule.tests:
            self._retest(rule, [revision.tests])

    def _move(self, one: Instruction) -> None:
        if one.tests:
            raise Unclear
        for move in one.moves:
            self.rules.doubt(self._dialect.move(move, one.scope))
        self.rules.doubt(one.new or one.old or one.marks - {"USE", "ALSO", "THEN", "ONLY", "SAME"})

    def _rule_about(self, one: Instruction) -> Rule | None:
        """The rule that is named by what it sets, unless that is only being rejected."""
        if one.has("ADD") or one.about.keys() & one.old.keys():
            return None
        holders = (self.rules.holders(key, values) for key, values in one.about.items())
        found = next((rule for some in holders for rule in some if rule.tests), None)
        self.rules.doubt(found)
        return found

    def _clear(self, one: Instruction) -> None:
        """Drops every rule, or every one but the default: "scrap the special cases"."""
        rules = self.rules
        if one.has("AFRESH", "DROP", "NOT") and not one.has("SAME"):
            doomed = rules.all if rules.scope is None else rules.in_scope()
            rules.doubt(one.has("NOT") or one.tests or one.old or one.old_tests)
            rules.doubt(one.has("AFRESH") and (doomed or one.has("EVERYTHING")))
            spared = self._spared_by(one)
            rules.remove([rule for rule in doomed if rule not in spared])
            if rules.scope is not None or one.has("EVERYTHING"):
                self._dialect.forget(EVERY_SCOPE if rules.scope is None else rules.scope)
        else:
            rules.doubt(not one.has("SAME"))
        if one.new:
            self._edit(one)

    def _spared_by(self, one: Instruction) -> list[Rule]:
        """The rules that a clearing excepts by name, and the default unless it is meant too."""
        rules = self.rules
        spared = rules.named([*one.tests, *one.old_tests]) if _has_exception(one) else []
        if rules.scope is None and (one.has("SPECIALS") or _has_exception(one)):
            rules.doubt(any(rule.scope is not None for rule in rules.all))
            spared += filter(None, [rules.find(())])
        return spared

    # Instructions that set or reject something

    def _edit(self, one: Instruction) -> None:
        named = self.rules.named(one.old_tests)
        tests = [self._dialect.completed(each, next(iter(named), None)) for each in one.tests]
        if tests and one.old_tests:
            tests = self._change_condition(named, tests, one)
        elif one.old_tests:
            if not named and one.new and one.has("NOT", "DROP", "INSTEAD_OF"):
                raise Unclear
            said = (self._dialect.completed(each, None) for each in one.old_tests)
            tests = [rule.tests for rule in named] or list(said)
            self.rules.doubt(one.new and one.has("NOT", "DROP"))
        elif tests and (rule := self._rule_to_adjust(tests[0], one)):
            if one.has("SAME"):  # "still no cheating after two warnings"
                return
            is_added = self._dialect.rules_are_ordered and _adds_a_test(one, rule, tests[0])
            rule.tests = tests[0] = (*rule.tests, *tests[0]) if is_added else tests[0]
            self.rules.doubt()
        self.rules.latest = []
        for key in dict.fromkeys([*one.old, *one.new]):
            KeyEdit(self.rules, one, key, tests).carry_out()
        put_in_place(self.rules, one)

    def _change_condition(
        self, named: list[Rule], tests: list[Tests], one: Instruction
    ) -> list[Tests]:
        """Gives a rule other tests, or just those of its settings that the instruction repeats."""
        self.rules.doubt()
        for rule in named:
            repeated = [key for key, new in one.new.items() if self.rules.does(rule, {key: new})]
            if 0 < len(repeated) < len(rule.settings) and not one.has("RULE"):
                for key in repeated:
                    self.rules.strip(key, [rule])
            else:
                tests = _merged(rule.tests, tests)
                self._retest(rule, tests)
        return tests

    def _rule_to_adjust(self, tests: Tests, one: Instruction) -> Rule | None:
        """The rule that does the same under like tests: "dive from minute 5", for minute 8."""
        if self.rules.find(tests) or one.has("ADD") or one.old:
            return None
        is_moved = one.has("INSTEAD", "INSTEAD_OF", "NOT") and not any_means(one.words, "NUMBER")
        is_narrowed = one.has("ONLY") and self._dialect.rules_are_ordered
        for rule in self.rules.specials():
            may_change = is_moved or is_narrowed or _is_alike(rule.tests, tests)
            if may_change and self.rules.does(rule, one.new):
                return rule
        return None

    def _retest(self, rule: Rule, tests: Sequence[Tests]) -> None:
        """Gives a rule new tests, and merges it with any rule that has them."""
        for other in filter(None, map(self.rules.find, tests)):
            if other is not rule:
                rule.settings = other.settings | rule.settings
                self.rules.remove([other])
        rule.tests = tests[0]
        self.rules.all += [Rule(each, dict(rule.settings), rule.scope) for each in tests[1:]]
        self.rules.latest = [rule]

    # Instructions that set nothing

    def _rearrange(self, one: Instruction) -> None:
        named, is_dropping = self.rules.named(one.old_tests), one.has("DROP", "NOT")
        if one.has("SAME") and not is_dropping and not _extends_a_rule(one):
            return
        if one.has("REPLACE") and len(named) == 2 and not one.has(*PLACES):
            exchange(self.rules, named)
        elif one.has(*PLACES) and self._dialect.rules_are_ordered and not is_dropping:
            reorder(self.rules, [*named, *self.rules.named(one.tests)], one)
        elif one.tests and (rules := named or self._rules_referred_to(one)):
            self._give_condition(rules[0], one)
        elif is_dropping or (one.tests and one.has("ALWAYS")):
            self._drop(named or self.rules.named(one.tests), one)
        else:
            raise Unclear

    def _rules_referred_to(self, one: Instruction) -> list[Rule]:
        """The rules that "make it minute 9" or "wait until minute 9" may be about."""
        if one.has("THAT", "INSTEAD") and self.rules.latest:
            return self.rules.latest
        is_referring = one.has("THAT", "UNTIL") and not (one.has("DROP") and one.has("THAT"))
        return self.rules.named(one.tests) if is_referring else []

    def _give_condition(self, rule: Rule, one: Instruction) -> None:
        tests = [self._dialect.completed(each, rule) for each in one.tests]
        if one.has("ALSO", "ADD") and not one.has("ONLY", "REQUIRE"):
            for each in tests:
                self.rules.at(each).settings.update(rule.settings)
        elif not rule.tests:
            raise Unclear
        elif one.has("ONLY", "REQUIRE") and _facts(tests[0]).isdisjoint(_facts(rule.tests)):
            self._retest(rule, self._dialect.narrowed(rule.tests, tests))
        else:
            self._retest(rule, _merged(rule.tests, tests))
        self.rules.doubt()

    def _drop(self, doomed: list[Rule], one: Instruction) -> None:
        rules, said = self.rules, one.old_tests or one.tests
        if doomed:
            rules.doubt(not one.has("DROP") or len(doomed) > len(said))
        elif rules.scope is not None and not said and not one.has("DROP"):
            rules.doubt(not self._has_kept_to_other_scopes)  # "don't do that in game 1"
        elif rules.scope is not None and not said:
            doomed = rules.in_scope()
            self._dialect.forget(rules.scope)
        elif one.has("RULE") and not one.old_tests and len(rules.specials()) == 1:
            doomed = rules.specials()
            rules.doubt()
        else:
            raise Unclear
        rules.remove(doomed)

    @property
    def _has_kept_to_other_scopes(self) -> bool:
        latest = self.rules.latest
        return bool(latest) and all(rule.scope not in (None, self.rules.scope) for rule in latest)


def _naming(rule: Rule, one: Instruction) -> Instruction:
    """The instruction with "the crowd rule" put as that rule's tests."""
    new = {key: values for key, values in one.new.items() if values != one.about.get(key)}
    marks = one.marks - {"OTHERWISE"} - ({"NOT"} if one.tests else set())
    return replace(one, about={}, new=new, old_tests=[rule.tests], marks=marks)


def _exchanges_rules(one: Instruction) -> bool:
    """True of "swap my two rules" and "they are the wrong way round"."""
    if one.new or one.old:
        return False
    is_of_all = one.has("SPECIALS", "RULES") and not (one.tests or one.old_tests)
    is_a_swap = one.has("REPLACE") and not one.has("DROP", *PLACES)
    return one.has("EXCHANGE") or (is_of_all and is_a_swap)


def _is_about_all_rules(one: Instruction) -> bool:
    """True of "start afresh" and "drop the plans", and not of "drop the 0-0 and 2-2 plans"."""
    says_which = bool(one.tests or one.old_tests or one.old)
    drops_many = one.has("DROP") and one.has("RULES", "SPECIALS")
    if one.has("AFRESH") or (drops_many and _has_exception(one)):
        return True
    if one.has("SPECIALS"):
        return not one.has(*PLACES) and not (one.tests or one.old_tests)
    return drops_many and not says_which


def _adds_a_test(one: Instruction, rule: Rule, tests: Tests) -> bool:
    """True of "only dive if I have 6 stamina", for a rule that dives on some other fact."""
    is_narrowing = one.has("ONLY") and not one.has("UNTIL")
    return is_narrowing and _facts(rule.tests).isdisjoint(_facts(tests))


def _extends_a_rule(one: Instruction) -> bool:
    """True of "the same plan as at 2-0 for 1-0 also"."""
    return bool(one.tests and one.old_tests) and one.has("ALSO")


def _has_exception(one: Instruction) -> bool:
    """True of "drop all the plans but the 2-1 one"."""
    return one.has("UNLESS") or any("BUT" in clause.joiners for clause in one.clauses[1:])


def _merged(old: Tests, new: list[Tests]) -> list[Tests]:
    """New tests, with those of a rule's other facts if the new ones only change a number."""
    if not _facts(new[0]) < _facts(old):
        return new
    by_fact = {test.fact: test for test in new[0]}
    return [tuple(by_fact.get(test.fact, test) for test in old)]


def _facts(tests: Tests) -> set[str]:
    return {test.fact for test in tests}


def _is_alike(one: Tests, other: Tests) -> bool:
    """Whether they test the same facts, and none in opposite directions."""
    ways = {(test.fact, test.comparison[:1]) for test in (*one, *other)}
    is_opposed = any((fact, "<") in ways and (fact, ">") in ways for fact in _facts(one))
    are_states = all(test.comparison == "=" for test in (*one, *other))
    return _facts(one) == _facts(other) and not is_opposed and not are_states
