"""Undoing the encodings that carry bytes through mail: base64, quoted-printable, encoded words."""

import binascii
import re

from pbem.mail.reading.charsets import decode_header

_BASE64 = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_NOT_BASE64 = bytes(set(range(256)) - set(_BASE64))
_STARTS_AS_BASE64 = re.compile(rb"\s{0,99}[A-Za-z0-9+/=]+(?:[ \t]{0,9}(?:[\r\n]|\Z)|(?<=.{40}))")
_ENCODED_WORD = re.compile(r"=\?([^?\s*]*)[^?\s]{0,20}\?([bq])\?([^?]*)\?=", re.IGNORECASE)


def undo_transfer(data: bytes, encoding: str) -> bytes:
    if encoding == "base64" and _STARTS_AS_BASE64.match(data[:200]):
        return _from_base64(data)
    if encoding == "quoted-printable":
        return binascii.a2b_qp(data.replace(b"= \r\n", b"").replace(b"= \n", b""))
    return data


def _from_base64(data: bytes) -> bytes:
    """Forgives bad padding, pieces encoded one by one, and a footer added underneath."""
    data = data.partition(b"\n--")[0].partition(b"\n__")[0]
    pieces = []
    for piece in data.split(b"=", 10 + len(data) // 100):
        digits = piece.translate(None, _NOT_BASE64)
        pieces.append(
            binascii.a2b_base64((digits[:-1] if len(digits) % 4 == 1 else digits) + b"==")
        )
    return b"".join(pieces)


def decode_words(value: str) -> str:
    """A header with its `=?utf-8?q?...?=` words decoded, on one printable line."""
    runs: list[tuple[str | None, bytes]] = []  # a character may be split between two words
    position = 0
    for word in _ENCODED_WORD.finditer(value):
        between, position = value[position : word.start()], word.end()
        if between.strip() or not runs:
            runs.append((None, between.encode(errors="replace")))
        charset, data = word[1].lower(), word[3].encode(errors="replace")
        data = _from_base64(data) if word[2] in "bB" else binascii.a2b_qp(data, header=True)
        runs.append((charset, runs.pop()[1] + data if runs[-1][0] == charset else data))
    return one_line(
        "".join(decode_header(data, charset) for charset, data in runs) + value[position:]
    )


def one_line(text: str) -> str:
    text = " ".join(text.split())
    return text if text.isprintable() else "".join(filter(str.isprintable, text))
