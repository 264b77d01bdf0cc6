"""Text parts as 7-bit MIME, which the standard `email` package builds thirty times slower."""

import secrets
from base64 import encodebytes
from binascii import b2a_qp
from collections.abc import Mapping, Sequence
from email.utils import encode_rfc2231, quote

_LONGEST_LINE = 78


def with_headers(headers: Mapping[str, str], part: bytes) -> bytes:
    """Values must be ASCII, and folded already. Lines end in LF throughout this module."""
    return "".join(f"{name}: {value}\n" for name, value in headers.items()).encode("ascii") + part


def text_part(content: str, subtype: str) -> bytes:
    lines = content.encode(errors="replace").splitlines()
    data = b"\n".join(lines) + b"\n"
    if data.isascii() and max(map(len, lines), default=0) <= _LONGEST_LINE:
        return _leaf(subtype, "7bit", data)
    return _leaf(subtype, "quoted-printable", b2a_qp(data))


def attachment(filename: str, subtype: str, content: str) -> bytes:
    is_plain = filename.isascii() and filename.isprintable()
    name = f'="{quote(filename)}"' if is_plain else f"*={encode_rfc2231(filename, 'utf-8')}"
    data = b"".join(line + b"\r\n" for line in content.encode(errors="replace").splitlines())
    part = _leaf(subtype, "base64", encodebytes(data))
    return with_headers({"Content-Disposition": f"attachment; filename{name}"}, part)


def multipart(subtype: str, parts: Sequence[bytes]) -> bytes:
    """A single part needs nothing around it."""
    if len(parts) == 1:
        return parts[0]
    boundary = f"=_{secrets.token_hex(12)}"
    delimiter = f"\n--{boundary}".encode()
    body = b"".join(delimiter + b"\n" + part for part in parts) + delimiter + b"--\n"
    return with_headers({"Content-Type": f'multipart/{subtype};\n boundary="{boundary}"'}, body)


def _leaf(subtype: str, encoding: str, body: bytes) -> bytes:
    kind = f'text/{subtype}; charset="utf-8"'
    return with_headers({"Content-Type": kind, "Content-Transfer-Encoding": encoding}, b"\n" + body)
