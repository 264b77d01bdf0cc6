"""A game's readers take seconds over a megabyte, and all other mail would wait for them."""

from collections.abc import Iterable, Iterator, Sequence

from pbem.engine.reading import Line

READ_AT_EACH_END = 20_000  # characters; some 400 lines of orders

_COST_OF_A_LINE = 4  # characters more, since short lines are the slowest to read


def skimmed(
    lines: Sequence[Line], at_each_end: int = READ_AT_EACH_END
) -> tuple[list[Line], str | None]:
    """The top and the bottom of a long text, and a warning if anything between is left out."""
    if sum(len(line.text) + _COST_OF_A_LINE for line in lines) <= 2 * at_each_end:
        return list(lines), None
    cut_short = Line(lines[0].number, lines[0].text[:at_each_end])
    top = list(_first_of(lines, at_each_end)) or [cut_short]
    bottom = list(_first_of(reversed(lines[len(top) :]), at_each_end))[::-1]
    is_cut = top[0] != lines[0]
    first, last = lines[len(top) - is_cut].number, lines[-len(bottom) - 1].number
    unread = f"all of line {first}" if first == last else f"lines {first} to {last}"
    warning = f"Your mail is very long, so we did not read {unread}. Put orders at the top."
    return [*top, Line(first, ""), *bottom], warning


def _first_of(lines: Iterable[Line], left: int) -> Iterator[Line]:
    for line in lines:
        left -= len(line.text) + _COST_OF_A_LINE
        if left < 0:
            return
        yield line
