"""What the reader of plain words needs to know of one game, for one coach."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Generic, NamedTuple, TypeVar

from parsy import Parser, fail

from pbem.prose.lexicon import Lexicon
from pbem.prose.phrases import Choice, Test, Tests
from pbem.prose.sentences import Sentence
from pbem.prose.words import Entry, Word, entries

OrdersT = TypeVar("OrdersT")

EVERY_SCOPE = "*"  # "in both games"

_MOST_ALTERNATIVES = 32  # far more than a coach means; they multiply in a mail that rambles


class Unclear(Exception):
    """An instruction can't be carried out, so it is left unread."""


@dataclass(eq=False)
class Rule:
    """Settings, and when they apply. The one with no tests is the default."""

    tests: Tests = ()
    settings: dict[str, Any] = field(default_factory=dict)
    scope: Any = None  # one game, or one opponent


class Setting(NamedTuple):
    """How plain words set a key."""

    default: Any = None
    on: Any = None  # its value when it is only named, as in "cheat"
    off: Any = None  # and when it is rejected, as in "don't cheat"
    numbers: range = range(0)
    counts: Test | None = None  # what its number is a limit on: "tag at 3 stamina or less"
    is_list: bool = False  # its value is a tuple
    only_by_default: bool = False


class Dialect(ABC, Generic[OrdersT]):
    """A game's words and phrases, and its orders as rules. One is made for each reading."""

    lexicon: Lexicon
    settings: Mapping[str, Setting]
    grammar: Parser = fail("no phrases")
    is_guess = False  # set by any method that has had to guess
    rules_are_ordered = False  # the first that holds is used, and not the most specific
    lists_are_inherited = False  # a rule with no list of its own builds on the default one
    scopes_stand_alone = False  # a scope's rules replace the general ones, and don't add to them

    @abstractmethod
    def rules(self) -> list[Rule]:
        """The standing orders."""

    @abstractmethod
    def orders(self, rules: Sequence[Rule]) -> OrdersT:
        """The orders that these rules make, with every `move`. May raise `Unclear`."""

    def prepared(self, sentences: list[Sentence]) -> list[Sentence]:
        """The sentences with any words that depend on earlier ones, such as "him", settled."""
        return sentences

    def joined(self, first: list[Tests], second: list[Tests], *, is_and: bool) -> list[Tests]:
        """The alternatives that two conditions make, with "and" or else "or" between them."""
        return [*first, *second]

    def owned(self, tests: list[Tests]) -> list[Tests]:
        """The tests as they are meant after a "he": those that don't say whose are the rival's."""
        return tests

    def range_of(self, fact: str) -> Sequence[int]:
        """The numbers that a fact can have, if it is counted."""
        return ()

    def opposite(self, tests: list[Tests]) -> list[Tests]:
        raise Unclear

    def narrowed(self, tests: Tests, only: list[Tests]) -> list[Tests]:
        """What a rule's tests become when it is to apply only under some more."""
        return only

    def is_sequence(self, key: str, values: list[Any], marks: Set[str]) -> bool:
        """Whether two values are both meant, and the first is not the old one."""
        return self.settings[key].is_list and "REPLACE" not in marks

    def completed(self, tests: Tests, rule: Rule | None) -> Tests:
        """Tests as a rule can have them. One that names no fact may be about `rule`."""
        return tests

    def combined(self, key: str, held: Any, given: list[Any], marks: Set[str]) -> tuple[Any, bool]:
        """A key's new value, from the one held and those given, and whether that is a guess."""
        return given[-1], len(given) > 1

    def matches(self, held: Any, named: Any) -> bool:
        return bool(held == named)

    def implied(self, tests: list[Tests]) -> dict[str, list[Any]]:
        """What a limit with no "if" and no action sets, as in "keep my stamina above 2"."""
        return {}

    def salvaged(self, meant: Sequence[Word], words: Sequence[Word], found: Sequence[Any]) -> Any:
        """A guess at a move from a mail's words, if it is likelier than those that were `found`."""
        return None

    def revised(self, rule: Rule, meant: Sequence[Word], words: Sequence[Word]) -> dict[str, Any]:
        """A guess at a rule's new settings, from words that made no sure instruction."""
        return {}

    def move(self, move: Any, scope: Any) -> bool:
        """Makes one of the game's own edits. Returns whether that is a guess."""
        raise Unclear

    def forget(self, scope: Any) -> None:
        """Drops what the game keeps beside the rules, for one scope or for `EVERY_SCOPE`."""
        return


def all_of(first: Sequence[Tests], second: Sequence[Tests]) -> list[Tests]:
    """The alternatives under which both conditions hold. Any beyond a few are left out."""
    both = ((*one, *other) for one in first for other in second)
    return list(islice(both, _MOST_ALTERNATIVES))


def key_entries(key: str, values: Mapping[str, Any], table: Mapping[str, Any]) -> Iterator[Entry]:
    """Yields the words for a key and for its values, which are given by name.

    `table` is the key's part of `words.toml`. With none, each value's name is enough to set it.
    """
    yield from entries(table.get("words", key.lower()), "KEY", [key])
    for name, value in values.items():
        alone = table.get("alone", {}).get(name, "" if table else name)
        beside = f"{name}, {table.get('with_key', {}).get(name, '')}"
        yield from entries(alone, "VALUE", [Choice(key, value)])
        yield from entries(beside, "VALUE", [Choice(key, value, stands_alone=False)])
