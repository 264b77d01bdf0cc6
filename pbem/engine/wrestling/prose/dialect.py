"""A wrestling game for the reader of plain words: its strategies as rules."""

from collections.abc import Sequence, Set
from dataclasses import replace
from typing import Any

from pbem.engine.reading import squash
from pbem.engine.wrestling.prose.conditions import OPPONENT, Unowned
from pbem.engine.wrestling.prose.language import Language
from pbem.engine.wrestling.strategy import Condition, Strategies, Strategy, When
from pbem.prose.dialect import Dialect, Rule, Unclear, all_of
from pbem.prose.lexicon import Lexicon
from pbem.prose.opponents import Opponent, name_entries
from pbem.prose.phrases import Step, Test, Tests
from pbem.prose.sentences import Sentence
from pbem.prose.words import Word, any_means

_NEAR = 6  # words


class WrestlingDialect(Dialect[Strategies]):
    rules_are_ordered = True
    scopes_stand_alone = True

    def __init__(
        self, language: Language, standing: Strategies, opponents: Sequence[Opponent]
    ) -> None:
        self._language, self._standing = language, standing
        self._conditions = language.conditions
        spelt = {squash(name): name for name in standing.against}
        names = {
            name: spelt.get(squash(name), name)
            for name in (*spelt.values(), *(one.name for one in opponents))
        }
        self.lexicon = Lexicon(name_entries(names, "RIVAL", language.lexicon), language.lexicon)
        self.settings, self.grammar = language.settings, language.grammar

    def rules(self) -> list[Rule]:
        return [
            Rule(
                tuple(Test(c.fact, c.comparison, c.number) for c in when.conditions),
                dict(when.settings),
                name,
            )
            for name, strategy in [(None, self._standing.usual), *self._standing.against.items()]
            if strategy
            for when in (*strategy.whens, When((), strategy.always))
        ]

    def orders(self, rules: Sequence[Rule]) -> Strategies:
        strategies: dict[Any, Strategy | None] = {}
        for rule in rules:
            strategy = strategies.get(rule.scope) or Strategy()
            if not rule.tests:
                strategy = replace(strategy, always=rule.settings)
            elif any(self.settings[key].only_by_default for key in rule.settings):
                raise Unclear
            elif rule.settings:
                when = When(tuple(Condition(*test) for test in rule.tests), rule.settings)
                strategy = replace(strategy, whens=(*strategy.whens, when))
            if len(strategy.whens) > self._language.vocabulary.most_whens:
                raise Unclear
            strategies[rule.scope] = strategy
        return Strategies(strategies.pop(None, None), strategies)

    def prepared(self, sentences: list[Sentence]) -> list[Sentence]:
        return [
            one._replace(words=[self._sense(one.words, at) for at in range(len(one.words))])
            for one in sentences
        ]

    def _sense(self, words: Sequence[Word], at: int) -> Word:
        """Settles "ditch Seize", which discards a card unless some rule has it to be dropped."""
        word, after = words[at], words[at + 1 : at + _NEAR]
        if word.means("KEY") and word.means("WAIT") and _is_put_off(after):
            return replace(word, meanings={"WAIT": True})
        if not (word.means("KEY") and word.means("DROP")):
            return word
        cards = [one.value for x in after for one in x.meanings.get("VALUE", ())]
        lists = (x for rule in self.rules() for x in rule.settings.values() if isinstance(x, tuple))
        is_held = any(card in held for held in lists for card in cards)
        is_a_card = cards and (not is_held or any_means(words[max(at - 1, 0) : at], "NOT", "CEASE"))
        unmeant = "DROP" if is_a_card and not any_means(words, "RULE", "RULES") else "KEY"
        meanings = {tag: value for tag, value in word.meanings.items() if tag != unmeant}
        return replace(word, meanings=meanings, is_guess=bool(cards and is_held) or word.is_guess)

    def joined(self, first: list[Tests], second: list[Tests], *, is_and: bool) -> list[Tests]:
        if first[-1][-1].fact.startswith(OPPONENT):
            test = second[0][0]  # in "he's hurt and grit is 2", the grit may be anyone's
            self.is_guess |= isinstance(test, Unowned) and bool(self.range_of(test.fact))
            second = self.owned(second)
            self.is_guess |= isinstance(second[0][0], Unowned)
        can_both_hold = is_and and not self._exclude_each_other(first[-1], second[0])
        return all_of(first, second) if can_both_hold else [*first, *second]

    def _exclude_each_other(self, one: Tests, other: Tests) -> bool:
        """True in "when ahead and when tied", and in "at level 3 and at level 4"."""
        if one[-1].fact == other[0].fact and one[-1].comparison == other[0].comparison == "=":
            return True
        facts = {test.fact for test in (*one, *other) if test.number}
        return any(len(facts & {*group}) > 1 for group in self._language.vocabulary.exclusive)

    def owned(self, tests: list[Tests]) -> list[Tests]:
        return [tuple(self._conditions.owned(test, OPPONENT) for test in each) for each in tests]

    def range_of(self, fact: str) -> Sequence[int]:
        return self._language.vocabulary.facts[fact].values or ()

    def opposite(self, tests: list[Tests]) -> list[Tests]:
        if any(len(each) > 1 for each in tests):
            raise Unclear
        return [tuple(self._conditions.negated(self.completed(each, None)[0]) for each in tests)]

    def narrowed(self, tests: Tests, only: list[Tests]) -> list[Tests]:
        return [(*tests, *each) for each in only]

    def completed(self, tests: Tests, rule: Rule | None) -> Tests:
        self.is_guess |= any(test.comparison == "~" or not test.fact for test in tests)
        return self._conditions.completed(tests, rule.tests if rule else ())

    def combined(self, key: str, held: Any, given: list[Any], marks: Set[str]) -> tuple[Any, bool]:
        setting = self.settings[key]
        if isinstance(given[-1], Step):
            return given[-1].of(held if isinstance(held, int) else 0, setting.numbers), True
        if setting.is_list:
            return self._listed(key, held or (), given, marks)
        return super().combined(key, held, given, marks)

    def _listed(
        self, key: str, held: Sequence[Any], given: list[Any], marks: Set[str]
    ) -> tuple[Any, bool]:
        """A list is replaced, unless the coach says where in it the values go."""
        others = [value for value in held if value not in given]
        always_adds = self._language.keys[key].get("adds") and "INSTEAD" not in marks
        if "FIRST_CHOICE" in marks:
            return (*given, *others), True
        if always_adds:
            return tuple(dict.fromkeys([*held, *given])), bool(others)
        if marks & {"ADD", "LAST", "THEN"} and len(given) == 1:
            return (*others, *given), bool(others)
        return tuple(given), len(others) > 1 or bool(others and marks & {"ALSO", "FIRST"})

    def implied(self, tests: list[Tests]) -> dict[str, list[Any]]:
        floors = self._language.words.get("floors", {})
        found = [test for each in tests for test in each]
        if not found or any(test.fact not in floors for test in found):
            return {}
        if any(test.number not in self.settings[floors[test.fact]].numbers for test in found):
            raise Unclear
        return {floors[test.fact]: [test.number] for test in found}


def _is_put_off(words: Sequence[Word]) -> bool:
    """True after "save" in "save Seize for round 5", which plays the card and doesn't keep it."""
    return any_means(words[:1], "VALUE") and any_means(words[1:2], "for", "UNTIL")
