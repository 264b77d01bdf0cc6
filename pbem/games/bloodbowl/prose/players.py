"""The phrases for players and for places in the lineup: "Tam (3)", "whoever is last"."""

from parsy import peek

from pbem.games.bloodbowl.prose.moves import END, Whoever
from pbem.prose.parsers import listed, maybe, not_before, one_of, tag

NUMBER = tag("NUMBER") << not_before("TOUCHDOWN")
NAME = tag("PLAYER")
VERB = maybe("REPLACE", "SWAP", "MOVE_VERB", "DROP", "leave")
_JOINER = tag(",", "AND", "THEN", "-", ";")
COMMA = _JOINER.at_most(3)

_NO_WAY = not_before("UP", "DOWN", "BEFORE", "AFTER", adjacent=False)  # as in "3 places up"
_NTH = one_of(
    tag("SLOT") >> tag("NUMBER"),  # "slot 3"
    tag("ORDINAL") << maybe("SLOT"),  # "third"
    tag("NUMBER") << tag("SLOT", adjacent=True) << _NO_WAY,  # "the 3 spot"
)
PLACE = one_of(
    (tag("ORDINAL") << tag("BOTTOM")).map(lambda place: -place),  # "second from last"
    tag("NEXT_TO_LAST").result(END - 1),
    _NTH.map(lambda place: place - 1),
    tag("TOP").result(0) << maybe("SLOT"),
    tag("BOTTOM").result(END) << maybe("SLOT"),
)

ONE = one_of(
    NAME << (tag("(") >> tag("NUMBER", "ORDINAL") << tag(")")).optional(),  # "Tam (3)"
    (tag("WHOEVER") >> PLACE).map(Whoever),  # "whoever is last"
    NUMBER << (tag("(") >> NAME << tag(")")).optional(),  # "3 (Tam)"
    tag("(") >> NUMBER << tag(")"),  # "my thrower (3)"
    (PLACE << tag("WHOEVER")).map(Whoever),  # "my first guy"
)

_NEXT = one_of(  # with no comma, nothing may come between: "4 to 6" is no list
    _JOINER.times(1, 3) >> ONE,
    peek(tag("NUMBER", "PLAYER", "number", adjacent=True)) >> ONE,
)
LISTED = one_of(listed(ONE, _NEXT))  # "4, Tam and 7"

_OWN_MOVE = one_of(
    tag("BENCH", "IN_FOR", "INSTEAD_OF", "SWAPS", "UP", "DOWN", "AFTER", "BEFORE", "SCORE"),
    tag("in", "for", "with", adjacent=True) >> ONE,
    tag("TOP", "ORDINAL") << not_before("GAME"),
)
# A list that stops short of a player with a move of their own: "bench 4 and 7 in for 9".
SEVERAL = listed(ONE, _NEXT << _OWN_MOVE.should_fail("another move"))
