"""Which of a coach's letters with orders may be in force, by when each truly came.

A wrong clock can leave the server no way to tell. Then either may be, and the receipt settles it.
"""


def candidates(letters, counts=lambda _: True):
    """Each mark as a set, and an empty one for no orders. `counts` gives None where in doubt."""
    sure = [letter for letter in letters if counts(letter)]
    possible = [letter for letter in letters if counts(letter) is not False]
    last = [one for one in possible if not any(_supersedes(other, one) for other in sure)]
    return [{letter.mark} for letter in last] + [set()] * (not sure)


def _supersedes(later, earlier):
    if _is_well_dated(later) and _is_well_dated(earlier):
        return later.arrival > earlier.arrival
    is_later = later.came_at >= earlier.came_at and later.arrival.row > earlier.arrival.row
    return is_later and (later.arrival > earlier.arrival or _shows_a_fast_clock(earlier, later))


def _shows_a_fast_clock(earlier, later):
    """Whether it was still in the future when `later` was taken.

    Not if `later` lay unread when the clock went back, for the server then has to guess a date.
    """
    if earlier.arrival.at <= later.granted_at:
        return False
    return not later.arrival.at < earlier.in_the_future_at < later.granted_at


def _is_well_dated(letter):
    return letter.arrival.at == letter.came_at and not letter.in_the_future_at
