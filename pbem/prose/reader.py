"""Reads a mail's plain words as changes to the standing orders."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any, Generic

from pbem.prose.certainty import leaves_doubt
from pbem.prose.dialect import Dialect, OrdersT, Unclear
from pbem.prose.discourse import Discourse
from pbem.prose.hints import take_hint
from pbem.prose.instructions import Instruction, Passage
from pbem.prose.lexicon import common_lexicon
from pbem.prose.references import with_repairs, with_senses
from pbem.prose.rulebook import Rulebook
from pbem.prose.sentences import Line, is_a_name, sentences_of, without_names
from pbem.prose.words import any_means

LONGEST_PROSE = 3000  # characters of a mail that are read as plain words
_LONGEST_COURTESY = 40


@dataclass
class Understood(Generic[OrdersT]):
    orders: OrdersT | None = None
    is_guess: bool = False
    taken: set[int] = field(default_factory=set)  # the numbers of the lines
    passed_over: list[Line] = field(default_factory=list)  # the parts of them that were not read


def is_courtesy(text: str) -> bool:
    """Whether a line is such as "Hi Jo," or "Sent from my phone", which is quick to see."""
    if text.startswith("Sent from my ") and len(text.split()) == 4:  # and this needs no lexicon
        return True
    words = common_lexicon().words(text) if len(text) < _LONGEST_COURTESY else []
    if not any_means(words[:1], "CHAT", "SIGNATURE"):
        return False
    return all(word.means("CHAT", "PAUSE", ".", "!") for word in without_names(words))


def read_prose(lines: Sequence[Line], dialect: Dialect[OrdersT]) -> Understood[OrdersT]:
    """The whole orders after the changes. They are a guess unless every word is accounted for."""
    lengths = accumulate(len(line.text) for line in lines)
    within = [line for line, length in zip(lines, lengths, strict=True) if length <= LONGEST_PROSE]
    sentences = with_repairs([with_senses(one) for one in sentences_of(within, dialect.lexicon)])
    discourse = Discourse(dialect)
    passages = discourse.read(dialect.prepared(sentences))
    reading = _carried_out(passages, copy(dialect))
    if (reading.is_guess or reading.orders is None) and take_hint(passages, dialect):
        reading = _carried_out(passages, dialect)
    if reading.orders is None:
        return Understood()
    reading.is_guess |= discourse.is_guess or len(within) < len(lines)
    _account_for_lines(reading, passages)
    return reading


def _carried_out(passages: Sequence[Passage], dialect: Dialect[OrdersT]) -> Understood[OrdersT]:
    """The orders that the instructions make. Any that can't be carried out becomes unread."""
    rulebook = Rulebook(dialect)
    for passage in passages:
        for one in list(passage.instructions):
            try:
                rulebook.carry_out(_settled(one, dialect))
            except Unclear:
                passage.instructions.remove(one)
                passage.unread.append(one.words)
    if not any(passage.instructions for passage in passages):
        return Understood()
    try:
        orders = dialect.orders(rulebook.rules.all)
    except Unclear:
        return Understood()
    is_guess = rulebook.rules.is_guess or dialect.is_guess or leaves_doubt(passages)
    return Understood(orders, is_guess=is_guess)


def _settled(one: Instruction, dialect: Dialect[Any]) -> Instruction:
    """Makes "Wasp unless behind" the default if the next says what else, or else the opposite."""
    if one.has("DEFAULT"):
        return replace(one, tests=[])
    return replace(one, tests=dialect.opposite(one.tests)) if one.has("OTHERWISE") else one


def _account_for_lines(reading: Understood[Any], passages: Sequence[Passage]) -> None:
    """Marks the lines that were read, and passes over the parts of them that were not."""
    for passage in passages:
        if passage.instructions or not (passage.unread or is_a_name(passage.sentence.words)):
            reading.taken.update(passage.sentence.lines)
    for passage in passages:
        text, lines, _ = passage.sentence
        if passage.unread and not reading.taken.isdisjoint(lines):
            reading.taken.update(lines)
            parts = [text[one[0].start : one[-1].end] for one in passage.unread if one]
            for part in parts if passage.instructions and all(parts) else [text]:
                reading.passed_over.append(Line(lines[0], part))
