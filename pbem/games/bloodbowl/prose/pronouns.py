"""Settles the words that depend on others: who "him" is, and whether "to" is the tactic."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pbem.games.bloodbowl.orders import Call
from pbem.games.bloodbowl.prose.language import DEF, TURNOVER
from pbem.prose.phrases import Choice
from pbem.prose.sentences import Sentence
from pbem.prose.words import Word, any_means

_NEVER_AFTER_A_PREPOSITION = (
    *("PAUSE", "AND", "IF", "INSTEAD_OF", "INSTEAD", "CHAT"),
    *("please", ".", "!", "on", "as", "for"),
)


def with_players_for_pronouns(sentences: Sequence[Sentence]) -> Iterator[Sentence]:
    """Makes "him" the player last named, as a guess unless it is "once he's off"."""
    latest: dict[str, int] = {}
    for sentence in sentences:
        words = list(_with_whole_names(sentence.words))
        for at, word in enumerate(words):
            if word.means("HE") and latest:
                is_plain = "PLAYER" not in latest and any_means(words[max(at - 1, 0) : at], "IF")
                words[at] = replace(
                    word, meanings={**word.meanings, **latest}, is_guess=not is_plain
                )
            else:
                latest |= _player_at(words, at)
        yield sentence._replace(words=words)


def _with_whole_names(words: Sequence[Word]) -> Iterator[Word]:
    """Makes one word of "number 3 Tam", and of a name of which a half is misspelt."""
    for at, word in enumerate(words):
        after = words[at + 1].meanings.get("PLAYER") if at + 1 < len(words) else None
        if after is None or after not in (word.meanings.get("PLAYER"), word.meanings.get("NUMBER")):
            yield word


def _player_at(words: Sequence[Word], at: int) -> dict[str, int]:
    """The coach's own PLAYER or the RIVAL who is named there, if anyone is."""
    word, before = words[at], words[max(at - 3, 0) : at]
    if word.means("PLAYER", "RIVAL"):
        side = "PLAYER" if word.means("PLAYER") else "RIVAL"
        return {side: word.meanings[side]}
    is_a_count = any_means(words[at + 1 : at + 2], "UNKNOWN", "TOUCHDOWN", "GAME")
    is_a_game = any_means(before[-1:], "GAME")
    if word.means("NUMBER") and not (word.means("one") or is_a_count or is_a_game):
        is_theirs = any_means(before, "THEY", "target")
        return {"RIVAL" if is_theirs else "PLAYER": word.meanings["NUMBER"]}
    return {}


def with_turnovers(sentence: Sentence) -> Sentence:
    """Makes "to" the tactic in capitals among small letters, or where no preposition can stand."""
    words = list(sentence.words)
    has_small_letters = any(word.typed.islower() for word in words)
    for at, word in enumerate(words):
        after = words[at + 1 : at + 2]
        is_last = not after or any_means(after, *_NEVER_AFTER_A_PREPOSITION)
        if word.means(TURNOVER) and (is_last or (word.typed == "TO" and has_small_letters)):
            choices = [Choice(DEF, Call(TURNOVER))]
            words[at] = replace(word, meanings={"VALUE": choices}, is_guess=word.typed != "TO")
    return sentence._replace(words=words)
