"""The examples and the short rules that mails show for a game, from its `guide.toml`."""

import tomllib
from functools import cache
from pathlib import Path

from pbem.engine.game import AnyGame
from pbem.engine.numbers import Strict


class Guide(Strict):
    sign_up: str
    full_sign_up: str
    orders: str
    rules: tuple[str, ...]


def guide_to(game: AnyGame) -> Guide:
    return _read(game.template_folder())


@cache
def _read(folder: Path) -> Guide:
    return Guide.model_validate(tomllib.loads((folder / "guide.toml").read_text("utf-8")))
