"""Gathers a sentence's clauses into instructions, each with the conditions that govern it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import dropwhile, takewhile
from typing import Any, NamedTuple

from pbem.prose.dialect import Dialect
from pbem.prose.phrases import Tests, is_nameable
from pbem.prose.roles import Clause
from pbem.prose.sentences import Sentence
from pbem.prose.words import Word, any_means

PLACES = ("SECOND", "FIRST", "LAST")  # the marks that say where a rule goes


class Revision(NamedTuple):
    """Other tests or more settings, for the rule that has some tests."""

    of: Tests
    tests: Tests
    settings: dict[str, Any]


@dataclass(eq=False)
class Instruction:
    """One edit. `settings.py` fills in what it sets and what it rejects."""

    clauses: list[Clause] = field(default_factory=list)
    tests: list[Tests] = field(default_factory=list)
    old_tests: list[Tests] = field(default_factory=list)
    tests_lead: bool = False
    scope: Any = None
    moves: list[Any] = field(default_factory=list)
    marks: set[str] = field(default_factory=set)
    new: dict[str, list[Any]] = field(default_factory=dict)  # the values given, by key
    old: dict[str, list[Any]] = field(default_factory=dict)  # with none, any value is rejected
    about: dict[str, list[Any]] = field(default_factory=dict)  # what the rule meant sets
    revision: Revision | None = None  # from `hints.py`, in place of all the above
    is_guess: bool = False

    def has(self, *marks: str) -> bool:
        return not self.marks.isdisjoint(marks)

    @property
    def words(self) -> list[Word]:
        return [word for clause in self.clauses for word in clause.words]

    @property
    def acts(self) -> bool:
        return any(clause.acts for clause in self.clauses)

    @property
    def is_complete(self) -> bool:
        """Whether it would do something as it stands."""
        is_removal = bool(self.old_tests or self.scope) and bool(self.marks & {"DROP", "NOT"})
        return self.acts or is_removal or bool(self.moves or self.marks & {"AFRESH", "SPECIALS"})


@dataclass(eq=False)
class Passage:
    """A sentence, its instructions, and the stretches of it that came to nothing."""

    sentence: Sentence
    meant: list[Word] = field(default_factory=list)  # its words, less questions and stories
    phrases: list[Word] = field(default_factory=list)  # those words, after the grammar
    instructions: list[Instruction] = field(default_factory=list)
    unread: list[Sequence[Word]] = field(default_factory=list)


def instructions_of(clauses: Sequence[Clause], dialect: Dialect[Any]) -> list[Instruction]:
    instructions = [Instruction()]
    for at, clause in enumerate(clauses):
        current = instructions[-1]
        if _starts_another(current, clause, clauses[at + 1 :]):
            keeps_scope = current.clauses[0].scope is not None and "ALSO" not in clause.marks
            instructions.append(Instruction(scope=current.scope if keeps_scope else None))
            instructions[-1].is_guess = keeps_scope and clause.scope is None
            instructions[-1].is_guess |= _may_share_a_condition(current, clause)
        _add(instructions[-1], clause, dialect)
    return instructions


def _may_share_a_condition(current: Instruction, clause: Clause) -> bool:
    """True of the end of "keep Seize and Turn It On when behind"."""
    is_trailing = bool(clause.tests) and not clause.tests_lead
    return is_trailing and current.acts and not current.tests and "PAUSE" not in clause.joiners


def _starts_another(current: Instruction, clause: Clause, later: Sequence[Clause]) -> bool:
    if not current.clauses:
        return False
    if clause.has("CANCEL", "CORRECTION") and (current.is_complete or clause.tests):
        return True
    if current.moves:
        return not _is_only_a_scope(clause) or _heads_the_next(later) or current.scope is not None
    if not current.is_complete:
        return _stands_apart(current, clause)
    if _is_new_matter(current, clause):
        return True
    if clause.has("ALWAYS", "EVERYWHERE") and not clause.tests:
        return bool(current.tests or current.old_tests)
    if clause.only_rejects and not clause.tests:  # "use Trap when ahead, not Stop"
        is_removal = clause.has("DROP") and bool(clause.old_tests or not current.tests_lead)
        return is_removal or (_drops_a_rule(current) and not clause.old_tests)
    if clause.tests or clause.scope is not None or clause.has("IF"):
        return _has_own_condition(current, clause, later)
    return clause.acts and not _continues(current, clause)


def _is_only_a_scope(clause: Clause) -> bool:
    """True of the end of "bench 4, but only in game 2"."""
    is_bare = not (clause.acts or clause.moves or clause.tests or clause.has("SAME", "NOT", "DROP"))
    return clause.scope is not None and is_bare


def _drops_a_rule(current: Instruction) -> bool:
    return current.has("DROP") and bool(current.old_tests or current.has("RULE"))


def _is_new_matter(current: Instruction, clause: Clause) -> bool:
    """Whether a clause has a move, a second scope, or only something to leave as it is."""
    has_both_scopes = clause.scope is not None and current.scope is not None
    is_left_alone = clause.has("SAME") and not any(map(is_nameable, clause.words))
    return bool(clause.moves) or ";" in clause.joiners or has_both_scopes or is_left_alone


def _stands_apart(opening: Instruction, clause: Clause) -> bool:
    """Whether words with no action are chat or a remark, and no heading for this clause."""
    if opening.has("IF", "UNTIL", "UNLESS") and not (opening.tests or opening.old_tests):
        return False  # a condition that we can't read must not be dropped
    if not (opening.tests or opening.old_tests or opening.scope is not None):
        return True
    if opening.has("SAME") and not opening.has("THAT"):  # "as usual when ahead, blitz at 0-2"
        is_turn = "BUT" in clause.joiners and not clause.has("SAME")
        return is_turn or bool(clause.acts or clause.moves or clause.scope is not None)
    return clause.has("ALWAYS") and "AND" in clause.joiners and not opening.has("IF")


def _heads_the_next(later: Sequence[Clause]) -> bool:
    """Whether the next action has no condition of its own."""
    following = next((one for one in later if one.acts or one.moves), None)
    return bool(following and not following.tests and not following.only_rejects)


def _has_own_condition(current: Instruction, clause: Clause, later: Sequence[Clause]) -> bool:
    """Whether a clause with a condition leaves the actions before it alone."""
    if clause.acts:  # "charge and blitz when behind" shares its condition
        is_bare = clause.joiners.isdisjoint({"PAUSE", "BUT", "SO"})
        is_shared = is_bare and not (current.tests or current.old_tests or clause.tests_lead)
        return not is_shared or current.has("ALWAYS", "DROP", "SAME")
    if clause.has("DROP") and not _drops_a_rule(current):
        return True
    if not current.tests:
        return _heads_the_next(later) and not clause.has("ONLY", "UNTIL", "UNLESS")
    is_another_test = bool(clause.joiners & {"AND", "OR"}) and "PAUSE" not in clause.joiners
    return _heads_the_next(later) and (current.tests_lead or not is_another_test)


def _continues(current: Instruction, clause: Clause) -> bool:
    """Whether an action with no condition of its own belongs to the instruction before it."""
    if clause.has("INSTEAD") or clause.joiners & {"OR", "THEN"}:
        return not current.has("UNTIL", "UNLESS") or current.has("WAIT")
    if _drops_a_rule(current):
        return False
    if not any(map(is_nameable, clause.words)):  # "play to the crowd if ahead, with small dice"
        return True
    is_after_comma = "PAUSE" in clause.joiners
    if current.tests:
        return current.tests_lead and not (clause.has("ALSO") and is_after_comma)
    differs = {"ALWAYS", "SAME", "DROP"} & (current.marks ^ clause.marks)
    return not (differs and is_after_comma)


def _add(one: Instruction, clause: Clause, dialect: Dialect[Any]) -> None:
    one.is_guess |= _joins_loosely(one, clause) or bool(clause.loose or clause.unknown)
    one.is_guess |= any(word.is_guess for word in clause.words)
    if clause.tests and not one.tests:
        one.is_guess |= "OR" in clause.joiners  # "rest at 3 or when hurt"
        one.tests = dialect.owned(clause.tests) if _is_of_another(one, clause) else clause.tests
        one.tests_lead = clause.tests_lead and not one.acts
    elif clause.tests and "(" in clause.joiners:
        _take_the_clearer(one, clause, dialect)
    elif clause.tests:
        one.is_guess |= dialect.rules_are_ordered and _is_ambiguous(one, clause)
        more = dialect.owned(clause.tests) if any_means(one.words, "MIRRORED") else clause.tests
        one.is_guess |= more != clause.tests
        one.tests = dialect.joined(one.tests, more, is_and=_must_both_hold(clause))
    one.old_tests += clause.old_tests
    one.scope = one.scope if clause.scope is None else clause.scope
    one.moves += clause.moves
    one.marks |= clause.marks
    one.clauses.append(clause)


def _joins_loosely(one: Instruction, clause: Clause) -> bool:
    """Whether a clause might as well not belong: the end of "when ahead, Wasp, Trap"."""
    if "BUT" in clause.joiners and not clause.has("ONLY") and not clause.acts and one.is_complete:
        return True  # it may be an exception
    if not one.acts:  # "if ahead, blitz when they have 2" has a condition on each side
        return bool(one.tests and clause.tests) and clause.acts and not clause.tests_lead
    if clause.tests or clause.scope is not None:
        return clause.acts or bool(one.tests and one.tests_lead)
    has_condition = bool(one.tests) or one.scope is not None
    is_tied = bool(clause.joiners & {"OR", "THEN"}) or clause.has("THEN") or clause.only_rejects
    return has_condition and clause.acts and bool(clause.joiners & {"PAUSE", "BUT"}) and not is_tied


def _is_of_another(one: Instruction, clause: Clause) -> bool:
    """True of "if he's in trouble, level 3", where the tests don't say whose they are."""
    earlier = [*one.words, *takewhile(lambda word: not word.means("TESTS"), clause.words)]
    return any_means(dropwhile(lambda word: not word.means("IF"), earlier), "he", "she", "THEY")


def _take_the_clearer(one: Instruction, brackets: Clause, dialect: Dialect[Any]) -> None:
    """Chooses between a condition and its gloss: "when he's nearly home (space 13+)"."""
    is_vague = any(word.is_guess for word in one.words)
    is_vague |= any(test.comparison == "~" for test in one.tests[0])
    is_vague |= any_means(brackets.words, "COUNTED") and not any_means(one.words, "COUNTED")
    is_his = any(test.fact != test.subject for test in one.tests[0])
    if is_vague:
        one.tests = dialect.owned(brackets.tests) if is_his else brackets.tests
    one.is_guess = True


def _must_both_hold(clause: Clause) -> bool:
    """True of the end of "when hurt and behind", and not of "when hurt and when behind"."""
    is_another_case = "AND" in clause.joiners and any_means(clause.words[:1], "when", "whenever")
    return "OR" not in clause.joiners and not is_another_case


def _is_ambiguous(one: Instruction, clause: Clause) -> bool:
    """True of all but a plain "and": "hurt, behind", "not hurt or injured", "and when behind"."""
    return len(one.tests) > 1 or clause.has("IF") or clause.joiners.isdisjoint({"AND", "BUT"})
