"""Reads orders from a file as the server would, with no installation."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any, Literal

from pbem.engine.amending import Amendment, AmendmentReader
from pbem.engine.dice import Dice
from pbem.engine.game import AnyGame
from pbem.engine.parts import cut_at_for
from pbem.engine.reading import Line, Reading, lines_of
from pbem.engine.refusal import Refusal
from pbem.inbox.chat import without_chat
from pbem.inbox.grammar import first_line_counts, read_commands
from pbem.inbox.skimming import skimmed
from pbem.mail.reading import TooBig, looks_like_mail, read_body, read_heading, read_text_file


@dataclass(frozen=True, slots=True)
class Checked:
    kind: Literal["orders", "none", "automatic"]
    reading: Reading[Any]
    by_name: dict[str, Any] = field(default_factory=dict)  # the orders under each FOR line
    changes: Sequence[str] = ()  # from the standing orders, to the proposal if there is one
    proposal: Any = None  # all the orders, if the coach would be asked first

    def as_json(self, game: AnyGame) -> dict[str, Any]:
        orders = self.reading.value
        shown = game.export_orders(game.default_orders() if orders is None else orders)
        if self.by_name:
            shown["for"] = {name: game.export_orders(own) for name, own in self.by_name.items()}
        proposed = {} if self.proposal is None else {"proposal": game.export_orders(self.proposal)}
        return proposed | {
            "kind": self.kind,
            "orders": shown,
            "errors": [asdict(error) for error in self.reading.errors],
            "warnings": [asdict(warning) for warning in self.reading.warnings],
        }


def check(game: AnyGame, data: bytes, standing: bytes | None = None) -> Checked:
    """`standing` has the orders in force, after any sign-up. With it, all the orders are given."""
    roster, before = _standing_in(game, standing or b"")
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
    amendments = AmendmentReader(game, roster, lambda: before)
    proposals = []

    def read(lines: Sequence[Line]) -> Reading[Any]:
        found = amendments.read(lines)
        amendment = found.value or Amendment()
        proposals.append(amendment.proposal)
        if amendment.typed is None and amendment.whole is None:
            return replace(found, value=None)
        is_as_typed = standing is None and amendment.whole is None
        return replace(
            found, value=amendment.typed if is_as_typed else amendment.taken(game, before)
        )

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
    proposal = next((one for one in proposals if one is not None), None)
    if reading.found or by_name or proposal is not None:
        after = next(one for one in (proposal, reading.value, before) if one is not None)
        changes = game.describe_changes(before, after, roster) if standing else []
        kind: Literal["orders", "none"] = "orders" if reading.found or by_name else "none"
        return Checked(kind, reading, by_name, changes, proposal)
    quoted, _ = skimmed(lines_of("\n".join(body.quoted if body else ())))
    if game.read_orders(quoted, None).found:
        reading.warn(None, "Orders inside a quoted mail are not taken. Type them above the quote.")
    return Checked("none", reading)


def _standing_in(game: AnyGame, data: bytes) -> tuple[Any, Any]:
    """The roster, if there is a sign-up, and the orders."""
    lines = read_text_file(data)
    signed = game.read_sign_up(lines, Dice(0))
    roster = signed.value[0].roster if signed.value else None
    orders = game.read_orders(lines, roster)
    if errors := signed.errors + orders.errors:
        raise Refusal("\n".join(["The standing orders have mistakes.", *map(str, errors)]))
    if data and not orders.found and not signed.found:
        raise Refusal("The standing orders' file has none. Write them as proper lines.")
    return roster, game.merge_orders(game.default_orders(), orders.value or game.default_orders())[
        0
    ]
