"""The phrases that change a lineup: "bench Olaf", "Tam before Hob", "Ivo up to second"."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from parsy import Parser, seq

from pbem.games.bloodbowl.prose.moves import (
    END,
    Move,
    Who,
    beside,
    placed,
    shifted,
)
from pbem.games.bloodbowl.prose.players import (
    COMMA,
    LISTED,
    NAME,
    NUMBER,
    ONE,
    PLACE,
    SEVERAL,
    VERB,
)
from pbem.games.bloodbowl.prose.swaps import SWAP_PHRASES
from pbem.prose.parsers import maybe, not_before, one_of, only_if, tag
from pbem.prose.phrases import meaning
from pbem.prose.words import Word

_A_WHOLE_LIST = 6  # players, who in a row can only be a lineup


def _move(change: Callable[..., list[int]], *arguments: Any, is_guess: bool = False) -> list[Word]:
    return meaning("MOVE", Move(change, arguments), is_guess=is_guess)


def _put(place: int, some: Sequence[Who], *, is_guess: bool = False) -> list[Word]:
    is_odd = len(some) > 1 and place not in (0, END)
    return _move(placed, some, place, is_guess=is_guess or is_odd)


_UP_OR_DOWN = maybe("UP", "DOWN")

# Moves beside another player: "Ivo just before Hob", "Ivo between Hob and Tam".
_SIDE = tag("AFTER").result(True) | tag("BEFORE").result(False)
_BESIDE = one_of(
    seq(VERB >> SEVERAL << _UP_OR_DOWN << (tag("one") >> tag("SLOT")).optional(), _SIDE, ONE),
    seq(tag("MOVE_VERB") >> LISTED, _SIDE, ONE),
    seq(VERB >> SEVERAL, tag("between").result(True), ONE << tag("AND") << ONE),
).combine(partial(_move, beside))

# Moves by some steps: "Tam up two", "move Tam two places down", "demote Tam a slot".
_SLOTS = (tag("NUMBER") | tag("a").result(1)) << tag("SLOT")
_STEPS = _SLOTS | tag("NUMBER")
_WAY = tag("UP").result(-1) | tag("DOWN").result(1)
_VERB_OF_WAY = tag("promote", "raise").result(-1) | tag("demote", "drop", "lower").result(1)
_SHIFT = one_of(
    seq(VERB >> ONE, _WAY << not_before("to", "into"), _STEPS),
    seq(tag("MOVE_VERB") >> ONE | NAME, _STEPS, _WAY),
    seq(_VERB_OF_WAY, ONE, not_before("to", "into") >> _SLOTS).combine(
        lambda way, who, steps: (who, way, steps)
    ),
).combine(lambda who, one, other: _move(shifted, who, one * other))

# Moves to a place.
_TO_THE_BENCH = one_of(
    VERB >> LISTED << _UP_OR_DOWN << tag("BENCH") << maybe("BENCH", "BOTTOM"),  # "Olaf sits"
    VERB >> LISTED << tag("OUT") << not_before("for", "NUMBER", "injured"),  # "take Olaf off"
)
_BENCHED = one_of(
    tag("BENCH", "DROP") >> SEVERAL << maybe("DOWN", "OUT") << maybe("BOTTOM"),  # "bench Olaf"
    tag("NOT") >> tag("play", "start", "pick", "field", "use") >> SEVERAL,  # "don't play Olaf"
    tag("SUBS") >> only_if(LISTED, lambda some: len(some) > 1),  # "subs: 4, 7"
)
_AGAIN = COMMA >> tag("MOVE_VERB", "USE") >> tag("HE", "them")  # "take Ivo and put him last"
_TO_A_PLACE = seq(
    VERB >> LISTED << _AGAIN.optional() << _UP_OR_DOWN, PLACE << not_before("TOUCHDOWN", "GAME")
)
_SO_MANY = only_if(  # "top three: 9, 6, 1"
    seq(
        tag("TOP").result(0) | tag("BOTTOM", "BENCH").result(END),
        tag("NUMBER") << maybe("WHOEVER", "SLOT"),
        LISTED,
    ),
    lambda found: found[1] == len(found[2]) > 1,
)
_TO_A_NUMBER = seq(tag("MOVE_VERB") >> ONE << _UP_OR_DOWN << tag("to", "at", "into"), NUMBER)


def lineup_phrases(on_field: int) -> Parser:
    """The grammar. Each phrase gives a MOVE."""
    three_or_more = only_if(LISTED, lambda some: len(some) > 2)
    return one_of(
        SWAP_PHRASES,
        _BESIDE,
        _SHIFT,
        _SO_MANY.combine(lambda place, _, some: _put(place, some)),
        (tag("STARTERS") >> three_or_more).map(
            lambda some: _put(0, some, is_guess=len(some) < on_field)
        ),
        only_if(LISTED, lambda some: len(some) >= _A_WHOLE_LIST).map(
            partial(_put, 0, is_guess=True)
        ),
        seq(VERB >> ONE, tag("EDGE")).combine(  # "make Ivo my first sub"
            lambda who, side: _put(on_field - 1 + side, [who])
        ),
        _TO_THE_BENCH.map(partial(_put, END)),
        _TO_A_PLACE.combine(lambda some, place: _put(place, some)),
        _BENCHED.map(partial(_put, END)),
        (tag("LEAD_WITH") >> LISTED).map(partial(_put, 0)),
        seq(PLACE, SEVERAL).combine(partial(_put, is_guess=True)),  # "first: Nell"
        (tag("LINEUP") >> three_or_more).map(partial(_put, 0, is_guess=True)),
        _TO_A_NUMBER.combine(lambda who, place: _put(place - 1, [who], is_guess=True)),
        tag("REVERSE").result(_move(lambda lineup: lineup[::-1])),
        tag("BY_NUMBER").result(_move(sorted)),
    )
