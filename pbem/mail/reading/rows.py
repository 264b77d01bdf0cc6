"""Lines with their quote marks taken off and noted."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from pbem.engine.reading import lines_of
from pbem.mail.reading.signatures import without_pgp_armour

_MARKS = re.compile(r"[ \t]*>(?!=)(?:[> \t]*>)? ?")
_MORE_THAN = re.compile(r" ?>\d{1,3}%? [a-z]")  # ">2 ahead", unless others are quoted as tightly
_TIGHT_QUOTE = re.compile(r" ?>[^\s>=]")
_INITIALS = re.compile(r" ?[^\W\d_]{1,10}>+(?: |$)")  # "BBL> ", as The Bat! and Gnus quote
_LIKE_AN_ORDER = re.compile(r"[^\W\d]+ ?:(?!//)|[A-Z]{4,}(?: |$)|[^\W\d]+ (?:[\d*].*=|\d+[ ,]+\d)")
_WRAPPING_WIDTHS = range(30, 101)


@dataclass(slots=True)
class Row:
    number: int
    text: str
    marked: bool = False
    width: int = 0  # with its marks


def rows_of(text: str, first_number: int = 1) -> list[Row]:
    rows = [
        Row(line.number + first_number - 1, line.text, width=len(line.text))
        for line in without_pgp_armour(lines_of(text))
    ]
    _take_off_bars(rows)
    _take_off_initials(rows)
    is_tight = any(_TIGHT_QUOTE.match(x.text) and not _MORE_THAN.match(x.text) for x in rows)
    for row in rows:
        if (marks := _MARKS.match(row.text)) and (is_tight or not _MORE_THAN.match(row.text)):
            row.text, row.marked = row.text[marks.end() :], True
    if [row.text[:5] for row in rows if row.marked] == ["From "]:  # as a mailbox file escapes it
        for row in rows:
            row.marked = False
    return rows


def _take_off_bars(rows: list[Row]) -> None:
    """Marks lines that begin with `|` as a quote, unless they are a table or a box."""
    for barred, group in groupby(rows, key=lambda row: row.text.lstrip().startswith("|")):
        run = list(group) if barred else []
        if any(row.text.count("|") == 1 for row in run):
            for row in run:
                row.text, row.marked = row.text.lstrip("| "), True


def _take_off_initials(rows: list[Row]) -> None:
    found = [(row, hit[0]) for row in rows if (hit := _INITIALS.match(row.text))]
    uses = Counter(mark.strip() for _, mark in found)
    for row, mark in found:
        if uses[mark.strip()] > 1:
            row.text, row.marked = row.text.removeprefix(mark), True


def begins_like_an_order(text: str) -> bool:
    """Whether text begins like "LINEUP: 1 2", "CONFIRM" or "Score 0-0 OFF=Wasp", in any game."""
    return bool(_LIKE_AN_ORDER.match(text.lstrip()))


def mark_tails(rows: list[Row]) -> None:
    """Mark the ends of quoted lines that were wrapped again, and so lost their `>`."""
    width = max((row.width for row in rows if row.marked and " " in row.text), default=0)
    if width not in _WRAPPING_WIDTHS:
        return
    runs = [list(group) for _, group in groupby(rows, key=lambda row: row.marked or not row.text)]
    enclosed: list[list[Row]] = []
    trailing: list[list[Row]] = []
    for before, run, after in zip(runs, runs[1:], [*runs[2:], []], strict=False):
        if before[-1].marked and all(map(_overflows, [before[-1], *run], run, [width] * len(run))):
            (enclosed if after and after[0].marked else trailing).append(run)
    for run in enclosed and enclosed + trailing:
        for row in run:
            row.marked = True


def _overflows(above: Row, row: Row, width: int) -> bool:
    first_word = row.text.partition(" ")[0]
    return (
        above.width + len(first_word) >= width >= row.width
        and not above.text.endswith((".", ":", "?", "!", "~"))
        and not begins_like_an_order(row.text)
    )
