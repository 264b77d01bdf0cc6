"""Weighs whether words were meant as orders, and whether anything else in the mail puts doubt."""

from collections.abc import Sequence

from pbem.prose.dialect import Unclear
from pbem.prose.instructions import PLACES, Instruction, Passage
from pbem.prose.mood import NOT_MEANT
from pbem.prose.phrases import is_nameable
from pbem.prose.plainness import is_plain
from pbem.prose.roles import Clause
from pbem.prose.words import Word, any_means

_SHOWS_INTENT = ("USE", "ALWAYS", "EVERYWHERE", "INSTEAD", "INSTEAD_OF", "REPLACE", "DROP", "ADD")
_ASKS = ("REQUEST", "RESOLVE", "ASSENT")
_MAY_FRAME = (*NOT_MEANT, "IF", "NOT", "RULE", "RULES", "LINK", "TEASING", "SUBSTANCE", "?")
_UNKNOWN_PER_SIGN = 3  # words that a clause may have beyond our knowledge, for each sign of intent


def weigh(one: Instruction, sentence: Sequence[Word]) -> None:
    """Raises `Unclear` if the game's words seem to be there by chance: "stung by a wasp"."""
    acting = [clause for clause in one.clauses if clause.acts or clause.moves] or one.clauses
    names = [named.word for clause in one.clauses for named in clause.named]
    strange = min(clause.unknown + clause.loose for clause in acting)
    strange += any(word.is_guess for word in names)
    signs = _signs_of_intent(one, names, sentence)
    allowed = 1 if _is_an_anecdote(one, sentence) else 1 + _UNKNOWN_PER_SIGN * signs
    if strange > allowed:
        raise Unclear
    is_bare = not signs and not one.has("SAME", "CORRECTION")  # such as "Blitz." by itself
    one.is_guess |= is_bare or _is_a_statement(one) or _reaches_other_rules(one)
    one.is_guess |= _is_a_slogan(sentence) or _lacks_its_other_half(one)
    one.is_guess |= any(map(_has_unjoined_values, one.clauses))


def _signs_of_intent(one: Instruction, names: Sequence[Word], sentence: Sequence[Word]) -> int:
    signs = [
        one.tests or one.old_tests or one.scope is not None,
        one.has(*_SHOWS_INTENT, *PLACES, "AFRESH", "EXCHANGE"),
        any_means(names, "KEY") and len(names) > 1,
        len(one.new) + len(one.old) > 1,
        one.moves or any(not word.typed or " " in word.typed for word in names),  # a whole phrase
        one.moves or one.old,
        any_means(sentence, *_ASKS),
    ]
    return sum(map(bool, signs))


def _is_an_anecdote(one: Instruction, sentence: Sequence[Word]) -> bool:
    """True of "Turn It On saved my bacon": a past tense, and nothing that asks for anything."""
    verbs = (word for word in one.words if word.is_unknown or word.ending)
    is_past = any(word.typed.lower().endswith("ed") for word in verbs)
    asks = one.has("IF", "USE", "DROP", "NOT") or any_means(sentence, *_ASKS)
    return is_past and not asks and not one.moves


def _is_a_statement(one: Instruction) -> bool:
    """True of "Tam is first" and "we're behind, blitz", which may only tell how things are."""
    return any_means(one.words, "STATED") and not any_means(one.words, "IF", "UNTIL", "RESOLVE")


def _is_a_slogan(sentence: Sequence[Word]) -> bool:
    """True of "Never surrender!", which is one value and no more."""
    said = [word for word in sentence if not word.means("CHAT", "PAUSE", ".", "!")]
    return len(said) == 1 and said[0].means("VALUE")


def _lacks_its_other_half(one: Instruction) -> bool:
    """True of "change the Blitz" and "switch from Wasp", which name only what is to go."""
    is_one_value = sum(map(len, one.new.values())) == 1 and not one.old
    has_direction = any_means(one.words, "to", "->", "=>", "INSTEAD")
    is_leaving = one.has("REPLACE") and (any_means(one.words, "from") or not has_direction)
    return is_one_value and is_leaving


def _has_unjoined_values(clause: Clause) -> bool:
    """True of "use Kill on Wasp" and "defend slams", where the second may be the opponent's."""
    asked = [one.word for one in clause.named if is_nameable(one.word) and not one.is_rejected]
    values = {word.meanings["VALUE"][0] for word in asked if word.means("VALUE")}
    return len(values) > 1 and not (any_means(asked, "KEY") or clause.has("REPLACE", "EVERYWHERE"))


def _reaches_other_rules(one: Instruction) -> bool:
    """True of "only when ahead", "in game 2 too" and "in my plans", which don't say how far."""
    if one.has("WAIT", "EXCHANGE") or (one.has("ADD") and one.scope is not None):
        return True
    is_confined = one.has("ONLY") and one.scope is None
    return not one.has("EVERYWHERE") and (is_confined or (one.has("RULES") and bool(one.new)))


def is_harmless(one: Instruction) -> bool:
    """Whether words that edit nothing can't qualify an order either: "the rest as usual"."""
    qualifiers = ("IF", "UNTIL", "UNLESS", "NOT", "WAIT", "ONLY", "REPLACE", "INSTEAD", "DROP")
    is_idle = one.has("SAME") or not (one.acts or one.has(*qualifiers, "ALWAYS"))
    return is_idle and not one.is_guess


def leaves_doubt(passages: Sequence[Passage]) -> bool:
    """Whether an instruction is a guess, or any unread words might change what it means."""
    edits = [one for passage in passages for one in passage.instructions]
    is_unplaced = any(one.scope is None and not one.has("ALWAYS", "EVERYWHERE") for one in edits)
    if is_unplaced and any(one.scope is not None for one in edits):  # the scope may be for all
        return True
    if any(map(_is_intricate, edits)) or _leaves_something_out(passages, edits):
        return True
    has_begun = False
    for passage in passages:
        has_begun |= bool(passage.instructions)
        if any(one.is_guess for one in passage.instructions) or not is_plain(passage):
            return True
        is_preamble = not has_begun and _is_a_result(passage.sentence.words)
        unread = passage.unread[_opens_with_a_reason(passage) :]
        if not is_preamble and not all(map(_is_a_verdict, unread)):
            return True
    return False


def _is_intricate(one: Instruction) -> bool:
    """Whether it does more than set, replace or drop. Such edits are the ones that we misread."""
    is_only_a_drop = one.has("DROP") and not (one.new or one.tests)
    edits_a_named_rule = bool(one.old_tests or one.about) and not is_only_a_drop
    keeps_a_part = one.has("SAME") and bool(one.tests or one.old or len(one.clauses) > 1)
    return edits_a_named_rule or keeps_a_part or one.has(*PLACES, "FIRST_CHOICE", "SPECIALS")


def _leaves_something_out(passages: Sequence[Passage], edits: Sequence[Instruction]) -> bool:
    """Whether a condition or a value is in no instruction, as in "tied plan: keep Trap, but"."""
    used = {(word.start, word.typed) for one in edits for word in one.words}
    said = (word for passage in passages for word in passage.phrases)
    telling = (word for word in said if word.means("TESTS", "VALUE") and not word.means("FILLER"))
    return any((word.start, word.typed) not in used for word in telling)


def _is_a_result(words: Sequence[Word]) -> bool:
    """Whether a sentence only tells how a game went: "Ouch, we lost again"."""
    return any_means(words, "RESULT") and not any_means(words, *_MAY_FRAME)


def _opens_with_a_reason(passage: Passage) -> bool:
    """True of "it's a cage match, so climb out", if the reason can't be a condition."""
    reason = passage.unread[0] if passage.unread else []
    is_before_so = any_means(passage.meant[:1], "SO") and bool(passage.instructions)
    conditional = ("UNKNOWN", "WE", "GAME", "AGAINST", "NUMBER", "SCORE", "STANDING", "COUNT")
    return is_before_so and bool(reason) and not any_means(reason, *_MAY_FRAME, *conditional)


def _is_a_verdict(words: Sequence[Word]) -> bool:
    """Whether a stretch is such as "he was awful", with no word that we don't know."""
    plain = ("FILLER", "PAUSE", "BECAUSE", "VERDICT", "he", "she", "was", "too", "so", "keeps")
    is_of_a_player = any_means(words, "he", "she") and any_means(words, "VERDICT")
    return is_of_a_player and all(word.means(*plain) for word in words)
