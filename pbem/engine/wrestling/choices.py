"""Strategies as choices on the order form, in the vocabulary of any game."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pbem.engine.choices import Choice, Group, OrderChoices, Picks
from pbem.engine.wrestling.strategy import (
    COMPARISONS_IN_WORDS,
    Condition,
    Key,
    Strategies,
    Strategy,
    Value,
    Vocabulary,
)

_USUAL_COMPARISONS = ("<=", ">=", "=")  # the others are listed only where they are in use
_SPARE_RULES = 2
_RULES_NOTE = "Rules are tried from the top. What a rule leaves open comes from your defaults."


class StrategyChoices(OrderChoices):
    def __init__(
        self, orders: Strategies, vocabulary: Vocabulary[Any], opponents: Sequence[str]
    ) -> None:
        self._orders, self._vocabulary = orders, vocabulary
        self._opponents = {"": "Choose an opponent"} | {name: name for name in sorted(opponents)}
        self._tests = dict(_tests(vocabulary))

    def standing(self) -> dict[str, Any]:
        against = [
            {"opponent": name, **self._picks_of(strategy)}
            for name, strategy in self._orders.against.items()
            if strategy
        ]
        return {"usual": self._picks_of(self._orders.usual or Strategy()), "against": against}

    def _picks_of(self, strategy: Strategy) -> dict[str, Any]:
        rules = [
            {"if": [*map(self._picks_of_test, rule.conditions)], "then": _as_picks(rule.settings)}
            for rule in strategy.whens
        ]
        return {"rules": rules, "always": _as_picks(strategy.always)}

    def _picks_of_test(self, test: Condition) -> dict[str, str]:
        if self._vocabulary.facts[test.fact].values:
            return {"test": f"{test.fact} {test.comparison}", "number": str(test.number)}
        return {"test": test.fact if test.number else f"NOT {test.fact}"}

    # The form

    def groups(self, picks: Picks) -> list[Group]:
        usual = self._strategy(picks["usual"], _SPARE_RULES)
        special = [self._against(one) for one in picks["against"].rows(spare=1)]
        return [
            Group("Usual strategy", usual, _RULES_NOTE, is_folded=False),
            Group("For one opponent", special, "It replaces your usual one.", is_folded=False),
        ]

    def _against(self, strategy: Picks) -> Group:
        opponent = strategy["opponent"]
        parts: list[Choice | Group] = [opponent.among("Opponent", self._opponents)]
        parts += [*strategy.to_drop("Drop this strategy"), *self._strategy(strategy, spare=1)]
        return Group(f"Against {opponent.text}" if strategy else "Add a strategy", parts)

    def _strategy(self, strategy: Picks, spare: int) -> list[Group]:
        count, always = len(strategy["rules"].rows()), strategy["always"]
        rules = strategy["rules"].rows(min(spare, self._vocabulary.most_whens - count))
        defaults = [*self._settings(always, in_always=True)]
        return [
            *(self._rule(rule, number, count) for number, rule in enumerate(rules, start=1)),
            Group(f"Defaults: {self._assigned(always) or 'none of your own'}", defaults),
        ]

    def _rule(self, rule: Picks, number: int, count: int) -> Group:
        tests = rule["if"].rows(1 if rule["if"] else 2)
        conditions = [
            choice for one in tests for choice in self._condition(one, is_first=one is tests[0])
        ]
        settings = [*self._settings(rule["then"], in_always=False)]
        parts: list[Choice | Group] = [
            Group("Conditions", conditions, is_folded=False),
            Group("What to do", settings, is_folded=False),
        ]
        if above := {str(n): f"Before rule {n}" for n in range(1, min(number, count + 1))}:
            parts.append(rule["before"].among("Move it", {"": "Leave it here"} | above))
        title = f"{number}. {self._typed(rule)}" if rule else "Add a rule"
        return Group(title, [*parts, *rule.to_drop("Drop this rule")])

    def _condition(self, condition: Picks, *, is_first: bool) -> list[Choice]:
        test = condition["test"]
        offered = {
            typed: words
            for typed, words in self._tests.items()
            if typed == test.text or _is_usual(typed)
        }
        return [
            test.among("When" if is_first else "And", {"": "-"} | offered),
            condition["number"].number("Number, if any"),
        ]

    def _settings(self, settings: Picks, *, in_always: bool) -> Iterator[Choice | Group]:
        for name, key in self._keys(in_always=in_always).items():
            values = {str(value): str(value) for value in (*key.words, *key.numbers)}
            label = f"{name}: {key.meaning}"
            if key.is_list:
                spare = min(3, len(key.words) - len(settings[name].rows()))
                rows = enumerate(settings[name].rows(spare), start=1)
                items = [row.among(f"{name} {n}", {"": "-"} | values) for n, row in rows]
                yield Group(label, items, is_folded=False)
            else:
                blank = f"Default ({key.default})" if in_always else "Leave open"
                yield settings[name].among(label, {"": blank} | values)

    def _keys(self, *, in_always: bool) -> dict[str, Key]:
        keys = self._vocabulary.keys.items()
        return {name: key for name, key in keys if in_always or not key.only_in_always}

    # What was picked

    def write(self, picks: Picks) -> str:
        usual, special = picks["usual"], picks["against"].kept()
        parts = [self._written(usual)] if usual or self._orders.usual else []
        parts += [f"AGAINST {one['opponent'].text}:\n{self._written(one)}" for one in special]
        kept = [one["opponent"].text for one in special]
        parts += [f"AGAINST {name}: NONE" for name in self._orders.against if name not in kept]
        return "\n\n".join(parts)

    def _written(self, strategy: Picks) -> str:
        lines = [self._typed(one) for one in _in_order(strategy["rules"]) if not one.is_dropped]
        return "\n".join([*lines, f"ALWAYS: {self._assigned(strategy['always'])}".strip()])

    def _typed(self, rule: Picks) -> str:
        tests = (f"{one['test'].text} {one['number'].text}".strip() for one in rule["if"].rows())
        return f"WHEN {' AND '.join(tests)}: {self._assigned(rule['then'])}"

    def _assigned(self, settings: Picks) -> str:
        return " ".join(
            f"{name}={', '.join(settings[name].texts) if key.is_list else settings[name].text}"
            for name, key in self._vocabulary.keys.items()
            if settings[name]
        )


def _tests(vocabulary: Vocabulary[Any]) -> Iterator[tuple[str, str]]:
    """Each condition as it is typed, up to its number, and in words."""
    for name, fact in vocabulary.facts.items():
        if fact.values:
            yield from ((f"{name} {s}", f"{name} is {w}") for s, w in COMPARISONS_IN_WORDS.items())
        else:
            yield from [(name, name), (f"NOT {name}", f"not {name}")]


def _is_usual(test: str) -> bool:
    ending = test.split()[-1]
    return ending in _USUAL_COMPARISONS or ending not in COMPARISONS_IN_WORDS


def _as_picks(settings: Mapping[str, Value]) -> dict[str, str | list[str]]:
    return {
        name: list(value) if isinstance(value, tuple) else str(value)
        for name, value in settings.items()
    }


def _in_order(rules: Picks) -> list[Picks]:
    """The rules, with each that was moved just above the one that it is to go before."""
    rows = rules.rows()
    just_above = {str(number): number - 0.5 for number in range(1, len(rows) + 1)}
    places = {row: just_above.get(row["before"].text, n) for n, row in enumerate(rows, start=1)}
    return sorted(rows, key=places.__getitem__)
