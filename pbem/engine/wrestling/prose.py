"""A wrestling game for the reader of plain words: its conditions, and its strategies as rules."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import replace
from pathlib import Path
from typing import Any

from parsy import Parser, alt, seq

from pbem.engine.prose.dialect import Dialect, Rule, Setting, Unclear, key_entries
from pbem.engine.prose.opponents import Opponent, name_entries
from pbem.engine.prose.phrases import Test, Tests, maybe, meaning, only_if, tag
from pbem.engine.prose.rulebook import NTH_RULE
from pbem.engine.prose.words import (
    Entry,
    Lexicon,
    Word,
    common_lexicon,
    entries,
    read_words,
    tagged,
)
from pbem.engine.reading import squash
from pbem.engine.wrestling.strategy import Condition, Key, Strategies, Strategy, Vocabulary, When

_OPPONENT = "opponent "
_OPPOSITES = {"<": ">=", "<=": ">", "=": "!=", "!=": "=", ">=": "<", ">": "<="}
_MIRRORED = {"ahead": "behind", "behind": "ahead", "tied": "tied"}


class Language:
    """The words and the grammar for one vocabulary. Its own names need no entry in `words`."""

    def __init__(self, vocabulary: Vocabulary[Any], words: Mapping[str, Any]) -> None:
        self.vocabulary, self.words = vocabulary, words
        self.facts = words.get("facts", {})
        tables = {name: words.get("keys", {}).get(name, {}) for name in vocabulary.keys}
        self.settings = {name: _setting(key, tables[name]) for name, key in vocabulary.keys.items()}
        shared = read_words(Path(__file__).with_name("words.toml"))
        known = [
            *tagged(shared["tags"]),
            *tagged(words.get("tags", {})),
            *self._fact_entries(shared),
        ]
        for name, key in vocabulary.keys.items():
            known += key_entries(name, {word: word for word in key.words}, tables[name])
        self.lexicon = Lexicon(known, common_lexicon())
        self.grammar = self._grammar()

    def _fact_entries(self, shared: Mapping[str, Any]) -> Iterator[Entry]:
        for name, fact in self.vocabulary.facts.items():
            own = name.rpartition(" ")[2]
            phrases = [
                own,
                *(
                    one["facts"].get(own, {}).get("words", "")
                    for one in (shared, {"facts": self.facts})
                ),
            ]
            yield from entries(",".join(phrases), "COUNT" if fact.values else "STATE", own)
            yield from entries(
                self.facts.get(own, shared["facts"].get(own, {})).get("opposite", ""),
                "NOT_STATE",
                own,
            )

    def _grammar(self) -> Parser:
        whose = alt(
            tag("PARTNER").result("partner ") << maybe("HE"),
            tag("THEY", "HE").at_least(1).result(_OPPONENT),
        )
        who = whose | tag("WE").result("")
        sign = tag("MINUS").result(-1).optional(1)
        number = seq(sign, tag("NUMBER")).combine(lambda sign, number: sign * number)
        before, after, count = tag("BEFORE_NUMBER"), tag("AFTER_NUMBER"), tag("COUNT")
        is_not = tag("not", "no").result(True).optional(False)
        amount = alt(
            seq(before, number, after.optional()).combine(lambda a, n, b: (b or a, n)),
            seq(number, after.optional()).combine(lambda n, after: (after or "", n)),
            tag("SIGN").map(lambda comparison: (comparison, 0)),
        )
        compared = only_if(amount, lambda found: found[0])
        none = tag("NONE").result(("=", 0))
        counted = alt(
            seq(tag("FIRST_SO_MANY") >> number, count).combine(
                lambda n, fact: [fact, ("<=", n), None]
            ),
            seq(before, count, number, after.optional()).combine(
                lambda a, fact, n, b: [fact, (b or a, n), None]
            ),
            seq(before.optional(), tag("ORDINAL"), count, after.optional()).combine(
                lambda a, n, fact, b: [fact, (b or a or "", n), None]
            ),
            seq(amount | none, count, after.optional()).combine(lambda a, fact, b: [fact, a, b]),
            seq(count << maybe("COUNT"), amount | tag("EMPTY").result(("=", 0)), after.optional()),
        )
        on_whom = tag("on", "against", "for", adjacent=True) >> who
        test = alt(
            seq(
                who.optional(), tag("not").result(True).optional(False), counted, on_whom.optional()
            ).combine(self._counted),
            seq(who.optional(), is_not, tag("STATE")).combine(self._state),
            seq(who.optional(), is_not.map(lambda x: not x), tag("NOT_STATE")).combine(self._state),
            seq(
                who,
                only_if(
                    tag("on", "at") >> amount | compared, lambda _: self.words.get("bare_number")
                ),
            ).combine(
                lambda who, amount: self._counted(
                    who, False, [self.words["bare_number"], amount, None], None
                )
            ),
        )
        named = seq(
            whose.optional(""),
            count
            << tag("RULE", "one", adjacent=True)
            << count.should_fail("")
            << after.should_fail(""),
        ).combine(lambda who, fact: Test(who + fact, ""))
        named |= seq(tag("RULE", "one") >> tag("about") >> whose.optional(""), count).combine(
            lambda who, fact: Test(who + fact, "")
        )
        nth = alt(
            (tag("ORDINAL") | tag("LAST").result(0)) << maybe("when") << tag("RULE", adjacent=True),
            tag("RULE") >> tag("NUMBER", adjacent=True),
        )
        opening = maybe("IF")
        part = alt(test, tag("THEY", "HE", "COUNT", "VALUE", "KEY", "IF", "ORDINAL"))
        other_rule = part.many() >> tag("RULE", "RULES", "SPECIALS", "one")
        return alt(
            (tag("AGAINST") >> tag("RIVAL")).map(lambda name: meaning("SCOPE", name)),
            (tag("MAKE_IT") >> only_if(nth, lambda n: n == 1)).result(meaning("FIRST")),
            seq(tag("ABOVE").result("FIRST") | tag("BELOW").result("LAST"), other_rule).combine(
                lambda place, _: meaning(place, is_guess=True)
            ),
            nth.map(lambda n: [*meaning("TESTS", [(Test(NTH_RULE, "", n),)]), *meaning("RULE")]),
            (tag("from") >> number >> tag("to") >> number).map(lambda n: meaning("NUMBER", n)),
            named.map(lambda test: [*meaning("TESTS", [(test,)]), *meaning("RULE")]),
            only_if(opening >> test, bool),
            compared.combine(lambda c, n: meaning("AMOUNT", Test("", c, n))),
            (tag("MINUS") >> tag("NUMBER")).map(lambda number: meaning("NUMBER", -number)),
        )

    def _counted(
        self, who: str | None, is_not: bool, found: list[Any], whom: str | None
    ) -> list[Word]:
        fact, (comparison, number), after = found
        comparison, name = after or comparison, f"{whom or who or ''}{fact}"
        name = (
            fact
            if name not in self.vocabulary.facts and _OPPONENT + fact not in self.vocabulary.facts
            else name
        )
        if name not in self.vocabulary.facts:
            return []
        rises = self.facts.get(fact, {}).get("rises", False)
        comparison = {"worse": ">=" if rises else "<=", "better": "<=" if rises else ">="}.get(
            comparison, comparison
        )
        test = Test(name, _OPPOSITES[comparison or "="] if is_not else comparison or "~", number)
        return meaning("TESTS", [(_marked(test, who is None and whom is None),)], is_guess=is_not)

    def _state(self, who: str | None, is_not: bool, fact: str) -> list[Word]:
        name = f"{who or ''}{fact}"
        if name not in self.vocabulary.facts and who == _OPPONENT:
            name = _MIRRORED.get(fact, name)
        test = _marked(Test(name, "=", int(not is_not)), who is None)
        return meaning("TESTS", [(test,)]) if name in self.vocabulary.facts else []


class _Unowned(Test):
    """A test that doesn't say whom it is about: "he's hurt and prone"."""


def _marked(test: Test, is_unowned: bool) -> Test:
    return _Unowned(*test) if is_unowned else test


def _setting(key: Key, table: Mapping[str, Any]) -> Setting:
    off = next((word for word in ("no", "never", "none") if word in key.words), None)
    return Setting(
        key.default,
        table.get("on", "yes" if "yes" in key.words else None),
        table.get("off", off),
        key.numbers,
        Test(*table["counts"]) if "counts" in table else None,
        key.is_list,
        key.only_in_always,
    )


class WrestlingDialect(Dialect[Strategies]):
    rules_are_ordered = True
    scopes_stand_alone = True

    def __init__(
        self, language: Language, standing: Strategies, opponents: Sequence[Opponent]
    ) -> None:
        self._language, self._standing = language, standing
        self._facts = language.vocabulary.facts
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
            elif rule.settings:
                when = When(tuple(Condition(*test) for test in rule.tests), rule.settings)
                strategy = replace(strategy, whens=(*strategy.whens, when))
            if len(strategy.whens) > self._language.vocabulary.most_whens:
                raise Unclear
            strategies[rule.scope] = strategy
        return Strategies(strategies.pop(None, None), strategies)

    def joined(self, first: list[Tests], second: list[Tests], *, is_and: bool) -> list[Tests]:
        if first[-1][-1].fact.startswith(_OPPONENT):
            second = [tuple(map(self._as_the_opponents, tests)) for tests in second]
        groups = [{*group} for group in self._language.vocabulary.exclusive]
        both = {test.fact for test in (*first[-1], *second[0]) if test.number}
        if not is_and or any(len(both & group) > 1 for group in groups):
            return [*first, *second]
        return [(*one, *other) for one in first for other in second]

    def _as_the_opponents(self, test: Test) -> Test:
        is_his = isinstance(test, _Unowned) and _OPPONENT + test.fact in self._facts
        return test._replace(fact=_OPPONENT + test.fact) if is_his else test

    def opposite(self, tests: list[Tests]) -> list[Tests]:
        if any(len(each) > 1 for each in tests):
            raise Unclear
        return [tuple(self._negated(self.completed(each, None)[0]) for each in tests)]

    def _negated(self, test: Test) -> Test:
        if self._facts[test.fact].values:
            return test._replace(comparison=_OPPOSITES[test.comparison])
        return test._replace(number=1 - test.number)

    def narrowed(self, tests: Tests, only: list[Tests]) -> list[Tests]:
        return [(*tests, *each) for each in only]

    def completed(self, tests: Tests, rule: Rule | None) -> Tests:
        """Gives each test a fact and a comparison: those of the rule meant, or the usual ones."""
        counted = [test for test in (rule.tests if rule else ()) if self._facts[test.fact].values]
        complete: list[Test] = []
        for test in tests:
            others = [one.fact for one in (*complete, *counted) if self._facts[one.fact].values]
            fact = test.fact or next(iter(others), str(self._language.words.get("bare_number")))
            if fact not in self._facts or not test.comparison:
                raise Unclear
            if (comparison := test.comparison) == "~":
                said = [one.comparison for one in counted if one.fact == fact]
                table = self._language.facts.get(fact.rpartition(" ")[2], {})
                usual = table.get("comparison", "=") if test.number else table.get("at_zero", "=")
                comparison, self.is_guess = next(iter(said), usual), True
            complete.append(Test(fact, comparison, test.number))
        return tuple(dict.fromkeys(complete))

    def combined(self, key: str, held: Any, given: list[Any], marks: Set[str]) -> tuple[Any, bool]:
        """A list is replaced, unless the coach says where in it the values go."""
        if not self.settings[key].is_list:
            return super().combined(key, held, given, marks)
        others = [value for value in held or () if value not in given]
        is_kept = self._language.words["keys"].get(key, {}).get("adds") and "INSTEAD" not in marks
        if "FIRST_CHOICE" in marks or ("FIRST" in marks and len(given) > 1):
            return (*given, *others), True
        if (marks & {"ADD", "LAST", "THEN"} and len(given) == 1) or is_kept:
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
