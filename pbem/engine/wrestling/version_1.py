"""What version 1 of our wrestling games did otherwise, for the seasons that began under it."""

from collections.abc import Sequence
from typing import TypeVar

from pbem.engine.dice import Dice
from pbem.engine.game import RulesT
from pbem.engine.match import RosterT
from pbem.engine.wrestling.game import WrestlingGame
from pbem.engine.wrestling.strategy import Strategies

T = TypeVar("T")


class InBookedOrder(WrestlingGame[RulesT, RosterT]):
    """A game that draws no lots, and picks a strategy by the opponent who was booked first."""

    def draw_lots(self, places: Sequence[T], dice: Dice) -> list[T]:
        return list(places)

    def orders_played(
        self, orders: Strategies, game_number: int, opponents: Sequence[str]
    ) -> Strategies:
        for opponent in opponents:
            if (played := super().orders_played(orders, game_number, [opponent])).against:
                return played
        return Strategies(orders.usual)
