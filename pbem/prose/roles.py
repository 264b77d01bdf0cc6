"""Finds the part that each word plays in its clause: what is asked for, and what is rejected."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pbem.prose.dialect import all_of
from pbem.prose.phrases import Tests, stands_alone
from pbem.prose.words import Word, any_means

# The tags that a clause keeps as its marks. The files in `english/` say what they mean.
_MARKS = {
    *("ADD", "AFRESH", "ALSO", "ALWAYS", "CANCEL", "CORRECTION", "DROP", "EVERYTHING"),
    *("EVERYWHERE", "EXCHANGE", "FIRST", "FIRST_CHOICE", "IF", "INSTEAD", "LAST", "NOT", "ONLY"),
    *("REPLACE", "REQUIRE", "RULE", "RULES", "SAME", "SECOND", "SPECIALS", "THAT", "UNLESS"),
    *("UNTIL", "USE", "WAIT"),
}
_AMOUNTS = ("AMOUNT", "NUMBER", "STEP")
_NEAR = 16  # words after one, which may bear on its role


class Named(NamedTuple):
    """A word for a key, a value or a number."""

    word: Word
    is_rejected: bool
    names_rule: bool = False  # as in "the crowd line"


@dataclass(eq=False)
class Clause:
    words: Sequence[Word]
    joiners: set[str]  # the tags and spellings of what stands before it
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
    def acts(self) -> bool:
        """Whether it names a key or a value."""
        return any(not one.word.means("FILLER", *_AMOUNTS) for one in self.named)

    @property
    def is_idle(self) -> bool:
        return not (self.acts or self.moves or self.tests or self.old_tests)

    @property
    def only_rejects(self) -> bool:
        return bool(self.named or self.old_tests) and all(one.is_rejected for one in self.named)

    @property
    def rejected(self) -> list[Word]:
        return [one.word for one in self.named if one.is_rejected]


class ClauseReader:
    """Reads one clause from left to right. A rejection lasts until another verb."""

    def __init__(self, words: Sequence[Word], joiners: set[str], *, is_rejecting: bool) -> None:
        self._clause = Clause(words, joiners, marks=joiners & {"THEN"})
        self._rejecting = "NOT" if is_rejecting else ""  # the tag that began it
        self._has_rejected = False  # a value, since then
        self._rejected_tests: list[Tests] = []

    def read(self) -> Clause:
        clause, words = self._clause, self._clause.words
        if not any_means(words, "MOVE", "SAME"):
            clause.loose += sum(word.means("SUBSTANCE") for word in words)
        for at, word in enumerate(words):
            self._read(word, words[at + 1 : at + _NEAR])
        if clause.rejected and not clause.tests:
            clause.tests += self._rejected_tests  # "don't blitz when ahead"
        else:
            clause.old_tests += self._rejected_tests
        clause.loose += self._rejects_nothing
        if self._rejects_only_a_number:
            clause.marks.discard("NOT")
            clause.loose += any_means(clause.rejected, "one")  # as in "no one"
        return clause

    @property
    def _rejects_nothing(self) -> bool:
        """True of "and I'm not", whose object we have missed."""
        clause = self._clause
        objects = (clause.rejected, self._rejected_tests, clause.old_tests, clause.moves)
        is_of_many = clause.scope is not None or clause.has("SPECIALS", "RULES", "RULE")
        return bool(self._rejecting) and not any(objects) and not is_of_many

    @property
    def _rejects_only_a_number(self) -> bool:
        """True of the end of "8, not 15"."""
        rejected = self._clause.rejected
        return bool(rejected) and not (self._rejected_tests or any_means(rejected, "VALUE", "KEY"))

    def _read(self, word: Word, after: Sequence[Word]) -> None:
        clause = self._clause
        if self._is_a_second_no(word, after):
            clause.marks.add("UNDONE")
        elif self._throws_away(word, after):
            clause.named = [one._replace(is_rejected=True) for one in clause.named]
            self._rejected_tests, clause.tests = clause.tests, []
            clause.marks.add("DROP")
        elif rejecting := _rejection(word, after):
            clause.loose += rejecting == "NOT" and any_means(after[:1], "not")  # "never not"
            self._rejecting, self._has_rejected = rejecting, False
            clause.marks |= {rejecting, *(word.meanings.keys() & {"SPECIALS"})}
        elif word.means("TESTS"):
            self._read_tests(word.meanings["TESTS"], after)
        elif word.means("SCOPE"):
            clause.loose += clause.scope is not None
            clause.scope = word.meanings["SCOPE"]
        elif word.means("MOVE"):
            clause.moves.append(word.meanings["MOVE"])
            if self._rejecting == "NOT" and not clause.unknown:
                clause.marks.add("UNDONE")
        elif _is_an_idle_if(word, after):
            clause.loose += 1
            clause.marks |= word.meanings.keys() & {"EVERYWHERE"}
        else:
            self._read_word(word, after)

    def _is_a_second_no(self, word: Word, after: Sequence[Word]) -> bool:
        """True of the last verb in "don't stop cheating" and "don't take the Charge off"."""
        if self._rejecting != "NOT" or not self._clause.has("NOT"):
            return False
        if word.means("GONE") and not word.means("NOT"):
            return self._throws_away(word, after)
        has_object = self._clause.rejected or self._rejected_tests
        return word.means("DROP", "CEASE") and not word.means("VALUE") and not has_object

    def _throws_away(self, word: Word, after: Sequence[Word]) -> bool:
        """Whether a word drops what came before it: "the 2-2 plan can go", "the Kill, delete"."""
        clause = self._clause
        is_last = all(one.means("FILLER", "CHAT") for one in after)
        is_verb = word.means("GONE") or (word.means("DROP") and is_last)
        has_subject = bool(clause.named or clause.tests or clause.old_tests)
        has_subject |= clause.scope is not None or clause.has("SPECIALS", "RULES", "RULE")
        return is_verb and has_subject and not any_means(after, "VALUE", "KEY")

    def _read_tests(self, tests: list[Tests], after: Sequence[Word]) -> None:
        clause = self._clause
        if self._rejecting == "INSTEAD_OF" and not self._has_rejected:
            clause.old_tests += tests
            self._rejecting = ""
        elif self._rejecting:
            self._rejected_tests += tests
        elif _calls_it_a_rule(after) or not tests[0][0].comparison or self._awaits_a_name:
            clause.old_tests += tests
        elif clause.tests and clause.has("REPLACE", "RULE"):  # "move it from 2-2 to 1-1"
            clause.old_tests, clause.tests = clause.tests, list(tests)
        else:
            clause.loose += bool(clause.tests)  # "3 spaces ahead" is not two tests
            clause.tests_lead |= not clause.tests and not clause.acts
            clause.tests = all_of(clause.tests or [()], tests)

    @property
    def _awaits_a_name(self) -> bool:
        """True after "my plan for", and not after "add a plan for"."""
        clause = self._clause
        is_new = clause.tests or clause.has("ADD", "USE", "IF")
        return clause.has("RULE") and not is_new and not self._has_named_a_rule

    @property
    def _has_named_a_rule(self) -> bool:
        return bool(self._clause.old_tests) or any(one.names_rule for one in self._clause.named)

    def _read_word(self, word: Word, after: Sequence[Word]) -> None:
        clause = self._clause
        if self._ends_rejection(word):
            self._rejecting = ""
        marks = {"FIRST_CHOICE"} if self._ranks_a_value(word) else word.meanings.keys() & _MARKS
        clause.loose += self._is_misleading(word, after[:1])
        clause.marks |= marks
        if word.ending == "ed" and not word.means("FILLER", "KEY"):  # "it's getting my lads killed"
            clause.unknown += 1
        elif word.means("one") and (self._has_named_a_rule or self._rejected_tests):
            clause.marks.add("RULE")
        elif word.means("VALUE", "KEY", *_AMOUNTS):
            clause.loose += clause.has("IF") and not clause.tests  # "when my manager is hurt"
            clause.named.append(Named(word, bool(self._rejecting), _calls_it_a_rule(after)))
            self._has_rejected |= bool(self._rejecting) and not word.means("KEY", "FILLER")
        elif word.is_unknown:
            clause.unknown += 1
        elif word.means("HE", "them") and not word.is_guess:
            clause.loose += self._may_be_a_subject(word, after)
        elif not marks and not word.means("FILLER", "CHAT", "LINEUP"):
            clause.loose += 1

    def _ends_rejection(self, word: Word) -> bool:
        """True of "use" in "drop Wasp use Spiral", and of a colon after "enough of that"."""
        if word.means("LINK"):
            return self._has_rejected or bool(self._clause.unknown)
        is_a_turn = word.means("USE", "SAME", "for", "with", "to")
        return self._has_rejected and (is_a_turn or self._rejecting == "INSTEAD_OF")

    def _ranks_a_value(self, word: Word) -> bool:
        """True in "Seize first", which is about the card and not the rule."""
        follows_one = any(one.word.end + 1 == word.start for one in self._clause.named[-1:])
        return follows_one and word.means("first") and word.means("FIRST")

    def _is_misleading(self, word: Word, following: Sequence[Word]) -> bool:
        """Whether a small word carries weight here: "Trap for Spiral", "his manager"."""
        last = [one.word for one in self._clause.named[-1:]]
        if word.means("for"):
            return all(any(map(stands_alone, some)) for some in (last, following))
        if word.means("otherwise"):  # whose clause we have failed to part from the one before
            return bool(self._clause.tests)
        if word.means("CEASE"):  # "stop Charge"
            return any_means(following, "VALUE", "it", "the")
        if word.means("it"):  # "without it, Stop"
            return self._rejecting == "NOT" and not self._clause.rejected
        return word.means("his", "her") and any_means(following, "KEY")

    def _may_be_a_subject(self, pronoun: Word, after: Sequence[Word]) -> bool:
        """True in "he pays with momentum", which may be gossip, and not in "dive on him"."""
        if pronoun.means("he", "she") and not any_means(after[:1], "must", "should"):
            return True
        awaits_tests = self._clause.has("IF") and not self._clause.tests
        return awaits_tests or any_means(after, "TESTS", "AMOUNT")


def _rejection(word: Word, after: Sequence[Word]) -> str:
    """The tag under which a word rejects what follows. "Stop" may be a tactic as well."""
    if word.means("CEASE"):
        gerunds = [one for one in after[:1] if one.typed.lower().endswith("ing")]
        is_verb = not word.means("VALUE") or any_means(gerunds, "VALUE", "KEY", "USE")
        return "NOT" if is_verb else ""
    return next((name for name in ("NOT", "DROP", "INSTEAD_OF") if word.means(name)), "")


def _is_an_idle_if(word: Word, after: Sequence[Word]) -> bool:
    """True in "whenever it suits" and "blitz every time", which have no condition."""
    is_last = all(one.means(".", "!") for one in after)
    is_courtesy = any_means(after[:1], "it", "you", "there", "that", "possible")
    return word.means("IF") and (is_last or is_courtesy)


def _calls_it_a_rule(after: Sequence[Word]) -> bool:
    """Whether the next word is such as "plan" or "one"."""
    following = (word for word in after[:2] if word.means("RULE") or not word.means("FILLER"))
    noun = next(following, Word({}))
    return noun.means("RULE", "RULES", "one") and not noun.means("both")
