"""Reads a mail's plain words as changes to the standing orders."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any

from pbem.engine.match import OrdersT
from pbem.engine.prose.clauses import Clause, clauses_of
from pbem.engine.prose.dialect import Dialect, Unclear
from pbem.engine.prose.instructions import Instruction, instructions_of
from pbem.engine.prose.mood import NOT_MEANT, is_question, what_is_meant
from pbem.engine.prose.phrases import with_phrases
from pbem.engine.prose.rulebook import Rulebook
from pbem.engine.prose.settings import fill_in_settings
from pbem.engine.prose.words import Sentence, Word
from pbem.engine.reading import Line, Reading

LONGEST_PROSE = 3000  # characters of a mail that are read as plain words

_EDITS = {"AFRESH", "DROP", "EXCHANGE", "FIRST", "LAST", "REPLACE", "THAT", "INSTEAD", "SPECIALS"}
_SHOWS_INTENT = {"USE", "ALWAYS", "EVERYWHERE", "INSTEAD", "INSTEAD_OF", "REPLACE", "DROP", "ADD"}


@dataclass(eq=False)
class _Said:
    """A sentence, its instructions, and the stretches of it that came to nothing."""

    sentence: Sentence
    instructions: list[Instruction] = field(default_factory=list)
    unread: list[Sequence[Word]] = field(default_factory=list)


def read_prose(lines: Sequence[Line], dialect: Dialect[OrdersT]) -> Reading[OrdersT]:
    """The whole orders after the changes. They are a guess unless every word is accounted for."""
    lengths = accumulate(len(line.text) for line in lines)
    within = [line for line, length in zip(lines, lengths, strict=True) if length <= LONGEST_PROSE]
    mail = _Mail(dialect)
    for sentence in dialect.prepared(list(dialect.lexicon.sentences(within))):
        mail.read(sentence)
    reading = mail.carry_out()
    reading.is_guess |= reading.found and len(within) < len(lines)
    return reading


class _Mail:
    def __init__(self, dialect: Dialect[Any]) -> None:
        self._dialect = dialect
        self._said: list[_Said] = []
        self._instructions: list[Instruction] = []
        self._heading: list[Clause] = []  # a condition that waits for its action
        self._scope: Any = None  # from a heading such as "Game 2:"
        self._is_correcting = False
        self._is_guess = False

    def read(self, sentence: Sentence) -> None:
        said, words = _Said(sentence), _without_names(sentence.words)
        is_listed = bool(self._said and self._said[-1].unread) and self._follows_hearsay()
        self._said.append(said)
        meant, said.unread = what_is_meant(words)
        clauses = clauses_of(with_phrases(meant, self._dialect.grammar))
        is_condition = any(one.tests for one in clauses) and not any(one.acts for one in clauses)
        if is_listed or (is_question(words) and not is_condition):
            said.unread, clauses = [words], []
        clauses, self._heading = [*self._heading, *clauses], []
        for instruction in instructions_of(clauses, self._dialect) if clauses else ():
            self._take(instruction, said)
        if clauses and not said.instructions and (move := self._dialect.salvaged(words, meant)):
            said.instructions = [Instruction(moves=[move], scope=self._scope, is_guess=True)]
            self._instructions += said.instructions

    def _follows_hearsay(self) -> bool:
        """Whether an earlier line such as "Dave says:" may head this one."""
        heads = [one for one in self._said if one.sentence.text.endswith(":")]
        return bool(heads) and any(word.means(*NOT_MEANT) for word in heads[-1].sentence.words)

    def _take(self, one: Instruction, said: _Said) -> None:
        own = [word for clause in one.clauses for word in clause.words]
        if one.marks & {"CANCEL", "CORRECTION"} or (self._is_correcting and _keeps_as_it_was(one)):
            self._take_back(one)
        try:
            fill_in_settings(one, self._dialect.settings)
            if not one.new and not one.old and "IF" not in one.marks and not one.old_tests:
                self._imply(one)
            edits = self._edits_in(one)
        except Unclear:
            said.unread.append(own)
            return
        if edits:
            said.instructions += edits
            self._instructions += edits
            said.unread += [c.words for c in one.clauses if c.unknown and _is_idle(c)]
        elif not self._is_heading(one) and (one.is_guess or not _is_harmless(one)):
            said.unread.append(own)

    def _imply(self, one: Instruction) -> None:
        if implied := self._dialect.implied(one.tests):
            one.new, one.tests, one.is_guess = implied, [], True

    def _take_back(self, one: Instruction) -> None:
        """Undoes the last instruction for "scratch that". "No wait" depends on what follows."""
        self._is_guess = self._is_correcting = True
        if "CANCEL" in one.marks or _keeps_as_it_was(one):
            is_all = any(word.means("JOKE") for clause in one.clauses for word in clause.words)
            del self._instructions[0 if is_all else -1 :]
            self._is_correcting = False

    def _edits_in(self, one: Instruction) -> list[Instruction]:
        """The instruction as the rulebook can take it, or none if it asks for nothing."""
        if one.scope is None:
            one.scope = self._scope
        names_rule: object = (
            one.tests or one.old_tests or one.scope is not None or "RULE" in one.marks
        )
        is_edit: object = (
            one.marks & _EDITS
            or (one.old_tests and one.tests)
            or (names_rule and "NOT" in one.marks)
        )
        is_fallback = one.tests and "ALWAYS" in one.marks
        self._borrow_value(one)
        is_edit = is_edit or one.about or (one.tests and "UNTIL" in one.marks)
        names_rule = names_rule or one.about or "RULES" in one.marks
        if not (one.new or one.old or one.moves or is_edit or is_fallback):
            return []
        if not (
            one.new
            or one.old
            or one.moves
            or names_rule
            or one.marks & _EDITS - {"THAT", "INSTEAD", "REPLACE"}
        ):
            return []
        if one.marks & {"IF", "UNTIL", "UNLESS"} and not (one.tests or one.old_tests):
            raise Unclear  # to leave out a condition that we can't read would be a wrong guess
        _weigh(one)
        self._relate_to_the_last(one)
        return self._without_until(one)

    def _borrow_value(self, one: Instruction) -> None:
        """Gives "discard it" and "only use it when hurt" the value that was last spoken of."""
        last = self._instructions[-1] if self._instructions else None
        if not last or one.new or one.old or "THAT" not in one.marks:
            return
        for key, values in (last.new or last.old).items():
            values = values or [self._dialect.settings[key].on]
            if values != [None] and (
                one.lacking or (last.old and one.tests and "USE" in one.marks)
            ):
                one.new[next(iter(one.lacking), key)], one.is_guess = values, True

    def _relate_to_the_last(self, one: Instruction) -> None:
        """Settles "make that Trap" and "use Trap instead", which need the instruction before."""
        last = self._instructions[-1] if self._instructions else None
        is_correcting, self._is_correcting = self._is_correcting, False
        if not last:
            return
        has_condition = bool(one.tests or one.old_tests or "ALWAYS" in one.marks)
        if is_correcting and (one.moves and last.moves):
            self._instructions.pop()
        elif "EXCHANGE" in last.marks & one.marks and not has_condition:  # "switch them over"
            raise Unclear
        elif is_correcting and one.new and last.new and not one.old:
            self._instructions.pop()
            one.tests = one.tests if has_condition else last.tests
            one.scope = last.scope if one.scope is None else one.scope
            one.new, one.old = last.new | one.new, last.old
        elif one.new and not has_condition and "INSTEAD" in one.marks and _leaves_room(last, one):
            self._instructions.pop()
            one.tests, one.old = last.tests or last.old_tests, last.old | one.old
            one.scope, one.is_guess = last.scope if one.scope is None else one.scope, True
        elif one.new and not has_condition and "OTHERWISE" in last.marks:
            one.tests, last.marks = last.tests, last.marks | {"DEFAULT"}

    def _without_until(self, one: Instruction) -> list[Instruction]:
        """Turns "until" and "unless" into plain conditions."""
        if not one.marks & {"UNTIL", "UNLESS"} or not one.tests or not (one.new or one.old):
            return [one]
        one.is_guess = True
        if one.old and not one.new:  # "don't cheat until I'm behind"
            settings = self._dialect.settings
            one.new = {key: values or [settings[key].on] for key, values in one.old.items()}
            if [None] in one.new.values():
                raise Unclear
            one.old, one.marks = {}, (one.marks | {"ONLY"}) - {"NOT", "DROP"}
        elif "WAIT" in one.marks:
            one.marks.add("ONLY")
        else:
            one.marks.add("OTHERWISE")
        return [one]

    def _is_heading(self, one: Instruction) -> bool:
        """Keeps a condition or a scope with no action, for what follows it."""
        if "SAME" in one.marks or any(clause.unknown > 2 for clause in one.clauses):
            return False
        if one.tests or one.old_tests:
            self._heading = one.clauses
            self._is_guess |= bool(one.old_tests)
        elif any(clause.scope is not None and not clause.unknown for clause in one.clauses):
            self._scope, self._is_guess = one.scope, self._is_guess or one.is_guess
        else:
            return False
        return True

    def carry_out(self) -> Reading[Any]:
        rulebook, done = Rulebook(self._dialect), list[Instruction]()
        for said in self._said:
            for one in (one for one in said.instructions if one in self._instructions):
                try:
                    rulebook.carry_out(self._settled(one))
                    done.append(one)
                except Unclear:
                    said.unread.append([word for clause in one.clauses for word in clause.words])
        if self._heading:
            self._said[-1].unread.append([word for one in self._heading for word in one.words])
        try:
            orders = self._dialect.orders(rulebook.rules) if done else None
        except Unclear:
            orders = None
        if orders is None:
            return Reading()
        is_guess = (
            self._is_guess
            or rulebook.is_guess
            or self._dialect.is_guess
            or any(one.is_guess for one in done)
        )
        reading = Reading(orders, is_guess=is_guess or self._may_qualify())
        self._account_for_lines(reading, done)
        return reading

    def _settled(self, one: Instruction) -> Instruction:
        """ "Wasp unless behind" is the default if the next says what else, or else the opposite."""
        if "DEFAULT" in one.marks:
            return replace(one, tests=[])
        if "OTHERWISE" in one.marks:
            return replace(one, tests=self._dialect.opposite(one.tests))
        return one

    def _may_qualify(self) -> bool:
        """Whether any words that weren't read might change what the instructions mean.

        Only a story about the past can't, if it comes in a sentence before them.
        """
        has_begun = False
        for said in self._said:
            has_begun |= bool(said.instructions)
            is_story = not has_begun and _is_a_story(said.sentence)
            if said.unread and not is_story:
                return True
        return False

    def _account_for_lines(self, reading: Reading[Any], done: Sequence[Instruction]) -> None:
        for said in self._said:
            is_done = any(one in done for one in said.instructions)
            if is_done or not (said.unread or _is_a_name(said.sentence.words)):
                reading.taken.update(said.sentence.lines)
        for said in self._said:
            text, lines = said.sentence.text, said.sentence.lines
            if said.unread and not reading.taken.isdisjoint(lines):
                reading.taken.update(lines)
                is_done = any(one in done for one in said.instructions)
                parts = [text[one[0].start : one[-1].end] for one in said.unread if one]
                for part in parts if is_done and all(parts) else [text]:
                    reading.pass_over(lines[0], part)


def _weigh(one: Instruction) -> None:
    """Raises `Unclear` if the game's words seem to be there by chance: "stung by a wasp"."""
    acting = [clause for clause in one.clauses if clause.acts or clause.moves] or one.clauses
    unknown = min(clause.unknown + clause.loose for clause in acting)
    names = [named.word for clause in one.clauses for named in clause.named]
    signs = [
        one.tests or one.old_tests or one.scope is not None,
        one.marks & (_SHOWS_INTENT | {"AFRESH", "FIRST", "LAST", "EXCHANGE"}),
        any(word.means("KEY") for word in names) and len(names) > 1,
        len(one.new) + len(one.old) > 1,
        one.moves or any(not word.typed for word in names),  # a whole phrase
        one.moves or one.old,
    ]
    evidence = sum(map(bool, signs))
    is_typo = any(word.is_guess for word in names)
    if unknown + is_typo > 1 + 3 * evidence:
        raise Unclear
    one.is_guess |= not evidence or ("ONLY" in one.marks and one.scope is None)
    one.is_guess |= bool(one.marks & {"WAIT", "EXCHANGE"})


def _keeps_as_it_was(one: Instruction) -> bool:
    return "SAME" in one.marks and not one.acts and not one.moves


def _leaves_room(last: Instruction, one: Instruction) -> bool:
    """Whether the last instruction only took away what this one gives "instead"."""
    return not (last.new or last.moves) and (not last.old or bool(last.old.keys() & one.new.keys()))


def _is_idle(clause: Clause) -> bool:
    return not (clause.acts or clause.moves or clause.tests or clause.old_tests)


def _is_harmless(one: Instruction) -> bool:
    """Whether it is such as "everything else the same", with nothing to qualify an order."""
    doubtful = {"IF", "UNTIL", "UNLESS", "NOT", "WAIT", "ONLY", "CORRECTION", "REPLACE", "INSTEAD"}
    return "SAME" in one.marks or not (one.marks & doubtful or one.acts)


def _is_a_story(sentence: Sentence) -> bool:
    may_head = (*NOT_MEANT, "IF", "NOT", "THAT", "RULE", "RULES", "LINK", "TEASING", "?")
    words = sentence.words
    return any(word.means("PAST") for word in words) and not any(
        one.means(*may_head) for one in words
    )


def _is_a_name(words: Sequence[Word]) -> bool:
    named = [word for word in words if not word.means("PAUSE", "FILLER")]
    return 0 < len(named) <= 2 and all(word.is_unknown and word.typed.istitle() for word in named)


def _without_names(words: Sequence[Word]) -> list[Word]:
    """Leaves out a signature, and the name after "Hi" or "Cheers"."""
    kept: list[Word] = []
    may_be_name = _is_a_name(words) and words[-1].typed[-1].isalpha()
    for word in words:
        if word.means("SIGNATURE"):
            break
        if not (may_be_name and word.typed.istitle() and (word.is_unknown or word.is_guess)):
            kept.append(word)
            may_be_name = word.means("CHAT") or (may_be_name and word.means("PAUSE", "FILLER"))
    return kept
