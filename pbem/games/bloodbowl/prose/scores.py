"""The phrases for a score: "two nil down", "when we're winning", "once they have two"."""

from collections.abc import Iterable
from itertools import product
from typing import Any

from parsy import Parser, alt, peek, seq

from pbem.engine.prose.phrases import Test, Tests, maybe, meaning, only_if, tag
from pbem.engine.prose.words import Word

STANDINGS = ("ahead", "behind", "tied")
_FLIPPED = {"ahead": "behind", "behind": "ahead", "tied": "tied"}


def tests_for(scores: Iterable[str]) -> list[Tests]:
    return [(Test(score),) for score in scores]


def score_phrases(to_win: int) -> Parser:
    """The grammar. Each phrase gives the scores that it covers, own score first."""
    count = only_if(tag("NUMBER") | tag("no").result(0), lambda number: 0 <= number < to_win)
    touchdowns = maybe("TOUCHDOWN")
    they = tag("THEY").result(True).optional(False)
    opening = maybe("IF") >> maybe("SCORE_WORD")
    lead = tag("STANDING") | tag("UP").result("ahead") | tag("DOWN").result("behind")
    us = tag("us", "them", "me").optional()

    pair = alt(
        only_if(tag("SCORE"), lambda pair: all(n == "*" or int(n) < to_win for n in pair)),
        seq(count << touchdowns, tag("to", "-", "/", ":", adjacent=True).optional() >> count),
        (count << touchdowns << tag("EACH")).map(lambda number: (number, number)),
    )
    favour = tag("to", "for", "in") >> (tag("THEY").result("behind") | tag("WE").result("ahead"))
    exact = seq(they, lead.optional() << us, pair, (lead | favour << maybe("favor")).optional())

    or_more = tag("OR_MORE").result(True).optional(False)
    size = (count | tag("a", adjacent=True).result(1) << peek(tag("TOUCHDOWN"))) << touchdowns
    by_margin = alt(
        seq(they, lead << us, or_more, size, or_more << touchdowns),
        seq(they, or_more, size, or_more << touchdowns, lead).combine(
            lambda they, least, size, more, lead: (they, lead, least, size, more)
        ),
    )

    standing = alt(
        seq(they, maybe("not", "no"), tag("STANDING") << us),
        seq(they, maybe("not", "no"), tag("WE") >> lead | tag("are", "go", "get") >> lead),
    )
    when_up = tag("IF") >> seq(they, maybe("not"), lead) | seq(
        they, maybe("not"), lead << tag("LINK", "=", "->", adjacent=True)
    )

    tally = alt(
        seq(or_more, size, or_more << touchdowns),
        (tag("ORDINAL") << tag("TOUCHDOWN")).map(lambda number: (False, number, False)),
        tag("not", "YET_TO") >> tag("SCORE_WORD").result((False, 0, False)),
        tag("NO_SCORE").result((False, 0, False)),
        tag("ONE_AWAY").result((False, to_win - 1, False)),
    )
    verb = maybe("SCORE_WORD")
    ours = alt(tag("WE"), tag("IF")) >> alt(tally, verb >> tally)
    theirs = maybe("IF") >> tag("THEY").at_least(1) >> alt(tally, verb >> tally)
    conceded = maybe("IF") >> tag("CONCEDE") >> tally
    both = maybe("AND", "BUT", "PAUSE")

    def covered(tally: tuple[bool, int, bool] | None) -> list[Any]:
        if tally is None:
            return ["*"]
        return list(range(tally[1], to_win)) if tally[0] or tally[2] else [tally[1]]

    def tallies(own: Any, other: Any) -> list[Word]:
        return _scores(f"{a}-{b}" for a, b in product(covered(own), covered(other)))

    def margins(they: bool, lead: str, least: bool, size: int, more: bool) -> list[Word]:
        is_ahead = (lead == "ahead") != they
        sizes = range(size, to_win) if least or more else [size]
        pairs = [(low + gap, low) for gap in sizes for low in range(to_win - gap)]
        return _scores((f"{a}-{b}" if is_ahead else f"{b}-{a}" for a, b in pairs), is_guess=True)

    last = f"{to_win - 1}-{to_win - 1}"
    return alt(
        (opening >> exact).combine(_exact),
        (opening >> only_if(by_margin, lambda found: found[3] and found[1] != "tied")).combine(
            margins
        ),
        (when_up | opening >> standing).combine(_standing),
        seq(ours, (both >> (theirs | conceded)).optional()).combine(tallies),
        seq(theirs | conceded, (both >> ours).optional()).combine(lambda a, b: tallies(b, a)),
        (opening >> tag("NIL_NIL")).result(_scores(["0-0"])),
        (opening >> tag("SUDDEN_DEATH")).result(_scores([last])),
    )


def _scores(scores: Iterable[str], *, is_guess: bool = False) -> list[Word]:
    return meaning("TESTS", tests_for(scores), is_guess=is_guess)


def _exact(they: bool, before: str | None, pair: tuple[Any, Any], after: str | None) -> list[Word]:
    """ "2-1 down" is 1-2, and so is "they lead 2-1"."""
    own, other = map(str, pair)
    standing = before or after
    if standing in ("ahead", "behind"):
        own, other = sorted([own, other], reverse=(standing == "ahead") != they)
    if own == other == "*":
        return meaning("ALWAYS")
    is_odd = (they and not standing) or (standing == "tied" and own != other)
    return _scores([f"{own}-{other}"], is_guess=is_odd)


def _standing(they: bool, is_not: bool | None, standing: str) -> list[Word]:
    standing = _FLIPPED[standing] if they else standing
    return _scores([one for one in STANDINGS if one != standing] if is_not else [standing])
