"""Every set of orders carries a mark of its own: a pair of numbers, in a line that is legal.

A mark can be found again as typed, as a receipt words it and as JSON. So it tells which orders
were played, and where orders have leaked.
"""

import re
from itertools import permutations

from pbem.engine.dice import Dice

_WHENS = {
    "shockwave": ("space", "opponent space", "PLAY=Turn It On"),
    "bodyslam": ("minute", "warnings", "RISK=1"),
    "wrestleplanet": ("minute", "stamina", "CROWD=big"),
}
_NUMBERS = range(1, 11)


class Marks:
    def __init__(self, game, rosters):
        self.game, self._rosters = game, rosters
        self._unused = permutations(_NUMBERS, 2)
        if game.key in _WHENS:
            one, other, _ = _WHENS[game.key]
            equals = r"(?:\W{1,20}comparison)?\W{1,20}(?:is\s+exactly|number)?\W{0,20}(\d+)"
            other = other.replace(" ", r"\s+")
            self._pattern = re.compile(rf"{one}{equals}\D{{1,60}}?{other}{equals}")
        else:
            # The rest go up to 11 and 12, which tells it from a computer's that begins alike.
            lineup = r"15 13 14 (\d+) (\d+) (?:\d+ ){8}11 12"
            self._pattern = re.compile(lineup.replace(" ", r"[\s,]+"))

    def orders(self, entrant):
        """A new mark, and whole orders that bear it."""
        a, b = mark = next(self._unused)
        lines = self.game.invent_orders(self._rosters[entrant], Dice("orders", a, b)).splitlines()
        if self.game.key in _WHENS:
            one, other, action = _WHENS[self.game.key]
            marked = f"WHEN {one} = {a} AND {other} = {b}: {action}"
            lines = [line for line in lines if line.startswith("WHEN")][:2]
            lines.append(f"ALWAYS: {action}")
        else:
            rest = [number for number in range(1, 13) if number not in mark]
            marked = f"LINEUP: {' '.join(map(str, [15, 13, 14, a, b, *rest]))}"
            lines = [line for line in lines if line.startswith("Score *-*")][:1]
        return mark, "\n".join([marked, *lines])

    def spoiled(self, orders):
        slip = "ALWAYS: FLUMMOX=yes" if self.game.key in _WHENS else "Score 1-0 OFF=Flummox"
        return f"{orders}\n{slip}"

    def found_in(self, text):
        return {(int(a), int(b)) for a, b in self._pattern.findall(text)}
