"""Undoing what mail apps and spreadsheets do to the lines of plain text."""

import re

_SPACED_OUT_BLANK = re.compile(r"\n\n[ \xa0]\n\n")
_QUOTED_CELL = re.compile(r'(?:^|(?<=[,;\t]))"((?:[^"]|"")*)"(?=[,;\t]|$)')


def unflowed(text: str, *, delete_space: bool) -> str:
    """Join the lines that `format=flowed` broke (RFC 3676)."""
    paragraphs: list[list[str]] = []
    flowing_at = None
    for line in text.replace("\r\n", "\n").split("\n"):
        words = line.lstrip(">")
        depth = len(line) - len(words)
        words = words.removeprefix(" ")
        if depth != flowing_at or words in ("", "-- "):
            paragraphs.append([">" * depth + " " if depth else ""])
        flows = words.endswith(" ") and words != "-- " and not words.isspace()
        paragraphs[-1].append(words[:-1] if flows and delete_space else words)
        flowing_at = depth if flows else None
    return "\n".join(map("".join, paragraphs))


def single_spaced(text: str) -> str:
    """Removes the empty line that Outlook puts after each paragraph.

    Its sign is the space that it puts in the writer's own blank lines.
    """
    text = text.replace("\r\n", "\n")
    return text.replace("\n\n", "\n") if _SPACED_OUT_BLANK.search(text) else text


def without_cell_padding(text: str) -> str:
    """CSV without the quotes around cells, or the empty cells that square off its rows."""
    return "\n".join(
        _QUOTED_CELL.sub(lambda cell: cell[1].replace('""', '"'), line).strip(",;")
        for line in text.splitlines()
    )
