"""The few shapes in which a sentence's small words can't be carrying any meaning.

A phrase passes over fillers, so "when we need 2" and "when we have 2" are read alike. That is good
enough for a proposal. To be taken at once, each filler must be known to be idle where it stands.
"""

from collections.abc import Sequence
from itertools import pairwise, permutations, takewhile

from pbem.prose.instructions import Passage
from pbem.prose.words import Word, among, any_means

_NOTHING = Word({})
_IDLE_IN_MOVES = ("PLAIN_IN_MOVES", "MOVE_VERB", "LINEUP")
_IDLE_IN_TESTS = ("PLAIN_IN_TESTS", "COUNT")
_OBJECTS = ("me", "us", "him", "them")
_OPENERS = ("IF", "UNTIL", "ONCE")
_LEADS_IN = (  # the fillers that may come before a condition that has no "if" of its own
    *("at", "on", "in", "from", "with", "the", "WE", "it", "is", "s", "am", "are", "have", "has"),
    *("got", "BEFORE_NUMBER"),
)
_MOST_CONDITIONS = 4  # in a sentence
_NEAR = 20  # words before a condition, among which its "if" may be


def is_plain(passage: Passage) -> bool:
    """Whether nothing that was passed over in a sentence could change what it says."""
    words = passage.meant
    conditions = [among(words, [one]) for one in passage.phrases if one.means("TESTS")]
    moves = among(words, (one for one in passage.phrases if one.means("MOVE")))
    idle_tags: dict[Word, Sequence[str]] = dict.fromkeys(moves, _IDLE_IN_MOVES)
    idle_tags |= {word: _IDLE_IN_TESTS for one in conditions for word in one}
    if any(word.is_guess and word.means("AND", "OR") for word in words):  # "as well as"
        return False
    if len(conditions) > _MOST_CONDITIONS:
        return False
    if any_means(words, "GRUMBLE") and not any_means(words, "DROP"):
        return False
    for at, word in enumerate(words):
        before, after = words[at - 1] if at else _NOTHING, words[at + 1 : at + 5]
        following = idle_tags.get(after[0], ()) if after else ()  # a verb is before its phrase
        if not _is_idle(word, idle_tags.get(word, ("KEY", *following)), after):
            return False
        if word not in idle_tags and _is_odd_pair(before, word):
            return False
        if word in moves and _may_be_a_place(before, word, after):
            return False
    if any(_may_lend_its_side(one, other) for one, other in permutations(conditions, 2)):
        return False
    return all(_is_a_plain_condition(one, words) for one in conditions if one)


def _is_idle(word: Word, idle_tags: Sequence[str], after: Sequence[Word]) -> bool:
    """False of "need" in "when we need 2", and of "back" unless it is as in "back to Wasp"."""
    is_single = any(tag.isalpha() and tag.islower() for tag in word.meanings)
    if not (word.means("FILLER") and is_single):
        return True
    if word.means("PLAIN_BEFORE_TO") and any_means(after, "to", "TOWARDS"):
        return True
    return word.means("PLAIN", *idle_tags) and word.ending != "ed"


def _is_odd_pair(before: Word, word: Word) -> bool:
    """True of "rest for 3", "counter his slams", "that is Wasp" and "kill the ref"."""
    if word.means("is", "s", "are"):
        return before.means("THAT", "VALUE")
    if word.means("right"):  # which asks, unless it opens a clause
        return before is not _NOTHING and not before.means("PAUSE")
    if word.means("NUMBER"):
        return before.means("for", "in", "with")
    if word.means("CHAT"):
        return before.means("the", "a", "my")
    is_owned = before.means("his", "her", "their") or (before.means("my") and not word.means("KEY"))
    return is_owned and word.means("VALUE") and not word.means("FILLER")


def _may_be_a_place(before: Word, word: Word, after: Sequence[Word]) -> bool:
    """True of "bench position 3" and "drop Tam 2", which may have no shirt number."""
    if word.means("PLAYER"):
        return any_means(after[:1], "NUMBER")
    is_numbered = word.means("SLOT") and any_means(after[:1], "NUMBER")
    return is_numbered and not before.means("to", "in", "into", "at")


def _may_lend_its_side(one: Sequence[Word], other: Sequence[Word]) -> bool:
    """True in "they are level or ahead" and "down 1-0 or 2-0": one says whose, and one doesn't."""
    if any_means(one, "THEY", "HE") and not any_means(other, "WE", "THEY", "HE", "PARTNER"):
        return True
    ways = ("STANDING", "up", "down")
    are_scores = any_means(one, "SCORE", "NUMBER") and any_means(other, "SCORE", "NUMBER")
    return are_scores and any_means(one, *ways) and not any_means(other, *ways)


def _is_a_plain_condition(own: Sequence[Word], sentence: Sequence[Word]) -> bool:
    start, end = sentence.index(own[0]), sentence.index(own[-1]) + 1
    before, after = sentence[max(start - _NEAR, 0) : start], sentence[end : end + 2]
    return _opens_plainly(own, before) and not _has_an_object(own, after)


def _opens_plainly(own: Sequence[Word], before: Sequence[Word]) -> bool:
    """True of "if we lead" and "at 2-0", and not of "we lead" or "Wasp to make it 1-0"."""
    if any_means([*before[-1:], *own], *_OPENERS):
        return not any_means(before[-1:], "to")  # "move it to when I'm hurt"
    if any_means(own, "SUBJECT") and not any_means(before, *_OPENERS):
        return False
    lead_in = [*takewhile(_is_a_filler, reversed(before)), *takewhile(_is_a_filler, own)]
    allowed = (*_LEADS_IN, "for") if any_means(own, "first") else _LEADS_IN
    return all(word.means(*allowed) or not word.typed[:1].isalpha() for word in lead_in)


def _is_a_filler(word: Word) -> bool:
    return word.means("FILLER") and not word.means("IF")


def _has_an_object(own: Sequence[Word], after: Sequence[Word]) -> bool:
    """True of "I hurt him", "he has me hurt" and "3 minutes to go": the subject may mislead."""
    for before, word in pairwise(own):
        if word.means(*_OBJECTS) and not before.means("on", "against", "to", "STANDING"):
            return True
    rest = [word for word in after if not word.means("my", "the")][:1]
    is_a_subject = any_means(rest, "SUBJECT")
    return not is_a_subject and any_means(rest, *_OBJECTS, "THEY", "HE", "to", "from", "of", "for")
