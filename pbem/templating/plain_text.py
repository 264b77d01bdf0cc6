"""Paragraphs and tables in 72 columns."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from operator import le

from pbem.engine.tables import Table

WIDTH = 72

_NO_BREAK = "\0"
_NUMBER = re.compile(r"[-+]?[\d.,]*%?")


def wrap(text: str, first: str = "") -> str:
    """Wraps a paragraph. Its first line begins with `first`, and the others hang under that."""
    text, indent = " ".join(text.split()), " " * len(first)
    width = max(WIDTH - len(first), 1)
    lines = re.findall(rf"\S.{{0,{width - 1}}}(?= |$)|\S{{{width}}}", text)
    return first + f"\n{indent}".join(lines) if lines else ""


def verbatim(text: str) -> str:
    """Indents lines that are for the reader to copy. None wraps at a `>`, which would quote it."""
    lines = text.strip().replace(" >", f"{_NO_BREAK}>").splitlines()
    return "\n".join(wrap(line, "  ") for line in lines).replace(_NO_BREAK, " ")


def numeric_columns(table: Table) -> list[bool]:
    return [
        all(isinstance(cell, int) or _NUMBER.fullmatch(str(cell)) for cell in column[1:])
        for column in zip(table.columns, *table.rows, strict=True)
    ]


def laid_out(table: Table) -> str:
    rows = [list(map(str, row)) for row in (table.columns, *table.rows)]
    widths = [max(1, *map(len, column)) for column in zip(*rows, strict=True)]
    gap = " " * (2 if sum(widths) + 2 * (len(widths) - 1) <= WIDTH else 1)
    while sum(widths) + len(gap) * (len(widths) - 1) > WIDTH and max(widths) > 1:
        widths[widths.index(max(widths))] -= 1
    rows.insert(1, ["-" * width for width in widths])
    layout = gap.join(
        f"{{:{'>' if is_number else '<'}{width}}}"
        for width, is_number in zip(widths, numeric_columns(table), strict=True)
    )
    shown = rows if any(table.columns) else rows[2:]
    return "\n".join(
        layout.format(*line).rstrip() for row in shown for line in _wrapped(row, widths)
    )


def _wrapped(row: Sequence[str], widths: Sequence[int]) -> Iterable[Sequence[str]]:
    if all(map(le, map(len, row), widths)):
        return [row]
    cells = [
        [cell] if len(cell) <= width else textwrap.wrap(cell, width)
        for cell, width in zip(row, widths, strict=True)
    ]
    return zip_longest(*cells, fillvalue="")
