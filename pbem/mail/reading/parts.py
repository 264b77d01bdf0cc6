"""A message, or one of its MIME parts, whose headers can be asked for without ever raising."""

import re
from collections import defaultdict
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from functools import cached_property
from typing import Any, cast

from pbem.mail.reading.charsets import decode_mail
from pbem.mail.reading.limits import LEVELS, PARTS, Tally

MAIL_TYPES = ("message/rfc822", "message/global")

MAX_HEADER_BYTES = 100_000
_LONGEST_VALUE = 2000  # `email` takes quadratic time over encoded words,
_LONGEST_PARAMETERS = 800  # and over these, in every part
_END_OF_WORD = re.compile(r"[\s;(,]")


class Part(Message):
    """A MIME part. Its headers are asked for in lower case, and come back unfolded."""

    def __init__(self, tally: Tally, level: int = 0) -> None:
        super().__init__()
        self.level = level
        self._tally = tally
        self._values: defaultdict[str, list[str]] = defaultdict(list)

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def every(self, name: str) -> list[str]:
        """All the headers of this name, topmost first, and not cut as short as by `first`."""
        return [" ".join(value.split()) for value in self._values.get(name, ())]

    def first(self, name: str) -> str:
        return " ".join(self._values[name][0][:_LONGEST_VALUE].split()) if name in self else ""

    def keyword(self, name: str) -> str:
        """A header's first word, such as the `text/plain` of a Content-Type."""
        value = self.first(name)
        return value and _END_OF_WORD.split(value, maxsplit=1)[0].strip('"').lower()

    def parameter(self, name: str, header: str = "content-type") -> str:
        """The value of a `; name=value` in a header, or ""."""
        if name not in self.first(header).lower():
            return ""
        try:
            value = self.get_param(name, "", header)
        except (TypeError, ValueError):  # RFC 2231 pieces that don't fit together
            return ""
        if isinstance(value, tuple):
            return decode_mail(value[2].encode("raw-unicode-escape"), value[0])
        return value

    @cached_property
    def kind(self) -> str:
        """The content type, such as "text/plain"."""
        kind = self.keyword("content-type")
        return kind if "/" in kind else self.get_default_type()

    @cached_property
    def filename(self) -> str:
        name = self.parameter("filename", "content-disposition") or self.parameter("name")
        return decode_words(name)

    @property
    def children(self) -> list["Part"]:
        return cast(list[Part], self.get_payload()) if self.is_multipart() else []

    def content(self) -> bytes:
        """The body, with any base64 or quoted-printable undone."""
        return cast(bytes | None, self.get_payload(decode=True)) or b""

    # What the parser calls

    def set_raw(self, name: str, value: str) -> None:
        """Keep a header. `Message` itself gets only the first of the three that it acts on."""
        name, value = name.lower(), value[:MAX_HEADER_BYTES]
        if not value.isascii():
            value = decode_mail(value.encode("ascii", "surrogateescape"))
        self._values[name].append(value)
        if len(self._values[name]) > 1:
            return
        if name == "content-transfer-encoding":
            self[name] = self.keyword(name)
        elif name in ("content-type", "content-disposition"):
            self[name] = self.first(name)[:_LONGEST_PARAMETERS]

    def attach(self, payload: Any) -> None:
        """Add a child, and stop the parser if that is one too many or too deep."""
        payload.level = self.level + 1
        LEVELS.check(payload.level)
        self._tally.add(PARTS, 1)
        super().attach(payload)

    def get_content_type(self) -> str:
        """The type by which the parser opens a part. It can't open a report or an encoded mail."""
        is_encoded = self.get("content-transfer-encoding") in ("base64", "quoted-printable")
        if self.kind.startswith("message/") and (is_encoded or self.kind not in MAIL_TYPES):
            return "application/octet-stream"
        return self.kind

    def get_boundary(self, failobj: Any = None) -> Any:
        return self.parameter("boundary").strip()[:200] or failobj


def decode_words(value: str) -> str:
    """A header's value with its `=?utf-8?q?...?=` words decoded, on one printable line."""
    try:
        pieces = decode_header(value)
    except HeaderParseError:
        return one_line(value)
    return one_line("".join(_decode_piece(*piece) for piece in pieces))


def _decode_piece(piece: str | bytes, label: str | None) -> str:
    if isinstance(piece, str):
        return piece
    return decode_mail(piece, label) if label else piece.decode("raw-unicode-escape", "replace")


def one_line(text: str) -> str:
    text = " ".join(text.split())
    return text if text.isprintable() else "".join(filter(str.isprintable, text))
