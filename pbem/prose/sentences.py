"""Cuts a mail's lines into sentences, and leaves out the names of who wrote it and to whom."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pbem.prose.lexicon import Lexicon
from pbem.prose.words import Word

_BULLET = re.compile(r"\s*(?:[-*•·]+\s|\(?\d{1,2}[.)]\s+(?=\D))")
_SENTENCE_END = re.compile(
    r"(?:(?<=[!?])|(?<= period)|(?<= full stop)"
    r"|(?<=\.)(?<!\.\.)(?<!\bvs\.)(?<!\bv\.)(?<!\bt\.o\.)(?<!\bp\.s\.))"
    r"(?!(?<=\bno\.) \d)\s+",
    re.IGNORECASE,
)
_ENUMERATED = re.compile(r"(?<![\w-])1[.)] [^\d].{0,80} 2[.)] [^\d]")
_ENUMERATOR = re.compile(r"(?<![\w-])\d{1,2}[.)](?= [^\d])")
_LONGEST_NAME_LIKE_A_TYPO = 5  # letters, as "Ruth" is like "rush"
_WRAPS_FROM = 60  # characters; a mail app may have broken a line this long


class Line(NamedTuple):
    number: int
    text: str


class Sentence(NamedTuple):
    text: str
    lines: tuple[int, ...]
    words: Sequence[Word]


def sentences_of(lines: Sequence[Line], lexicon: Lexicon) -> Iterator[Sentence]:
    for text, numbers in _unwrapped(lines):
        start = 0
        for end in [*(gap.end() for gap in _SENTENCE_END.finditer(text)), len(text)]:
            if sentence := text[start:end].strip():
                own = tuple(dict.fromkeys(numbers[start:end]))
                yield Sentence(sentence, own, lexicon.words(sentence))
            start = end


def _unwrapped(lines: Sequence[Line]) -> Iterator[tuple[str, list[int]]]:
    """Yields each line without its bullet, joined to any wrapped end, and each character's line."""
    text, numbers, wraps = "", list[int](), False
    for line in lines:
        bullet = _BULLET.match(line.text)
        own = line.text[bullet.end() if bullet else 0 :].strip()
        if _ENUMERATED.search(line.text):  # "1. Hob 2. Tam"
            own = _ENUMERATOR.sub(",", own)
        if text and not (wraps and own and not bullet and line.number == numbers[-1] + 1):
            yield text, numbers
            text, numbers = "", []
        if own:
            text += f"{own} "
            numbers += [line.number] * (len(own) + 1)
        wraps = len(line.text) >= _WRAPS_FROM
    if text:
        yield text, numbers


def _may_be_a_name(word: Word) -> bool:
    is_long_typo = word.means("VALUE", "KEY") and len(word.typed) > _LONGEST_NAME_LIKE_A_TYPO
    is_strange = word.is_unknown or (word.is_guess and not is_long_typo)
    return is_strange and word.typed.istitle()


def is_a_name(words: Sequence[Word]) -> bool:
    """Whether a sentence is such as "Sam Jones"."""
    named = [word for word in words if not word.means("PAUSE", "FILLER")]
    return 0 < len(named) <= 2 and all(map(_may_be_a_name, named))


def without_names(words: Sequence[Word]) -> list[Word]:
    """Leaves out a signature, and the name after "Hi" or "Cheers"."""
    kept: list[Word] = []
    may_be_name = is_a_name(words) and words[-1].typed[-1:].isalpha()
    for word in words:
        if word.means("SIGNATURE"):
            break
        if not (may_be_name and _may_be_a_name(word)):
            kept.append(word)
            may_be_name = word.means("CHAT") or (may_be_name and word.means("PAUSE", "FILLER"))
    return kept
