"""The phrases in which players change places: "13 in for 6", "swap Tam and Gus"."""

from collections.abc import Iterable, Sequence

from parsy import seq

from pbem.games.bloodbowl.prose.moves import Move, Who, Whoever, swapped
from pbem.games.bloodbowl.prose.players import COMMA, LISTED, NAME, ONE, PLACE, SEVERAL, VERB
from pbem.prose.parsers import listed, maybe, not_before, one_of, only_if, tag
from pbem.prose.phrases import doubted, meaning
from pbem.prose.words import Word

_IN_FOR = tag("IN_FOR", "INSTEAD_OF", "for", "SWAPS", "SWAP") << maybe("with")
_WITH = maybe("SWAPS") >> maybe("GONE") >> maybe("AND", "IN_FOR", "INSTEAD_OF", "SWAPS", "<")
_NOBODY_ELSE = ONE.should_fail("another player")

# One side of a swap.
_TAKEN_OFF = one_of(VERB >> ONE << tag("OUT"), tag("OUT") >> ONE)  # "6 out"
_COMES_IN = one_of(  # "13 in", "bring on 13"
    VERB >> ONE << tag("COMES_IN", "in", "on", adjacent=True),
    VERB >> tag("COMES_IN", "in") >> ONE,
)
_GOES_OUT = one_of(  # "drop 6", "6 sits"
    tag("BENCH", "GONE", "OUT", "DROP") >> ONE,
    VERB >> ONE << tag("BENCH", "GONE", "OUT"),
)
_PICKED = one_of(  # "play 13", "13 starts"
    tag("COMES_IN", "play") >> ONE,
    ONE << tag("COMES_IN", adjacent=True),
    ONE << tag("on", "in", adjacent=True) << not_before("GAME", "NTH_GAME"),
)
_LEFT_OUT = one_of(_GOES_OUT, tag("not") >> ONE, ONE << tag("not") << not_before("UNKNOWN"))
_TAKES_OVER = VERB >> ONE << maybe("HE") << tag("HIS_PLACE", "INSTEAD")  # "13 takes his place"
_AT_A_PLACE = PLACE.map(Whoever)

_PAIR = one_of(
    seq(VERB >> ONE << _IN_FOR, ONE << maybe("SLOT")),  # "13 in for 6"
    seq(tag("BENCH") >> ONE << tag("for", adjacent=True), ONE << not_before("GAME", "UNKNOWN")),
    seq(NAME << tag("4"), NAME),  # "Cora 4 Ivo"
    seq(ONE << maybe("AND", ","), ONE << tag("SWAPS", "SWAP", "EXCHANGE")),  # "4 and 7 swap"
    seq(VERB >> ONE, ONE << tag("s") << tag("SLOT", "JOB")),  # "Fitz takes Olaf's place"
    seq(VERB >> ONE << tag("SLOT", "JOB") << tag("of"), ONE),  # "Fitz gets the place of Tam"
    seq(VERB >> ONE << tag("where"), ONE << tag("is", "was", "s", "SAME")),  # "4 where 7 is"
    seq(_GOES_OUT << COMMA, _TAKES_OVER),  # "drop 6 and play 13 instead"
    seq(_TAKEN_OFF << COMMA, _COMES_IN << _NOBODY_ELSE),  # "6 out, 13 in"
    seq(_COMES_IN << COMMA, _TAKEN_OFF),  # "13 in, 6 out"
    seq(tag("SWAP") >> ONE << tag("with"), _AT_A_PLACE << not_before("NUMBER", "PLAYER")),
    seq(tag("SWAP", "WHOEVER") >> _AT_A_PLACE << tag("AND", "with"), _AT_A_PLACE)  # "2nd and 5th"
    << maybe("SWAPS", "SWAP"),
)
_PAIRS = tag("SWAP", "SWAPS") >> listed(  # "swap 4 and 7, 2 with 9"
    seq(ONE << _WITH, ONE) << maybe("SWAPS"),
    tag("AND", ",").times(1, 3) >> seq(ONE << tag("with", "for", "AND"), ONE),
)
_NTH = tag("NUMBER").map(lambda place: Whoever(place - 1))
_TWO_SLOTS = seq(tag("SWAP_SLOTS") >> _NTH << tag("AND", "with"), _NTH)  # "swap places 1 and 2"
_TWO_LISTS = only_if(  # "12 and 13 in for 4 and 5"
    seq(maybe("BENCH") >> VERB >> LISTED << _IN_FOR, SEVERAL),
    lambda lists: len(lists[0]) == len(lists[1]) > 1,
)
_ONE_IN_ONE_OUT = one_of(
    seq(_PICKED << COMMA, _LEFT_OUT),  # "play Rook, not Olaf"
    seq(_GOES_OUT << COMMA, _PICKED << _NOBODY_ELSE),  # "Olaf sits and Rook starts"
) << not_before("TOP", "BOTTOM", "ORDINAL", "SLOT", "AFTER", "BEFORE", adjacent=False)


def _swaps(pairs: Iterable[Sequence[Who]]) -> list[Word]:
    return [word for pair in pairs for word in meaning("MOVE", Move(swapped, tuple(pair)))]


SWAP_PHRASES = one_of(
    _TWO_LISTS.combine(lambda ins, outs: doubted(_swaps(zip(ins, outs, strict=True)))),
    _TWO_SLOTS.map(lambda pair: doubted(_swaps([pair]))),
    _PAIRS.map(_swaps),
    _PAIR.map(lambda pair: _swaps([pair])),
    _ONE_IN_ONE_OUT.map(lambda pair: doubted(_swaps([pair]))),
)
