"""What a game makes of some lines for one entrant. Reading is slow, so it is done once."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pbem.engine.reading import Line, Reading
from pbem.seasons.leagues import game_of
from pbem.store.base import Json
from pbem.store.leagues import Entrant


class Sent(NamedTuple):
    change: Reading[Any]  # to the roster
    orders: Reading[Any]
    roster: Any  # with that change

    @property
    def found(self) -> bool:
        return self.change.found or self.orders.found


class Readings:
    def __init__(self) -> None:
        self._done: list[tuple[Json, list[Line], bool, Sent]] = []

    def of(self, entrant: Entrant, lines: Sequence[Line], *, joining: bool = False) -> Sent:
        """A sign-up's own lines are no change to the roster that they make."""
        for roster, read, was_joining, sent in self._done:
            if roster is entrant.roster and read == list(lines) and was_joining == joining:
                return sent
        game = game_of(entrant.season)
        before = game.load_roster(entrant.roster)
        change: Reading[Any] = Reading() if joining else game.read_roster_changes(lines, before)
        after = before if change.value is None else change.value
        sent = Sent(change, game.read_orders(lines, after), after)
        self._done.append((entrant.roster, list(lines), joining, sent))
        return sent
