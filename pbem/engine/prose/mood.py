"""Tells what a coach wants done now from questions, stories, hearsay and plans for later."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from pbem.engine.prose.words import Word, any_means

NOT_MEANT = ("HEARSAY", "REGRET", "LATER")  # each reaches as far as a "but" or a "so"
_TURNS = ("BUT", "SO")
_BREAKS = ("PAUSE", "BECAUSE", "REQUEST", "RESOLVE", *_TURNS)


def is_question(words: Sequence[Word]) -> bool:
    """Whether a sentence asks something. "Could you bench 4?" asks for something."""
    if any_means(words, "REQUEST", "RESOLVE") and not any_means(words[:1], "ASKING"):
        return False
    if any_means(words, "which", "why") and any_means(words, "OR"):
        return True
    if any_means(words, "can", "could") and any_means(words, "?"):  # "Could Cora come in for Ivo?"
        return any(word.means("ASKING") and not word.means("FILLER") for word in words)
    opening = [word for word in words if not word.means("CHAT", "PAUSE", "AND", "SO")][:1]
    if any_means(
        opening, "can", "could", "will", "would", "do", "may", "must", "have"
    ) and any_means(
        words[words.index(opening[0]) + 1 :][:1], "he", "she", "THEY", "it", "that", "i", "we", "my"
    ):
        return not any_means(opening, "do", "have") or any_means(words[:3], "i", "we", "THEY")
    return any_means(opening, "ASKING") or any_means(words, "?")


def what_is_meant(
    words: Sequence[Word], *, is_endorsed: bool = False
) -> tuple[list[Word], list[Sequence[Word]]]:
    """Parts a sentence into the words that may be instructions, and the stretches that are not.

    Hearsay is meant if the mail endorses it, as with "make it so".
    """
    meant: list[Word] = []
    asides: list[Sequence[Word]] = []
    for part, following in pairwise([*_parts(words), []]):
        is_unmeant = any_means(part, *NOT_MEANT) and not is_endorsed
        aside = _where_aside_starts(part) if is_unmeant else len(part)
        if _is_a_reason(part, following):
            aside = 0
        for clause in _cut_before(part[:aside], _BREAKS):
            story = _where_story_starts(clause)
            meant += clause[:story]
            asides.append(clause[story:])
        asides.append(part[aside:])
    return meant, [one for one in asides if one]


def _parts(words: Sequence[Word]) -> Iterator[list[Word]]:
    """Cuts at "but" and "so", and at a "let's" that ends some musing."""
    for part in _cut_before(words, _TURNS):
        resolve = next((at for at, word in enumerate(part) if word.means("RESOLVE")), 0)
        is_musing = any_means(part[:resolve], "LATER", "REGRET", "PAST")
        yield from [part[:resolve], part[resolve:]] if is_musing else [part]


def _where_aside_starts(part: Sequence[Word]) -> int:
    """Where hearsay or the like starts. In "bench 4, Dave says he's awful" it is only a reason."""
    marker = next(at for at, word in enumerate(part) if word.means(*NOT_MEANT))
    breaks = [at for at, word in enumerate(part[:marker]) if word.means(*_BREAKS, "AND")]
    has_own_matter = sum(word.typed[:1].isalnum() for word in part[marker:]) > 3
    return breaks[-1] if breaks and has_own_matter else 0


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
        is_past &= not any_means(clause[:at], "WISHING")
        is_past &= not (is_condition and word.means("had", "took", "made", "were", "lost"))
        if is_past or (not is_condition and _opens_story(word, after, clause[at + 2 :])):
            return subjects[-1]
    return len(clause)


def _has_content(words: Sequence[Word]) -> bool:
    return any(word.means("VALUE", "KEY", "PLAYER", "NUMBER") for word in words)


def _opens_story(word: Word, after: Word, rest: Sequence[Word]) -> bool:
    """Whether two words are such as "we charged", "they blitz", "he dives" or "Wasp is awful"."""
    if (word.means("SUBJECT") and after.ending == "ed") or (
        word.means("RESOLVE") and word.ending == "ed"
    ):
        return True
    if word.means("THEY") and after.means("will", "has", "usually", "always"):
        return not after.means("has") or any(one.ending == "ed" or one.means("put") for one in rest)
    if word.means("they"):
        return not after.means("are", "have")
    if word.means("THEY") or (word.means("always", "never") and not word.means("VALUE")):
        return after.ending == "s" and after.means("USE", "VALUE", "KEY")
    if word.means("it") and after.means("s", "is") and rest and rest[0].means("a"):
        return True
    if word.means("he", "she"):
        is_habit = after.ending == "s" and after.means("USE", "KEY")
        return (
            is_habit
            or after.means("always", "never", "keeps", "put")
            or (after.means("VALUE") and bool(after.ending))
        )
    if word.means("VALUE", "KEY", "PLAYER", "it", "that") and after.means("is", "s", "are", "has"):
        verdict = next((one for one in rest if not one.means("FILLER", "NOT")), None)
        is_possessive = after.means("s") and word.means("PLAYER")
        return bool(verdict and verdict.means("UNKNOWN", "OPINION") and not is_possessive)
    return word.means("VALUE") and after.means("OPINION") and not after.means("ADD")
