"""Cuts a sentence into clauses, and finds what each one asks for and what it rejects."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from pbem.engine.prose.phrases import Tests
from pbem.engine.prose.words import Word, any_means

JOINERS = ("PAUSE", "AND", "OR", "BUT", "SO", "THEN")
MARKS = {
    *("ADD", "AFRESH", "ALSO", "ALWAYS", "CANCEL", "CORRECTION", "DROP", "EVERYTHING"),
    *("EVERYWHERE", "EXCHANGE", "FIRST", "FIRST_CHOICE", "IF", "INSTEAD", "LAST", "NOT", "ONLY"),
    *("REPLACE", "REQUIRE", "RULE", "RULES", "SAME", "SECOND", "SPECIALS", "THAT", "UNLESS"),
    *("UNTIL", "USE", "WAIT"),
}
_REJECTS = ("NOT", "DROP", "INSTEAD_OF")


class Named(NamedTuple):
    """A word for a key, a value or a number."""

    word: Word
    is_rejected: bool
    names_rule: bool = False  # as in "the crowd line"


@dataclass(eq=False)
class Clause:
    words: Sequence[Word]
    joiners: set[str]  # what stands before it
    named: list[Named] = field(default_factory=list)
    tests: list[Tests] = field(default_factory=list)  # any of which may hold
    old_tests: list[Tests] = field(default_factory=list)  # rejected, or naming a rule that stands
    tests_lead: bool = False  # "when ahead, blitz", and not "blitz when ahead"
    scope: Any = None  # one game, or one opponent
    moves: list[Any] = field(default_factory=list)  # the game's own edits
    marks: set[str] = field(default_factory=set)
    loose: int = 0  # known words that have no part to play
    unknown: int = 0

    def has(self, *marks: str) -> bool:
        return not self.marks.isdisjoint(marks)

    @property
    def is_idle(self) -> bool:
        return not (self.acts or self.moves or self.tests or self.old_tests)

    @property
    def acts(self) -> bool:
        return any(not one.word.means("FILLER", "AMOUNT", "NUMBER", "STEP") for one in self.named)

    @property
    def only_rejects(self) -> bool:
        return bool(self.named or self.old_tests) and all(one.is_rejected for one in self.named)


def clauses_of(words: Sequence[Word]) -> list[Clause]:
    clauses: list[Clause] = []
    for joiners, own in _joined(words):
        for part in _run_together(own):
            before = clauses[-1] if clauses else None
            goes_on = before and before.only_rejects and _is_more_of_a_list(joiners, part)
            clause = _Reader(part, joiners, is_rejecting=bool(goes_on)).read()
            clause.marks |= before.marks & {"DROP", "NOT"} if before and goes_on else set()
            if before and before.tests and _denies_a_condition(clause, before):
                clause.tests, clause.old_tests = [], clause.words[0].meanings["DENIED"]
            clauses.append(clause)
            joiners = {"PAUSE"}
    return clauses


def _denies_a_condition(clause: Clause, before: Clause) -> bool:
    """True of the end of "when I'm hurt, not injured", which names the old condition."""
    is_apart = before.has("ONLY", "INSTEAD") or clause.joiners.isdisjoint({"AND", "OR", "BUT"})
    return is_apart and not clause.acts and clause.words[0].means("DENIED")


def _joined(words: Sequence[Word]) -> Iterator[tuple[set[str], list[Word]]]:
    joiners: set[str] = set()
    own: list[Word] = []
    for word in words:
        if own and word.means("CORRECTION", "CANCEL"):  # dictation has no comma before these
            yield joiners, own
            joiners, own = {"PAUSE"}, []
        if not word.means(*JOINERS):
            own.append(word)
            continue
        if own:
            yield joiners, own
            joiners, own = set(), []
        joiners.update(word.meanings)
    if own:
        yield joiners, own
    elif "THEN" in joiners:
        yield (
            joiners,
            [Word({"FILLER": True}, words[-1].start, words[-1].end)],
        )  # "Kill, afterwards"


def _run_together(words: list[Word]) -> Iterator[list[Word]]:
    """Parts clauses that have no comma between them: "ahead blitz behind trap"."""
    kinds = [
        (at, "TESTS" if word.means("TESTS", "SCOPE", "ALWAYS") else "ACT")
        for at, word in enumerate(words)
        if word.means("TESTS", "SCOPE", "ALWAYS", "VALUE", "KEY") and not word.means("FILLER")
    ]
    runs = [one for before, one in pairwise([(0, ""), *kinds]) if one[1] != before[1]]
    starts = [at for at, _ in runs[2:-1:2]]
    for place, start in enumerate(starts):
        while words[start - 1].means("IF", "NOT", "DROP", "ONLY", "FILLER"):
            starts[place] = start = start - 1
    for start, end in pairwise([0, *starts, len(words)]):
        yield words[start:end]


def _is_more_of_a_list(joiners: set[str], words: Sequence[Word]) -> bool:
    """Whether a rejection reaches these too: "no dives or chairs", "drop the 0-0 and 2-2 plans"."""
    if any(word.means("USE", "IF", "ONLY", "INSTEAD") for word in words):
        return False
    names_rule = any(word.means("RULE", "RULES") for word in words)
    return "OR" in joiners or ("AND" in joiners and names_rule)


def _calls_it_a_rule(after: Sequence[Word]) -> bool:
    following = (word for word in after[:2] if word.means("RULE") or not word.means("FILLER"))
    noun = next(following, Word({}))
    return noun.means("RULE", "RULES", "one") and not noun.means("both")


class _Reader:
    def __init__(self, words: Sequence[Word], joiners: set[str], *, is_rejecting: bool) -> None:
        self._words = words
        self._clause = Clause(words, joiners, marks=joiners & {"THEN"})
        self._rejecting = "NOT" if is_rejecting else ""  # the tag that began it
        self._has_rejected = False  # a value, since then
        self._rejected_tests: list[Tests] = []

    def read(self) -> Clause:
        clause = self._clause
        for at, word in enumerate(self._words):
            self._read(word, self._words[at + 1 :])
        if any(one.is_rejected for one in clause.named) and not clause.tests:
            clause.tests += self._rejected_tests  # "don't blitz when ahead"
        else:
            clause.old_tests += self._rejected_tests
        if self._rejecting and not (
            self._rejected_tests or any(x.is_rejected for x in clause.named)
        ):
            clause.loose += not (
                clause.moves or clause.scope or clause.old_tests or clause.has("SPECIALS", "RULES")
            )
        rejected = [one.word for one in clause.named if one.is_rejected]
        if (
            rejected
            and not self._rejected_tests
            and not any(x.means("VALUE", "KEY") for x in rejected)
        ):
            clause.marks.discard("NOT")  # "8, not 15"
            clause.loose += any_means(rejected, "one")
        return clause

    def _read(self, word: Word, after: Sequence[Word]) -> None:
        clause = self._clause
        clause.loose += word.means("SUBSTANCE") and not any_means(self._words, "MOVE", "SAME")
        if self._is_a_second_no(word, after):
            clause.marks.add("UNMOVED")
        elif self._throws_away(word, after):
            clause.named = [one._replace(is_rejected=True) for one in clause.named]
            self._rejected_tests, clause.tests = clause.tests, []
            clause.marks.add("DROP")
        elif rejecting := self._rejection(word, after):
            clause.loose += rejecting == "NOT" and any_means(after[:1], "not")  # "never not"
            self._rejecting, self._has_rejected = rejecting, False
            clause.marks |= {rejecting, *(word.meanings.keys() & {"SPECIALS"})}
        elif word.means("TESTS"):
            self._read_tests(word.meanings["TESTS"], after)
        elif word.means("SCOPE"):
            clause.scope = word.meanings["SCOPE"]
        elif word.means("MOVE"):
            clause.moves.append(word.meanings["MOVE"])
            clause.marks |= (
                {"UNMOVED"} if self._rejecting == "NOT" and not clause.unknown else set()
            )
        elif word.means("IF") and (
            all(x.means(".", "!") for x in after)
            or after[0].means("it", "you", "there", "that", "possible")
        ):
            clause.loose += 1  # "whenever it suits" is no condition
            clause.marks |= word.meanings.keys() & {"EVERYWHERE"}
        else:
            self._read_word(word, after)

    def _is_a_second_no(self, word: Word, after: Sequence[Word]) -> bool:
        """True of the last verb in "don't stop cheating" and "don't take the Charge off"."""
        if self._rejecting != "NOT" or not self._clause.has("NOT"):
            return False
        if word.means("GONE") and not word.means("NOT"):
            return self._throws_away(word, after)
        has_object = any(one.is_rejected for one in self._clause.named) or self._rejected_tests
        return word.means("DROP", "CEASE") and not word.means("VALUE") and not has_object

    def _throws_away(self, word: Word, after: Sequence[Word]) -> bool:
        """Whether a word drops what came before it: "the 2-2 plan can go", "the Kill, delete"."""
        is_last = all(one.means("FILLER", "CHAT") for one in after)
        is_verb = word.means("GONE") or (word.means("DROP") and is_last)
        return is_verb and self._is_about_something and not any_means(after, "VALUE", "KEY")

    def _is_misleading(self, word: Word, following: Sequence[Word]) -> bool:
        """Whether a small word carries weight here: "Trap for Spiral", "his manager"."""
        last = [one.word for one in self._clause.named[-1:]]
        if word.means("for"):
            return any_means(last, "VALUE") and any_means(following, "VALUE")
        if word.means("it"):  # "without it, Stop"
            return self._rejecting == "NOT" and not any(x.is_rejected for x in self._clause.named)
        return word.means("his", "her") and any_means(following, "KEY")

    def _rejection(self, word: Word, after: Sequence[Word]) -> str:
        """The tag under which a word rejects what follows. "Stop" may be a tactic as well."""
        if word.means("CEASE"):
            is_verb = not word.means("VALUE") or any(
                one.typed.lower().endswith("ing") and one.means("VALUE", "KEY", "USE")
                for one in after[:1]
            )
            return "NOT" if is_verb else ""
        return next((name for name in _REJECTS if word.means(name)), "")

    def _read_tests(self, tests: list[Tests], after: Sequence[Word]) -> None:
        clause = self._clause
        names_rule = _calls_it_a_rule(after) or not tests[0][0].comparison
        is_named = clause.tests or clause.old_tests or any(one.names_rule for one in clause.named)
        is_new = is_named or clause.has("ADD", "USE", "IF")
        names_rule |= "RULE" in clause.marks and not is_new  # "my plan for 2-2"
        if self._rejecting == "INSTEAD_OF" and not self._has_rejected:
            clause.old_tests += tests
            self._rejecting = ""
        elif self._rejecting:
            self._rejected_tests += tests
        elif names_rule:
            clause.old_tests += tests
        elif clause.tests and clause.marks & {"REPLACE", "RULE"}:  # "move it from 2-2 to 1-1"
            clause.old_tests, clause.tests = clause.tests, list(tests)
        else:
            clause.tests_lead |= not clause.tests and not clause.acts
            clause.tests = [(*old, *new) for old in clause.tests or [()] for new in tests]

    def _read_word(self, word: Word, after: Sequence[Word]) -> None:
        clause = self._clause
        if (
            self._has_rejected
            and (word.means("USE", "SAME", "for", "with", "to") or self._is_one_only)
        ) or (word.means("LINK") and (self._clause.unknown or self._has_rejected)):
            self._rejecting = ""
        marks = word.meanings.keys() & MARKS
        if (
            word.means("first")
            and word.means("FIRST")
            and clause.named
            and clause.named[-1].word.end + 1 == word.start
        ):
            marks = {"FIRST_CHOICE"}  # "Seize first" is about the card, and not the rule
        clause.loose += self._is_misleading(word, after[:1])
        clause.marks |= marks
        if word.ending == "ed" and not word.means("FILLER", "KEY"):  # "it's getting my lads killed"
            clause.unknown += 1
        elif word.means("one") and (
            clause.old_tests or self._rejected_tests or any(x.names_rule for x in clause.named)
        ):
            clause.marks.add("RULE")
        elif word.means("VALUE", "KEY", "AMOUNT", "NUMBER", "STEP"):
            clause.named.append(Named(word, bool(self._rejecting), _calls_it_a_rule(after)))
            self._has_rejected |= bool(self._rejecting) and not word.means("KEY", "FILLER")
        elif word.is_unknown:
            clause.unknown += 1
        elif word.means("he", "she") and not any_means(after[:1], "must", "should"):
            clause.loose += 1  # "he pays with momentum" may be gossip
        elif word.means("HE", "them") and not word.is_guess:  # idle, unless a condition is theirs
            clause.loose += any_means(after, "TESTS", "AMOUNT") or (
                clause.has("IF") and not clause.tests
            )
        elif not marks and not word.means("FILLER", "CHAT", "LINEUP"):
            clause.loose += 1

    @property
    def _is_about_something(self) -> bool:
        clause = self._clause
        is_named = clause.named or clause.tests or clause.old_tests or clause.scope is not None
        return bool(is_named) or clause.has("SPECIALS", "RULES", "RULE")

    @property
    def _is_one_only(self) -> bool:
        return self._rejecting == "INSTEAD_OF"
