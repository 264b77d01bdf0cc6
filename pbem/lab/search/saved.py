"""A search's field and final mixture as a file, for a later search to play against."""

import hashlib
import json
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from pbem.engine.game import AnyGame
from pbem.engine.numbers import explain
from pbem.engine.reading import clip
from pbem.engine.refusal import Refusal
from pbem.lab.search import field
from pbem.lab.search.sides import Illegal, Side, read_entrant, read_roster
from pbem.mail.reading.charsets import decode_file

_MOST_BYTES = 2_000_000

_ADVICE = "Give a file that `pbem balance --search --save FILE` wrote."


class _SavedSide(BaseModel):
    label: str = Field(max_length=200)
    share: float = Field(ge=0, le=1)
    sign_up: str
    orders: str


class _SavedField(BaseModel):
    game: str
    numbers: str  # their digest
    sides: list[_SavedSide] = Field(max_length=1000)  # the strongest first


def write_field(game: AnyGame, found: field.Field) -> str:
    sides = [
        _SavedSide(label=found.labels[one], share=found.mixture.get(one, 0), **one._asdict())
        for one in found.ranking()
    ]
    return _SavedField(game=game.key, numbers=_digest(game), sides=sides).model_dump_json(indent=1)


def check_safe_to_write(path: Path) -> None:
    """Refuses a file that can't be written, or that holds anything but a saved search."""
    if path.is_file() and path.stat().st_size:
        try:
            _read(path)
        except Refusal:
            raise Refusal(f"{path} holds something else. Give --save another name.") from None
    path.open("a").close()


def read_field(game: AnyGame, path: Path) -> tuple[field.Field, bool]:
    """The field, and whether it was found under the same rule numbers."""
    saved = _read(path)
    if saved.game != game.key:
        raise Refusal(f"This search was of {clip(saved.game)}, and not {game.key}. Change --game.")
    if not (total := sum(one.share for one in saved.sides)):
        raise Refusal(f"No side in this file has a share of the mixture. {_ADVICE}")
    labels, mixture = {}, dict[Side, float]()
    for one in saved.sides:
        try:
            read_entrant(game, one.label, read_roster(game, one.sign_up), one.orders)
        except Illegal as fault:
            raise Refusal(
                f"{clip(one.label)} in this file is not legal under these rule numbers. {fault} "
                "Use the --preset and --set that it was saved with, or search again."
            ) from None
        labels[side := Side(one.sign_up, one.orders)] = one.label
        if one.share:
            mixture[side] = mixture.get(side, 0) + one.share / total
    return field.Field(labels, mixture), saved.numbers == _digest(game)


def _read(path: Path) -> _SavedField:
    with path.open("rb") as stream:
        file = stream.read(_MOST_BYTES + 1)
    if len(file) > _MOST_BYTES:
        raise Refusal(f"{path} is too big to be a saved search. {_ADVICE}")
    try:
        return _SavedField.model_validate_json(decode_file(file))
    except ValidationError as fault:
        first = clip(explain(fault).partition("\n")[0], 200)
        raise Refusal(f"{path} is not a saved search ({first.strip(' :.')}). {_ADVICE}") from None


def _digest(game: AnyGame) -> str:
    return hashlib.sha256(json.dumps(game.pinned_numbers(), sort_keys=True).encode()).hexdigest()
