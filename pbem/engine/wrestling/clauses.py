"""Cuts a mail's lines into the clauses of a strategy, and sets the chat apart.

Line breaks don't matter: each WHEN or ALWAYS starts a clause, and a wrapped line continues one.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pbem.engine.reading import Line, closest
from pbem.engine.wrestling.strategy import Vocabulary

Kind = Literal["when", "always", "against", "stray", "chat"]

LONGEST_CLAUSE = 1000  # characters
MOST_CLAUSES = 300

_START = re.compile(r"\b(?:(when|always)\b|(?-i:(?=AGAINST\b)))", re.IGNORECASE)
_AGAINST = re.compile(r"(?:against|versus|vs)\b(?! (?:all|the) odds)[.:\s]*(.*)", re.IGNORECASE)
_NO_NAME = re.compile(r"\S+ (?:my|your|our|his|her|their|this|that|such|a|an|you|me|us|them)\b")
_LABEL = re.compile(r"(?:(?!\b(?:when|always|against)\b)[a-z ]){2,20}:", re.IGNORECASE)
_BULLET = re.compile(r"[\s*•|;,\"-]*(?:\d{1,2}[.)]\s+)?")
_ASSIGNED = re.compile(r"\b([A-Za-z]{2,20})\s{0,3}=\s{0,3}[\w-]")
_WORD = re.compile(r"[a-z]+")
_DANGLING = re.compile(r"(?:[,:=<>]|\b(?:and|opponent))\s*$", re.IGNORECASE)
_OUR_WORDING = re.compile(
    r"(?:rule \d+, (?:if|against)|at all (?:other )?times(?::|, against))", re.IGNORECASE
)


@dataclass(slots=True)
class Clause:
    lines: list[int]  # one for each line of the text
    kind: Kind  # "stray" looks like part of a strategy, but is in no WHEN or ALWAYS
    text: str


class ClauseSplitter:
    def __init__(self, vocabulary: Vocabulary[Any]) -> None:
        self._keys = {key.lower() for key in vocabulary.keys}
        values = [word for key in vocabulary.keys.values() for word in (*key.words, *key.also)]
        self._colons = [_colon_in(value) for value in dict.fromkeys(values) if ":" in value]
        self._words = {"and", *_words_of(" ".join([*values, *self._keys, *vocabulary.facts]))}
        self._guesses_left = 500  # guessing is slow, and a mail may have 100,000 lines

    def clauses(self, lines: Sequence[Line]) -> tuple[list[Clause], list[Clause]]:
        """The strategy's clauses, one more than MOST_CLAUSES at most, and the chat among them."""
        meant: list[Clause] = []
        chat: list[Clause] = []
        for clause in self._cut(lines):
            (meant if self._is_meant(clause) else chat).append(clause)
            if len(meant) > MOST_CLAUSES:
                break
        return (meant, chat) if any(map(_stands_alone, meant)) else ([], [])

    def _cut(self, lines: Sequence[Line]) -> Iterator[Clause]:
        clause: Clause | None = None
        for line in lines:
            text, addresses = _bare(line.text)
            yield from (Clause([line.number], "chat", address) for address in addresses)
            for colon in self._colons if ":" in text else ():
                text = colon.sub(r"\1\2 ", text).rstrip()
            pieces = list(_pieces(text)) or [(None, "")]
            for place, (kind, piece) in enumerate(pieces):
                if kind == "against" and place and not clause and "=" not in line.text:
                    kind = "chat"  # "I am AGAINST it"
                if not kind and piece and clause and self._continues(clause, piece):
                    is_negative = piece[0].isdigit() and line.text.lstrip().startswith("-")
                    clause.text += f"\n{'-' * is_negative}{piece}"
                    clause.lines.append(line.number)
                    continue
                if clause:
                    yield clause
                kind = kind or ("stray" if self._is_stray(piece) else "chat")
                clause = Clause([line.number], kind, piece)
                if kind == "chat":
                    yield clause
                    clause = None
        if clause:
            yield clause

    def _continues(self, clause: Clause, text: str) -> bool:
        if clause.kind in ("against", "stray") or len(clause.text) > LONGEST_CLAUSE:
            return False
        head, colon, _ = text.partition(":")
        has_own_head = colon and "=" not in head and head.strip().lower() not in self._keys
        if (has_own_head and ":" in clause.text) or _OUR_WORDING.match(text):
            return False  # "WHNE hurt: RISK=1" must not pass as more of the line above
        words = _words_of(text)
        if _DANGLING.search(clause.text) and (len(words) <= 2 or words[0] in self._words):
            return True
        return self._are_ours(words) or self._sets_a_key(text) or text[0] in "<>="

    def _is_meant(self, clause: Clause) -> bool:
        """Whether a clause is strategy, and not chat such as "When do we play?"."""
        if clause.kind == "chat":
            return False
        if clause.kind in ("against", "stray") or _ASSIGNED.search(clause.text):
            return True
        words = _words_of(clause.text[len(clause.kind) :])
        _, colon, rest = clause.text.partition(":")
        if clause.text[:2].isupper():
            return bool(colon) or _opens_with(words, self._words)
        is_all_ours = self._words.issuperset(words)
        return bool(colon) and (is_all_ours or _opens_with(_words_of(rest), self._keys))

    def _is_stray(self, text: str) -> bool:
        return bool(_OUR_WORDING.match(text)) or self._sets_a_key(text) or self._is_typo(text)

    def _is_typo(self, text: str) -> bool:
        """Whether this begins with a misspelt WHEN, ALWAYS or AGAINST."""
        first, *rest = _words_of(text[:100]) or [""]
        if not rest or first == "against" or not (text[:2].isupper() or ":" in text):
            return False
        return self._is_near(first, ["against"], 0.85) or (
            self._words.issuperset(rest) and self._is_near(first, ["when", "always"], 0.75)
        )

    def _are_ours(self, words: Sequence[str]) -> bool:
        """Whether these are words of the vocabulary, but for a typo or two."""
        return not self._words.isdisjoint(words) and all(
            self._is_near(word, self._words, 0.8) for word in words
        )

    def _sets_a_key(self, text: str) -> bool:
        return any(self._is_near(word, self._keys, 0.7) for word in _ASSIGNED.findall(text.lower()))

    def _is_near(self, word: str, choices: Iterable[str], cutoff: float) -> bool:
        if word in choices:
            return True
        self._guesses_left -= 1
        return self._guesses_left > 0 and bool(closest(word, choices, cutoff))


def opponent_in(clause: Clause) -> str:
    against = _AGAINST.match(clause.text)
    return against[1].strip() if against else ""


def _colon_in(value: str) -> re.Pattern[str]:
    """Finds the colon of "Choice: HEAT Quality", which heads nothing, even where a line wraps."""
    before, after = (re.escape(_words_of(half)[0]) for half in value.split(":", 1))
    return re.compile(rf"\b({before}) ?: ?(?={after}\b)|([,=] ?{before}):$", re.IGNORECASE)


def _bare(text: str) -> tuple[str, list[str]]:
    """A line without its bullet, bold marks and web addresses, and those addresses."""
    bullet = _BULLET.match(text)
    words = text[bullet.end() if bullet else 0 :].replace("*", "").split()
    addresses = dict.fromkeys(word for word in words if "://" in word or "www." in word)
    return " ".join(word for word in words if word not in addresses), list(addresses)


def _pieces(text: str) -> Iterator[tuple[Kind | None, str]]:
    """A line's clauses. What stands before the first has no kind."""
    head, _, rest = text.partition(":")
    if "=" not in text and (_AGAINST.match(text) or _LABEL.match(text)):
        pieces = [(None, text)]  # a name or a promo may hold any word
    elif _AGAINST.match(head) and _START.match(rest.strip()):
        pieces = [(None, head), *_split(rest)]
    else:
        pieces = _split(text)
    for keyword, piece in pieces:
        if keyword:
            yield ("when" if keyword.lower() == "when" else "always"), keyword + piece
        elif _heads_a_strategy(piece):
            yield "against", piece
        elif piece.strip():
            yield None, piece.strip()


def _split(text: str) -> list[Any]:
    first, *rest = _START.split(text)
    return [(None, first), *zip(rest[::2], rest[1::2], strict=True)]


def _heads_a_strategy(text: str) -> bool:
    is_short = len(text.split()) <= 5 and not _NO_NAME.match(text)  # "Against my better judgement"
    is_marked = text[:2].isupper() or text.rstrip().endswith(":") or is_short
    return is_marked and bool(_AGAINST.match(text)) and not _ASSIGNED.search(text)


def _stands_alone(clause: Clause) -> bool:
    """Whether a clause counts with no strategy beside it: "AGAINST Bo", not "Against all odds"."""
    return (
        clause.kind != "against"
        or (clause.text[:2].isupper() and not clause.text.isupper())
        or _words_of(clause.text)[-1:] == ["none"]
    )


def _words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _opens_with(words: Sequence[str], choices: set[str]) -> bool:
    return bool(words) and words[0] in choices
