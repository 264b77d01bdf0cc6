"""Cuts lines into sentences, which may share a line or run over several."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from pbem.engine.reading import Line
from pbem.inbox.chat import is_greeting, is_signature

_WRAPPED_FROM = 55  # characters; a mail app may have broken a line that is this long
_END = re.compile(r"(?<=[.!?])(?<!\b(?:[MD]r|St|vs)\.)(?<!\b[A-Za-z]\.)(?<!\.\.)\s+(?![\d\s])")
_QUALIFIES = re.compile(r"\W*(?:but|except|unless|apart|other than|only|(?:al)?though)\b", re.I)
_CARRIES_ON = re.compile(r"\s*(?:if|until|till|from|in|on|at|with|of|or|after|as|for|to)\b")
_LEFT_HANGING = re.compile(
    r"(?::|\b(?:if|when|unless|that|said|says|not|the|a|my|of|to|was|is|be|and|or|but|were))$",
    re.IGNORECASE,
)
_CONDITION = re.compile(r"\W*(?:if|when|unless|once|until)\b[^?=]*,\s*", re.IGNORECASE)
_LABELLED = re.compile(r"\s*[A-Z][A-Z\d ]+:|.*=")


@dataclass(frozen=True, slots=True, eq=False)
class Sentence:
    pieces: list[Line]

    @property
    def text(self) -> str:
        return "\n".join(piece.text for piece in self.pieces)

    @property
    def line(self) -> Line:
        """All of it, under the number of the line where it begins."""
        return Line(self.pieces[0].number, " ".join(self.text.split()))


def sentences_in(lines: Iterable[Line]) -> list[Sentence]:
    """A "but" or an "unless" belongs to what is before it, even after a full stop."""
    sentences: list[Sentence] = []
    above = Line(-2, "")
    for line in lines:
        for at, text in enumerate(filter(None, _END.split(line.text.strip()))):
            before = sentences[-1].pieces[-1].text if sentences else "?"
            adjoins = bool(at or (above.text.strip() and above.number + 1 == line.number))
            is_qualified = _QUALIFIES.match(text) and not before.endswith("?")
            if adjoins and (is_qualified or (not at and _runs_on(above, line))):
                sentences[-1].pieces.append(Line(line.number, text))
            else:
                sentences.append(Sentence([Line(line.number, text)]))
        above = line
    return sentences


def without(
    lines: Sequence[Line], sentences: Sequence[Sentence], taken: Collection[Sentence]
) -> Iterator[Line]:
    """The lines, less those of their sentences that are taken."""
    cut = {piece.number for sentence in taken for piece in sentence.pieces}
    kept = (piece for one in sentences if one not in taken for piece in one.pieces)
    left = {
        number: " ".join(piece.text for piece in pieces)
        for number, pieces in groupby(kept, key=lambda piece: piece.number)
    }
    for line in lines:
        if line.number not in cut:
            yield line
        elif line.number in left:
            yield Line(line.number, left[line.number])


def is_condition(line: Line) -> bool:
    """Whether it is one that the next line depends on, as "If you hear nothing," is."""
    return line.text.rstrip().endswith(",") and bool(_CONDITION.fullmatch(line.text[:200]))


def _runs_on(above: Line, line: Line) -> bool:
    end = above.text.rstrip()
    if end[-1] in ".!?" or is_greeting(above) or is_signature(above) or is_signature(line):
        return False
    if _LABELLED.match(end) or _LABELLED.match(line.text):
        return False
    return len(end) >= _WRAPPED_FROM or bool(
        _LEFT_HANGING.search(end) or is_condition(above) or _CARRIES_ON.match(line.text)
    )
