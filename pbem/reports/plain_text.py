"""Paragraphs and tables in 72 columns."""

import re
import textwrap
from collections.abc import Sequence
from itertools import zip_longest

from pbem.engine.tables import Table

WIDTH = 72

_NUMBER = re.compile(r"[-+]?[\d.,]*%?")


def wrap(text: str, first: str = "") -> str:
    """One paragraph. Its first line begins with `first`, and the others hang under that."""
    text, indent = " ".join(text.split()), " " * len(first)
    width = max(WIDTH - len(first), 1)
    lines = re.findall(rf"\S.{{0,{width - 1}}}(?= |$)|\S{{{width}}}", text)
    return first + f"\n{indent}".join(lines) if lines else ""


def verbatim(text: str) -> str:
    """Lines to copy, set in a little."""
    return "\n".join(wrap(line, "  ") for line in text.strip().splitlines())


def numeric_columns(table: Table) -> list[bool]:
    return [
        all(_NUMBER.fullmatch(str(row[column])) for row in table.rows)
        for column in range(len(table.columns))
    ]


def laid_out(table: Table) -> str:
    rows = [[str(cell) for cell in row] for row in (table.columns, *table.rows)]
    widths = [max(1, *map(len, column)) for column in zip(*rows, strict=True)]
    gap = " " * (2 if sum(widths) + 2 * (len(widths) - 1) <= WIDTH else 1)
    while sum(widths) + len(gap) * (len(widths) - 1) > WIDTH and max(widths) > 1:
        widths[widths.index(max(widths))] -= 1
    rows.insert(1, ["-" * width for width in widths])
    numeric = numeric_columns(table)
    shown = rows if any(table.columns) else rows[2:]
    return "\n".join(
        gap.join(
            cell.rjust(width) if to_right else cell.ljust(width)
            for cell, width, to_right in zip(line, widths, numeric, strict=True)
        ).rstrip()
        for row in shown
        for line in _wrapped(row, widths)
    )


def _wrapped(row: Sequence[str], widths: Sequence[int]) -> list[tuple[str, ...]]:
    cells = [
        [cell] if len(cell) <= width else textwrap.wrap(cell, width)
        for cell, width in zip(row, widths, strict=True)
    ]
    return list(zip_longest(*cells, fillvalue=""))
