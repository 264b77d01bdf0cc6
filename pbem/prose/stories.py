"""Finds where a clause turns to telling how things are or were: "bench 4 he was awful"."""

from collections.abc import Sequence

from pbem.prose.words import Word, any_means

_NEAR = 12  # words after a subject, among which its verb and verdict are


def where_story_starts(clause: Sequence[Word]) -> int:
    """The place of the story's subject, or the clause's length if it has no story."""
    if any_means(clause[:1], "BECAUSE"):
        return 0
    subject, is_condition, is_wish, has_matter = 0, False, False, False
    for at, word in enumerate(clause):
        is_condition |= word.means("IF", "UNTIL", "UNLESS")
        if word.means("SUBJECT") and has_matter and not is_condition:
            subject = at
        before = clause[at - 1] if at else Word({})
        if not is_wish and _is_past(word, before, is_condition=is_condition):
            return subject
        verb, *rest = clause[at + 1 : at + _NEAR] or [Word({})]
        if not is_condition and _opens_a_story(word, verb, rest):
            return subject
        is_wish |= word.means("WISHING")
        has_matter |= word.means("VALUE", "KEY", "PLAYER", "NUMBER")
    return len(clause)


def _is_past(word: Word, before: Word, *, is_condition: bool) -> bool:
    """False in "I'd like Wasp played" and "once I've had two warnings"."""
    if word.means("played") and before.means("VALUE"):
        return False
    if is_condition and word.means("had", "took", "made", "were", "lost"):
        return False
    return word.means("PAST")


def _opens_a_story(word: Word, verb: Word, rest: Sequence[Word]) -> bool:
    if word.means("SUBJECT") and verb.ending == "ed":  # "we charged"
        return True
    if word.means("RESOLVE") and word.ending == "ed":  # "I wanted"
        return True
    if word.means("THEY", "he", "she"):
        return _tells_of_another(word, verb, rest)
    if word.means("always", "never") and not word.means("VALUE"):  # "Dave always dives"
        return _is_a_habit(verb)
    return _passes_judgement(word, verb, rest)


def _is_a_habit(verb: Word) -> bool:
    is_inflected = verb.ending == "s" and verb.means("USE", "VALUE", "KEY")
    return verb.means("plays") or (is_inflected and not verb.means("takes"))


def _tells_of_another(subject: Word, verb: Word, rest: Sequence[Word]) -> bool:
    """True of "they blitz", "he dives" and "the opponent will play Stop"."""
    if verb.means("has") and any(word.ending == "ed" or word.means("put") for word in rest[:2]):
        return True
    if subject.means("he", "she"):
        is_doing = verb.means("VALUE") and bool(verb.ending)
        return is_doing or _is_a_habit(verb) or verb.means("always", "never", "keeps", "put")
    if subject.means("they"):
        return not verb.means("are", "have", "has")
    return verb.means("will", "usually", "always") or _is_a_habit(verb)


def _passes_judgement(subject: Word, verb: Word, rest: Sequence[Word]) -> bool:
    """True of "Wasp is awful", "Wasp stinks" and "it's a trap"."""
    if subject.means("it") and verb.means("s", "is") and any_means(rest[:1], "a"):
        return True
    if subject.means("PLAYER") and verb.means("s"):  # "Olaf's place"
        return False
    is_of_the_game = subject.means("VALUE", "KEY", "PLAYER", "it", "that")
    if is_of_the_game and verb.means("is", "s", "are", "has"):
        verdict = [word for word in rest if not word.means("FILLER", "NOT")][:1]
        return any_means(verdict, "UNKNOWN", "OPINION")
    return subject.means("VALUE") and verb.means("OPINION") and not verb.means("ADD")
