"""Guesses at a new lineup or target from the players whom a mail names, in any order of words."""

from collections.abc import Sequence
from dataclasses import replace

from pbem.engine.prose.words import Word, any_means
from pbem.games.bloodbowl.orders import Call
from pbem.games.bloodbowl.prose.moves import END, Move, beside, placed, shifted, swapped

_SWAP_CUES = ("SWAP", "SWAPS", "IN_FOR", "INSTEAD_OF", "INSTEAD", "HIS_PLACE", "JOB", "EXCHANGE")
_WEAK_CUES = ("COMES_IN", "SLOT", "in", "where")
_A_LIST = 5  # players


def likely_move(meant: Sequence[Word], words: Sequence[Word], found: Sequence[Move]) -> Move | None:
    """A move for the players in `words`, if `meant` has a word for one."""
    if any_means(meant, "NOT", "TOUCHDOWN", "CORRECTION", "their"):
        return None
    named = _names(meant) if found else _names(words)
    if found and {*named} <= {who for one in found for who in one.mentioned}:
        is_halved = len(found) == 1 and found[0].change is placed and len(found[0].players) == 1
        if not (is_halved and any_means(meant, "HIS_PLACE", "INSTEAD")):
            return None
    numbers = [x.meanings["NUMBER"] for x in meant if x.means("NUMBER")]
    has_steps = any_means(meant, "UP", "DOWN") and len(named) == len(numbers) == 1
    pair = named if len(named) > 1 or has_steps else list(dict.fromkeys([*named, *numbers]))
    if len(pair) == 2 and (move := _for_a_pair(pair, meant, found)):
        return move
    if found:
        return None
    if len(named) >= _A_LIST or (len(named) > 2 and _is_a_running_order(meant)):
        return Move(placed, (named, 0))
    if len(named) == 1 and (places := _places(meant)):
        return Move(placed, (named, places[-1]))
    if len(named) == 1 and any_means(meant, "UP", "DOWN") and any_means(meant, "SLOT", "MOVE_VERB"):
        steps = numbers[0] if has_steps else 1
        return Move(shifted, (named[0], -steps if any_means(meant, "UP") else steps))
    return None


def _is_a_running_order(words: Sequence[Word]) -> bool:
    is_bare = all(word.means("PLAYER", "FILLER", "PAUSE", "CHAT", "SAME") for word in words)
    return is_bare or any_means(words, "LINEUP", "TOP")


def _names(words: Sequence[Word]) -> list[int]:
    named = (word for word in words if word.means("PLAYER") and not word.means("HE"))
    return list(dict.fromkeys(word.meanings["PLAYER"] for word in named))


def _for_a_pair(pair: list[int], meant: Sequence[Word], found: Sequence[Move]) -> Move | None:
    is_placed = any_means(meant, "TOP", "ORDINAL", "BOTTOM")
    if any_means(meant, "BEFORE", "AFTER"):
        if is_placed:
            return Move(placed, (pair, _places(meant)[0]))
        return Move(beside, (pair[:1], any_means(meant, "AFTER"), pair[1]))
    is_swap = any_means(meant, *_SWAP_CUES) or (not found and any_means(meant, *_WEAK_CUES))
    return Move(swapped, tuple(pair)) if is_swap and not is_placed else None


def _places(words: Sequence[Word]) -> list[int]:
    return [
        END if word.means("BENCH", "BOTTOM") else word.meanings.get("ORDINAL", 1) - 1
        for word in words
        if word.means("BENCH", "BOTTOM", "TOP", "ORDINAL")
    ]


def retargeted(
    held: Sequence[Call], meant: Sequence[Word], words: Sequence[Word]
) -> tuple[Call, ...]:
    """A defense with one of its targets changed for the only other number in a mail, or nothing."""
    old = [call.target for call in held if call.target]
    calls = [one.value for word in words for one in word.meanings.get("VALUE", ())]
    marking = [
        one for one in calls if isinstance(one, Call) and old and one.tactic == held[0].tactic
    ]
    said = [
        word.meanings["NUMBER"] for word in meant if word.means("NUMBER") and not word.means("one")
    ]
    said += [call.target for call in marking if call.target]
    fresh = {number for number in said if number and number not in old}
    has_news = any(one not in marking and one not in held for one in calls)
    if (
        not marking
        or len(fresh) != 1
        or has_news
        or any_means(meant, "ADD", "ALSO", "THEN", "BEFORE", "AFTER")
    ):
        return ()
    gone = next((number for number in old if number in said), old[0] if len(old) == 1 else None)
    return (
        tuple(replace(x, target=min(fresh)) if x.target == gone else x for x in held)
        if gone
        else ()
    )
