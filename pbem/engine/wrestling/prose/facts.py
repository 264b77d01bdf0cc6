"""The phrases for a wrestler's facts: "he has 3 dice or more", "I'm not hurt"."""

from parsy import Parser, peek, seq, success

from pbem.engine.wrestling.prose.conditions import OPPONENT, PARTNER, Conditions, Reach
from pbem.prose.parsers import flag, maybe, not_before, one_of, only_if, tag
from pbem.prose.phrases import doubted
from pbem.prose.words import Word

# Whom a fact is about.
ANOTHER = one_of(
    tag("PARTNER").result(PARTNER) << maybe("HE"),  # "my partner"
    tag("THEY", "HE").times(1, 3).result(OPPONENT),  # "he"
)
_WHO = ANOTHER | tag("WE").result("")
_ON_WHOM = tag("on", "against", "for", "of", adjacent=True) >> _WHO  # "on me"
_DESCRIBED = tag("THEY", adjacent=True).result(OPPONENT) << not_before("s", "is", "has")

# Amounts. Each gives a comparison, which may be empty, and a number.
NUMBER = seq(flag("MINUS"), tag("NUMBER")).combine(lambda minus, n: -n if minus else n)
_BEFORE, _AFTER = tag("BEFORE_NUMBER"), tag("AFTER_NUMBER")
AMOUNT = one_of(
    seq(_BEFORE.at_most(2), NUMBER, _AFTER.optional()).combine(  # "at least 3", "3 or more", "3"
        lambda before, number, after: (after or "".join(before[-1:]), number)
    ),
    tag("SIGN").map(lambda comparison: (comparison, 0)),  # "negative"
)
COMPARED = only_if(AMOUNT, lambda amount: amount[0])
_AMOUNT_OR_NONE = AMOUNT | tag("NONE").result(("none", 0))
_AMOUNT_OR_EMPTY = AMOUNT | tag("EMPTY").result(("none", 0))
_BARE_AMOUNT = tag("on", "at") >> AMOUNT | COMPARED  # "on 12", "past 12"

# A counted fact with its amount. Each gives a `Reach`.
_COUNT = tag("COUNT")
_ITS_OWN_FACT = tag("COUNT", adjacent=True) << not_before("NUMBER", "BEFORE_NUMBER")
_IS_SUFFERED = peek(maybe("after") >> flag("suffered", "been"))  # "I have been pinned twice"
_ONE_OR_MORE = one_of(
    tag("been", "had", "has", "have", "got") >> tag("a", "any", "an", adjacent=True) >> _COUNT,
    tag("been") >> _COUNT,
)
_REACH = one_of(
    # "the first 5 minutes"
    seq(tag("FIRST_SO_MANY") >> NUMBER, _COUNT).combine(lambda n, fact: Reach(fact, "<=", n)),
    # "from my 2nd warning"
    seq(_BEFORE.optional(""), tag("ORDINAL"), _COUNT, _AFTER.optional()).combine(
        lambda before, number, fact, after: Reach(fact, after or before, number)
    ),
    # "3 dice or more", "no dice"
    seq(_AMOUNT_OR_NONE, _COUNT << not_before("NUMBER"), _AFTER.optional()).combine(
        lambda amount, fact, after: Reach(fact, after or amount[0], amount[1])
    ),
    # "after minute 8", "stamina is empty"; but in "momentum at 6 stamina" the 6 has its own fact
    seq(_BEFORE.optional(""), _COUNT << maybe("COUNT"), _AMOUNT_OR_EMPTY).combine(
        lambda before, fact, amount: Reach(fact, amount[0] or before, amount[1])
    )
    << _ITS_OWN_FACT.should_fail("another fact"),
    # "had a warning", "been warned"
    _ONE_OR_MORE.map(lambda fact: Reach(fact, ">=", 1)),
)

# A counted fact with the least and the most that it may be.
_UP_TO = tag("and", "to", "through", "UNTIL") >> maybe("COUNT") >> NUMBER << not_before("COUNT")
_RANGE = one_of(
    seq(tag("between", "from") >> _COUNT, NUMBER, _UP_TO),  # "from minute 5 to 10"
    seq(_COUNT << tag("between"), NUMBER, _UP_TO),  # "stamina between 2 and 5"
    seq(_COUNT, tag("1", "one", adjacent=True).result(1), _UP_TO),  # "rounds 1 and 2"
    seq(_COUNT, tag("SCORE")).combine(  # "rounds 3-6"
        lambda fact, pair: [fact, *(int(end) if end.isdigit() else 0 for end in pair)]
    ),
)
_TWO_BOUNDS = seq(_COUNT, _BEFORE, NUMBER, _AFTER, peek(tag("NUMBER", adjacent=True)) >> NUMBER)

# States.
_STATE, _IS_NOT = tag("STATE"), flag("not", "no")
_NO_FACT = not_before("STATE", "NOT_STATE", "COUNT", "NUMBER", adjacent=False)
_SO_IS_THE_OTHER = tag("AND", "BUT", "while") >> one_of(
    _WHO >> tag("not").result(False) << _NO_FACT,  # "and I'm not"
    tag("so") >> _WHO.result(True),  # "and so is he"
    _WHO >> tag("too").result(True),  # "and I am too"
)
_OBJECT = tag("him", "her", adjacent=True).result(OPPONENT) | tag("me", adjacent=True).result("")
_STANDINGS = ("ahead", "behind", "tied")  # "I'm beating him" is still about the subject
_UP_OR_DOWN = tag("OWNED_STATE", adjacent=True) << not_before("to", "NUMBER")


def fact_phrases(conditions: Conditions) -> Parser:
    """Parses one test, with no "if"."""
    phrases = [*_counts(conditions), *_states(conditions), _bare_count(conditions)]
    return one_of(*(only_if(phrase, bool) for phrase in phrases))


def condition_phrases(conditions: Conditions) -> Parser:
    """Parses one test, with any "if" or "once" before it."""
    test = maybe("IF") >> fact_phrases(conditions)
    return one_of(peek(tag("ONCE")) >> test.map(conditions.once), test)


def _counts(conditions: Conditions) -> list[Parser]:
    def counted(
        who: str | None, is_suffered: bool, is_not: bool, reach: Reach, whom: str | None
    ) -> list[Word]:
        found = conditions.counted(who if whom is None else whom, reach, is_not=is_not)
        is_unsure = whom is None and not is_suffered and conditions.is_two_sided(reach.fact)
        return doubted(found) if is_unsure else found

    who = _WHO.optional()
    return [
        # "in rounds 3-6"
        seq(who, _RANGE).combine(lambda who, found: conditions.between(who, *found)),
        # "stamina over 3 and under 8"
        seq(who, _TWO_BOUNDS).combine(lambda who, found: conditions.bounded(who, *found)),
        # "he has 3 dice or more", "two pin attempts on me"
        seq(who, _IS_SUFFERED, flag("not"), _REACH, _ON_WHOM.optional()).combine(counted),
        # "the stamina of my rival is 3"
        seq(_COUNT, _ON_WHOM, AMOUNT).combine(
            lambda fact, whom, amount: conditions.counted(whom, Reach(fact, *amount))
        ),
    ]


def _states(conditions: Conditions) -> list[Parser]:
    who, state = _WHO.optional(), conditions.state
    return [
        # "he's hurt and I'm not"
        seq(_WHO, _STATE, _SO_IS_THE_OTHER).combine(conditions.of_both),
        # "we are both hurt"
        seq(tag("BOTH_OF_US").result(""), _STATE, success(True)).combine(conditions.of_both),
        # "I hurt him"
        seq(_WHO >> _STATE, _OBJECT).combine(
            lambda fact, whom: [] if fact in _STANDINGS else doubted(state(whom, fact, True))
        ),
        # "he has me hurt"
        seq(_WHO >> tag("has", "have", "got", "get") >> _OBJECT, _STATE).combine(
            lambda whom, fact: doubted(state(whom, fact, True))
        ),
        # "a downed opponent"
        seq(_STATE, _DESCRIBED).combine(lambda fact, who: state(who, fact, True)),
        # "I'm not hurt"
        seq(who, _IS_NOT, _STATE).combine(lambda who, no, fact: state(who, fact, not no)),
        # "I'm fresh"
        seq(who, _IS_NOT, tag("NOT_STATE")).combine(lambda who, no, fact: state(who, fact, no)),
        # "he's down"
        seq(_WHO << maybe("am", "is", "s"), _UP_OR_DOWN).combine(
            lambda who, fact: doubted(state(who, fact, True))
        ),
    ]


def _bare_count(conditions: Conditions) -> Parser:
    """Parses "I'm on 12", in a game where that can mean only one fact."""
    return seq(_WHO, _BARE_AMOUNT).combine(
        lambda who, amount: conditions.counted(who, Reach(conditions.usual_fact, *amount))
    )
