"""Guesses at an edit from all that a mail mentions, where its instructions aren't sure."""

from collections.abc import Sequence
from typing import Any

from pbem.prose.dialect import Dialect
from pbem.prose.instructions import Instruction, Passage
from pbem.prose.phrases import with_phrases
from pbem.prose.revisions import ENOUGH, Mentions
from pbem.prose.rules import Rules
from pbem.prose.words import Word, among, any_means

_LONGEST = 20  # sentences; what a longer mail mentions is about too many things


def take_hint(passages: Sequence[Passage], dialect: Dialect[Any]) -> bool:
    """Puts a likely edit in place of the instructions that it explains. Returns whether it did."""
    meant = [word for passage in passages for word in passage.meant]
    if len(passages) > _LONGEST or not meant or any_means(meant, "CANCEL"):
        return False
    for passage in passages:
        if len(passage.meant) < len(passage.sentence.words):
            passage.phrases = with_phrases(passage.sentence.words, dialect.grammar)
    return _take_a_move(passages, dialect) | _take_a_revision(passages, dialect)


def _take_a_move(passages: Sequence[Passage], dialect: Dialect[Any]) -> bool:
    """Lets the game guess at one of its own edits, from the words that no other phrase has."""
    words: list[Word] = []
    meant: list[Word] = []
    for passage in passages:
        taken = set(among(passage.sentence.words, _about_rules(passage)))
        free = [word for word in passage.sentence.words if word not in taken]
        words += free
        meant += among(free, passage.meant)
    found = [one for passage in passages for one in passage.instructions if one.moves]
    if not (move := dialect.salvaged(meant, words, [each for one in found for each in one.moves])):
        return False
    scope = found[0].scope if found else _spare_scope(passages)
    _replace(passages, found, Instruction(moves=[move], scope=scope, is_guess=True))
    return True


def _about_rules(passage: Passage) -> list[Word]:
    """A sentence's scopes and values, and its conditions if they have been put to use."""
    has_rules = any(one.new or one.old_tests for one in passage.instructions)
    tags = ("SCOPE", "VALUE", "TESTS") if has_rules else ("SCOPE", "VALUE")
    return [phrase for phrase in passage.phrases if phrase.means(*tags)]


def _spare_scope(passages: Sequence[Passage]) -> Any:
    """The first scope that is mentioned, unless a setting may have it."""
    if any(one.new for passage in passages for one in passage.instructions):
        return None
    scopes = (word.meanings.get("SCOPE") for passage in passages for word in passage.phrases)
    return next(filter(None, scopes), None)


def _take_a_revision(passages: Sequence[Passage], dialect: Dialect[Any]) -> bool:
    rules = Rules(dialect)
    each = [Mentions(rule, rules, passages) for rule in rules.in_scope()]
    guesses = [(guess, mentions) for mentions in each for guess in mentions.guesses()]
    if not (likely := [one for one in guesses if one[0].points >= ENOUGH]):
        return False
    guess, mentions = max(likely, key=lambda one: one[0].points)
    _replace(passages, mentions.explained, Instruction(revision=guess.revision, is_guess=True))
    return True


def _replace(passages: Sequence[Passage], old: Sequence[Instruction], new: Instruction) -> None:
    for passage in passages:
        passage.instructions = [one for one in passage.instructions if one not in old]
    passages[-1].instructions.insert(0, new)
