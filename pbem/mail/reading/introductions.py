"""Finding the lines with which a mail app introduces a quote or a forwarded mail.

There are three kinds: a banner ("--- Original Message ---"), a block of headers ("From:", "Sent:")
and an attribution ("On Monday, Rita wrote:"). Dates and addresses look alike in every language.
"""

import re
from dataclasses import dataclass, replace

from pbem.mail.reading.phrases import HEADER_LABELS, QUOTED_MESSAGE, WROTE
from pbem.mail.reading.rows import Row, begins_like_an_order

ORIGINAL_MESSAGE = "-----Original Message-----"

_LONGEST_LINE = 300
_TALLEST_BLOCK = 16

_MAY_INTRODUCE = re.compile(r"[:@]|[-_=]{2}|wrote")
_ADDRESS = re.compile(r"(?<![\w.+=-])[\w.+=-]+@[\w-]+(?:\.[\w-]+)*", re.ASCII)
_BRACKETED_ADDRESS = re.compile(r"[<\[(] ?[^\s<>\[(@]+@[^\s<>@]+ ?[<>\])]")
_NUMERIC_DATE = re.compile(
    r"(?<![\d-])(?:\d\d?([./])\d\d?\1\d\d|\d{4}[./-]\d\d?[./-]\d|\d\d-\d\d-\d\d(?![-\d]))"
)
_YEAR = re.compile(r"(?<!\d)(?:19|20|25)\d\d(?!\d)")
_TIME = re.compile(r"(?<![\d.])\d\d?(?:[:.h时時]| h )[0-5]\d(?!\d|\.\d{4})")
_WROTE = re.compile(WROTE, re.IGNORECASE)
_OF_ONESELF = re.compile(r"\b(?:I|we) wrote")
_GMX = re.compile(r"Am [\d.]+,?(?: um)? [\d:]+ schrieb (?!ich|mir)")  # it has no colon
_FIELD = re.compile(r"[ \t*]{0,40}([^\W\d_][^\d:*=]{0,24}?)[ *]{0,3}:(?!//)(.*)")
_END_OF_LABEL = re.compile(r"[\s:]")
_RULE = re.compile(r"\s*[-_=*─━]{8,}")
_DASHED = re.compile(r"\s*[-=_]{2,}[^-=_].*[-=_]{2}$")
BANNER = re.compile(
    rf"(?<![-=_])[-=_]{{2,60}} ?(?:(?:begin|start of) )?(?:{QUOTED_MESSAGE})"
    r"(?: ?(?:message|nachricht|meddelande|melding|meddelelse)?(?: (?:by|from|von) .{1,150}?)?)"
    r" ?[-=_]{2,60}",
    re.IGNORECASE,
)
_BEGIN_FORWARD = re.compile(
    rf"\s*(?:begin|anfang der|début du|inicio del) (?:{QUOTED_MESSAGE}).*:$", re.I
)
END_OF_FORWARD = re.compile(r"\s*-{2,60} ?end (?:of )?(?:forwarded|original) message", re.I)


@dataclass(frozen=True, slots=True)
class Introduction:
    start: int
    end: int  # the first row after it
    is_sure: bool = True  # False if it could be prose, but for the quote marks under it
    has_headers: bool = False


def introductions(rows: list[Row]) -> list[Introduction]:
    """The introductions in order. A banner and the headers under it count as one."""
    found: list[Introduction] = []
    index = 0
    while index < len(rows):
        floor = found[-1].end if found else 0
        new = _MAY_INTRODUCE.search(rows[index].text) and (
            _banner(rows, index)
            or _header_block(rows, index, floor)
            or _attribution(rows, index, floor)
        )
        if not new:
            index += 1
            continue
        if found and _continues(found[-1], new, rows):
            new = replace(new, start=found.pop().start, is_sure=True)
        found.append(new)
        index = new.end
    return found


def sender_named(rows: list[Row]) -> str:
    """The address of whoever an introduction says wrote the quote, if it gives one."""
    for row in rows:
        role, _ = _field(row.text) or (None, "")
        if role in (None, "from") and (address := _ADDRESS.search(row.text)):
            return address[0].lower()
    return ""


def _continues(above: Introduction, below: Introduction, rows: list[Row]) -> bool:
    is_banner = BANNER.search(rows[above.end - 1].text) or _BEGIN_FORWARD.match(
        rows[above.end - 1].text[:_LONGEST_LINE]
    )
    return (
        bool(is_banner)
        and rows[above.start].marked == rows[below.start].marked
        and not any(row.text for row in rows[above.end : below.start])
    )


def _banner(rows: list[Row], index: int) -> Introduction | None:
    text = rows[index].text[:_LONGEST_LINE].strip()
    if not (BANNER.fullmatch(text) or _BEGIN_FORWARD.match(text)):
        return None
    has_rule = index > 0 and _RULE.fullmatch(rows[index - 1].text)
    return Introduction(index - bool(has_rule), index + 1)


def _is_dated(text: str) -> bool:
    return bool(_TIME.search(text) and (_YEAR.search(text) or _NUMERIC_DATE.search(text)))


# Blocks of headers


def _header_block(rows: list[Row], index: int, floor: int) -> Introduction | None:
    first = _field(rows[index].text)
    if not first:
        return _notes_block(rows, index) if "@" in rows[index].text else None
    above = next(
        (i for i in range(index - 1, max(floor, index - 3) - 1, -1) if rows[i].text), index
    )
    over = rows[above].text[:_LONGEST_LINE]
    is_ruled = above < index and bool(_RULE.fullmatch(over) or _DASHED.match(over))
    end = _known_block(rows, index, is_ruled) if first[0] else None
    end = end or _foreign_block(rows, index, is_ruled)
    return Introduction(above if is_ruled else index, end, has_headers=True) if end else None


def _field(text: str) -> tuple[str | None, str] | None:
    """Splits "Von: Rita" into what the label means (if we know) and the value."""
    field = _FIELD.match(text[:_LONGEST_LINE]) if ":" in text else None
    if not field:
        return None
    label = " ".join(field[1].lower().split())
    return HEADER_LABELS.get(label) or HEADER_LABELS.get(label.replace(" ", "")), field[2]


def _known_block(rows: list[Row], start: int, is_ruled: bool) -> int | None:
    """The end of a From line and its fellows. Values may be wrapped, and lines spaced out."""
    values: dict[str, str] = {}
    role, end = "", start
    for index in range(start, min(start + _TALLEST_BLOCK, len(rows))):
        text = rows[index].text[:_LONGEST_LINE]
        label, value = _field(text) or (None, "")
        if rows[index].marked != rows[start].marked or (label in values and label != "other"):
            break
        if label:
            role, end = label, index + 1
            values[role] = value
        elif "from" not in values or index - end >= 2 or (text and "subject" in values):
            break
        else:
            values[role] += text
    has_address = bool(_ADDRESS.search(values.get("from", "")))
    has_date = bool(re.search(r"\d", values.get("date", "")))
    signs = len(values) + has_address + has_date + is_ruled
    return end if "from" in values and len(values) >= 2 and signs >= 4 else None


def _foreign_block(rows: list[Row], start: int, is_ruled: bool) -> int | None:
    """The end of three or more labelled lines in any language: a sender, then a dated one."""
    if not (is_ruled or "@" in rows[start].text):
        return None
    fields: list[tuple[str | None, str]] = []
    for row in rows[start : start + 6]:
        field = _field(row.text)
        if not field or row.marked != rows[start].marked or (fields and field[0] == "from"):
            break
        fields.append(field)
    if len(fields) < 3 or not any(_is_dated(value) for _, value in fields[1:4]):
        return None
    has_sender = _BRACKETED_ADDRESS.search(fields[0][1]) or _ADDRESS.fullmatch(fields[0][1].strip())
    is_outlook = len(fields) >= 4 and _is_dated(fields[1][1]) and is_ruled
    return start + len(fields) if has_sender or is_outlook else None


def _notes_block(rows: list[Row], start: int) -> Introduction | None:
    """A Lotus Notes block, whose sender and date have no labels, and To and Subject no colons."""
    below = [row.text[:_LONGEST_LINE].strip() for row in rows[start : start + _TALLEST_BLOCK]]
    lines = list(filter(None, below))
    if len(lines) < 4 or begins_like_an_order(lines[0]) or not _is_dated(" ".join(lines[:2])):
        return None
    roles = [HEADER_LABELS.get(_END_OF_LABEL.split(line, 1)[0].lower()) for line in lines]
    if "to" not in roles[1:5] or "subject" not in roles or "from" in roles:
        return None
    subject = start + below.index(lines[roles.index("subject")])
    return Introduction(start, subject + 1, has_headers=True)


# Attributions


def ends_attribution(text: str) -> bool:
    text = text[-_LONGEST_LINE:]
    return text.endswith(":") and bool(_WROTE.search(text) or _BRACKETED_ADDRESS.search(text))


def _attribution(rows: list[Row], last: int, floor: int) -> Introduction | None:
    """The attribution that ends on this row. It may have been wrapped over three."""
    text = rows[last].text
    if len(text) > _LONGEST_LINE or not (text.endswith((":", "--", "wrote")) or _GMX.match(text)):
        return None
    start, text = _unwrapped(rows, last, floor)
    wrote = _WROTE.search(text)
    if begins_like_an_order(text) or not (wrote or text.endswith(":")):
        return None
    dated, addressed = _is_dated(text), _BRACKETED_ADDRESS.search(text)
    if wrote:
        named = addressed or _ADDRESS.search(text[: wrote.start()]) or _DASHED.match(text)
        is_sure = bool(dated or named or _NUMERIC_DATE.search(text))
        is_sure &= not _OF_ONESELF.search(text)
    else:
        is_sure = bool(dated and addressed)
    if is_sure or wrote or dated or addressed:
        return Introduction(start, last + 1, is_sure)
    return None


def _unwrapped(rows: list[Row], last: int, floor: int) -> tuple[int, str]:
    """A row joined to those above it, if that is where its date or its address begins."""
    text = rows[last].text
    for start in range(last - 1, max(floor, last - 3) - 1, -1):
        above = rows[start]
        if _is_dated(text) or not above.text or len(above.text) > _LONGEST_LINE:
            break
        if above.marked != rows[last].marked or begins_like_an_order(above.text):
            break
        text = f"{above.text} {text}"
        if _is_dated(text):
            return start, text
    return last, rows[last].text
