"""Carries out instructions on a coach's rules."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from pbem.engine.prose.dialect import EVERY_SCOPE, Dialect, Rule, Unclear
from pbem.engine.prose.instructions import Instruction
from pbem.engine.prose.phrases import Test, Tests

NTH_RULE = "rule"  # the fact of a test that names a rule by its place


class Rulebook:
    def __init__(self, dialect: Dialect[Any]) -> None:
        self.rules = dialect.rules()
        self.is_guess = False
        self._dialect = dialect
        self._latest: list[Rule] = []  # the rules that "it" or "both" would mean
        self._added: list[Rule] = []
        self._scope: Any = None

    def carry_out(self, one: Instruction) -> None:
        """Raises `Unclear` if the instruction does nothing that can be done."""
        self._scope = None if one.scope == EVERY_SCOPE else one.scope
        if self._scope is not None and self._dialect.scopes_stand_alone and not self._in_scope():
            general = [rule for rule in self.rules if rule.scope is None]
            self.rules += [Rule(rule.tests, dict(rule.settings), self._scope) for rule in general]
            self.is_guess = True
        if one.moves:
            self._move(one)
        elif one.about and (rules := self._rules_about(one)):
            self._edit_rules_about(rules, one)
        elif "SPECIALS" in one.marks and one.marks & {"EXCHANGE", "REPLACE", "FIRST"}:
            self._rearrange(replace(one, marks=one.marks | {"EXCHANGE"}))
        elif "RULES" in one.marks and "REPLACE" in one.marks and not (one.new or one.tests):
            self._exchange([], one)
        elif one.marks & {"AFRESH", "SPECIALS"} or {"DROP", "RULES"} <= one.marks - _named(one):
            self._clear(one)
        elif one.new or one.old:
            self._edit(one)
        else:
            self._rearrange(one)

    def _move(self, one: Instruction) -> None:
        if one.tests:
            raise Unclear
        for move in one.moves if "SAME" not in one.marks else ():
            self.is_guess |= self._dialect.move(move, one.scope)
        self.is_guess |= bool(one.new or one.old or one.marks - {"USE", "ALSO", "THEN", "ONLY"})

    def _clear(self, one: Instruction) -> None:
        is_dropping = bool(one.marks & {"AFRESH", "DROP", "NOT"})
        if "SAME" in one.marks or not is_dropping:
            self.is_guess |= "SAME" not in one.marks
        else:
            keeps_default = "SPECIALS" in one.marks and self._scope is None
            doomed = self.rules if self._scope is None else self._in_scope()
            self._remove([rule for rule in doomed if rule.tests or rule.scope or not keeps_default])
            if self._scope is not None or "EVERYTHING" in one.marks:
                self._dialect.forget(EVERY_SCOPE if self._scope is None else self._scope)
            self.is_guess |= keeps_default or bool(
                one.marks & {"NOT", "AFRESH"} or one.tests or one.old
            )
        if one.new:
            self._edit(one)

    def _rules_about(self, one: Instruction) -> list[Rule]:
        """The rules that are named by what they set, unless they are only being rejected."""
        if one.old or "ADD" in one.marks:
            return []
        holders = (self._holders(key, values, []) for key, values in one.about.items())
        return [rule for some in holders for rule in some if rule.tests][:1]

    def _edit_rules_about(self, rules: list[Rule], one: Instruction) -> None:
        new = {key: values for key, values in one.new.items() if values != one.about.get(key)}
        named = replace(one, about={}, new=new, old_tests=[rule.tests for rule in rules])
        self.carry_out(
            replace(
                named, marks=one.marks - {"ONLY", "OTHERWISE"} - ({"NOT"} if one.tests else set())
            )
        )
        self.is_guess = True

    # Changing what rules set

    def _edit(self, one: Instruction) -> None:
        named = self._rules_named(one.old_tests)
        tests = [self._dialect.completed(each, next(iter(named), None)) for each in one.tests]
        self._sort_old_from_new(one)
        if tests and one.old_tests:
            self._change_condition(named, tests, one)
        elif one.old_tests:
            if not named and one.new and one.marks & {"NOT", "DROP", "INSTEAD_OF"}:
                raise Unclear
            tests = [rule.tests for rule in named] or [
                self._dialect.completed(each, None) for each in one.old_tests
            ]
            self.is_guess |= bool(one.new and one.marks & {"NOT", "DROP"})
        elif tests and one.new:
            one = replace(one, tests=tests)
            self._change_threshold(tests[0], one)
            tests = one.tests
        self._latest = []
        for key in dict.fromkeys([*one.old, *one.new]):
            if key in one.old:
                self._replace(key, tests, one)
            else:
                self._set(key, tests or [self._tests_implied(key, one)], one)
        self._put_in_place(one)

    def _tests_implied(self, key: str, one: Instruction) -> Tests:
        """Where an unconditional setting goes: the default, unless one rule alone has its key."""
        holders = self._holders(key, [], [])
        if len(holders) != 1 or not holders[0].tests or one.marks & {"ALWAYS", "EVERYWHERE"}:
            return ()
        self.is_guess = True
        return holders[0].tests if one.marks & {"INSTEAD", "REPLACE"} else ()

    def _sort_old_from_new(self, one: Instruction) -> None:
        """Finds the old value where two are given for one key: "from Wasp to Spiral"."""
        for key, values in one.new.items():
            is_marked = bool(one.marks & {"REPLACE", "EVERYWHERE"})
            if (
                len(values) != 2
                or key in one.old
                or self._dialect.is_sequence(key, values, one.marks)
            ):
                continue
            held = [value for value in values if self._holders(key, [value], [])]
            if held or is_marked:
                old = (held or values)[0]
                self.is_guess |= not is_marked or old != values[0] or not held
                one.old[key], one.new[key] = [old], [value for value in values if value != old]

    def _set(self, key: str, tests: Sequence[Tests], one: Instruction) -> None:
        if self._dialect.settings[key].only_by_default and any(tests):
            raise Unclear
        if "SAME" in one.marks and all(self._applies(key, one.new[key], each) for each in tests):
            return
        if "SAME" in one.marks and not any(tests) and self._holders(key, one.new[key], []):
            return
        for each in tests:
            held = self._value_at(key, each) if self._dialect.lists_are_inherited else None
            rule = self._rule_at(each)
            rule.settings[key], is_guess = self._dialect.combined(
                key, rule.settings.get(key, held), one.new[key], one.marks
            )
            self.is_guess |= is_guess or "SAME" in one.marks
        others = [rule for rule in self.rules if key in rule.settings and rule not in self._latest]
        if "ONLY" in one.marks and any(tests):
            self._confine(key, one.new[key], others)
        elif one.scope == EVERY_SCOPE:
            self._strip(key, [rule for rule in others if rule.tests in tests])
        elif "EVERYWHERE" in one.marks and not any(tests):
            others = [rule for rule in others if self._scope in (None, rule.scope)]
            self.is_guess |= bool(others)
            self._strip(key, others if "SAME" not in one.marks else [])
        else:
            self.is_guess |= self._scope is None and any(rule.tests in tests for rule in others)

    def _confine(self, key: str, values: list[Any], others: Sequence[Rule]) -> None:
        """Takes a value from the other rules, as "only when" asks."""
        setting = self._dialect.settings[key]
        holders = [rule for rule in others if self._holds(rule.settings[key], values)]
        for rule in holders:
            if rule.tests or self._dialect.rules_are_ordered:
                self._take_from(rule, key, values)
        if (
            self._dialect.rules_are_ordered
            and self._applies(key, values, ())
            and setting.off is not None
        ):
            self._rule_at(()).settings[key] = setting.off
        self.is_guess = True

    def _replace(self, key: str, tests: Sequence[Tests], one: Instruction) -> None:
        old, new = one.old[key], one.new.get(key)
        holders = self._holders(key, old, tests)
        if new and not old:  # "not that offense, but Wasp"
            holders = []
        self.is_guess |= len(holders) > max(len(tests), 1) and "EVERYWHERE" not in one.marks
        if new and "ALWAYS" in one.marks and not tests:
            holders = [rule for rule in holders if not rule.tests]
        elif new and not tests and "EVERYWHERE" not in one.marks:
            holders = [rule for rule in holders if not rule.tests] or holders
        if new and not holders:
            self.is_guess |= not all(self._applies(key, old, each) for each in tests or [()])
            self._set(key, tests or [()], one)
        elif new:
            for holder in holders:
                held = holder.settings[key]
                self._rule_at(holder.tests).settings[key] = self._swapped(key, held, old, new, one)
        else:
            self._reject(key, tests, holders, one)

    def _swapped(
        self, key: str, held: Any, old: list[Any], new: list[Any], one: Instruction
    ) -> Any:
        if self._dialect.settings[key].is_list and len(held) > 1 and len(new) == 1:
            swapped = (new[0] if self._holds((item,), old) else item for item in held)
            return self._dialect.combined(key, None, list(dict.fromkeys(swapped)), set())[0]
        value, is_guess = self._dialect.combined(key, None, new, one.marks)
        self.is_guess |= is_guess
        return value

    def _reject(
        self, key: str, tests: Sequence[Tests], holders: list[Rule], one: Instruction
    ) -> None:
        """Takes a value out of its rules, and switches it off where it would still apply."""
        old, setting = one.old[key], self._dialect.settings[key]
        names_rule = bool(one.marks & {"RULE", "RULES"})
        if names_rule and "DROP" in one.marks:
            holders = [rule for rule in holders if rule.tests] or holders
        for holder in (rule for rule in holders if rule.scope == self._scope):
            if names_rule and "DROP" in one.marks and holder.tests and not one.new:
                self.is_guess |= len(holder.settings) > 1
                self._remove([holder])
            elif holder.tests or setting.is_list or "DROP" in one.marks or setting.off is None:
                self._take_from(holder, key, old)
        if holders and "DROP" in one.marks and (names_rule or not old) and holders[0].tests:
            return
        is_explicit = not old and not holders and self._dialect.rules_are_ordered
        for each in (
            tests or [holder.tests for holder in holders if holder.scope != self._scope] or [()]
        ):
            still_applies = self._applies(key, old, each) and (
                old or self._dialect.rules_are_ordered
            )
            is_gap = bool(holders) and self._value_at(key, each) is None
            if setting.off is not None and (still_applies or is_explicit or is_gap):
                if each or self._value_at(key, ()) != setting.off:
                    self._rule_at(each).settings[key] = setting.off
                self.is_guess |= bool(old) or "DROP" in one.marks
            elif not holders and not one.new:
                raise Unclear
        self.is_guess |= len(holders) > 1

    def _take_from(self, rule: Rule, key: str, values: list[Any]) -> None:
        held, is_list = rule.settings[key], self._dialect.settings[key].is_list
        if is_list and values and (rest := tuple(x for x in held if not self._holds((x,), values))):
            rule.settings[key] = rest
        else:
            self._strip(key, [rule])

    def _strip(self, key: str, rules: Sequence[Rule]) -> None:
        for rule in rules:
            del rule.settings[key]
        self._remove([rule for rule in rules if not rule.settings])

    # Changing when rules apply

    def _change_condition(self, named: list[Rule], tests: list[Tests], one: Instruction) -> None:
        """Gives a rule other tests, or just those of its settings that the instruction repeats."""
        self.is_guess = True
        for rule in named:
            repeated = [key for key in one.new if self._holds(rule.settings.get(key), one.new[key])]
            if repeated and len(repeated) < len(rule.settings) and "RULE" not in one.marks:
                for key in repeated:
                    self._strip(key, [rule])
            else:
                self._retest(rule, tests)
                tests[0] = rule.tests

    def _change_threshold(self, tests: Tests, one: Instruction) -> None:
        """Changes the number in a rule that does the same on the same facts, if there is one."""
        if self._find(tests) or one.marks & {"ADD"}:
            return
        for rule in self._in_scope():
            is_alike = rule.tests and _shape(rule.tests) == _shape(tests)
            is_same = all(self._holds(rule.settings.get(key), new) for key, new in one.new.items())
            is_moved = "INSTEAD" in one.marks and "INSTEAD_OF" not in one.marks and rule.tests
            is_narrowed = "ONLY" in one.marks and rule.tests and self._dialect.rules_are_ordered
            if is_same and (is_alike or is_moved or is_narrowed) and not one.old:
                is_more = is_narrowed and not is_alike and {*rule.tests}.isdisjoint(tests)
                rule.tests, self.is_guess = (*rule.tests, *tests) if is_more else tests, True
                one.tests = [rule.tests]
                return

    def _retest(self, rule: Rule, tests: Sequence[Tests]) -> None:
        """Gives a rule new tests. Those of other facts stay, if these only change a number."""
        facts = {test.fact for test in tests[0]}
        if len(rule.tests) > 1 and facts < {test.fact for test in rule.tests}:
            by_fact = {test.fact: test for test in tests[0]}
            tests = [tuple(by_fact.get(test.fact, test) for test in rule.tests)]
        for other in filter(None, map(self._find, tests)):
            if other is not rule:
                rule.settings = other.settings | rule.settings
                self._remove([other])
        rule.tests = tests[0]
        self.rules += [
            replace(rule, tests=each, settings=dict(rule.settings)) for each in tests[1:]
        ]
        self._latest = [rule]

    def _rearrange(self, one: Instruction) -> None:
        """Drops, moves or reorders rules, for an instruction that sets nothing."""
        named = self._rules_named(one.old_tests)
        is_dropping = bool(one.marks & {"DROP", "NOT"})
        if "SAME" in one.marks and not is_dropping:
            return
        if "EXCHANGE" in one.marks or ("REPLACE" in one.marks and len(named) == 2):
            self._exchange([*named, *self._rules_named(one.tests)], one)
        elif one.marks & {"FIRST", "LAST"} and self._dialect.rules_are_ordered and not is_dropping:
            subjects = [*named, *self._rules_named(one.tests)]
            latest = self._added if "RULES" in one.marks else self._latest
            self._latest = subjects[:1] or latest or self._specials()[-1:]
            self.is_guess |= not (subjects or latest)
            if not self._latest:
                raise Unclear
            self._put_in_place(one)
            self.is_guess |= len(subjects) > 1 or len(self._added) > 1
        elif (
            one.tests
            and (
                rules := named
                or (self._latest if one.marks & {"THAT", "INSTEAD"} else [])
                or (self._rules_named(one.tests) if "THAT" in one.marks else [])
            )
        ) or ("UNTIL" in one.marks and (rules := self._rules_named(one.tests))):
            self._give_condition(rules[0], one)
        elif is_dropping or (one.tests and "ALWAYS" in one.marks):
            self._drop(named or self._rules_named(one.tests), one)
        else:
            raise Unclear

    def _give_condition(self, rule: Rule, one: Instruction) -> None:
        tests = [self._dialect.completed(each, rule) for each in one.tests]
        if one.marks & {"ALSO", "ADD"} and "ONLY" not in one.marks:
            for each in tests:
                self._rule_at(each).settings.update(rule.settings)
        elif rule.tests:
            is_narrowed = "ONLY" in one.marks and _shape(tests[0]) != _shape(rule.tests)
            self._retest(rule, self._dialect.narrowed(rule.tests, tests) if is_narrowed else tests)
        else:
            raise Unclear
        self.is_guess = True

    def _drop(self, rules: list[Rule], one: Instruction) -> None:
        if rules:
            self.is_guess |= "DROP" not in one.marks or len(rules) > len(one.old_tests or one.tests)
            self._remove(rules)
        elif self._scope is not None and not one.tests and not one.old_tests:
            self._remove(self._in_scope())
            self._dialect.forget(self._scope)
            self.is_guess |= "DROP" not in one.marks
        elif "RULE" in one.marks and not one.old_tests and len(only := self._specials()) == 1:
            self._remove(only)
            self.is_guess = True
        else:
            raise Unclear

    def _exchange(self, rules: list[Rule], one: Instruction) -> None:
        self.is_guess = True
        if len(rules) != 2 and len(rules := self._specials()) != 2:
            raise Unclear
        first, second = rules
        first.settings, second.settings = second.settings, first.settings
        if self._dialect.rules_are_ordered:
            first.tests, second.tests = second.tests, first.tests

    def _put_in_place(self, one: Instruction) -> None:
        moved = [rule for rule in self._latest if rule.tests]
        if self._dialect.rules_are_ordered and moved and one.marks & {"FIRST", "LAST"}:
            self._remove(moved)
            self.rules = [*moved, *self.rules] if "FIRST" in one.marks else [*self.rules, *moved]
            self.is_guess |= {"FIRST", "LAST"} <= one.marks
        else:
            self.is_guess |= bool(one.marks & {"FIRST", "LAST"})

    # Finding rules

    def _in_scope(self) -> list[Rule]:
        return [rule for rule in self.rules if rule.scope == self._scope]

    def _specials(self) -> list[Rule]:
        return [rule for rule in self._in_scope() if rule.tests]

    def _find(self, tests: Tests) -> Rule | None:
        return next((rule for rule in self._in_scope() if {*rule.tests} == {*tests}), None)

    def _rule_at(self, tests: Tests) -> Rule:
        """The rule with just these tests, which is added last if there is none."""
        if not (rule := self._find(tests)):
            self.rules.append(rule := Rule(tests, {}, self._scope))
            self._added += [rule] * bool(tests)
        self._latest += [rule] * (rule not in self._latest)
        return rule

    def _rules_named(self, alternatives: Sequence[Tests]) -> list[Rule]:
        return [rule for tests in alternatives for rule in self._meant_by(tests)]

    def _meant_by(self, tests: Tests) -> Iterator[Rule]:
        """Yields the rule with these tests, or else those that test the same facts."""
        facts, specials = {test.fact for test in tests}, self._specials()
        if facts == {NTH_RULE}:
            place = tests[0].number
            yield from specials[place - 1 : place] if place else specials[-1:]
        elif exact := self._find(tests):
            yield exact
        else:
            alike = [
                rule for rule in specials if facts - {""} <= {test.fact for test in rule.tests}
            ]
            numbers = {test.number for test in tests if test.comparison}
            self.is_guess |= bool(numbers) or len(alike) > 1
            yield from [
                one for one in alike if numbers & {test.number for test in one.tests}
            ] or alike

    def _holders(self, key: str, values: list[Any], tests: Sequence[Tests]) -> list[Rule]:
        """The rules that set a key to one of these values: the scope's own, or else any."""
        holding = [rule for rule in self.rules if self._holds(rule.settings.get(key), values)]
        if tests:
            holding = [rule for rule in holding if any({*rule.tests} == {*each} for each in tests)]
        own = [rule for rule in holding if rule.scope == self._scope]
        return own or [rule for rule in holding if rule.scope is None]

    def _holds(self, held: Any, values: Sequence[Any]) -> bool:
        items = held if isinstance(held, tuple) else [] if held is None else [held]
        if not values:
            return bool(items)
        return any(self._dialect.matches(item, value) for item in items for value in values)

    def _value_at(self, key: str, tests: Tests) -> Any:
        """What a key is under these tests, by their own rule or by default."""
        places = [(scope, {*each}) for each in (tests, ()) for scope in (self._scope, None)]
        for place in places:
            for rule in self.rules:
                if (rule.scope, {*rule.tests}) == place and key in rule.settings:
                    return rule.settings[key]
        return self._dialect.settings[key].default

    def _applies(self, key: str, values: list[Any], tests: Tests) -> bool:
        return self._holds(self._value_at(key, tests), values)

    def _remove(self, doomed: Sequence[Rule]) -> None:
        self.rules = [rule for rule in self.rules if rule not in doomed]


def _named(one: Instruction) -> set[str]:
    """Has RULES if the instruction says which ones."""
    return {"RULES"} if one.tests or one.old_tests or one.old else set()


def _shape(tests: Sequence[Test]) -> set[tuple[str, str]]:
    """The facts, each with the direction of its comparison."""
    return {(test.fact, test.comparison[:1]) for test in tests}
