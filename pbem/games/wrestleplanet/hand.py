"""How a strategy sorts through a hand: the best die, a finisher's set, and the dice to spare."""

from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter

from pbem.games.wrestleplanet.rules import SIGNATURE_DIE
from pbem.games.wrestleplanet.wrestler import Die, Wrestler

_shows, _size = attrgetter("shows"), attrgetter("size")

# How each DIE ranks a die, lowest first, by its Cost and its size. Ties go to the larger.
_RANKS: dict[str, Callable[[int, int], tuple[int, int]]] = {
    "value": lambda cost, size: (2 * cost - size, -size),
    "big": lambda cost, size: (-size, cost),
    "cheap": lambda cost, size: (cost, -size),
}


def cost_of(dice: Iterable[Die]) -> int:
    return sum(map(_shows, dice))


def highest_first(dice: Iterable[Die]) -> list[Die]:
    return sorted(dice, key=_shows, reverse=True)


def in_attack_order(wrestler: Wrestler, dice: Sequence[Die]) -> Sequence[Die]:
    if len(dice) < 2:
        return dice
    rank = _RANKS[wrestler.orders["DIE"]]
    return sorted(dice, key=lambda die: rank(die.shows, wrestler.faces(die.size)))


def matching_set(wrestler: Wrestler) -> list[Die]:
    """The largest dice that would make a finisher, and of those the cheapest."""
    needed = wrestler.rules.attacks.matching_dice
    if len(wrestler.hand) < needed:
        return []
    d12s = [die for die in wrestler.hand if die.size == SIGNATURE_DIE or wrestler.spots.on_fire]
    if len(d12s) >= needed:
        return sorted(d12s, key=_shows)[:needed]
    return _largest_alike(wrestler.hand, needed)


def saved(wrestler: Wrestler) -> list[Die]:
    """What FINISHER keeps from every other use: a set, or a cheap start on one."""
    if wrestler.orders["FINISHER"] not in ("save", "buy"):
        return []
    rules = wrestler.rules
    cheap = [die for die in wrestler.hand if die.shows <= rules.habits.saved_pair_cost]
    return matching_set(wrestler) or _largest_alike(cheap, rules.attacks.matching_dice - 1)


def spare(wrestler: Wrestler) -> Sequence[Die]:
    kept = saved(wrestler)
    return [die for die in wrestler.hand if die not in kept] if kept else wrestler.hand


def worth_rerolling(wrestler: Wrestler) -> list[Die]:
    """Bought dice match whatever they show, so even saved ones may be rolled again."""
    kept = [die for die in saved(wrestler) if not die.bought]
    dear = (die for die in wrestler.hand if 2 * die.shows > wrestler.faces(die.size))
    return [die for die in dear if die not in kept]


def _largest_alike(dice: list[Die], number: int) -> list[Die]:
    if len(set(map(_shows, dice))) > len(dice) - number + 1:  # too few repeats, as is usual
        return []
    by_cost: dict[int, list[Die]] = {}
    for die in sorted(dice, key=_size, reverse=True):
        by_cost.setdefault(die.shows, []).append(die)
    sets = (alike[:number] for alike in by_cost.values() if len(alike) >= number)
    return max(sets, key=lambda set_: (sum(map(_size, set_)), -cost_of(set_)), default=[])
