"""The phrases of wrestling: conditions, amounts, and the names and places of rules."""

from parsy import Parser, peek, seq, success

from pbem.engine.prose.parsers import flag, maybe, not_before, one_of, only_if, spanned, tag
from pbem.engine.prose.phrases import Step, Test, doubted, meaning
from pbem.engine.prose.rules import NTH_RULE
from pbem.engine.prose.words import Word
from pbem.engine.wrestling.prose.conditions import OPPONENT, PARTNER, Conditions, Reach

_PLAINLY = {"after": ">", "worse": "~", "better": "~"}  # where no fact is said

# Whom a fact is about: "my partner", "he", "I".
_ANOTHER = one_of(
    tag("PARTNER").result(PARTNER) << maybe("HE"),
    tag("THEY", "HE").times(1, 3).result(OPPONENT),
)
_WHO = _ANOTHER | tag("WE").result("")
_ON_WHOM = tag("on", "against", "for", "of", adjacent=True) >> _WHO  # "on me", "of the opponent"
_IS_NOT = flag("not", "no")

_SO_IS_THE_OTHER = tag("AND", "BUT", "while") >> one_of(  # "and I'm not", "and so is he"
    _WHO
    >> tag("not").result(False)
    << not_before("STATE", "NOT_STATE", "COUNT", "NUMBER", adjacent=False),
    tag("so") >> _WHO.result(True),
    _WHO >> tag("too").result(True),
)

# Amounts. Each gives a comparison, which may be empty, and a number.
_NUMBER = seq(flag("MINUS"), tag("NUMBER")).combine(lambda minus, n: -n if minus else n)
_BEFORE, _AFTER, _COUNT = tag("BEFORE_NUMBER"), tag("AFTER_NUMBER"), tag("COUNT")
_AMOUNT = one_of(
    seq(_BEFORE.at_most(2), _NUMBER, _AFTER.optional()).combine(  # "at least 3", "3 or more", "3"
        lambda before, number, after: (after or "".join(before[-1:]), number)
    ),
    tag("SIGN").map(lambda comparison: (comparison, 0)),  # "negative"
)
_COMPARED = only_if(_AMOUNT, lambda amount: amount[0])

_FROM_TO = seq(tag("from") >> _NUMBER, tag("to") >> _NUMBER)
_OWN_COUNT = (tag("COUNT", adjacent=True) << not_before("NUMBER", "BEFORE_NUMBER")).should_fail("")

# A counted fact with its amount. Each gives a `Reach`.
_FIRST_SO_MANY = seq(tag("FIRST_SO_MANY") >> _NUMBER, _COUNT).combine(  # "the first 5 minutes"
    lambda number, fact: Reach(fact, "<=", number)
)
_NTH = seq(_BEFORE.optional(""), tag("ORDINAL"), _COUNT, _AFTER.optional()).combine(
    lambda before, number, fact, after: Reach(fact, after or before, number)  # "my 2nd warning"
)
_AMOUNT_FIRST = seq(
    _AMOUNT | tag("NONE").result(("=", 0)), _COUNT << not_before("NUMBER"), _AFTER.optional()
).combine(
    lambda amount, fact, after: Reach(fact, after or amount[0], amount[1])  # "3 dice or more"
)
_FACT_FIRST = seq(  # "after minute 8", "stamina is empty"
    _BEFORE.optional(""),
    _COUNT << maybe("COUNT"),
    (_AMOUNT | tag("EMPTY").result(("=", 0))) << _OWN_COUNT,
).combine(lambda before, fact, amount: Reach(fact, amount[0] or before, amount[1]))
_BETWEEN = one_of(  # "between minute 5 and 10", "rounds 1 to 3", "rounds 3-6"
    seq(
        tag("between", "from") >> _COUNT,
        _NUMBER,
        tag("and", "to", "UNTIL") >> maybe("COUNT") >> _NUMBER,
    ),
    seq(
        _COUNT,
        tag("1", "one", adjacent=True).result(1),
        tag("and", "to", "through") >> tag("NUMBER") << not_before("COUNT"),
    ),
    seq(_COUNT << tag("between"), _NUMBER, tag("and") >> _NUMBER),
    seq(_COUNT, tag("SCORE")).combine(
        lambda fact, pair: [fact, *(int(n) if n.isdigit() else 0 for n in pair)]
    ),
)
_ANY = (
    tag("been", "had", "has", "have", "got") >> tag("a", "any", "an", adjacent=True) >> _COUNT
).map(
    lambda fact: Reach(fact, ">=", 1)  # "I've had a warning"
)
_ANY |= (tag("been") >> _COUNT).map(lambda fact: Reach(fact, ">=", 1))  # "I've been warned"
_REACH = one_of(_FIRST_SO_MANY, _NTH, _AMOUNT_FIRST, _FACT_FIRST, _ANY)

# The names of rules. Each gives a test that the rule has.
_BY_FACT = seq(  # "my pins rule", "the one about his space"
    _ANOTHER.optional(""),
    (_COUNT | tag("TOPIC"))
    << (tag("RULE", adjacent=True) | tag("ones", adjacent=True))
    << not_before("COUNT", "AFTER_NUMBER"),
)
_BY_FACT |= seq(
    tag("the") >> _ANOTHER.optional(""),
    _COUNT << tag("one", adjacent=True) << not_before("COUNT", "AFTER_NUMBER"),
)
_BY_FACT |= seq(
    tag("RULE") >> _ANOTHER.optional(""),
    _COUNT << _AMOUNT.should_fail("a test"),
)
_BY_FACT_AND_ONE = _COUNT << peek(tag("one", adjacent=True))  # "the space one" is not space 1
_NTH_RULE = one_of(  # "the second rule", "my last WHEN line", "rule 2"
    (tag("ORDINAL") | tag("LAST").result(0) | tag("top").result(1))
    << maybe("when")
    << tag("RULE", adjacent=True),
    tag("RULE") >> maybe("number") >> tag("NUMBER", adjacent=True),
)

# "Up a notch", "down by two", "one higher".
_WAY = tag("MORE").result(1) | tag("LESS").result(-1)
_STEPS = one_of(
    tag("NUMBER") << tag("NOTCH"), tag("NOTCH").result(1), tag("by") >> tag("NUMBER", adjacent=True)
)
_STEP = one_of(
    seq(_WAY, _STEPS | tag("NUMBER", adjacent=True) << not_before("COUNT")).combine(
        lambda way, steps: Step(way * steps)
    ),
    seq(_STEPS | tag("one", adjacent=True), _WAY).combine(lambda steps, way: Step(way * steps)),
    tag("HALF").result(Step(times=0.5)),
    tag("DOUBLE").result(Step(times=2)),
    tag("UTMOST").result(Step(99)),
    tag("max", "maximum", "full") >> peek(tag("KEY", adjacent=True)).result(Step(99)),
)


def wrestling_phrases(conditions: Conditions) -> Parser:
    test = _test(conditions)
    return one_of(
        (tag("AGAINST") >> tag("RIVAL")).map(lambda name: meaning("SCOPE", name)),
        _place(test),
        _NTH_RULE.map(lambda place: _rule_named(Test(NTH_RULE, "", place))),
        _FROM_TO.combine(lambda old, new: [Word({"NUMBER": new, "FORMERLY": old})]),
        _BY_FACT.combine(lambda who, fact: _rule_named(Test(who + fact, ""))),
        (peek(tag("ONCE")) >> maybe("IF") >> test).map(conditions.once),
        maybe("IF") >> test,
        _STEP.map(lambda step: meaning("STEP", step, is_guess=True)),
        _COMPARED.combine(lambda way, n: meaning("AMOUNT", Test("", _PLAINLY.get(way) or way, n))),
        (tag("MINUS") >> tag("NUMBER")).map(lambda number: meaning("NUMBER", -number)),
    )


def _test(conditions: Conditions) -> Parser:
    """Parses "he has 3 dice or more", "I'm not hurt", "a downed opponent" and "I'm on 12"."""
    who, whom = _WHO.optional(), _ON_WHOM.optional()
    described = tag("THEY", adjacent=True).result(OPPONENT) << not_before("s", "is", "has")
    bare_number = tag("on", "at") >> _AMOUNT | _COMPARED
    owned_fact = seq(_COUNT, _ON_WHOM, _AMOUNT).combine(  # "the stamina of my rival is 3"
        lambda fact, whom, amount: conditions.counted(whom, Reach(fact, *amount))
    )
    tests = [
        seq(who, _BETWEEN).combine(lambda who, found: conditions.between(who, *found)),
        seq(who, flag("not"), _REACH, whom).combine(
            lambda who, is_not, reach, whom: conditions.counted(
                who if whom is None else whom, reach, is_not=is_not
            )
        ),
        owned_fact,
        seq(_WHO, tag("STATE"), _SO_IS_THE_OTHER).combine(conditions.of_both),
        seq(tag("BOTH_OF_US").result(""), tag("STATE"), success(True)).combine(conditions.of_both),
        seq(tag("STATE"), described).combine(lambda fact, who: conditions.state(who, fact, True)),
        seq(who, _IS_NOT, tag("STATE")).combine(
            lambda who, is_not, fact: conditions.state(who, fact, not is_not)
        ),
        seq(who, _IS_NOT, tag("NOT_STATE")).combine(
            lambda who, is_not, fact: conditions.state(who, fact, is_not)
        ),
        seq(
            _WHO << maybe("am", "is", "s"),
            tag("OWNED_STATE", adjacent=True) << not_before("to", "NUMBER"),
        ).combine(lambda who, fact: doubted(conditions.state(who, fact, True))),
        seq(_WHO, bare_number).combine(
            lambda who, amount: conditions.counted(who, Reach(conditions.usual_fact, *amount))
        ),
    ]
    return one_of(*(only_if(test, bool) for test in tests))


def _place(test: Parser) -> Parser:
    """Parses where a rule goes: "as my first rule", "above the stamina one"."""
    nth = tag("MAKE_IT") >> only_if(_NTH_RULE, lambda place: place <= 2)
    word = tag("THEY", "HE", "COUNT", "TOPIC", "VALUE", "KEY", "IF", "ORDINAL", "existing", "other")
    other_rule = (_BY_FACT_AND_ONE | test | word).at_most(5) >> tag(
        "RULE", "RULES", "SPECIALS", "one", "EXISTING"
    )
    side = tag("ABOVE").result("FIRST") | tag("BELOW").result("LAST")
    return one_of(
        nth.map(lambda place: meaning(("LAST", "FIRST", "SECOND")[place])),
        seq(side, spanned(other_rule) << not_before("COUNT")).combine(
            lambda place, anchor: [Word({place: True, "ANCHOR": anchor}, is_guess=True)]
        ),
    )


def _rule_named(test: Test) -> list[Word]:
    return [*meaning("TESTS", [(test,)]), *meaning("RULE")]
