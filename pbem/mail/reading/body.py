"""The text of a message, sorted by who wrote it."""

import re
from collections.abc import Collection
from functools import cache

from pbem.engine.reading import Line, squash
from pbem.mail.incoming import Body
from pbem.mail.reading import subjects
from pbem.mail.reading.charsets import decode
from pbem.mail.reading.contents import Contents, Text, unpack
from pbem.mail.reading.heading import recipients_of
from pbem.mail.reading.limits import TEXT
from pbem.mail.reading.markup import html_as_text
from pbem.mail.reading.plain_text import single_spaced, unflowed, without_cell_padding
from pbem.mail.reading.quotes import Sorted, sort_rows
from pbem.mail.reading.rows import Row, begins_like_an_order, mark_tails, rows_of
from pbem.mail.reading.tags import tags_and_text

_META_CHARSET = re.compile(rb"""charset=["']?([\w-]+)""", re.IGNORECASE)
_LINES_COMPARED = 20


def read_body(raw: bytes) -> Body:
    """Raises `TooBig` past a limit. Attached files are numbered on from the last line above."""
    message, contents = unpack(raw)
    subject = message.headers.text("subject")
    is_forward = bool(subjects.FORWARD.match(subject))
    answers = is_forward or bool(subjects.REPLY.match(subject)) or "in-reply-to" in message.headers
    text = _read_text(contents, recipients_of(message.headers), expects_quote=answers)
    files_came_along = is_forward and bool(text.quoted) and not text.returned
    for file in map(_read_file, contents.files):
        _append(text, file, as_quote=files_came_along)
    for mail in contents.forwarded:
        _append_forwarded(text, mail)
    return Body(tuple(text.own), tuple(text.quoted), tuple(text.returned), tuple(contents.unread))


def read_text_file(data: bytes) -> list[Line]:
    """The lines of a saved file that would count if it were attached to a mail."""
    TEXT.check(len(data))
    return sort_rows(rows_of(decode(data))).own


def _append(text: Sorted, more: Sorted, *, as_quote: bool) -> None:
    if as_quote:
        text.quoted.extend(line.text for line in more.own)
    elif more.own:
        above = text.own[-1].number + 1 if text.own else 0
        text.own.extend([Line(above, "")] if above else [])
        text.own.extend(Line(above + line.number, line.text) for line in more.own)
    text.quoted.extend(more.quoted)
    text.returned.extend(more.returned)


def _append_forwarded(text: Sorted, mail: Contents) -> None:
    for more in [_read_text(mail, (), expects_quote=True), *map(_read_file, mail.files)]:
        _append(text, more, as_quote=True)
    for inner in mail.forwarded:
        _append_forwarded(text, inner)


def _read_file(file: Text) -> Sorted:
    text = decode(file.data, file.part.parameter("charset"))
    if file.part.kind == "text/csv" or file.part.filename.lower().endswith(".csv"):
        text = without_cell_padding(text)
    return sort_rows(rows_of(text))


def _read_text(contents: Contents, league: Collection[str], *, expects_quote: bool) -> Sorted:
    """The HTML is what the writer saw, and shows quotes best, so it is read if it is all there."""
    if contents.rich == contents.plain:
        return sort_rows(_rows(contents.plain, expects_quote), league)
    plain = cache(lambda: sort_rows(_rows(contents.plain, expects_quote), league))
    rich = sort_rows(_rows(contents.rich, expects_quote or bool(plain().quoted)), league)
    has_orders = any(begins_like_an_order(line.text) for line in rich.own)
    return rich if has_orders or not _is_missing_words(rich, contents.rich, plain()) else plain()


def _is_missing_words(rich: Sorted, sources: list[Text], plain: Sorted) -> bool:
    """Whether the HTML is empty or a stand-in: the plain part has words that are nowhere in it."""
    typed = [line.text for line in plain.own if line.text]
    if rich.own:
        typed = list(filter(begins_like_an_order, typed))
    if not typed:
        return False
    pieces = (piece for source in sources for piece in tags_and_text(_decoded(source)))
    everything = squash("".join(piece for piece in pieces if isinstance(piece, str)))
    missing = [squash(line) not in everything for line in typed[:_LINES_COMPARED]]
    return sum(missing) * 2 > len(missing)


def _rows(texts: list[Text], expects_quote: bool) -> list[Row]:
    rows: list[Row] = []
    for text in texts:
        first = rows[-1].number + 1 if rows else 1
        if text.is_html:
            rows += rows_of(html_as_text(_decoded(text), expects_quote=expects_quote), first)
        else:
            rows += _plain_rows(text, first)
    return rows


def _plain_rows(text: Text, first: int) -> list[Row]:
    if text.part.parameter("format").lower() == "flowed":
        delete_space = text.part.parameter("delsp").lower() == "yes"
        rows = rows_of(unflowed(_decoded(text), delete_space=delete_space), first)
    else:
        rows = rows_of(single_spaced(_decoded(text)), first)
    mark_tails(rows)
    return rows


def _decoded(text: Text) -> str:
    charset = text.part.parameter("charset")
    if text.is_html and not charset and (meta := _META_CHARSET.search(text.data, 0, 2000)):
        charset = meta[1].decode()
    return decode(text.data, charset)
