"""Guesses at a new lineup or target from the players whom a mail names, in any order of words."""

from collections.abc import Sequence
from dataclasses import replace

from pbem.games.bloodbowl.orders import Call
from pbem.games.bloodbowl.prose.moves import END, Move, beside, placed, shifted, swapped
from pbem.prose.words import Word, any_means

_VERBS = ("USE", "REQUEST", "RESOLVE", "SWAP", "MOVE_VERB", "BENCH")
_SWAP_CUES = ("SWAP", "SWAPS", "IN_FOR", "INSTEAD_OF", "INSTEAD", "HIS_PLACE", "JOB", "EXCHANGE")
_WEAK_CUES = ("COMES_IN", "SLOT", "in", "where")
_A_LIST = 5  # players
_MOST_UNKNOWN = 2  # words, in a mail that has no verb for a move


def likely_move(meant: Sequence[Word], words: Sequence[Word], found: Sequence[Move]) -> Move | None:
    """A move for the players in `words`, if `meant` has a word for one that `found` has missed."""
    named = _names(meant) if found else _names(words)
    if _is_of_something_else(meant) or (found and _accounts_for(found, named, meant)):
        return None
    numbers = [word.meanings["NUMBER"] for word in meant if word.means("NUMBER")]
    has_steps = any_means(meant, "UP", "DOWN") and len(named) == len(numbers) == 1
    pair = named if len(named) > 1 or has_steps else list(dict.fromkeys([*named, *numbers]))
    if len(pair) == 2 and (move := _for_a_pair(pair, meant, found)):
        return move
    if found or not named:
        return None
    if len(named) == 1:
        return _for_one(named[0], meant, numbers[0] if has_steps else 1)
    return Move(placed, (named, 0)) if _is_a_running_order(named, meant) else None


def _is_of_something_else(words: Sequence[Word]) -> bool:
    """True of "their 4 was everywhere", and of chat with no verb such as "put"."""
    is_chatty = sum(word.is_unknown for word in words) > _MOST_UNKNOWN
    is_chat = is_chatty and not any_means(words, *_VERBS)
    return is_chat or any_means(words, "NOT", "TOUCHDOWN", "CORRECTION", "their")


def _accounts_for(found: Sequence[Move], named: list[int], words: Sequence[Word]) -> bool:
    """False if "bench 7" is all that was found in "bench 7, and 13 can have his place"."""
    is_single = len(found) == 1 and found[0].change is placed and len(found[0].players) == 1
    is_half_a_swap = is_single and any_means(words, "HIS_PLACE", "INSTEAD")
    return not is_half_a_swap and {*named} <= {who for move in found for who in move.mentioned}


def _names(words: Sequence[Word]) -> list[int]:
    named = (word for word in words if word.means("PLAYER") and not word.means("HE"))
    return list(dict.fromkeys(word.meanings["PLAYER"] for word in named))


def _places(words: Sequence[Word]) -> list[int]:
    return [
        END if word.means("BENCH", "BOTTOM") else word.meanings.get("ORDINAL", 1) - 1
        for word in words
        if word.means("BENCH", "BOTTOM", "TOP", "ORDINAL")
    ]


def _for_one(player: int, words: Sequence[Word], steps: int) -> Move | None:
    if places := _places(words):
        return Move(placed, ([player], places[-1]))
    if any_means(words, "UP", "DOWN") and any_means(words, "SLOT", "MOVE_VERB"):
        return Move(shifted, (player, -steps if any_means(words, "UP") else steps))
    return None


def _for_a_pair(pair: list[int], words: Sequence[Word], found: Sequence[Move]) -> Move | None:
    is_placed = any_means(words, "TOP", "ORDINAL", "BOTTOM")
    if any_means(words, "BEFORE", "AFTER"):
        if is_placed:  # "Ivo first, and after him Cora"
            return Move(placed, (pair, _places(words)[0]))
        return Move(beside, (pair[:1], any_means(words, "AFTER"), pair[1]))
    is_swap = any_means(words, *_SWAP_CUES) or (not found and any_means(words, *_WEAK_CUES))
    return Move(swapped, tuple(pair)) if is_swap and not is_placed else None


def _is_a_running_order(named: list[int], words: Sequence[Word]) -> bool:
    """True of many names, and of a few with "lineup" or with nothing else."""
    is_bare = all(word.means("PLAYER", "FILLER", "PAUSE", "CHAT", "SAME") for word in words)
    is_a_start = len(named) > 2 and (is_bare or any_means(words, "LINEUP", "TOP"))
    return is_a_start or len(named) >= _A_LIST


def retargeted(held: Sequence[Call], meant: Sequence[Word], words: Sequence[Word]) -> list[Call]:
    """A defense with one of its targets changed for the only other number in a mail, or nothing."""
    old = [call.target for call in held if call.target]
    said = _targets_said(held, meant, words) if old else []
    fresh = {number for number in said if number not in old}
    gone = [number for number in old if number in said or len(old) == 1]
    if len(fresh) != 1 or not gone or any_means(meant, "ADD", "ALSO", "THEN", "BEFORE", "AFTER"):
        return []
    return [replace(call, target=min(fresh)) if call.target == gone[0] else call for call in held]


def _targets_said(held: Sequence[Call], meant: Sequence[Word], words: Sequence[Word]) -> list[int]:
    """The numbers in a mail that speaks of targeting and of no new tactic."""
    values = [choice.value for word in words for choice in word.meanings.get("VALUE", ())]
    marking = [one for one in values if isinstance(one, Call) and one.tactic == held[0].tactic]
    if not marking or any(one not in marking and one not in held for one in values):
        return []
    numbers = (word.meanings.get("NUMBER") for word in meant if not word.means("one"))
    return list(filter(None, [*numbers, *(call.target for call in marking)]))
