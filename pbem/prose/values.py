"""Changes what rules give to one key: sets a value, replaces one or takes one away."""

from collections.abc import Sequence
from typing import Any

from pbem.prose.dialect import EVERY_SCOPE, Rule, Unclear
from pbem.prose.instructions import Instruction
from pbem.prose.phrases import Tests
from pbem.prose.rules import Rules


class KeyEdit:
    """What an instruction does to one key, under each of `tests`."""

    def __init__(self, rules: Rules, one: Instruction, key: str, tests: Sequence[Tests]) -> None:
        self._rules, self._dialect = rules, rules.dialect
        self._one, self._key, self._tests = one, key, tests
        self._setting = rules.dialect.settings[key]
        self._new: list[Any] = one.new.get(key, [])
        self._old: list[Any] | None = one.old.get(key)  # if empty, any value is rejected

    def carry_out(self) -> None:
        if self._change_places():
            return
        self._sort_old_from_new()
        if self._old and self._one.has("SAME") and self._new and self._is_so_already(self._tests):
            self._new = []  # "keep the dive, but not the weapon"
        if self._old is None:
            self._set(self._tests or [self._tests_implied()])
        elif self._new:
            self._replace(self._old)
        else:
            self._reject(self._old)

    def _sort_old_from_new(self) -> None:
        """Finds the old value where two are given: "from Wasp to Spiral"."""
        values, marks = self._new, self._one.marks
        if len(values) != 2 or self._old is not None:
            return
        self._rules.doubt(self._one.has("REPLACE") and len(self._held(values)) == 2)
        if self._dialect.is_sequence(self._key, values, marks):
            return
        if self._setting.off in values and not self._one.has("REPLACE"):  # "my normal attack"
            self._new = [value for value in values if value != self._setting.off]
            self._rules.doubt()
            return
        is_marked = self._one.has("REPLACE", "EVERYWHERE")
        held = self._held(values)
        if held or is_marked:
            old = (held or values)[0]
            self._rules.doubt(not is_marked or old != values[0] or not held)
            self._old, self._new = [old], [value for value in values if value != old]

    def _held(self, values: list[Any]) -> list[Any]:
        return [value for value in values if self._rules.holders(self._key, [value])]

    def _change_places(self) -> bool:
        """Swaps two values that are in one list: "swap Seize and Choice Heat"."""
        is_asked = self._setting.is_list and self._one.has("REPLACE", "EXCHANGE")
        if not is_asked or len(self._new) != 2 or self._old is not None:
            return False
        other = dict(zip(self._new, reversed(self._new), strict=True))
        for rule in self._rules.holders(self._key, self._new, self._tests):
            if other.keys() <= {*(held := rule.settings[self._key])}:
                rule.settings[self._key] = tuple(other.get(item, item) for item in held)
                self._rules.doubt()
                return True
        return False

    def _tests_implied(self) -> Tests:
        """Where an unconditional setting goes: the default, unless one rule alone has its key."""
        holders = self._rules.holders(self._key, [])
        if len(holders) != 1 or not holders[0].tests or self._one.has("ALWAYS", "EVERYWHERE"):
            return ()
        self._rules.doubt()
        return holders[0].tests if self._one.has("INSTEAD", "REPLACE") else ()

    # Setting

    def _set(self, tests: Sequence[Tests]) -> None:
        rules, key, one = self._rules, self._key, self._one
        if self._setting.only_by_default and any(tests):
            raise Unclear
        if one.has("SAME") and self._is_so_already(tests):
            return
        for each in tests:
            inherited = rules.value_at(key, each) if self._builds_on_default else None
            rule = rules.at(each)
            rule.settings[key] = self._combined(rule.settings.get(key, inherited), self._new)
            rules.doubt(one.has("SAME") or (rule, key) in rules.written)
            rules.written.add((rule, key))
        others = [rule for rule in rules.all if key in rule.settings and rule not in rules.latest]
        if one.has("ONLY") and any(tests):
            self._confine(others)
        elif one.scope == EVERY_SCOPE:
            rules.strip(key, [rule for rule in others if rule.tests in tests])
        elif one.has("EVERYWHERE") and not any(tests):
            others = [rule for rule in others if rules.scope in (None, rule.scope)]
            rules.doubt(others)
            rules.strip(key, [] if one.has("SAME") else others)
        else:  # one game's own rule would hide the change
            rules.doubt(rules.scope is None and any(rule.tests in tests for rule in others))

    @property
    def _builds_on_default(self) -> bool:
        return self._dialect.lists_are_inherited or not self._setting.is_list

    def _is_so_already(self, tests: Sequence[Tests]) -> bool:
        """Whether "keep the blitz" or "still Kill when ahead" only tells how things stand."""
        rules, key = self._rules, self._key
        if not any(tests):
            return all(rules.holders(key, [value]) for value in self._new)
        return all(rules.applies(key, [value], each) for each in tests for value in self._new)

    def _combined(self, held: Any, given: list[Any]) -> Any:
        is_first_value = self._one.has("FIRST") and not self._tests  # and not the first rule
        marks = self._one.marks | {"FIRST_CHOICE"} if is_first_value else self._one.marks
        value, is_guess = self._dialect.combined(self._key, held, given, marks)
        self._rules.doubt(is_guess)
        return value

    def _confine(self, others: Sequence[Rule]) -> None:
        """Takes the value from the other rules, as "only when" asks."""
        rules, is_ordered = self._rules, self._dialect.rules_are_ordered
        for rule in others:
            if rules.holds(rule.settings[self._key], self._new) and (rule.tests or is_ordered):
                self._take_from(rule, self._new)
        if is_ordered and self._setting.off is not None and rules.applies(self._key, self._new, ()):
            rules.at(()).settings[self._key] = self._setting.off
        rules.doubt()

    # Replacing

    def _replace(self, old: list[Any]) -> None:
        """Puts the new value where the old one is: "Wasp instead of Spiral"."""
        rules, key, tests = self._rules, self._key, self._tests
        holders = rules.holders(key, old, tests) if old else []
        is_everywhere = self._one.has("EVERYWHERE", "RULES")
        rules.doubt(len(holders) > max(len(tests), 1) and not is_everywhere)
        if not tests and not is_everywhere:
            defaults = [rule for rule in holders if not rule.tests]
            holders = defaults if defaults or self._one.has("ALWAYS") else holders
        if not holders and rules.scope is None and not tests and self._replace_in_scopes(old):
            return
        if not holders:
            rules.doubt(not all(rules.applies(key, old, each) for each in tests or [()]))
            self._set(tests or [()])
        for holder in holders:
            rules.at(holder.tests).settings[key] = self._swapped(holder.settings[key], old)

    def _replace_in_scopes(self, old: list[Any]) -> bool:
        """Replaces a value that only one game's own rules have. Returns whether any has it."""
        rules, key = self._rules, self._key
        holders = [rule for rule in rules.all if old and rules.holds(rule.settings.get(key), old)]
        for holder in holders:
            holder.settings[key] = self._swapped(holder.settings[key], old)
        rules.doubt(holders)
        return bool(holders)

    def _swapped(self, held: Any, old: list[Any]) -> Any:
        if self._setting.is_list and len(held) > 1 and len(self._new) == 1:
            swapped = (self._new[0] if self._rules.holds((x,), old) else x for x in held)
            value = self._dialect.combined(self._key, None, list(dict.fromkeys(swapped)), set())[0]
            if self._rules.holds(value, self._new):
                return value
            self._rules.doubt()
        return self._combined(None, self._new)

    # Rejecting

    def _reject(self, old: list[Any]) -> None:
        """Takes a value out of its rules, and switches it off where it would still apply."""
        rules, one = self._rules, self._one
        holders = rules.holders(self._key, old, self._tests)
        if not old and not one.has("DROP"):  # a rule that switches it off already is left alone
            holders = [x for x in holders if x.settings[self._key] != self._setting.off]
        specials = [rule for rule in holders if rule.tests]
        rules.doubt(one.has("INSTEAD_OF"))  # and we haven't read what is to be instead
        rules.doubt(self._setting.numbers and self._setting.off is None)  # "no minimum stamina"
        rules.doubt(one.has("RULE") and not one.has("DROP") and not one.old_tests)
        rules.doubt(len(holders) > 1 and not one.has("EVERYWHERE"))
        if specials and self._drops_whole_rules:
            rules.doubt(any(len(rule.settings) > 1 for rule in specials))
            rules.remove([rule for rule in specials if rule.scope == rules.scope])
            return
        is_removable = self._setting.is_list or self._setting.off is None or one.has("DROP")
        for holder in holders:
            if holder.scope == rules.scope and (holder.tests or is_removable):
                self._take_from(holder, old)
        if specials and one.has("DROP") and (one.has("RULE", "RULES") or not old):
            return
        inherited = [holder.tests for holder in holders if holder.scope != rules.scope]
        for each in self._tests or inherited or [()]:
            self._switch_off(each, old, was_held=bool(holders))

    @property
    def _drops_whole_rules(self) -> bool:
        """True of "drop the Charge plan", and not of "drop Charge from the 2-2 plan"."""
        one = self._one
        is_whole = bool(one.about) or not one.old_tests
        return one.has("DROP") and one.has("RULE", "RULES") and is_whole and not one.new

    def _switch_off(self, tests: Tests, old: list[Any], *, was_held: bool) -> None:
        rules, key, off = self._rules, self._key, self._setting.off
        is_ordered = self._dialect.rules_are_ordered
        still_applies = rules.applies(key, old, tests) and (old or is_ordered)
        is_explicit = is_ordered and not old and not was_held
        is_gap = was_held and rules.value_at(key, tests) is None
        if off is not None and (still_applies or is_explicit or is_gap):
            if tests or rules.value_at(key, ()) != off:
                rules.at(tests).settings[key] = off
            rules.doubt(old or self._one.has("DROP"))
        elif not was_held and not self._one.new:
            raise Unclear

    def _take_from(self, rule: Rule, values: list[Any]) -> None:
        held = rule.settings[self._key] if self._setting.is_list and values else ()
        if rest := tuple(item for item in held if not self._rules.holds((item,), values)):
            rule.settings[self._key] = rest
        else:
            self._rules.strip(self._key, [rule])
