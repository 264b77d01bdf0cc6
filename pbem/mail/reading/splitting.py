"""Giving our markers, and the lines above a quote, rows of their own.

Mail apps wrap them over several lines, or join them to their neighbours.
"""

import re

from pbem.mail.markers import CLOSING, OPENING
from pbem.mail.reading.introductions import BANNER
from pbem.mail.reading.rows import Row

_CUT = "\0"  # never in a row, since control codes are gone by now


def _however_wrapped(marker: str) -> re.Pattern[str]:
    """A marker with tildes on either side, or alone on a line; but not one that is being cited."""
    words = r"\s{0,9}".join(marker.strip("~ ").replace(" ", ""))
    before, after = r"""~(?<!["'~]~)~?\s{0,9}""", r"\s{0,9}~{1,2}"
    return re.compile(
        rf"{before}{words}(?:{after})?|^ {{0,9}}{words}(?:{after}|$)", re.IGNORECASE | re.MULTILINE
    )


_MARKERS = {marker: _however_wrapped(marker) for marker in (OPENING, CLOSING)}
_DASHES = re.compile(r"[-=_]{2}")  # far quicker to look for than a banner
_INLINE_ATTRIBUTION = re.compile(
    r"(?<!-- )On \w{1,9},? [^<>\n]{0,20}\d[^<>\n]{0,100}<[^<>\n]{3,99}> wrote:(?! ?--)"
)


def split_at_markers(rows: list[Row]) -> list[Row]:
    """The rows, with each marker spelled exactly and alone. A cut row's pieces share its number."""
    text = "\n".join(row.text for row in rows)
    for marker, pattern in _MARKERS.items():
        text = _set_apart(marker, pattern, text)
    if _DASHES.search(text):
        text = BANNER.sub(f"{_CUT}\\g<0>{_CUT}", text)
    if "> wrote:" in text:
        text = _INLINE_ATTRIBUTION.sub(f"{_CUT}\\g<0>{_CUT}", text)
    if _CUT not in text:
        return rows
    cut = []
    for row, line in zip(rows, text.split("\n"), strict=True):
        if _CUT in line:
            pieces = filter(None, map(str.strip, line.split(_CUT)))
            cut += [Row(row.number, piece, row.marked) for piece in pieces]
        else:
            cut.append(row)
    return cut


def _set_apart(marker: str, pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(
        lambda found: _CUT + marker + _CUT + f"\n{_CUT}" * found[0].count("\n"), text
    )
