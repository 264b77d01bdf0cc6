"""Bytes to characters, when the label is missing, unknown or wrong."""

import codecs
import re
from functools import lru_cache

from pbem.engine.refusal import Refusal

_SAMPLE_BYTES = 16_384

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_ALIASES = {"windows-874": "cp874", "windows-31j": "cp932", "unicode-1-1-utf-7": "utf-7"}
_SUPERSETS = {  # what mail apps mean by the narrower name
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "euc_kr": "cp949",
    "shift_jis": "cp932",
    "iso2022_jp": "iso2022_jp_ext",
}
_SEVEN_BIT = ("iso2022", "utf-7", "hz")
_CHARSETS = (*_SEVEN_BIT, "cp", "iso8859", "koi8", "mac", "gb", "big5", "euc", "shift", "tis")
_FAR_FROM_LATIN = ["cp1251", "koi8_r", "cp1253", "cp1255", "cp1256", "cp874"]
_FAR_FROM_LATIN += ["gb18030", "cp950", "cp932", "euc_jp", "cp949"]

_ASCII = bytes(range(48, 58)) + bytes(range(65, 91))
_STRAY_BYTES = {0xDC00 + n: bytes([n]).decode("cp1252", "replace") for n in range(128, 256)}
_UNLIKELY_IN_THE_WEST = re.compile(
    r"[^\x00-\x7f\xa0À-ÏÑ-ÖØ-Üß-ïñ-öø-üœ‘’“”„–—…•€£«»°¡¿©®½]"
    r"|[a-z][À-Ü]|[a-z][„“”…][a-z]|\d ?[À-ü] ?\d"
)


def decode(data: bytes, charset: str | None = None) -> str:
    """The text most likely meant. What the bytes show outweighs what `charset` says."""
    text = _by_evidence(data, charset)
    return _guess(data) if text is None else text


def decode_header(data: bytes, charset: str | None = None) -> str:
    """As `decode`, for the few bytes of a header, which are too few to guess from."""
    text = _by_evidence(data, charset)
    return _mended_utf8(data) if text is None else text


def _by_evidence(data: bytes, charset: str | None) -> str | None:
    if not charset and data.isascii() and b"\0" not in data and b"\x1b" not in data:
        return data.decode()
    if wide := wide_encoding(data):
        return data.decode(wide, "replace").removeprefix("\ufeff")
    if data.startswith(codecs.BOM_UTF8):
        return _mended_utf8(data.removeprefix(codecs.BOM_UTF8))
    labelled = _codec(charset or "")
    if data.isascii():
        return _seven_bit(data, labelled)
    for codec in filter(None, ["utf-8", labelled]):
        try:
            return data.decode(codec)
        except UnicodeError:
            continue
    if labelled and not labelled.startswith(_SEVEN_BIT):
        text = data.decode(labelled, "replace")
        if _is_mostly_sound(text):
            return text
    return None


def wide_encoding(data: bytes) -> str | None:
    """UTF-16 or UTF-32, known by its mark or by where its zero bytes fall."""
    for mark, codec in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return codec
    sample = data[:_SAMPLE_BYTES]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) * 8 <= len(sample) or min(even, odd) * 4 > max(even, odd):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


@lru_cache(maxsize=64)
def _codec(label: str) -> str | None:
    """Python's name for a legacy charset. ASCII and UTF-8 need no label."""
    label = label[:40].strip(" \"'").lower()
    label = _ALIASES.get(label) or re.sub(r"^x-|-[ie]$", "", label)
    try:
        name = codecs.lookup(label).name
        if not name.startswith(_CHARSETS) or _ASCII.decode(name) != _ASCII.decode():
            return None
    except (LookupError, ValueError):
        return None
    return _SUPERSETS.get(name, name)


def _seven_bit(data: bytes, labelled: str | None) -> str:
    if labelled and labelled.startswith(_SEVEN_BIT):
        codec = labelled
    else:
        codec = "iso2022_jp_ext" if b"\x1b$B" in data else "ascii"
    try:
        return data.decode(codec, "replace")
    except RuntimeError:  # the ISO 2022 codecs give up on some escape sequences
        return data.decode("ascii")


def _is_mostly_sound(text: str) -> bool:
    foreign = len(text) - len(text.encode("ascii", "ignore"))
    return text.count("\ufffd") * 2 <= foreign


def _mended_utf8(data: bytes) -> str:
    """UTF-8 into which some Windows text was pasted."""
    return data.decode("utf-8", "surrogateescape").translate(_STRAY_BYTES)


def _guess(data: bytes) -> str:
    sample = b"\n".join(line for line in data.splitlines() if not line.isascii())[:_SAMPLE_BYTES]
    if _is_mostly_sound(sample.decode("utf-8", "replace")):
        return _mended_utf8(data)
    western = min(["cp1252", "mac_roman", "cp850"], key=lambda codec: _oddities(sample, codec))
    if re.search(rb"[\x80-\x9f\xa1-\xff]{4}", sample):
        from charset_normalizer import from_bytes

        if best := from_bytes(sample, cp_isolation=_FAR_FROM_LATIN).best():
            return data.decode(best.encoding, "replace")
    return data.decode(western, "replace")


def _oddities(sample: bytes, codec: str) -> int:
    return len(_UNLIKELY_IN_THE_WEST.findall(sample.decode(codec, "replace")))


decode_mail = decode


def decode_utf8(data: bytes, source: object) -> str:
    """The text of settings or a password, where a wrong guess would be hard to find."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal(f"{source} is not UTF-8 text. Save it as UTF-8, and try again.") from None
