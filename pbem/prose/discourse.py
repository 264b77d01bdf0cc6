"""Follows a mail from sentence to sentence: its headings, second thoughts and back references."""

from collections.abc import Sequence
from typing import Any

from pbem.prose.certainty import is_harmless, weigh
from pbem.prose.clauses import clauses_of
from pbem.prose.dialect import Dialect, Unclear
from pbem.prose.instructions import PLACES, Instruction, Passage, instructions_of
from pbem.prose.mood import NOT_MEANT, is_question, what_is_meant
from pbem.prose.phrases import Tests, is_nameable, with_phrases
from pbem.prose.references import with_values_for_pronouns
from pbem.prose.roles import Clause
from pbem.prose.rules import Rules
from pbem.prose.sentences import Sentence, without_names
from pbem.prose.settings import fill_in_settings
from pbem.prose.words import Word, any_means

_WHOLE_EDITS = ("AFRESH", "DROP", "EXCHANGE", "SPECIALS", *PLACES)


class Discourse:
    def __init__(self, dialect: Dialect[Any]) -> None:
        self.is_guess = False
        self._dialect, self._standing = dialect, Rules(dialect)
        self._passages: list[Passage] = []
        self._in_force: list[Instruction] = []  # those that haven't been taken back
        self._heading: list[Clause] = []  # a condition that waits for its action
        self._scope: Any = None  # from a heading such as "Game 2:"
        self._is_quoting = False  # under a heading such as "Dave says:"
        self._is_correcting = False

    def read(self, sentences: Sequence[Sentence]) -> list[Passage]:
        """Finds each sentence's instructions."""
        is_endorsed = any(any_means(sentence.words, "ASSENT") for sentence in sentences)
        self.is_guess |= is_endorsed
        for sentence in with_values_for_pronouns(sentences):
            self._read(sentence, is_endorsed=is_endorsed)
        if self._heading:
            self._passages[-1].unread.append([word for one in self._heading for word in one.words])
        self.is_guess |= self._is_correcting
        self._place_a_last_scope()
        in_force = set(self._in_force)
        for passage in self._passages:
            passage.instructions = [one for one in passage.instructions if one in in_force]
        return self._passages

    def _place_a_last_scope(self) -> None:
        """Gives a scope that heads nothing to what came before it: "Bench 4. Game 2 only."."""
        if self._scope is not None and all(one.scope is None for one in self._in_force):
            for one in self._in_force[-1:]:
                one.scope, one.is_guess = self._scope, True

    def _read(self, sentence: Sentence, *, is_endorsed: bool) -> None:
        passage, words = Passage(sentence), without_names(sentence.words)
        self._passages.append(passage)
        passage.meant, passage.unread = what_is_meant(words, is_endorsed=is_endorsed)
        passage.phrases = with_phrases(passage.meant, self._dialect.grammar)
        clauses = clauses_of(passage.phrases)
        if self._is_quoting or (is_question(words) and not _is_only_a_condition(clauses)):
            passage.meant, passage.unread, clauses = [], [words], []
        if sentence.text.endswith(":"):
            self._is_quoting = any_means(words, *NOT_MEANT) and not is_endorsed
        clauses, self._heading = [*self._heading, *clauses], []
        for one in instructions_of(clauses, self._dialect) if clauses else ():
            self._take(one, passage)

    def _take(self, one: Instruction, passage: Passage) -> None:
        if one.has("CANCEL", "CORRECTION") or (self._is_correcting and _keeps_as_it_was(one)):
            self._think_again(one)
        try:
            fill_in_settings(one, self._dialect)
            if one.scope is None:
                one.scope = self._scope
            _settle_exceptions(one, passage.meant)
            self._copy_the_last(one)
            if is_edit := _asks_for_something(one):
                self._complete(one, passage.meant)
        except Unclear:
            passage.unread.append(one.words)
            return
        if is_edit:
            passage.instructions.append(one)
            self._in_force.append(one)
            passage.unread += [each.words for each in one.clauses if each.unknown and each.is_idle]
        elif not self._take_as_heading(one) and (self._is_exception(one) or not is_harmless(one)):
            passage.unread.append(one.words)

    def _copy_the_last(self, one: Instruction) -> None:
        """Reads the end of "Wasp at 2-2, and the same at 1-1"."""
        last = self._in_force[-1] if self._in_force else Instruction()
        is_bare = not (one.new or one.old or one.old_tests or one.moves)
        if is_bare and one.tests and last.tests and last.new and any_means(one.words, "COPY"):
            one.new, one.is_guess = dict(last.new), True
            one.marks.discard("SAME")

    def _is_exception(self, one: Instruction) -> bool:
        """True of "as usual when behind", if no rule keeps it so while the default changes."""
        is_unruled = not all(map(self._standing.find, [*one.tests, *one.old_tests]))
        is_general = any(other.scope is None for other in self._in_force)
        return is_unruled or (one.scope is not None and is_general)

    def _complete(self, one: Instruction, sentence: Sequence[Word]) -> None:
        if one.has("IF", "UNTIL", "UNLESS") and not (one.tests or one.old_tests):
            raise Unclear  # to leave out a condition that we can't read would be a wrong guess
        weigh(one, sentence)
        was_guess = one.is_guess or bool(one.tests or one.old or one.scope is not None)
        is_correcting, self._is_correcting = self._is_correcting, False
        last = self._in_force[-1] if self._in_force else None
        if last:
            self._relate(one, last, is_correcting=is_correcting)
        if is_correcting:
            one.is_guess = was_guess or not (last and _plainly_corrects(one, last))
        if one.has("UNTIL", "UNLESS") and one.tests and (one.new or one.old):
            self._make_plain(one)

    def _think_again(self, one: Instruction) -> None:
        """Undoes the last instruction for "scratch that". "No wait" depends on what follows."""
        self._is_correcting = not one.has("CANCEL") and not _keeps_as_it_was(one)
        if self._is_correcting:
            return
        self.is_guess = True
        last = self._in_force[-1] if self._in_force else None
        is_scrapping = any_means(one.words, "SCRAP_IT")
        if any_means(one.words, "JOKE"):
            self._in_force.clear()
        elif last and is_scrapping and self._standing_tests(last):  # "the 2-2 Blitz: scrap it"
            last.old_tests, last.tests = self._standing_tests(last), []
            last.new, last.about, last.marks = {}, {}, {"DROP", "RULE"}
        elif last:
            self._in_force.pop()
        elif is_scrapping and (one.tests or one.old_tests or one.scope is not None):
            one.marks = (one.marks | {"DROP"}) - {"CANCEL"}

    def _standing_tests(self, one: Instruction) -> list[Tests]:
        """The tests of the special rule that an instruction only describes, if it does."""
        said = one.tests or one.old_tests
        rules = self._standing.named(said) if said else self._standing.specials()
        described = [rule.tests for rule in rules if self._standing.does(rule, one.new)]
        return described if one.new and not one.old and len(described) == 1 else []

    def _relate(self, one: Instruction, last: Instruction, *, is_correcting: bool) -> None:
        """Settles "make that Trap" and "use Trap instead", which need the instruction before."""
        has_condition = bool(one.tests or one.old_tests or one.has("ALWAYS"))
        if is_correcting and one.moves and last.moves:
            self._in_force.pop()
        elif last.has("EXCHANGE") and one.has("EXCHANGE") and not has_condition:
            raise Unclear  # "switch them over" only repeats it
        elif is_correcting and one.new and last.new and not one.old:
            self._supersede(one, one.tests if has_condition else last.tests)
            one.new = last.new | one.new
        elif is_correcting and one.tests and last.tests and not (one.new or one.old):
            self._supersede(one, one.tests)
            one.new = last.new
        elif one.new and not has_condition:
            self._lend_condition(one, last)

    def _lend_condition(self, one: Instruction, last: Instruction) -> None:
        """Gives a setting with no condition that of the instruction before, if it is meant."""
        described = self._standing_tests(last)
        is_instead = one.has("INSTEAD") or bool(last.tests and last.old and last.has("NOT"))
        if is_instead and _leaves_room(last, one):
            self._supersede(one, last.tests or last.old_tests)
        elif described and _answers(one, last):
            self._supersede(one, described)
        elif last.has("OTHERWISE"):
            one.tests = last.tests
            last.marks.add("DEFAULT")
        elif last.tests and not one.has("EVERYWHERE"):
            one.is_guess = True
            if described and not (last.has("SAME") or one.has("ALSO")):
                # "with the Charge when behind, use Kill"
                one.tests = last.tests

    def _supersede(self, one: Instruction, tests: list[Tests]) -> None:
        """Puts an instruction in the last one's stead, with its scope and what it rejected."""
        last = self._in_force.pop()
        one.tests, one.old, one.is_guess = tests, last.old | one.old, True
        one.scope = last.scope if one.scope is None else one.scope

    def _make_plain(self, one: Instruction) -> None:
        """Turns "until" and "unless" into plain conditions."""
        one.is_guess = True
        if one.new:
            one.marks.add("ONLY" if one.has("WAIT") else "OTHERWISE")
            return
        settings = self._dialect.settings  # "don't cheat until I'm behind"
        one.new = {key: values or [settings[key].on] for key, values in one.old.items()}
        if [None] in one.new.values():
            raise Unclear
        one.old, one.marks = {}, (one.marks | {"ONLY"}) - {"NOT", "DROP"}

    def _take_as_heading(self, one: Instruction) -> bool:
        """Keeps a condition or a scope with no action, for what follows it."""
        if one.has("SAME") or any(clause.unknown > 2 for clause in one.clauses):
            return False
        if one.tests or one.old_tests:
            self._heading = one.clauses
            self.is_guess |= bool(one.old_tests)
        elif any(clause.scope is not None for clause in one.clauses):
            self._scope = one.scope
            self.is_guess |= one.is_guess
        else:
            return False
        return True


def _settle_exceptions(one: Instruction, sentence: Sequence[Word]) -> None:
    """Reads "all the same except for Trap" and "keep only the 2-2 plan"."""
    if one.has("UNLESS") and not one.tests and any_means(sentence, "SAME"):
        one.marks -= {"UNLESS", "SAME"}
        one.is_guess = True
    elif {"SAME", "ONLY"} <= one.marks and one.old_tests and not (one.new or one.old):
        one.marks = {"DROP", "SPECIALS", "UNLESS"}


def _asks_for_something(one: Instruction) -> bool:
    """Whether it sets, rejects or moves anything, or does anything to a rule."""
    if one.new or one.old or one.moves or one.about or one.has(*_WHOLE_EDITS):
        return True
    if one.tests and (one.old_tests or one.has("ALWAYS", "UNTIL", "CORRECTION")):
        return True
    names_rule = one.tests or one.old_tests or one.scope is not None or one.has("RULE", "RULES")
    return bool(names_rule) and one.has("NOT", "REPLACE", "THAT", "INSTEAD")


def _is_only_a_condition(clauses: Sequence[Clause]) -> bool:
    """True of "Two down?", which its answer follows."""
    words = [word for one in clauses for word in one.words]
    has_action = any(map(is_nameable, words)) or any_means(words, "DROP")
    return any_means(words, "TESTS") and not has_action


def _keeps_as_it_was(one: Instruction) -> bool:
    return one.has("SAME") and not one.acts and not one.moves


def _plainly_corrects(one: Instruction, last: Instruction) -> bool:
    """True of "Blitz. No wait, make that Trap", where the first had just the one setting."""
    is_single = len(last.new) == 1 and one.new.keys() == last.new.keys()
    return is_single and not last.is_guess and any_means(one.words, "MAKE_THAT")


def _answers(one: Instruction, last: Instruction) -> bool:
    """Whether the last only told how things stand, and this says what to put there."""
    is_a_statement = bool(last.tests) and not last.has("USE", "SAME")
    is_same_key = one.new.keys() <= last.new.keys()
    return one.has("INSTEAD", "THAT", "REPLACE") or (is_a_statement and is_same_key)


def _leaves_room(last: Instruction, one: Instruction) -> bool:
    """Whether the last instruction only took away what this one gives "instead"."""
    return not (last.new or last.moves) and (not last.old or bool(last.old.keys() & one.new.keys()))
