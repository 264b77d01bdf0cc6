"""Plain words for any game whose orders are written as KEY=value."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pbem.engine.match import OrdersT
from pbem.engine.reading import Line, Reading, lines_of
from pbem.prose.dialect import Dialect, Rule, Setting, Unclear, key_entries
from pbem.prose.lexicon import Lexicon, common_lexicon


def keyed_lexicon(words: Mapping[str, Any]) -> Lexicon:
    known = (
        entry
        for key, table in words.get("keys", {}).items()
        for entry in key_entries(key, {name: name for name in table.get("alone", {})}, table)
    )
    return Lexicon(known, common_lexicon())


class KeyedDialect(Dialect[OrdersT]):
    def __init__(
        self,
        lexicon: Lexicon,
        keys: Sequence[str],
        written: str,
        read: Callable[[Sequence[Line]], Reading[OrdersT]],
    ) -> None:
        self.lexicon, self.settings = lexicon, dict.fromkeys(keys, Setting())
        self._written, self._read = written, read

    def rules(self) -> list[Rule]:
        pairs = re.findall(r"(\w+) ?= ?(\S+)", self._written)
        return [Rule((), {key.upper(): value for key, value in pairs})]

    def orders(self, rules: Sequence[Rule]) -> OrdersT:
        typed = "\n".join(
            f"{key}={value}" for rule in rules for key, value in rule.settings.items()
        )
        reading = self._read(lines_of(typed))
        if reading.errors or reading.value is None:
            raise Unclear
        return reading.value
