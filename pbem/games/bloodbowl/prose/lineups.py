"""The phrases that change a lineup: "13 in for 6", "bench Olaf", "Ivo up to second"."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from parsy import Parser, peek, seq

from pbem.engine.prose.parsers import listed, maybe, not_before, one_of, only_if, tag
from pbem.engine.prose.phrases import meaning
from pbem.engine.prose.words import Word
from pbem.games.bloodbowl.prose.moves import (
    END,
    Move,
    Who,
    Whoever,
    beside,
    placed,
    shifted,
    swapped,
)

_A_WHOLE_LIST = 6  # players, who in a row can only be a lineup


def _move(change: Callable[..., list[int]], *arguments: Any, is_guess: bool = False) -> list[Word]:
    return meaning("MOVE", Move(change, arguments), is_guess=is_guess)


def _put(place: int, some: Sequence[Who], *, is_guess: bool = False) -> list[Word]:
    is_odd = len(some) > 1 and place not in (0, END)
    return _move(placed, some, place, is_guess=is_guess or is_odd)


_NUMBER = tag("NUMBER") << not_before("TOUCHDOWN")
_COMMA = tag(",", "AND", "THEN", "-", ";").at_most(3)
_VERB = maybe("REPLACE", "SWAP", "MOVE_VERB", "DROP", "leave")
_UP_OR_DOWN = maybe("UP", "DOWN")

# Places in the lineup.
_PLACE = one_of(
    (tag("ORDINAL") << tag("BOTTOM")).map(lambda place: -place),  # "second from last"
    tag("NEXT_TO_LAST").result(END - 1),
    (tag("SLOT") >> tag("NUMBER")).map(lambda place: place - 1),  # "slot 3"
    (tag("ORDINAL") << maybe("SLOT")).map(lambda place: place - 1),  # "third"
    (
        tag("NUMBER")
        << tag("SLOT", adjacent=True)
        << not_before("UP", "DOWN", "BEFORE", "AFTER", adjacent=False)
    ).map(lambda place: place - 1),  # "the 3 spot"
    tag("TOP").result(0) << maybe("SLOT"),
    tag("BOTTOM").result(END) << maybe("SLOT"),
)

# Players.
_NAME = tag("PLAYER")
_ONE = one_of(
    _NAME << (tag("(") >> tag("NUMBER", "ORDINAL") << tag(")")).optional(),  # "Tam (3)"
    (tag("WHOEVER") >> _PLACE).map(Whoever),  # "whoever is last"
    _NUMBER << (tag("(") >> _NAME << tag(")")).optional(),  # "3 (Tam)"
    tag("(") >> _NUMBER << tag(")"),
    (_PLACE << tag("WHOEVER")).map(Whoever),  # "my first guy"
)
_NEXT = one_of(  # with no comma, nothing may come between: "4 to 6" is no list
    tag(",", "AND", "THEN", "-", ";").times(1, 3) >> _ONE,
    peek(tag("NUMBER", "PLAYER", "number", adjacent=True)) >> _ONE,
)
_LISTED = one_of(listed(_ONE, _NEXT))
_OWN_ERRAND = one_of(  # after a player, as in "bench 4 and 7 in for 9"
    tag("BENCH", "IN_FOR", "INSTEAD_OF", "SWAPS", "UP", "DOWN", "AFTER", "BEFORE", "SCORE"),
    tag("in", "for", "with", adjacent=True) >> _ONE,
    tag("TOP", "ORDINAL") << not_before("GAME"),
)
_SEVERAL = listed(_ONE, _NEXT << _OWN_ERRAND.should_fail("another move"))

# Swaps. Each gives a pair.
_WITH = maybe("SWAPS") >> maybe("GONE") >> maybe("AND", "IN_FOR", "INSTEAD_OF", "SWAPS", "<")
_IN_FOR = tag("IN_FOR", "INSTEAD_OF", "for", "SWAPS", "SWAP") << maybe("with")
_GOES_OUT = one_of(
    tag("BENCH", "GONE", "OUT", "DROP") >> _ONE, _VERB >> _ONE << tag("BENCH", "GONE", "OUT")
)
_COMES_IN = one_of(
    _VERB >> _ONE << tag("COMES_IN", "in", "on", adjacent=True),
    _VERB >> tag("COMES_IN", "in") >> _ONE,
)
_TAKEN_OFF = one_of(_VERB >> _ONE << tag("OUT"), tag("OUT") >> _ONE)
_PAIR = one_of(
    seq(_VERB >> _ONE << _IN_FOR, _ONE << maybe("SLOT")),  # "13 in for 6"
    seq(tag("BENCH") >> _ONE << tag("for", adjacent=True), _ONE << not_before("GAME", "UNKNOWN")),
    seq(_NAME << tag("4"), _NAME),  # "Cora 4 Ivo"
    seq(_ONE << maybe("AND", ","), _ONE << tag("SWAPS", "SWAP", "EXCHANGE")),  # "4 and 7 swap"
    seq(_VERB >> _ONE, _ONE << tag("s") << tag("SLOT", "JOB")),  # "Fitz takes Olaf's place"
    seq(_VERB >> _ONE << tag("SLOT", "JOB") << tag("of"), _ONE),  # "Fitz gets the place of Tam"
    seq(_VERB >> _ONE << tag("where"), _ONE << tag("is", "was", "s", "SAME")),  # "4 where 7 is"
    seq(_GOES_OUT << _COMMA, _VERB >> _ONE << maybe("HE") << tag("HIS_PLACE", "INSTEAD")),
    seq(_TAKEN_OFF << _COMMA, _COMES_IN << _ONE.should_fail("")),  # "6 out, 13 in"
    seq(_COMES_IN << _COMMA, _TAKEN_OFF),  # "13 in, 6 out"
)
_NAMED_SWAPS = tag("SWAP", "SWAPS") >> listed(  # "swap 4 and 7, 2 with 9"
    seq(_ONE << _WITH, _ONE) << maybe("SWAPS"),
    tag("AND", ",").times(1, 3) >> seq(_ONE << tag("with", "for", "AND"), _ONE),
)
_SWAPS_OF_PLACES = seq(  # "swap the second and fifth"
    tag("SWAP", "WHOEVER") >> _PLACE.map(Whoever) << tag("AND", "with"), _PLACE.map(Whoever)
) << maybe("SWAPS", "SWAP")
_PICKED = one_of(
    tag("COMES_IN", "play") >> _ONE, _ONE << tag("COMES_IN", "on", "in", adjacent=True)
)
_LEFT_OUT = one_of(_GOES_OUT, tag("not") >> _ONE, _ONE << tag("not") << not_before("UNKNOWN"))
_ONE_IN_ONE_OUT = one_of(  # "Rook starts and Olaf sits", "play Rook, not Olaf"
    seq(_PICKED << _COMMA, _LEFT_OUT), seq(_GOES_OUT << _COMMA, _PICKED << _ONE.should_fail(""))
) << not_before("TOP", "BOTTOM", "ORDINAL", "SLOT", "AFTER", "BEFORE", adjacent=False)
_SWAPS = (_NAMED_SWAPS | (_PAIR | _SWAPS_OF_PLACES).map(lambda pair: [pair])).map(
    lambda pairs: [word for pair in pairs for word in _move(swapped, *pair)]
)

_SEVERAL_SWAPS = only_if(  # "12 and 13 in for 4 and 5"
    seq(maybe("BENCH") >> _VERB >> _LISTED << _IN_FOR, _SEVERAL),
    lambda lists: len(lists[0]) == len(lists[1]) > 1,
).combine(
    lambda *lists: [
        x for pair in zip(*lists, strict=True) for x in _move(swapped, *pair, is_guess=True)
    ]
)

# Moves beside another player: "Ivo just before Hob", "Ivo between Hob and Tam".
_SIDE = tag("AFTER").result(True) | tag("BEFORE").result(False)
_BESIDE = one_of(
    seq(_VERB >> _SEVERAL << _UP_OR_DOWN << (tag("one") >> tag("SLOT")).optional(), _SIDE, _ONE),
    seq(tag("MOVE_VERB") >> _LISTED, _SIDE, _ONE),
    seq(_VERB >> _SEVERAL, tag("between").result(True), _ONE << tag("AND") << _ONE),
).combine(partial(_move, beside))

# Moves by some steps: "Tam up two", "move Tam two places down", "demote Tam a slot".
_SLOTS = (tag("NUMBER") | tag("a").result(1)) << tag("SLOT")
_STEPS = _SLOTS | tag("NUMBER")
_WAY = tag("UP").result(-1) | tag("DOWN").result(1)
_VERB_OF_WAY = tag("promote", "raise").result(-1) | tag("demote", "drop", "lower").result(1)
_SHIFT = one_of(
    seq(_VERB >> _ONE, _WAY << not_before("to", "into"), _STEPS),
    seq(tag("MOVE_VERB") >> _ONE | _NAME, _STEPS, _WAY),
    seq(_VERB_OF_WAY, _ONE, not_before("to", "into") >> _SLOTS).combine(
        lambda way, who, steps: (who, way, steps)
    ),
).combine(lambda who, one, other: _move(shifted, who, one * other))

# Moves to a place.
_TO_THE_BENCH = one_of(
    _VERB >> _LISTED << _UP_OR_DOWN << tag("BENCH") << maybe("BENCH", "BOTTOM"),  # "Olaf sits"
    _VERB >> _LISTED << tag("OUT") << not_before("for", "NUMBER", "injured"),  # "take Olaf off"
)
_BENCHED = one_of(
    tag("BENCH", "DROP") >> _SEVERAL << maybe("DOWN", "OUT") << maybe("BOTTOM"),  # "bench Olaf"
    tag("NOT") >> tag("play", "start", "pick", "field", "use") >> _SEVERAL,  # "don't play Olaf"
    tag("SUBS") >> only_if(_LISTED, lambda some: len(some) > 1),  # "subs: 4, 7"
)
_AGAIN = _COMMA >> tag("MOVE_VERB", "USE") >> tag("HE", "them")  # "take Ivo and put him last"
_TO_A_PLACE = seq(
    _VERB >> _LISTED << _AGAIN.optional() << _UP_OR_DOWN, _PLACE << not_before("TOUCHDOWN", "GAME")
)
_SO_MANY = only_if(  # "top three: 9, 6, 1"
    seq(
        tag("TOP").result(0) | tag("BOTTOM", "BENCH").result(END),
        tag("NUMBER") << maybe("WHOEVER", "SLOT"),
        _LISTED,
    ),
    lambda found: found[1] == len(found[2]) > 1,
)
_TO_A_NUMBER = seq(tag("MOVE_VERB") >> _ONE << _UP_OR_DOWN << tag("to", "at", "into"), _NUMBER)


def lineup_phrases(on_field: int) -> Parser:
    """The grammar. Each phrase gives a MOVE."""
    three_or_more = only_if(_LISTED, lambda some: len(some) > 2)
    return one_of(
        _SEVERAL_SWAPS,
        _SWAPS,
        _ONE_IN_ONE_OUT.combine(partial(_move, swapped, is_guess=True)),
        _BESIDE,
        _SHIFT,
        _SO_MANY.combine(lambda place, _, some: _put(place, some)),
        (tag("STARTERS") >> three_or_more).map(
            lambda some: _put(0, some, is_guess=len(some) < on_field)
        ),
        only_if(_LISTED, lambda some: len(some) >= _A_WHOLE_LIST).map(
            partial(_put, 0, is_guess=True)
        ),
        seq(_VERB >> _ONE, tag("EDGE")).combine(  # "make Ivo my first sub"
            lambda who, side: _put(on_field - 1 + side, [who])
        ),
        _TO_THE_BENCH.map(partial(_put, END)),
        _TO_A_PLACE.combine(lambda some, place: _put(place, some)),
        _BENCHED.map(partial(_put, END)),
        (tag("LEAD_WITH") >> _LISTED).map(partial(_put, 0)),
        seq(_PLACE, _SEVERAL).combine(partial(_put, is_guess=True)),  # "first: Nell"
        (tag("LINEUP") >> three_or_more).map(partial(_put, 0, is_guess=True)),
        _TO_A_NUMBER.combine(lambda who, place: _put(place - 1, [who], is_guess=True)),
        tag("REVERSE").result(_move(lambda lineup: lineup[::-1])),
        tag("BY_NUMBER").result(_move(sorted)),
    )
