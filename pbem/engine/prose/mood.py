"""Tells what a coach wants done now from questions, stories, hearsay and plans for later."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from pbem.engine.prose.words import Word

NOT_MEANT = ("HEARSAY", "REGRET", "LATER")  # each reaches as far as a "but" or a "so"
_TURNS = ("BUT", "SO")
_BREAKS = ("PAUSE", "BECAUSE", *_TURNS)


def is_question(words: Sequence[Word]) -> bool:
    """Whether a sentence asks something. "Could you bench 4?" asks for something."""
    if any(word.means("REQUEST") for word in words):
        return False
    opening = next((word for word in words if not word.means("CHAT", "PAUSE", "AND", "SO")), None)
    if opening and opening.means("can", "could"):  # "Could Cora come in for Ivo?"
        return any(word.means("ASKING") and not word.means("FILLER") for word in words)
    if any(word.means("which", "why") for word in words) and any(
        word.means("OR") for word in words
    ):
        return True
    return bool(opening and opening.means("ASKING")) or any(word.means("?") for word in words)


def what_is_meant(words: Sequence[Word]) -> tuple[list[Word], list[Sequence[Word]]]:
    """Parts a sentence into the words that may be instructions, and the stretches that are not."""
    meant: list[Word] = []
    asides: list[Sequence[Word]] = []
    for part, following in pairwise([*_cut_before(words, _TURNS), []]):
        if any(word.means(*NOT_MEANT) for word in part) or _is_a_reason(part, following):
            asides.append(part)
            continue
        for clause in _cut_before(part, _BREAKS):
            story = _where_story_starts(clause)
            meant += clause[:story]
            asides += [clause[story:]] * (story < len(clause))
    return meant, asides


def _is_a_reason(part: Sequence[Word], following: Sequence[Word]) -> bool:
    """Whether it is the first half of "his arm is hurt, so work the arm"."""
    is_statement = any(word.means("is", "s", "are", "am", "has", "have") for word in part)
    is_order = any(word.means("IF", "USE", "BENCH", "SWAP", "DROP", "INSTEAD_OF") for word in part)
    return bool(following and following[0].means("SO") and is_statement and not is_order)


def _cut_before(words: Sequence[Word], tags: Sequence[str]) -> Iterator[list[Word]]:
    starts = [at for at, word in enumerate(words) if at and word.means(*tags)]
    for start, end in pairwise([0, *starts, len(words)]):
        yield list(words[start:end])


def _where_story_starts(clause: Sequence[Word]) -> int:
    """The place from which a clause only tells how things are or were. Its length, if none.

    People leave out commas, so a subject starts a story too: "bench 4 he was awful".
    """
    if clause and clause[0].means("BECAUSE"):
        return 0
    subjects, is_condition = [0], False
    for at, (word, after) in enumerate(pairwise([*clause, Word({})])):
        is_condition |= word.means("IF", "UNTIL", "UNLESS")
        if word.means("SUBJECT") and not is_condition and _has_content(clause[:at]):
            subjects.append(at)
        is_past = word.means("PAST") and not (
            at and word.means("played") and clause[at - 1].means("VALUE")
        )
        if is_past or (not is_condition and _opens_story(word, after, clause[at + 2 :])):
            return subjects[-1]
    return len(clause)


def _has_content(words: Sequence[Word]) -> bool:
    return any(word.means("VALUE", "KEY", "PLAYER", "NUMBER") for word in words)


def _opens_story(word: Word, after: Word, rest: Sequence[Word]) -> bool:
    """Whether two words are such as "we charged", "they blitz", "he dives" or "Wasp is awful"."""
    if word.means("SUBJECT") and after.ending == "ed":
        return True
    if word.means("they"):
        return not after.means("are", "have")
    if word.means("THEY") or (word.means("always", "never") and not word.means("VALUE")):
        return after.ending == "s" and after.means("USE", "VALUE", "KEY")
    if word.means("he", "she"):
        return after.means("always", "never", "keeps") or (
            after.means("VALUE") and bool(after.ending)
        )
    if word.means("VALUE", "KEY", "PLAYER", "it", "that") and after.means("is", "s", "are", "has"):
        verdict = next((one for one in rest if not one.means("FILLER", "NOT")), None)
        is_possessive = after.means("s") and word.means("PLAYER")
        return bool(verdict and verdict.means("UNKNOWN", "OPINION") and not is_possessive)
    return word.means("VALUE") and after.means("OPINION")
