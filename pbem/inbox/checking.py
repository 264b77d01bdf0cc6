"""Reads orders from a file as the server would, with no installation."""

from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any, Literal

from pbem.engine.game import AnyGame
from pbem.engine.parts import cut_at_for
from pbem.engine.reading import Reading, lines_of, read_lines
from pbem.inbox.chat import without_chat
from pbem.inbox.grammar import first_line_counts, read_commands
from pbem.inbox.skimming import skimmed
from pbem.mail.reading import TooBig, looks_like_mail, read_body, read_heading, read_text_file


@dataclass(frozen=True, slots=True)
class Checked:
    kind: Literal["orders", "none", "automatic"]
    reading: Reading[Any]
    by_name: dict[str, Any] = field(default_factory=dict)  # the orders under each FOR line

    def as_json(self, game: AnyGame) -> dict[str, Any]:
        orders = self.reading.value
        shown = game.export_orders(game.default_orders() if orders is None else orders)
        if self.by_name:
            shown["for"] = {name: game.export_orders(own) for name, own in self.by_name.items()}
        return {
            "kind": self.kind,
            "orders": shown,
            "errors": [asdict(error) for error in self.reading.errors],
            "warnings": [asdict(warning) for warning in self.reading.warnings],
        }


def check(game: AnyGame, data: bytes) -> Checked:
    is_mail = looks_like_mail(data)
    if is_mail and read_heading(data).robot:
        return Checked("automatic", Reading())
    try:
        body = read_body(data) if is_mail else None
        lines = body.lines if body else read_text_file(data)
    except TooBig as refusal:
        too_big = Reading[Any]()
        too_big.error(None, str(refusal))
        return Checked("none", too_big)
    commands = read_commands(
        lines, [], commissioner=False, opens_orders=partial(first_line_counts, game)
    )
    shared, parts = (
        cut_at_for(commands.rest, []) if game.entrants_per_coach > 1 else (commands.rest, [])
    )
    read = partial(read_lines, partial(game.read_orders, roster=None))
    reading, own = read(shared), {part.name: read(part.lines) for part in parts}
    for one in own.values():
        reading.errors += one.errors
        reading.warnings += one.warnings
        reading.passed_over += one.passed_over
    for words in without_chat(reading.passed_over, [], game):
        reading.warn(words.number, f'"{words.text}" was not read.')
    if commands.too_long:
        reading.warn(None, commands.too_long)
    by_name = {name: one.value for name, one in own.items() if one.value is not None}
    if reading.found or by_name:
        return Checked("orders", reading, by_name)
    quoted, _ = skimmed(lines_of("\n".join(body.quoted if body else ())))
    if game.read_orders(quoted, None).found:
        reading.warn(None, "Orders inside a quoted mail are not taken. Type them above the quote.")
    return Checked("none", reading)
