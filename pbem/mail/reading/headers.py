"""The block of headers at the top of a message or of one of its parts."""

import codecs
import re
from itertools import islice
from urllib.parse import unquote_to_bytes

from pbem.mail.reading.charsets import decode_header, wide_encoding
from pbem.mail.reading.limits import MAX_TEXT_BYTES
from pbem.mail.reading.transfer import decode_words

_LONGEST_VALUE = 4000
_MOST_HEADERS = 5000

_NAME = rb"(?!--)[!-9;-~]{1,100}[ \t]{0,9}:"
_FIELD = re.compile(rb"^(" + _NAME + rb")(.*(?:\n[ \t].*)*)", re.MULTILINE)
_STARTS_FIELD = re.compile(_NAME)
# One line that is no header is taken for a badly folded one, if headers go on under it.
_END = re.compile(rb"\n(?![ \t]|" + _NAME + rb"|(?!--)[^\r\n]+\r?\n" + _NAME + rb")")
_PREAMBLE = re.compile(rb"(?:\xef\xbb\xbf)?\s{0,2000}(?:>?From [^\n:][^\n]{0,998}\n)?")
_PARAMETER = re.compile(
    r"""[;\s]([\w-]+)(\*\d{1,3})?(\*)?\s*=\s*(?:"((?:\\.|[^"\\])*)"?|([^;]*?)(?=;|\s[\w-]+=|$))"""
)
_END_OF_WORD = re.compile(r"[\s;(,]")
_TRANSPORT = {"received", "return-path", "message-id", "mime-version", "content-type"}


class Headers:
    """Headers by their names in lower case. Values are unfolded, and the first is the topmost."""

    def __init__(self, block: bytes) -> None:
        self._values: dict[str, list[bytes]] = {}
        fields = _FIELD.finditer(block)
        for field in islice(fields, _MOST_HEADERS):
            self._values.setdefault(field[1].decode().rstrip(": \t").lower(), []).append(field[2])
        self._is_cut_short = any(fields)

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def whole(self, name: str) -> str:
        return _unfolded(self._values.get(name, [b""])[0])

    def first(self, name: str) -> str:
        return _unfolded(self._values[name][0][:_LONGEST_VALUE]) if name in self._values else ""

    def only(self, name: str) -> str:
        """A header that must come once, if we can be sure that it does."""
        values = self._values.get(name, [])
        is_sure = len(values) == 1 and len(values[0]) <= _LONGEST_VALUE and not self._is_cut_short
        return self.first(name) if is_sure else ""

    def joined(self, name: str) -> str:
        """Every header of this name, as one list."""
        return _unfolded(b",".join(self._values.get(name, []))[: 10 * _LONGEST_VALUE])

    def text(self, name: str) -> str:
        return decode_words(self.first(name))

    def keyword(self, name: str) -> str:
        """A header's first word, such as the `text/plain` of a Content-Type."""
        if name not in self._values:
            return ""
        return _END_OF_WORD.split(self.first(name), maxsplit=1)[0].strip('"').lower()

    def parameter(self, name: str, wanted: str) -> str:
        """The value of a `; wanted=value`, which may come in encoded pieces (RFC 2231)."""
        if wanted not in (header := self.first(name)).lower():
            return ""
        whole, pieces, charset = "", [], None
        for key, piece, encoded, quoted, bare in _PARAMETER.findall(header):
            if key.lower() != wanted:
                continue
            value = re.sub(r"\\(.)", r"\1", quoted) or bare.strip()
            if encoded and value.count("'") >= 2:
                charset, _, value = value.split("'", 2)
            if encoded or piece:
                data = value.encode(errors="replace")
                pieces.append(unquote_to_bytes(data) if encoded else data)
            else:
                whole = whole or value
        return decode_header(b"".join(pieces), charset) or whole


def _unfolded(value: bytes) -> str:
    return " ".join(decode_header(value).split()) if value else ""


def split_headers(raw: bytes, start: int = 0) -> tuple[Headers, int]:
    """The headers that begin at `start`, and where their body begins.

    Reading stops just past the limit on text.
    """
    end = start
    if _STARTS_FIELD.match(raw, start):
        furthest = min(len(raw), start + MAX_TEXT_BYTES + 1000)
        last = _END.search(raw, start, furthest)
        end = last.end() if last else furthest
    gap = next((len(gap) for gap in (b"\r\n", b"\n") if raw.startswith(gap, end)), 0)
    return Headers(raw[start:end]), end + gap


def as_sent(raw: bytes) -> bytes:
    """A message without what saving it added: a mailbox's From line, an editor's encoding."""
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raw = raw.decode(wide_encoding(raw) or "utf-16", "replace").encode()
    if b"\r" in raw[:2000] and b"\n" not in raw[:2000]:
        raw = raw.replace(b"\r", b"\n")
    preamble = _PREAMBLE.match(raw)
    return raw[preamble.end() if preamble else 0 :]


def top_headers(raw: bytes) -> tuple[Headers, bytes]:
    """A message's own headers, and the first of its body."""
    top = as_sent(raw[: 2 * MAX_TEXT_BYTES])
    headers, body = split_headers(top)
    return headers, top[body : body + 65_536]


def looks_like_mail(data: bytes) -> bool:
    """Whether a file is a whole message, rather than lines such as "TEAM: x"."""
    headers, _ = top_headers(data)
    signs = sum(name in headers for name in _TRANSPORT)
    if "@" in headers.first("from"):
        return signs > 0 or any(name in headers for name in ("to", "subject", "date"))
    return signs > 1 or (signs > 0 and "subject" in headers)
