"""Knows a greeting or a signature, which are the only lines that an answer may pass over."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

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
_HELLO = re.compile(
    r"^\W*(?:hi|hiya|hey|hello|dear|(?:good )?(?:morning|afternoon|evening))\b"
    r"(?:(?: (?:(?-i:[A-Z])[\w']+|all|there|everyone|commish|ref)){1,2} ?(?:[,!.-]|$))?",
    re.IGNORECASE,
)
_GOODBYE = re.compile(
    r"\b(?:(?:many )?thanks|thank you|cheers|(?:(?:best|kind) )?regards)"
    r"(?:,? (?-i:[A-Z][a-z]+))?\W*$",
    re.IGNORECASE,
)
_EMOJI = re.compile(r"[\u2600-\u27bf\U0001f300-\U0001faff]")
_SKIN_TONES = set(map(chr, range(0x1F3FB, 0x1F400)))
_SHOUTED = re.compile(r"\W*[A-Z]{4,}\b")


def is_signature(line: Line, signed: str = "") -> bool:
    """Whether this line begins the end of a mail. `signed` is the name in its From line."""
    text = line.text.strip()
    is_a_name = bool(text) and _is_one_of(text, [signed])
    return is_a_name or any(one.fullmatch(text) for one in (_SIGN_OFF, _FROM_AN_APP, _DELIMITER))


def is_greeting(line: Line) -> bool:
    return bool(_GREETING.fullmatch(line.text.strip()))


def without_salutations(text: str) -> str:
    """A sentence without its "Hi Bob," and its "cheers, Ann"."""
    return _GOODBYE.sub("", _HELLO.sub("", text))


def above_the_signature(lines: Sequence[Line]) -> Iterator[Line]:
    """Leaves out what may stand under every mail: a block under "--", or a title under a name."""
    has_signed_off = is_in_block = False
    for line in lines:
        text = line.text.strip()
        is_in_block = (is_in_block or bool(_DELIMITER.fullmatch(text))) and not _POSTSCRIPT.match(
            text
        )
        if not is_in_block and not (has_signed_off and text.istitle()):
            yield line
        has_signed_off |= is_signature(line)


def emoji_alone(lines: Sequence[Line]) -> list[str]:
    """The emoji of a mail that has no words but a signature's."""
    above = list(takewhile(lambda line: not is_signature(line), lines))
    if any(squash(line.text) for line in above) or any(without_chat(lines, [], None)):
        return []
    return [emoji for line in above for emoji in _EMOJI.findall(line.text)]


def is_thumbs_up(lines: Sequence[Line]) -> bool:
    return set(emoji_alone(lines)) - _SKIN_TONES == {"\N{THUMBS UP SIGN}"}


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
