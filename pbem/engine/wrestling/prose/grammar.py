"""The phrases of wrestling: the names and places of rules, and changes to numbers."""

from parsy import Parser, peek, seq

from pbem.engine.wrestling.prose.conditions import Conditions
from pbem.engine.wrestling.prose.facts import (
    AMOUNT,
    ANOTHER,
    COMPARED,
    NUMBER,
    condition_phrases,
    fact_phrases,
)
from pbem.prose.parsers import maybe, not_before, one_of, only_if, spanned, tag
from pbem.prose.phrases import Step, Test, meaning
from pbem.prose.rules import NTH_RULE
from pbem.prose.words import Word

_PLAINLY = {"after": ">", "worse": "~", "better": "~"}  # comparisons, where no fact is said

# The names of rules, by whose fact they test or by their place.
_WHOSE, _COUNT, _ONE = ANOTHER.optional(""), tag("COUNT"), tag("one", adjacent=True)
_NO_TEST = not_before("COUNT", "AFTER_NUMBER")
_BY_FACT = one_of(
    seq(_WHOSE, tag("COUNT", "TOPIC") << tag("RULE", "ones", adjacent=True))
    << _NO_TEST,  # "pins rule"
    seq(tag("the") >> _WHOSE, _COUNT << _ONE) << _NO_TEST,  # "the space one"
    seq(tag("RULE") >> _WHOSE, _COUNT << AMOUNT.should_fail("a test")),  # "the one about his space"
)
_NTH = tag("ORDINAL") | tag("LAST").result(0) | tag("top").result(1)
_BY_PLACE = one_of(
    _NTH << maybe("when") << tag("RULE", adjacent=True),  # "my last WHEN line"
    tag("RULE") >> maybe("number") >> tag("NUMBER", adjacent=True),  # "rule 2"
)

# Changes to a number.
_WAY = tag("MORE").result(1) | tag("LESS").result(-1)
_NOTCHES = one_of(
    tag("NUMBER") << tag("NOTCH"),  # "two notches"
    tag("NOTCH").result(1),  # "a notch"
    tag("by") >> tag("NUMBER", adjacent=True),  # "by two"
)
_BARE_NOTCHES = tag("NUMBER", adjacent=True) << not_before("COUNT")
_BY_COMPARISON = peek(tag("higher", "lower", "more", "less", adjacent=True)) >> _WAY  # "2 more"
_AS_FAR_AS_IT_GOES = Step(99)
_STEP = one_of(
    seq(_WAY, _NOTCHES | _BARE_NOTCHES).combine(lambda way, steps: Step(way * steps)),  # "up 2"
    seq(_NOTCHES | _ONE, _WAY).combine(lambda steps, way: Step(way * steps)),  # "one higher"
    seq(tag("NUMBER", adjacent=True), _BY_COMPARISON).combine(lambda n, way: Step(way * n)),
    tag("HALF").result(Step(times=0.5)),
    tag("DOUBLE").result(Step(times=2)),
    tag("UTMOST").result(_AS_FAR_AS_IT_GOES),
    tag("max", "maximum", "full") >> peek(tag("KEY", adjacent=True)).result(_AS_FAR_AS_IT_GOES),
)
_KEY_BY = seq(_WAY, tag("KEY"), tag("by") >> tag("NUMBER", adjacent=True))  # "raise risk by 2"
_FROM_TO = seq(tag("from") >> NUMBER, tag("to") >> NUMBER)  # "from 9 to 11"


def wrestling_phrases(conditions: Conditions) -> Parser:
    return one_of(
        (tag("AGAINST") >> tag("RIVAL")).map(lambda name: meaning("SCOPE", name)),
        _place_phrases(fact_phrases(conditions)),
        _BY_PLACE.map(lambda place: _rule_named(Test(NTH_RULE, "", place))),
        _FROM_TO.combine(lambda old, new: [Word({"NUMBER": new, "FORMERLY": old})]),
        _BY_FACT.combine(lambda who, fact: _rule_named(Test(who + fact, ""))),
        condition_phrases(conditions),
        _KEY_BY.combine(
            lambda way, key, n: meaning("KEY", key) + meaning("STEP", Step(way * n), is_guess=True)
        ),
        _STEP.map(lambda step: meaning("STEP", step, is_guess=True)),
        COMPARED.combine(lambda way, n: meaning("AMOUNT", Test("", _PLAINLY.get(way) or way, n))),
        (tag("MINUS") >> tag("NUMBER")).map(lambda number: meaning("NUMBER", -number)),
    )


def _place_phrases(test: Parser) -> Parser:
    """Parses where a rule goes: "as my first rule", "above the stamina one"."""
    nth = tag("MAKE_IT") >> only_if(_BY_PLACE, lambda place: place <= 2)
    word = tag("THEY", "HE", "COUNT", "TOPIC", "VALUE", "KEY", "IF", "ORDINAL", "existing", "other")
    description = (_COUNT << peek(_ONE) | test | word).at_most(5)  # "the space one" is not space 1
    other_rule = description >> tag("RULE", "RULES", "SPECIALS", "one", "EXISTING")
    side = tag("ABOVE").result("FIRST") | tag("BELOW").result("LAST")
    return one_of(
        nth.map(lambda place: meaning(("LAST", "FIRST", "SECOND")[place])),
        seq(side, spanned(other_rule) << not_before("COUNT")).combine(
            lambda place, anchor: [Word({place: True, "ANCHOR": anchor}, is_guess=True)]
        ),
    )


def _rule_named(test: Test) -> list[Word]:
    return [*meaning("TESTS", [(test,)]), *meaning("RULE")]
