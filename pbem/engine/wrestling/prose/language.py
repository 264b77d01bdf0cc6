"""Builds a wrestling game's lexicon and grammar from its vocabulary and its `words.toml`."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from pbem.engine.wrestling.prose.conditions import Conditions
from pbem.engine.wrestling.prose.grammar import wrestling_phrases
from pbem.engine.wrestling.strategy import Key, Vocabulary
from pbem.prose.dialect import Setting, key_entries
from pbem.prose.lexicon import Lexicon, common_lexicon
from pbem.prose.phrases import Test
from pbem.prose.words import Entry, entries, read_words, tagged

_SHARED_WORDS = Path(__file__).parents[1] / "words.toml"


class Language:
    """The words and the grammar for one vocabulary. Its own names need no entry in `words`."""

    def __init__(self, vocabulary: Vocabulary[Any], words: Mapping[str, Any]) -> None:
        self.vocabulary, self.words = vocabulary, words
        self.keys = {name: words.get("keys", {}).get(name, {}) for name in vocabulary.keys}
        self.settings = {
            name: _setting(key, self.keys[name]) for name, key in vocabulary.keys.items()
        }
        shared = read_words(_SHARED_WORDS)
        known = [*tagged(shared["tags"]), *tagged(words.get("tags", {}))]
        known += _fact_entries(vocabulary, shared["facts"], words.get("facts", {}))
        for name, key in vocabulary.keys.items():
            table = self.keys[name]
            if other := table.get("values_like"):  # whose other names hold beside this key too
                table = {**table, "with_key": self.keys[other]["alone"]}
            known += key_entries(name, {word: word for word in key.words}, table)
        self.lexicon = Lexicon(known, common_lexicon())
        self.conditions = Conditions(vocabulary, words)
        self.grammar = wrestling_phrases(self.conditions)


def _fact_entries(vocabulary: Vocabulary[Any], *tables: Mapping[str, Any]) -> Iterator[Entry]:
    for name, fact in vocabulary.facts.items():
        subject, kind = Test(name).subject, "COUNT" if fact.values else "STATE"
        yield subject, kind, subject
        for table in (facts.get(subject, {}) for facts in tables):
            yield from entries(table.get("words", ""), kind, subject)
            yield from entries(table.get("opposite", ""), "NOT_STATE", subject)
            yield from entries(table.get("owned", ""), "OWNED_STATE", subject)
            yield from entries(table.get("topic", ""), "TOPIC", subject)


def _setting(key: Key, table: Mapping[str, Any]) -> Setting:
    off = next((word for word in ("no", "never", "none") if word in key.words), None)
    return Setting(
        default=key.default,
        on=table.get("on", "yes" if "yes" in key.words else None),
        off=table.get("off", off),
        numbers=key.numbers,
        counts=Test(*table["counts"]) if "counts" in table else None,
        is_list=key.is_list,
        only_by_default=key.only_in_always,
    )
