"""Knows a greeting or a signature, which are the only lines that an answer may pass over."""

import re
from collections.abc import Iterator, Sequence

from pbem.engine.game import AnyGame
from pbem.engine.reading import Line, squash

_NAMES = r"(?:[\s,]+(?:(?-i:[A-Z])[\w.'-]*|all|there|everyone|folks|guys|mate|boss|ref)){0,3}"
_GREETING = re.compile(
    rf"(?:hi|hiya|hey|hello|dear|(?:good )?(?:morning|afternoon|evening)){_NAMES}\W*", re.IGNORECASE
)
_SIGN_OFF = re.compile(
    r"(?:(?:many )?thanks(?: a lot| again)?|thank you|thx|ta|cheers|yours(?: \w+ly)?|sincerely"
    rf"|(?:(?:best|kind|warm) )?(?:regards|wishes)|(?:all the )?best|good luck|bye){_NAMES}\W*",
    re.IGNORECASE,
)
_FROM_AN_APP = re.compile(
    r"(?:sent (?:from|with|via|using) |get outlook for |envoy. de mon |von meinem |enviado desde )"
    r"[^=:,]{1,60}",
    re.IGNORECASE,
)
_DELIMITER = re.compile(r"--|_{2,}")
_SMALL_PRINT = re.compile(r"\b(?:confidential|intended recipient|disclaimer)\b", re.IGNORECASE)
_NAME = re.compile(r"[-~ ]*(?:[^\W\d_a-z][\w.'-]*[ ,]*){1,4}")
_CONTACT = re.compile(r"(?:\w{1,9}[.:] ?)?(?:\S+@\S+|https?://\S+|www\.\S+|\+?[\d ().-]{9,})")
_POSTSCRIPT = re.compile(r"\W*(?:(?:p\.? ?)+s|btw|n\.?b)\b", re.IGNORECASE)
_IN_NO_SIGNATURE = re.compile(
    r"\b(?:i'(?:m|ll)|we'(?:re|ll)|don'?t|no [a-z]{3,}|away|deadline"
    r"|(?:this|next) (?:week|round))\b",
    re.IGNORECASE,
)
_SHOUTED = re.compile(r"\W*[A-Z]{4,}\b")


def is_signature(line: Line, signed: str = "") -> bool:
    """Whether this line begins the end of a mail. `signed` is the name in its From line."""
    text = line.text.strip()
    is_a_name = bool(text) and _is_one_of(text, [signed])
    return is_a_name or any(one.fullmatch(text) for one in (_SIGN_OFF, _FROM_AN_APP, _DELIMITER))


def without_chat(
    lines: Sequence[Line], names: Sequence[str], game: AnyGame | None
) -> Iterator[Line]:
    """The lines that are not plainly a greeting, a signature or one of the sender's `names`."""
    has_signed_off, block_ends_at = False, 0  # a block runs on for as long as its lines adjoin
    for line in lines:
        text = line.text.strip()
        is_in_block = 0 < line.number <= block_ends_at
        if _DELIMITER.fullmatch(text) or _SMALL_PRINT.search(text) or (is_in_block and text):
            is_in_block, block_ends_at = True, line.number + 1
        if _POSTSCRIPT.match(text):
            has_signed_off, is_in_block, block_ends_at = False, False, 0
        if not squash(text) or _is_one_of(text, names) or _FROM_AN_APP.fullmatch(text):
            continue
        is_closing = _SIGN_OFF.fullmatch(text)
        has_signed_off |= bool(is_closing)
        is_signed = has_signed_off and (_could_sign(text, names) or _CONTACT.fullmatch(text))
        looks_like_chat = is_closing or is_signed or is_in_block or _GREETING.fullmatch(text)
        if not looks_like_chat or _might_be_meant(text, game):
            yield line


def _is_one_of(text: str, names: Sequence[str]) -> bool:
    """Whether it is one of these names, or the first word of one."""
    forms = (form for name in names for form in (name, *re.split(r"[\s._]+", name)[:1]))
    return squash(text) in filter(None, map(squash, forms))


def _could_sign(text: str, names: Sequence[str]) -> bool:
    """Whether it is shaped like a name, and is one word, or has an initial or a word of `names`."""
    words, known = [squash(word) for word in text.split()], squash(" ".join(names))
    is_theirs = (
        not names
        or len(words) == 1
        or any(len(w) == 1 or (len(w) > 2 and w in known) for w in words)
    )
    return is_theirs and bool(_NAME.fullmatch(text))


def _might_be_meant(text: str, game: AnyGame | None) -> bool:
    is_pointed = (
        _SHOUTED.match(text) and not _SIGN_OFF.fullmatch(text)
    ) or _IN_NO_SIGNATURE.search(text)
    is_meant = is_pointed and not _SMALL_PRINT.search(text)
    return bool(is_meant or "=" in text or (game and game.might_be_order(text)))
