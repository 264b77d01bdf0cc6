"""An expert computer coach's book: strong sides that `pbem balance --search` has found."""

import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import Field

from pbem.engine.dice import Dice
from pbem.engine.game import AnyGame
from pbem.engine.numbers import Strict
from pbem.engine.reading import lines_of

REPLIES_IN_100 = 75  # an expert who always replied could be led on by showing one thing


class Book(Strict):
    """What `book.toml` in a game's config folder holds. Each entry is text, as typed."""

    all_round: tuple[str, ...]
    replies: dict[str, tuple[str, ...]] = Field(default_factory=dict)  # by the kind of opponent
    sign_ups: tuple[str, ...] = ()  # without names


def from_the_book(game: AnyGame, roster: Any, dice: Dice, kinds: Sequence[str] = ()) -> str:
    """Draws orders: mostly a reply to one of these kinds of opponent, or else all-round ones.

    It passes over any that this roster or a house rule forbids, and is empty if none is left.
    """
    book = read_book(game.config_folder() / "book.toml")
    replies = [orders for kind in kinds for orders in book.replies.get(kind, ())]
    choices = dice.shuffled(replies) if dice.chance(REPLIES_IN_100) else []
    choices += dice.shuffled(book.all_round)
    legal = (one for one in choices if not game.read_orders(lines_of(one), roster).errors)
    return next(legal, "").strip()


@cache
def read_book(path: Path) -> Book:
    return Book.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
