"""The phrases that change a lineup: "13 in for 6", "bench Olaf", "Ivo up to second"."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from parsy import Parser, alt, peek, seq

from pbem.engine.prose.dialect import Unclear
from pbem.engine.prose.phrases import maybe, meaning, only_if, tag
from pbem.engine.prose.words import Word

Move = Callable[[list[int]], list[int]]
_END = -1  # as a place


class Place(NamedTuple):
    """Whoever stands at a place in the lineup, counted from 0."""

    index_: int


Who = int | Place


def lineup_phrases(on_field: int) -> Parser:
    """The grammar. Each phrase gives a MOVE."""
    number = tag("NUMBER") << tag("TOUCHDOWN", adjacent=True).should_fail("a score")
    place = alt(
        tag("SLOT") >> tag("NUMBER"),
        tag("ORDINAL")
        << tag("to", "from", adjacent=True).optional()
        << peek(tag("BOTTOM")).should_fail(""),
        tag("NUMBER") << tag("SLOT", adjacent=True),
    ).map(lambda place: place - 1) << maybe("SLOT")
    from_end = (tag("ORDINAL") << tag("BOTTOM")).map(lambda place: -place)
    where = from_end | place | tag("TOP").result(0) | tag("BOTTOM").result(_END)
    named = tag("PLAYER") << tag("PLAYER", adjacent=True).should_fail("") | tag("PLAYER")
    one = alt(
        seq(named, (tag("(") >> number << tag(")")).optional()).map(lambda found: found[0]),
        number
        << (
            tag("(") >> named << tag(")") | tag("PLAYER", adjacent=True).should_fail("")
        ).optional(),
        tag("(") >> number << tag(")"),
        (tag("WHOEVER") >> where).map(Place),
        (where << tag("WHOEVER")).map(Place),
    )
    comma = tag(",", "AND", "THEN").many()
    does = tag("BENCH", "IN_FOR", "INSTEAD_OF", "SWAPS", "UP", "DOWN", "AFTER", "BEFORE", "SCORE")
    further = (
        comma >> one << (does | tag("in", "for", "with", adjacent=True) >> one).should_fail("")
    )
    several = seq(one, further.many()).combine(lambda first, rest: [first, *rest])
    listed = seq(one, (comma >> one).many()).combine(lambda first, rest: [first, *rest])

    verb = tag("REPLACE", "SWAP", "MOVE_VERB", "DROP").optional()
    with_ = (
        maybe("SWAPS")
        >> maybe("GONE")
        >> tag("AND", "with", "for", "by", "IN_FOR", "INSTEAD_OF", "SWAPS", "<", "<->").optional()
    )
    more = (tag("AND", ",").at_least(1) >> seq(one << tag("with", "for", "AND"), one)).many()
    his_place = maybe("HE") >> tag("HIS_PLACE", "INSTEAD")
    out = tag("BENCH", "GONE", "OUT")
    swaps = alt(
        seq(tag("SWAP") >> seq(one << with_, one) << maybe("SWAPS"), more).combine(
            lambda a, b: [a, *b]
        ),
        seq(
            verb >> one << tag("IN_FOR", "INSTEAD_OF", "for", "SWAPS", "SWAP") << maybe("with"),
            one << maybe("SLOT"),
        ).map(lambda x: [x]),
        seq(named << only_if(tag("NUMBER"), lambda n: n == 4), named).map(
            lambda x: [x]
        ),  # as "for"
        seq(tag("OUT") >> tag("LINK") >> one, tag("in") >> one).map(lambda x: [x]),
        seq(one << maybe("AND", ","), one << tag("SWAPS", "SWAP", "EXCHANGE")).map(lambda x: [x]),
        seq(
            verb >> one << tag("takes", "take", "gets", "in", "into", "to"),
            one << tag("s") << tag("SLOT"),
        ).map(lambda x: [x]),
        seq(alt(out >> one, verb >> one << out) << comma, verb >> one << his_place).map(
            lambda x: [x]
        ),
        seq(verb >> one << tag("OUT") << comma, one << tag("in", "on", "COMES_IN")).map(
            lambda x: [x]
        ),
        seq(one << tag("in", "on", "COMES_IN") << comma, one << tag("OUT")).map(lambda x: [x]),
        seq(verb >> one << tag("where"), one << tag("is", "was", "s", "SAME")).map(lambda x: [x]),
    )
    steps = (tag("NUMBER") | tag("a").result(1)) << maybe("SLOT")
    way = tag("UP").result(-1) | tag("DOWN").result(1)
    side = tag("AFTER").result(1) | tag("BEFORE").result(0)
    to = maybe("UP", "DOWN")
    return alt(
        swaps.map(lambda pairs: [word for pair in pairs for word in _move(_swap, *pair)]),
        seq(verb >> several << to, side, one).combine(partial(_move, _beside)),
        seq(verb >> one << tag("between"), one << tag("AND") << one).combine(
            lambda who, other: _move(_beside, [who], 1, other)
        ),
        seq(verb >> one, way << tag("to").should_fail(""), steps).combine(
            lambda who, way, steps: _move(_shift, who, way * steps)
        ),
        seq(tag("MOVE_VERB") >> one, steps, way).combine(
            lambda who, steps, way: _move(_shift, who, way * steps)
        ),
        (tag("TOP") >> seq(tag("NUMBER") << maybe("WHOEVER"), listed)).bind(partial(_counted, 0)),
        (tag("BOTTOM", "BENCH") >> seq(tag("NUMBER") << maybe("WHOEVER"), listed)).bind(
            partial(_counted, _END)
        ),
        (tag("STARTERS") >> only_if(listed, lambda some: len(some) > 2)).map(_starters(on_field)),
        (tag("SUBS") >> only_if(listed, lambda some: len(some) > 1)).map(partial(_put, _END)),
        (
            verb
            >> listed
            << to
            << (tag("BENCH") | tag("OUT") << tag("for", adjacent=True).should_fail(""))
            << maybe("BENCH", "BOTTOM")
        ).map(partial(_put, _END)),
        seq(verb >> listed << to, where << tag("TOUCHDOWN").should_fail("")).combine(
            lambda some, place: _put(place, some)
        ),
        (tag("BENCH") >> several).map(partial(_put, _END)),
        (tag("DROP") >> several).map(partial(_put, _END)),
        (tag("NOT") >> tag("play", "start", "pick", "field") >> several).map(partial(_put, _END)),
        (tag("LEAD_WITH") >> listed).map(partial(_put, 0)),
        seq(where, several).combine(partial(_put, is_guess=True)),
        (tag("LINEUP") >> only_if(listed, lambda some: len(some) > 2)).map(
            partial(_put, 0, is_guess=True)
        ),
        seq(tag("MOVE_VERB") >> one << to << tag("to"), number).combine(
            lambda who, place: _put(place - 1, [who], is_guess=True)
        ),
        tag("REVERSE").result(_move(lambda lineup: lineup[::-1])),
        tag("BY_NUMBER").result(_move(sorted)),
    )


def likely_move(players: Sequence[int], words: Sequence[Word]) -> Move | None:
    """A swap or a move for players who are named near a word for one, in any order of words."""
    if any(word.means("NOT", "SAME", "TOUCHDOWN", "IF") for word in words):
        return None
    if len(players) == 2:
        cues = ("SWAP", "SWAPS", "IN_FOR", "INSTEAD_OF", "HIS_PLACE", "SLOT", "EXCHANGE")
        is_swap = any(word.means(*cues) for word in words)
        return (lambda lineup: _swap(lineup, *players)) if is_swap else None
    places = [
        _END if word.means("BENCH", "BOTTOM") else word.meanings.get("ORDINAL", 1) - 1
        for word in words
        if word.means("BENCH", "BOTTOM", "TOP", "ORDINAL")
    ]
    return (
        (lambda lineup: _placed(lineup, players, places[0]))
        if len(players) == 1 and places
        else None
    )


def _move(change: Callable[..., list[int]], *arguments: Any, is_guess: bool = False) -> list[Word]:
    return meaning("MOVE", lambda lineup: change(lineup, *arguments), is_guess=is_guess)


def _put(place: int, some: Sequence[Who], *, is_guess: bool = False) -> list[Word]:
    return _move(
        _placed, some, place, is_guess=is_guess or (len(some) > 1 and place not in (0, _END))
    )


def _counted(place: int, found: tuple[int, list[Who]]) -> Parser:
    """Checks the count in "top three: 9, 6, 1"."""
    count, some = found
    return only_if(alt(tag("").optional()).result(_put(place, some)), lambda _: count == len(some))


def _starters(on_field: int) -> Callable[[list[Who]], list[Word]]:
    return lambda some: _put(0, some, is_guess=len(some) < on_field)


def _numbers(lineup: list[int], some: Sequence[Who]) -> list[int]:
    """Raises `Unclear` for a player who isn't there, or is named twice."""
    if any(isinstance(who, Place) and who.index_ >= len(lineup) for who in some):
        raise Unclear
    numbers = [lineup[who.index_] if isinstance(who, Place) else who for who in some]
    if len(set(numbers) & set(lineup)) < len(numbers):
        raise Unclear
    return numbers


def _swap(lineup: list[int], one: Who, other: Who) -> list[int]:
    first, second = _numbers(lineup, [one, other])
    return [{first: second, second: first}.get(number, number) for number in lineup]


def _placed(lineup: list[int], some: Sequence[Who], place: int) -> list[int]:
    moved = _numbers(lineup, some)
    rest = [number for number in lineup if number not in moved]
    if place >= len(lineup):
        raise Unclear
    at = place if place >= 0 else max(len(rest) + place + 1, 0)
    return [*rest[:at], *moved, *rest[at:]]


def _beside(lineup: list[int], some: Sequence[Who], side: int, other: Who) -> list[int]:
    *moved, anchor = _numbers(lineup, [*some, other])
    rest = [number for number in lineup if number not in moved]
    return _placed(lineup, moved, rest.index(anchor) + side)


def _shift(lineup: list[int], who: Who, steps: int) -> list[int]:
    (number,) = _numbers(lineup, [who])
    return _placed(lineup, [number], min(max(lineup.index(number) + steps, 0), len(lineup) - 1))
