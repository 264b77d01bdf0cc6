"""The phrases for a score: "two nil down", "when we're winning", "once they have two"."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any

from parsy import Parser, peek, seq

from pbem.prose.parsers import (
    flag,
    maybe,
    not_before,
    one_of,
    only_if,
    tag,
)
from pbem.prose.phrases import Test, Tests, doubted, meaning
from pbem.prose.words import Word

STANDINGS = ("ahead", "behind", "tied")
_FLIPPED = {"ahead": "behind", "behind": "ahead", "tied": "tied"}
_ANY = ("*",)  # as one side's touchdowns

_OPENING = maybe("IF") >> maybe("SCORE_WORD")  # "when the score is"
_THEY, _IS_NOT, _US = flag("THEY"), flag("not", "no", "NOT"), maybe("us", "them", "me")
_LEAD = tag("STANDING") | tag("up").result("ahead") | tag("down").result("behind")
_TOUCHDOWNS, _OR_MORE = maybe("TOUCHDOWN"), flag("OR_MORE")

# "To them", "in our favour", "us".
_FAVOUR = one_of(tag("THEY").result("behind"), tag("us", "our", "me", "my").result("ahead"))
_IN_FAVOUR = one_of(
    tag("to", "for", "in") >> _FAVOUR << maybe("favor"),
    tag("us", adjacent=True).result("ahead"),
    tag("them", adjacent=True).result("behind"),
    tag("against") >> tag("us", "me").result("behind"),
)

# "They lead", "we aren't losing", "we're up", "if down", "up:".
_STANDING = one_of(
    seq(tag("IF") >> _THEY, _IS_NOT, _LEAD << _US),
    seq(_THEY, _IS_NOT, _LEAD << tag("LINK", "=", "->", adjacent=True)),
    seq(_OPENING >> _THEY, _IS_NOT, tag("STANDING") << _US),
    seq(_OPENING >> _THEY, _IS_NOT, tag("WE", "are", "go", "get") >> _LEAD),
)

# "Before we score", "until they score".
_BEFORE_ANY = (
    tag("before", "UNTIL")
    >> _THEY
    << tag("SCORE_WORD")
    << not_before("NUMBER", "ORDINAL", adjacent=False)
)
# "Once we score", "after they score".
_AFTER_ANY = (
    tag("once", "after")
    >> peek(tag("WE", "THEY", adjacent=True))
    >> _THEY
    << tag("SCORE_WORD")
    << not_before("NUMBER", "ORDINAL", "SCORE", adjacent=False)
)


def tests_for(scores: Iterable[str]) -> list[Tests]:
    return [(Test(score),) for score in scores]


def covered_by(alternatives: Iterable[Tests], to_win: int) -> set[str]:
    """The exact scores at which any of the alternatives holds."""
    said = [{test.fact for test in tests} for tests in alternatives]
    covered = set()
    for own, other in product(range(to_win), repeat=2):
        standing = "ahead" if own > other else "behind" if own < other else "tied"
        if any(facts <= {f"{own}-{other}", f"{own}-*", f"*-{other}", standing} for facts in said):
            covered.add(f"{own}-{other}")
    return covered


def score_phrases(to_win: int) -> Parser:
    """The grammar. Each phrase gives the scores that it covers, own score first."""
    count = only_if(tag("NUMBER") | tag("NIL").result(0), lambda number: 0 <= number < to_win)
    size = (count | tag("a", adjacent=True).result(1) << peek(tag("TOUCHDOWN"))) << _TOUCHDOWNS
    sizes = seq(_OR_MORE, size, _OR_MORE << _TOUCHDOWNS).combine(  # "at least one", "two or more"
        lambda least, size, more: range(size, to_win if least or more else size + 1)
    )
    some = range(1, to_win)
    return one_of(
        _OPENING
        >> tag("from")
        >> _exact_score(count, to_win).map(doubted),  # it may mean "on from"
        _OPENING >> _exact_score(count, to_win),
        _OPENING >> _margin(sizes, to_win),
        _STANDING.combine(_standing),
        _tallies(sizes, to_win),
        _BEFORE_ANY.map(lambda they: _scores(["*-0" if they else "0-*"], is_guess=True)),
        _AFTER_ANY.map(
            lambda they: doubted(_each_of(_ANY, some) if they else _each_of(some, _ANY))
        ),
        (_OPENING >> tag("NIL_NIL")).result(_scores(["0-0"])),
        (_OPENING >> tag("SUDDEN_DEATH")).result(_scores([f"{to_win - 1}-{to_win - 1}"])),
    )


def _exact_score(count: Parser, to_win: int) -> Parser:
    """Parses "2-1", "two nil down", "they lead 2 to 1", "one all" and "tied at two"."""
    pair = one_of(
        only_if(tag("SCORE"), lambda pair: all(n == "*" or int(n) < to_win for n in pair)),
        seq(count << _TOUCHDOWNS, tag("-", "/", adjacent=True).optional() >> count),
        (count << _TOUCHDOWNS << tag("EACH")).map(lambda number: (number, number)),
    )
    either = seq(pair << tag("OR", adjacent=True), peek(tag("SCORE", adjacent=True)) >> pair)
    is_level = only_if(tag("STANDING"), lambda standing: standing == "tied")
    return one_of(
        seq(_THEY, _LEAD.optional() << _US, either, (_LEAD | _IN_FAVOUR).optional()).combine(
            _any_of
        ),
        seq(_THEY, _LEAD.optional() << _US, pair, (_LEAD | _IN_FAVOUR).optional()).combine(_exact),
        (is_level >> tag("at", "on") >> count << _TOUCHDOWNS).map(lambda n: _scores([f"{n}-{n}"])),
    )


def _margin(sizes: Parser, to_win: int) -> Parser:
    """Parses "ahead by two" and "a touchdown down"."""

    def scores(they: bool, lead: str, gaps: range) -> list[Word]:
        if lead == "tied" or 0 in gaps:
            return []
        pairs = [(low + gap, low) for gap in gaps for low in range(to_win - gap)]
        is_ahead = (lead == "ahead") != they
        return _scores((f"{a}-{b}" if is_ahead else f"{b}-{a}" for a, b in pairs), is_guess=True)

    lead_first = seq(_THEY, _LEAD << _US, sizes).combine(scores)
    size_first = seq(_THEY, sizes, _LEAD).combine(lambda they, gaps, lead: scores(they, lead, gaps))
    return only_if(lead_first | size_first, bool)


def _tallies(sizes: Parser, to_win: int) -> Parser:
    """Parses "once they have two", "if we haven't scored" and "we have 1 and they have 2"."""
    tally = one_of(
        sizes,
        (only_if(tag("ORDINAL"), lambda n: n < to_win) << tag("TOUCHDOWN")).map(lambda n: [n]),
        tag("not", "YET_TO") >> tag("SCORE_WORD").result([0]),
        tag("NO_SCORE").result([0]),
        tag("ONE_AWAY").result([to_win - 1]),
    )
    scored = one_of(tally, maybe("SCORE_WORD") >> tally)
    conceded = one_of(tag("CONCEDE") >> tally, tag("not", "YET_TO") >> tag("CONCEDE").result([0]))
    ours = tag("WE", "IF") >> scored
    theirs = maybe("IF") >> (tag("THEY").times(1, 3) >> scored | conceded)
    and_ = maybe("AND", "BUT", "PAUSE")
    return one_of(
        seq(ours, (and_ >> theirs).optional(_ANY)).combine(_each_of),
        seq(theirs, (and_ >> ours).optional(_ANY)).combine(lambda other, own: _each_of(own, other)),
    )


def _scores(scores: Iterable[str], *, is_guess: bool = False) -> list[Word]:
    return meaning("TESTS", tests_for(scores), is_guess=is_guess)


def _each_of(own: Sequence[Any], other: Sequence[Any]) -> list[Word]:
    return _scores(f"{a}-{b}" for a, b in product(own, other))


def _exact(they: bool, before: str | None, pair: tuple[Any, Any], after: str | None) -> list[Word]:
    """Puts the own score first: "2-1 down" is 1-2, and so is "they lead 2-1"."""
    own, other = map(str, pair)
    standing = before or after
    if standing in ("ahead", "behind"):
        own, other = sorted([own, other], reverse=(standing == "ahead") != they)
    if own == other == "*":
        return meaning("ALWAYS")
    is_odd = (standing == "tied") != (own == other) if standing else they
    return _scores([f"{own}-{other}"], is_guess=is_odd)


def _any_of(they: bool, before: str | None, pairs: list[Any], after: str | None) -> list[Word]:
    """Reads "down 1-0 or 2-0", whose scores share their side."""
    each = (word for pair in pairs for word in _exact(they, before, pair, after))
    tests = [tests for word in each for tests in word.meanings.get("TESTS", ())]
    return meaning("TESTS", tests, is_guess=True) if tests else meaning("ALWAYS", is_guess=True)


def _standing(they: bool, is_not: bool, standing: str) -> list[Word]:
    standing = _FLIPPED[standing] if they else standing
    if not is_not:
        return _scores([standing])
    others = tests_for(one for one in STANDINGS if one != standing)
    return [Word({"TESTS": others, "DENIED": tests_for([standing])})]
