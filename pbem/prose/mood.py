"""Tells what a coach wants done now from questions, stories, hearsay and plans for later."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile, pairwise

from pbem.prose.stories import where_story_starts
from pbem.prose.words import Word, any_means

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
    opening = list(dropwhile(lambda word: word.means("CHAT", "PAUSE", "AND", "SO"), words))
    return any_means(opening[:1], "ASKING") or any_means(words, "?") or _is_inverted(opening)


def _is_inverted(words: Sequence[Word]) -> bool:
    """True of "can he escape" and "do we blitz", which need no question mark."""
    if any_means(words[:1], "do", "have"):
        return any_means(words[1:2], "i", "we", "THEY")
    is_modal = any_means(words[:1], "can", "could", "will", "would", "may", "must")
    return is_modal and any_means(words[1:2], "SUBJECT", "THEY", "that", "my")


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
            story = where_story_starts(clause)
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
    has_own_matter |= any_means(part[marker + 1 :], "UNKNOWN") and part[marker].means("might")
    return breaks[-1] if breaks and has_own_matter else 0


def _is_a_reason(part: Sequence[Word], following: Sequence[Word]) -> bool:
    """Whether it is the first half of "his arm is hurt, so work the arm"."""
    is_statement = any_means(part, "is", "s", "are", "am", "has", "have")
    is_order = any_means(part, "IF", "USE", "BENCH", "SWAP", "DROP", "INSTEAD_OF")
    return any_means(following[:1], "SO") and is_statement and not is_order


def _cut_before(words: Sequence[Word], tags: Sequence[str]) -> Iterator[list[Word]]:
    starts = [at for at, word in enumerate(words) if at and word.means(*tags)]
    for start, end in pairwise([0, *starts, len(words)]):
        yield list(words[start:end])
