"""Bytes to text: one library call for each place that bytes come from."""

import webencodings

from pbem.engine.refusal import Refusal

_FILE_ENCODINGS = ("utf-8", "windows-1252", "latin-1")  # tried in turn, unless there is a BOM


def decode_mail(data: bytes, label: str | None = None) -> str:
    """The text of a part or a header, in the charset that its label names.

    No label, an unknown one and `us-ascii`, which is MIME's word for no label, all mean UTF-8.
    """
    encoding = label and label.lower() != "us-ascii" and webencodings.lookup(label)
    return str(webencodings.decode(data, encoding or webencodings.UTF8)[0])


def decode_file(data: bytes) -> str:
    """The text of a file that an editor or Excel saved as UTF-8, UTF-16 or Windows-1252."""
    from bs4.dammit import UnicodeDammit  # slow to import, and few runs need it

    return (data and UnicodeDammit(data, user_encodings=_FILE_ENCODINGS).unicode_markup) or ""


def decode_utf8(data: bytes, source: object) -> str:
    """The text of settings or a password, where a wrong guess would be hard to find."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal(f"{source} is not UTF-8 text. Save it as UTF-8, and try again.") from None
