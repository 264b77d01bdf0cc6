"""A reaction is a mail that an app writes when its reader taps an emoji."""

import json
import re
from collections.abc import Sequence

from pbem.engine.reading import Line
from pbem.mail.reading.contents import Contents
from pbem.mail.reading.rows import begins_like_an_order

THUMBS_UP, ANY_OTHER = "\N{THUMBS UP SIGN}", "\N{WHITE SMILING FACE}"

_MOST_LINES = 3  # that an app writes for readers that can't show a reaction
_IN_WORDS = re.compile(r".{0,100} reacted (?:to your message|via Gmail)\W*(?:<?https?://\S+)?")
_LIKED = re.compile(rf"\s*(?:\[like\]|like\b|{THUMBS_UP})")


def reaction_in(contents: Contents, own: Sequence[Line]) -> str:
    """The emoji, if that is all the mail is. Gmail has a part for it, and Outlook only words."""
    typed = [line.text.strip() for line in own if line.text.strip()]
    if len(typed) > _MOST_LINES or any(
        begins_like_an_order(x) for x in typed if not _IN_WORDS.fullmatch(x)
    ):
        return ""
    if contents.reaction is not None:
        return THUMBS_UP if _emoji_of(contents.reaction).startswith(THUMBS_UP) else ANY_OTHER
    if not any(map(_IN_WORDS.fullmatch, typed)) or any(
        len(x.split()) > 1 for x in typed if not _IN_WORDS.fullmatch(x)
    ):
        return ""
    openings = (*typed[:1], *(text.decode()[:100] for text in contents.plain[:1]))
    return THUMBS_UP if any(map(_LIKED.match, openings)) else ANY_OTHER


def _emoji_of(part: bytes) -> str:
    try:
        return str(json.loads(part[:500])["emoji"])
    except (ValueError, KeyError, TypeError):
        return ""
