"""Cuts a sentence into clauses, also where it has no commas."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from pbem.prose.roles import Clause, ClauseReader
from pbem.prose.words import Word, any_means

_JOINERS = ("PAUSE", "AND", "OR", "BUT", "SO", "THEN")
_CONDITIONS = ("TESTS", "SCOPE", "ALWAYS")


def clauses_of(words: Sequence[Word]) -> list[Clause]:
    clauses: list[Clause] = []
    for joiners, own in _joined(words):
        for place, part in enumerate(_run_together(own)):
            before = clauses[-1] if clauses else Clause((), set())
            clauses.append(_read(part, {"PAUSE"} if place else joiners, before))
    return clauses


def _read(words: Sequence[Word], joiners: set[str], before: Clause) -> Clause:
    goes_on = before.only_rejects and _is_more_of_a_list(joiners, words)
    clause = ClauseReader(words, joiners, is_rejecting=goes_on).read()
    if goes_on:
        clause.marks |= before.marks & {"DROP", "NOT"}
    elif before.only_rejects and "AND" in joiners and clause.acts:  # "no tricks and weapons"
        clause.loose += not clause.has("USE", "NOT", "DROP")
    if before.tests and _denies_a_condition(clause, before):
        clause.tests, clause.old_tests = [], clause.words[0].meanings["DENIED"]
    return clause


def _is_more_of_a_list(joiners: set[str], words: Sequence[Word]) -> bool:
    """Whether a rejection reaches these too: "no dives or chairs", "drop the 0-0 and 2-2 plans"."""
    if any_means(words, "USE", "IF", "ONLY", "INSTEAD"):
        return False
    return "OR" in joiners or ("AND" in joiners and any_means(words, "RULE", "RULES"))


def _denies_a_condition(clause: Clause, before: Clause) -> bool:
    """True of the end of "when I'm hurt, not injured", which names the old condition."""
    is_apart = before.has("ONLY", "INSTEAD") or clause.joiners.isdisjoint({"AND", "OR", "BUT"})
    return is_apart and not clause.acts and clause.words[0].means("DENIED")


def _joined(words: Sequence[Word]) -> Iterator[tuple[set[str], list[Word]]]:
    """Yields the stretches between commas and conjunctions, each with those before it."""
    joiners: set[str] = set()
    own: list[Word] = []
    for word in words:
        if own and _needs_no_comma(word, own[-1]):
            yield joiners, own
            joiners, own = {"PAUSE"}, []
        if not word.means(*_JOINERS):
            own.append(word)
            continue
        if own:
            yield joiners, own
            joiners, own = set(), []
        joiners.update(word.meanings)
    if not own and "THEN" in joiners:  # "Kill, afterwards"
        own = [replace(words[-1], meanings={"FILLER": True})]
    if own:
        yield joiners, own


def _needs_no_comma(word: Word, before: Word) -> bool:
    """True in "bench 4 no wait bench 5" and "when behind let my momentum go down to -7"."""
    return word.means("CORRECTION", "CANCEL") or (word.means("let") and before.means("TESTS"))


def _run_together(words: list[Word]) -> Iterator[list[Word]]:
    """Parts clauses that have no comma between them: "ahead blitz behind trap"."""
    kinds = [
        (at, "condition" if word.means(*_CONDITIONS) else "action")
        for at, word in enumerate(words)
        if word.means(*_CONDITIONS, "VALUE", "KEY") and not word.means("FILLER")
    ]
    runs = [one for before, one in pairwise([(0, ""), *kinds]) if one[1] != before[1]]
    starts = [_with_its_lead_in(words, at) for at, _ in runs[2:-1:2]]
    for start, end in pairwise([0, *starts, len(words)]):
        if start < end:
            yield words[start:end]


def _with_its_lead_in(words: Sequence[Word], start: int) -> int:
    while start and words[start - 1].means("IF", "NOT", "DROP", "ONLY", "FILLER"):
        start -= 1
    return start
