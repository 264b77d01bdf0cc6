"""The strategies that a wrestling game's vocabulary allows, for `pbem balance --search`."""

from collections.abc import Iterable, Mapping
from typing import Any

from pbem.engine.wrestling.strategy import Key, Vocabulary
from pbem.search_space import CONDITION, Chooser

_OWN_LINES = 6
_EAGER_LINES = 3  # of those, which are written whenever they set anything


def choose_strategy(choose: Chooser, vocabulary: Vocabulary[Any], samples: Iterable[str]) -> str:
    """WHEN lines of its own, then any that it borrows from the `samples`, and an ALWAYS line."""
    keys = {name: key for name, key in vocabulary.keys.items() if not key.only_in_always}
    lines = []
    for number in range(_OWN_LINES):
        at = f"line {number}"
        if number < _EAGER_LINES or choose.maybe("WHEN", at):
            chosen = {name: key for name, key in keys.items() if choose.maybe(name, at)}
            if settings := _settings(choose, chosen, at):
                lines.append(f"WHEN {_conditions(choose, vocabulary, at)}: {settings}")
    shown = (line for sample in samples for line in sample.splitlines() if line.startswith("WHEN"))
    lines += [line for line in dict.fromkeys(shown) if choose.maybe("WHEN", line)]
    always = f"ALWAYS: {_settings(choose, vocabulary.keys, 'always')}".strip()
    return "\n".join([*lines[: vocabulary.most_whens], always])


def default_settings(vocabulary: Vocabulary[Any]) -> str:
    keys = vocabulary.keys.items()
    return " ".join(f"{name}={'' if key.is_list else key.default}" for name, key in keys)


def _conditions(choose: Chooser, vocabulary: Vocabulary[Any], at: str) -> str:
    tests = []
    for name in choose.some(CONDITION, vocabulary.facts, 1 + choose.maybe("AND", at), at=at):
        where = f"{at}, {name}"
        if values := vocabulary.facts[name].values:
            comparison = choose.amount("comparison", ["<=", ">="], where)
            tests.append(f"{name} {comparison} {choose.amount('threshold', values, where)}")
        else:
            tests.append(choose.amount("comparison", [f"NOT {name}", name], where))
    return " AND ".join(tests)


def _settings(choose: Chooser, keys: Mapping[str, Key], at: str) -> str:
    values = {name: _value(choose, name, key, at) for name, key in keys.items()}
    return " ".join(f"{name}={value}" for name, value in values.items() if value)


def _value(choose: Chooser, name: str, key: Key, at: str) -> str:
    if key.is_list:
        length = choose.amount(name, range(len(key.words) + 1), at)
        return ", ".join(choose.some(name, key.words, length, at=at))
    word = choose.one(name, [*key.words, *[0] * bool(key.numbers)], at)  # 0 for any number
    return word if isinstance(word, str) else str(choose.amount(name, key.numbers, at))
