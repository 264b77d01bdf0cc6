"""Gathers a sentence's clauses into instructions, each with the conditions that govern it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from pbem.engine.prose.clauses import Clause
from pbem.engine.prose.dialect import Dialect
from pbem.engine.prose.phrases import Tests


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
    lacking: list[str] = field(default_factory=list)  # keys that were named with no value
    is_guess: bool = False

    @property
    def acts(self) -> bool:
        return any(clause.acts for clause in self.clauses)

    @property
    def is_complete(self) -> bool:
        """Whether it would do something as it stands."""
        is_removal = bool(self.old_tests or self.scope) and bool(self.marks & {"DROP", "NOT"})
        return self.acts or is_removal or bool(self.moves or self.marks & {"AFRESH", "SPECIALS"})


def instructions_of(clauses: Sequence[Clause], dialect: Dialect[Any]) -> list[Instruction]:
    instructions = [Instruction()]
    for at, clause in enumerate(clauses):
        current = instructions[-1]
        if _starts_another(current, clause, clauses[at + 1 :]):
            keeps_scope = current.clauses[0].scope is not None and "ALSO" not in clause.marks
            instructions.append(Instruction(scope=current.scope if keeps_scope else None))
            instructions[-1].is_guess = keeps_scope and clause.scope is None
        _add(instructions[-1], clause, dialect)
    return instructions


def _starts_another(current: Instruction, clause: Clause, later: Sequence[Clause]) -> bool:
    if not current.clauses:
        return False
    has_tests = bool(current.tests or current.old_tests)
    if clause.marks & {"CORRECTION", "CANCEL"} or current.moves:
        return True
    if not current.is_complete:  # so far it is only a condition, a heading or chat
        is_closed = (
            "SAME" in current.marks and "SAME" not in clause.marks and "BUT" in clause.joiners
        )
        is_closed |= (
            "ALWAYS" in clause.marks and "AND" in clause.joiners and "IF" not in current.marks
        )
        return (
            is_closed
            or (not has_tests and current.scope is None)
            or _has_idle_tests(current, clause)
        )
    if (
        clause.moves
        or ";" in clause.joiners
        or (clause.scope is not None and current.scope is not None)
    ):
        return True
    if "SAME" in clause.marks and not clause.acts:
        return True
    if clause.marks & {"ALWAYS", "EVERYWHERE"} and not clause.tests:
        return has_tests
    if clause.only_rejects and not clause.tests:  # "use Trap when ahead, not Stop"
        return "DROP" in clause.marks and bool(clause.old_tests or not current.tests_lead)
    if clause.tests or clause.scope is not None or "IF" in clause.marks:
        return _has_own_condition(current, clause, later)
    return clause.acts and not _continues(current, clause)


def _has_idle_tests(current: Instruction, clause: Clause) -> bool:
    """Whether a condition is only there to be left alone: "as usual when ahead, blitz at 0-2"."""
    return "SAME" in current.marks and bool(clause.acts or clause.moves or clause.scope is not None)


def _has_own_condition(current: Instruction, clause: Clause, later: Sequence[Clause]) -> bool:
    """Whether a clause with a condition leaves the actions before it alone."""
    if clause.acts:  # "charge and blitz when behind" shares its condition
        is_bare = clause.joiners <= {"AND", "OR", "THEN", "and", "or", "then", "+", "&", "/"}
        is_shared = is_bare and not (current.tests or current.old_tests or clause.tests_lead)
        return not is_shared or bool({"ALWAYS", "DROP", "SAME"} & current.marks)
    following = next((one for one in later if one.acts or one.moves), None)
    heads_the_next = bool(following and not following.tests and not following.only_rejects)
    if not current.tests:
        return heads_the_next and not clause.marks & {"ONLY", "UNTIL", "UNLESS"}
    is_another_test = bool(clause.joiners & {"AND", "OR"}) and not clause.joiners & {"PAUSE"}
    return heads_the_next and (current.tests_lead or not is_another_test)


def _continues(current: Instruction, clause: Clause) -> bool:
    """Whether an action with no condition of its own belongs to the instruction before it."""
    if "INSTEAD" in clause.marks or clause.joiners & {"OR", "THEN"}:
        return not current.marks & {"UNTIL", "UNLESS"} or "WAIT" in current.marks
    if current.old_tests and "DROP" in current.marks:
        return False
    if current.tests:
        return current.tests_lead and not ("ALSO" in clause.marks and "PAUSE" in clause.joiners)
    return not (
        {"ALWAYS", "SAME", "DROP"} & (current.marks ^ clause.marks) and "PAUSE" in clause.joiners
    )


def _add(instruction: Instruction, clause: Clause, dialect: Dialect[Any]) -> None:
    has_condition = bool(instruction.tests or instruction.scope is not None)
    if instruction.acts and (clause.tests or clause.scope is not None):
        instruction.is_guess |= clause.acts or bool(instruction.tests and instruction.tests_lead)
    elif instruction.acts and clause.acts and has_condition:
        instruction.is_guess |= "PAUSE" in clause.joiners or "BUT" in clause.joiners
    if clause.tests and instruction.tests:
        is_and = bool(clause.joiners & {"AND", "BUT"})
        instruction.tests = dialect.joined(instruction.tests, clause.tests, is_and=is_and)
    elif clause.tests:
        instruction.tests = clause.tests
        instruction.tests_lead = clause.tests_lead and not instruction.acts
    instruction.old_tests += clause.old_tests
    instruction.scope = instruction.scope if clause.scope is None else clause.scope
    instruction.moves += clause.moves
    instruction.marks |= clause.marks
    instruction.is_guess |= bool(clause.loose or clause.unknown)
    instruction.is_guess |= any(word.is_guess for word in clause.words)
    instruction.clauses.append(clause)
