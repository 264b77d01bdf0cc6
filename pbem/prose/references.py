"""Settles words that depend on others: "sorry, I mean 7", "play it", "for or more"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from pbem.prose.phrases import is_nameable
from pbem.prose.sentences import Sentence
from pbem.prose.words import Word, any_means

_KINDS = (("NUMBER", "PLAYER"), ("SCORE",), ("ORDINAL",))  # of words that can stand for each other
_CLAUSE_ENDS = ("PAUSE", "AND", "BUT", "SO", ".", "!", "?")
_AS_MY_USUAL = re.compile(r"as (?:my|our|the) \w+", re.IGNORECASE)  # which is not "as usual"
_QUALITIES = ("UNKNOWN", "OPINION", "VERDICT", "TOPIC", "VALUE")
_REACH = 12  # words, within which a clause must end or a slip be mended


def with_senses(sentence: Sentence) -> Sentence:
    """Settles the words whose meaning depends on their neighbours."""
    if _is_a_retraction(sentence.words):
        return sentence._replace(words=[Word({"CANCEL": True}, 0, len(sentence.text))])
    words = [Word({".": True}), *sentence.words, Word({".": True})]
    is_asking = words[-2].means("?")
    senses = zip(words, words[1:], words[2:], strict=False)
    return sentence._replace(words=[_sense(*three, is_asking=is_asking) for three in senses])


def _is_a_retraction(words: Sequence[Word]) -> bool:
    """True of "No, leave it" and "Wait, don't"."""
    if not (any_means(words[:1], "no", "wait", "CORRECTION") and any_means(words[1:2], "PAUSE")):
        return False
    is_bare = all(word.means("FILLER", "PAUSE", "SAME", "not", "them") for word in words[1:])
    return is_bare and any_means(words, "SAME", "not")


def _sense(before: Word, word: Word, after: Word, *, is_asking: bool) -> Word:
    is_last = not _is_within_clause(after)
    is_labelled = before.means("COUNT", "number", "risk") and is_last
    if word.means("HOMOPHONE") and (is_labelled or after.means("AFTER_NUMBER")):  # "for or more"
        return replace(word, meanings={"NUMBER": word.meanings["HOMOPHONE"]}, is_guess=True)
    if word.means("too") and after.means(*_QUALITIES):  # "too late"
        return replace(word, meanings={"too": True, "OPINION": True})
    if word.means("except") and is_nameable(after):  # "Blitz, except Trap when ahead"
        return replace(word, meanings={"BUT": True, "PAUSE": True})
    if word.means("SAME") and _AS_MY_USUAL.fullmatch(word.typed):
        return replace(word, meanings={"ALWAYS": True})
    if word.means("once") and (is_last or before.means("BEFORE_NUMBER")):  # "at least once"
        return replace(word, meanings={"NUMBER": 1}, is_guess=True)
    if word.means("should") and after.means("WE", "THEY", "HE") and not is_asking:
        is_inverted = not before.means("SUBJECT", "VALUE", "KEY", "PLAYER")  # "should he lead"
        return replace(word, meanings={"IF": True}, is_guess=True) if is_inverted else word
    return word


def with_repairs(sentences: list[Sentence]) -> list[Sentence]:
    """Mends slips: "bench 6, no sorry, 7" becomes "bench 7", as a guess."""
    mended: list[list[Word]] = []
    for sentence in sentences:
        own: list[Word] = []
        mended.append(own)
        at, words = 0, sentence.words
        while at < len(words):
            repair = _repair_at(words, at)
            said = own if any(map(_kind, own[-_REACH:])) or len(mended) < 2 else mended[-2]
            if repair and _mend(said, [word for word in repair if _kind(word)]):
                at += len(repair)
            else:
                own.append(words[at])
                at += 1
    return [one._replace(words=words) for one, words in zip(sentences, mended, strict=True)]


def _kind(word: Word) -> tuple[str, ...] | None:
    return next((kind for kind in _KINDS if word.means(*kind)), None)


def _repair_at(words: Sequence[Word], at: int) -> list[Word]:
    """The words of a correction that starts here and has nothing but numbers or names."""
    if not words[at].means("CORRECTION", "sorry") and not (at == 0 and words[-1].means("sorry")):
        return []
    plain = ("CORRECTION", "CHAT", "PAUSE", "FILLER", "AND")
    ahead = words[at : at + _REACH]
    repair = list(takewhile(lambda word: _kind(word) or word.means(*plain), ahead))
    return repair if len(repair) == len(words) - at else []


def _mend(said: list[Word], right: list[Word]) -> bool:
    """Puts the right words for the last ones of their kinds. Returns whether there were any."""
    places = [at for at in range(max(len(said) - _REACH, 0), len(said)) if _kind(said[at])]
    places = places[-len(right) :]
    if not right or [_kind(said[at]) for at in places] != [_kind(word) for word in right]:
        return False
    for at, word in zip(places, right, strict=True):
        said[at] = replace(said[at], meanings=word.meanings, is_guess=True)
    return True


def with_values_for_pronouns(sentences: Sequence[Sentence]) -> Iterator[Sentence]:
    """Gives "play it" and "switch me to that" the value last spoken of, and "there" the score."""
    latest: Word | None = None
    score: Word | None = None
    for sentence in sentences:
        words, settled = sentence.words, list[Word]()
        for at, word in enumerate(words):
            same = [replace(word, meanings=latest.meanings, is_guess=True)] if latest else []
            if same and word.means("it", "them", "that") and _wants_a_value(words, at):
                settled += same
            elif score and word.means("there") and _ends_a_clause(words, at):
                settled.append(replace(word, meanings=score.meanings, is_guess=True))
            elif same and same[0].means("KEY") and _is_a_bare_number(words, at):
                settled += [*same, word]
            else:
                settled += [word, *same] if _is_a_bare_do_not(words, at) else [word]
            if is_nameable(word) and not any_means(words[at + 1 : at + 2], "it", "them"):
                latest = word
            score = word if word.means("SCORE") else score
        yield sentence._replace(words=settled)


def _wants_a_value(words: Sequence[Word], at: int) -> bool:
    """Whether a pronoun is the object of a verb such as "use", with no value in its clause."""
    before = list(takewhile(_is_within_clause, reversed(words[max(at - _REACH, 0) : at])))
    after = list(takewhile(_is_within_clause, words[at + 1 : at + _REACH]))
    if not before or any_means([*before, *after], "VALUE") or any(map(is_nameable, after)):
        return False
    is_last = not after and before[0].means("to", "for", "with") and any_means(before, "USE")
    is_removal = at == 1 and not after and before[0].means("remove", "delete")  # "Remove it."
    verbs = ("KEY", "use", "play", "run", "try", "save", "reserve")
    return is_last or is_removal or before[0].means(*verbs)


def _is_a_bare_do_not(words: Sequence[Word], at: int) -> bool:
    """True at the end of "tag when I'm hurt, and when he is, don't"."""
    is_after_do = any_means(words[max(at - 1, 0) : at], "do")
    return is_after_do and words[at].means("not") and _ends_a_clause(words, at)


def _is_a_bare_number(words: Sequence[Word], at: int) -> bool:
    """True of the 3 in "risk 0 when ahead, 3 when behind" and in "risk 0 if hurt, otherwise 3"."""
    follows_a_condition = any_means(words[max(at - _REACH, 0) : at], "IF")
    if not (words[at].means("NUMBER") and follows_a_condition):
        return False
    if any_means(words[at + 1 : at + 2], "IF", "ALWAYS"):
        return not _is_within_clause(words[at - 1])
    return words[at - 1].means("ALWAYS", "STATE") and _ends_a_clause(words, at)


def _ends_a_clause(words: Sequence[Word], at: int) -> bool:
    return not any(map(_is_within_clause, words[at + 1 : at + 2]))


def _is_within_clause(word: Word) -> bool:
    return not word.means(*_CLAUSE_ENDS)
