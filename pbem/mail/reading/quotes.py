"""Deciding who wrote each row: the sender, somebody they quote, or we ourselves."""

from bisect import bisect_left
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise

from pbem.engine.reading import Line, squash
from pbem.mail.addresses import without_tag
from pbem.mail.markers import ABOVE_ORDERS, CLOSING, OPENING
from pbem.mail.reading.introductions import (
    END_OF_FORWARD,
    Introduction,
    introductions,
    sender_named,
)
from pbem.mail.reading.rows import Row
from pbem.mail.reading.splitting import split_at_markers


@dataclass(frozen=True, slots=True)
class Sorted:
    own: list[Line]
    quoted: list[str]
    returned: list[str]


def sort_rows(rows: list[Row], league: Collection[str] = ()) -> Sorted:
    """Sorts rows by who wrote them. `league` holds the addresses that the mail was sent to."""
    return _Sorter(split_at_markers(rows), league).sort()


class _Sorter:
    def __init__(self, rows: list[Row], league: Collection[str]) -> None:
        self._rows = rows
        self._league = set(map(without_tag, league))
        self._quoted = [row.marked for row in rows]
        self._markers = [i for i, row in enumerate(rows) if row.text in (OPENING, CLOSING)]
        self._introductions = list(filter(self._introduces_something, introductions(rows)))
        self._starts = [each.start for each in self._introductions]

    def sort(self) -> Sorted:
        ours = list(self._our_mails())
        for start, end in ours:
            self._quote_our_mail(start, end)
        self._quote_introduced(ours)
        ours += self._quote_loose_orders()
        rows, quoted = self._rows, self._quoted
        own = [Line(row.number, row.text) for row, q in zip(rows, quoted, strict=True) if not q]
        while own and not own[-1].text:
            own.pop()
        return Sorted(
            own=own,
            quoted=[row.text for row, q in zip(rows, quoted, strict=True) if q],
            returned=[
                rows[i].text
                for start, end in ours
                for i in range(start, end)
                if quoted[i] and rows[i].text not in (OPENING, CLOSING)
            ],
        )

    def _quote(self, start: int, end: int) -> None:
        self._quoted[start:end] = [True] * (end - start)

    def _next_words(self, start: int) -> Row | None:
        rows = self._rows
        return next((rows[i] for i in range(start, len(rows)) if rows[i].text), None)

    def _introduces_something(self, introduction: Introduction) -> bool:
        below = self._next_words(introduction.end)
        return introduction.is_sure or bool(below and (below.marked or below.text == OPENING))

    # Our own mail

    def _our_mails(self) -> Iterator[tuple[int, int]]:
        """The rows from each OPENING to its CLOSING, or as far as a lone marker reaches."""
        rows, done = self._rows, 0
        for here, following in pairwise([*self._markers, len(rows)]):
            if rows[here].text == OPENING:
                is_closed = following < len(rows) and rows[following].text == CLOSING
                done = following + is_closed
                yield here, done
            elif here >= done:
                above = bisect_left(self._starts, here)
                start = max(done, self._introductions[above - 1].end if above else 0)
                done = here + 1
                yield min(start, here), done

    def _quote_our_mail(self, start: int, end: int) -> None:
        """Quotes our mail's rows. Where it has quote marks, the rows without are the coach's."""
        first, last = self._rows[start], self._rows[end - 1]
        bare_top = first.text == OPENING and not first.marked
        bare_end = last.text == CLOSING and not last.marked
        marked = [i for i in range(start, end) if self._rows[i].marked]
        if bare_top:
            marks_take_over = marked and last.text == CLOSING and last.marked
            self._quote(start, marked[0] if marks_take_over else end)
        elif bare_end:
            self._quote(marked[-1] if marked else start, end)

    def _quote_loose_orders(self) -> list[tuple[int, int]]:
        """Quotes the orders that we wrote out, where our mail has lost its markers and its marks.

        Above a quote of ours, they were pasted there, and their heading just came along.
        """
        rows, heading = self._rows, squash(ABOVE_ORDERS)
        last_opening = max((i for i in self._markers if rows[i].text == OPENING), default=0)
        for start, row in enumerate(rows):
            if self._quoted[start] or squash(row.text) != heading:
                continue
            if start >= last_opening:
                self._quote(start, len(rows))
                return [(start, len(rows))]
            self._quote(start, start + 1)
        return []

    # Other people's mail

    def _quote_introduced(self, ours: list[tuple[int, int]]) -> None:
        inside = {
            i for start, end in ours if not self._rows[start].marked for i in range(start, end)
        }
        done = 0
        for introduction in self._introductions:
            start, end = introduction.start, introduction.end
            is_part_of_ours = start in inside and self._quoted[start]
            if is_part_of_ours or end <= done or self._rows[end - 1].marked:
                continue
            self._quote(start, end)
            if not self._has_marked_quote(introduction):
                done = self._quote_unmarked(introduction)

    def _has_marked_quote(self, introduction: Introduction) -> bool:
        """Whether quote marks show how far the introduced mail goes.

        Marks under a block of headers may be the quoted mail's own, with its answer below.
        """
        below = self._next_words(introduction.end)
        if not (below and below.marked):
            return False
        if below.text == OPENING and not self._sender(introduction):
            return True
        return not introduction.has_headers or self._is_from_league(introduction)

    def _quote_unmarked(self, introduction: Introduction) -> int:
        """Quote what follows, which runs to the end unless it shows where it stops."""
        rows, start = self._rows, introduction.end
        marker = _first_from(self._markers, start, len(rows))
        if marker < _first_from(self._starts, start, len(rows)):
            is_ours = rows[marker].text == OPENING and self._is_from_league(introduction)
            if is_ours or (rows[marker].marked and not introduction.has_headers):
                return start  # anything above our first line was typed there, as it asks
            if not rows[marker].marked:
                self._quote(start, marker)
                return marker
        end = self._end_of_forward(start)
        self._quote(start, end)
        return end

    def _end_of_forward(self, start: int) -> int:
        rows = self._rows
        ends = (i + 1 for i in range(start, len(rows)) if END_OF_FORWARD.match(rows[i].text))
        return next(ends, len(rows))

    def _is_from_league(self, introduction: Introduction) -> bool:
        """Whether the sender that it names is the address that this mail was sent to."""
        return without_tag(self._sender(introduction)) in self._league

    def _sender(self, introduction: Introduction) -> str:
        return sender_named(self._rows[introduction.start : introduction.end])


def _first_from(places: list[int], start: int, default: int) -> int:
    index = bisect_left(places, start)
    return places[index] if index < len(places) else default
