"""What all readers of typed text share: numbered lines, problems, and likely fixes."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Generic, TypeVar

T = TypeVar("T")

LONGEST_NAME = 40

_FILLERS = """
    also and are for here is my now order orders plan plans please round strategy the then this week
"""
FILLERS = frozenset(_FILLERS.split())  # words that only introduce an order

_PLAIN_PUNCTUATION = str.maketrans(
    dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("‘’‚‛′", "'")
    | dict.fromkeys("“”„‟«»", '"')
    | dict.fromkeys("∗⁎✱", "*")
    | {"、": ",", "。": ".", "≤": "<=", "≥": ">="}
)
_ASCII_PUNCTUATION = bytes(code for code in range(128) if not chr(code).isalnum())
_LONG_FOREIGN_RUN = re.compile(r"[^\x00-\x7f]{100}")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")
_UNSEEN = {"Cf", "Cc", "Cs"}  # zero-width marks, control codes and stray surrogates


@dataclass(frozen=True, slots=True)
class Line:
    """A line as its writer would count it, from 1."""

    number: int
    text: str


@dataclass(frozen=True, slots=True)
class Problem:
    """Something wrong, with its likely fix. `line` is None where no one line is to blame."""

    line: int | None
    message: str

    def __str__(self) -> str:
        return f"Line {self.line}: {self.message}" if self.line else self.message


@dataclass(slots=True)
class Reading(Generic[T]):
    """What a reader made of some lines. `value` is None if they held nothing for this reader.

    With errors, `value` is whatever could be understood, and must not be acted on.

    `taken` has the numbers of the lines that were acted on or are in error, and `passed_over` has
    any words on those lines that were not read. The coach is shown everything that nobody took.
    """

    value: T | None = None
    errors: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    taken: set[int] = field(default_factory=set)
    passed_over: list[Line] = field(default_factory=list)
    is_guess: bool = False  # the value is to be proposed, and not acted on

    @property
    def found(self) -> bool:
        return self.value is not None or bool(self.errors)

    def error(self, line: int | None, message: str) -> None:
        self.errors.append(Problem(line, message))

    def warn(self, line: int | None, message: str) -> None:
        self.warnings.append(Problem(line, message))

    def take_lines_in_error(self) -> None:
        self.taken.update(error.line for error in self.errors if error.line is not None)

    def pass_over(self, line: int, words: str) -> None:
        """Note unread words, if their line is taken and they say more than "My orders:"."""
        if line in self.taken and not FILLERS.issuperset(re.findall(r"[^\W_]+", words.lower())):
            self.passed_over.append(Line(line, words.strip(" \t,;|")))


def read_lines(reader: Callable[[Sequence[Line]], Reading[T]], lines: Sequence[Line]) -> Reading[T]:
    """What `reader` makes of the lines, with `taken` filled in even if the reader leaves it empty.

    Such a reader is run again without some lines, to find those that it needs. So it must give the
    same answer each time: make its dice afresh in each call.
    """
    reading = reader(lines)
    if reading.found and not reading.taken:
        needed, untried = list(lines), [list(lines)]
        while untried:
            group = untried.pop()
            left_out = set(group)
            rest = [line for line in needed if line not in left_out]
            if reader(rest) == reading:
                needed = rest
            elif half := len(group) // 2:
                untried += [group[half:], group[:half]]
        reading.taken = {line.number for line in needed if line.text.strip()}
    reading.take_lines_in_error()
    return reading


def plain(text: str) -> str:
    """Undo what keyboards and word processors do to a line: smart punctuation, odd spaces."""
    if text.isascii() and text.isprintable():
        return text
    text = _TERMINAL_COLOUR.sub("", text)
    text = _LONG_FOREIGN_RUN.sub("\\g<0>\u200b", text)  # a heap of accents normalises slowly
    text = unicodedata.normalize("NFKC", text).translate(_PLAIN_PUNCTUATION)
    unseen = [c for c in set(text) if c != "\t" and unicodedata.category(c) in _UNSEEN]
    return text.translate(dict.fromkeys(map(ord, unseen))) if unseen else text


def lines_of(text: str) -> list[Line]:
    return [Line(n, plain(line).rstrip()) for n, line in enumerate(text.splitlines(), start=1)]


def squash(text: str) -> str:
    """Letters and digits alone, in lower case, for comparing what people type."""
    if text.isascii():
        return text.encode().translate(None, _ASCII_PUNCTUATION).decode().lower()
    return re.sub(r"[\W_]+", "", text.casefold())


def closest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The choice that `word` is most likely a typo for."""
    by_spelling = {squash(choice): choice for choice in choices}
    matches = get_close_matches(squash(word[:100]), by_spelling, n=1, cutoff=cutoff)
    return by_spelling[matches[0]] if matches else None


def unknown(what: str, word: str, choices: Iterable[str]) -> str:
    """The message for a wrong word: "Unknown offense 'Wsap'. Did you mean Wasp?"."""
    choices = list(choices)
    complaint = f"Unknown {what} '{clip(word)}'."
    if guess := closest(word, choices):
        return f"{complaint} Did you mean {guess}?"
    return f"{complaint} Choose from {listed(choices, 'or')}." if choices else complaint


def likely_fix(message: str) -> tuple[str, str] | None:
    """The wrong word and the one suggested, if this is a message that `unknown` made."""
    found = re.search(r"Unknown [\w ]+ '(.+)'\. Did you mean ([^?]+)\?", message)
    return (found[1], found[2]) if found else None


def clip(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[: length - 3] + "..."


def listed(words: Iterable[object], joiner: str = "and") -> str:
    """Words as a sentence lists them: "a, b and c"."""
    *others, last = [str(word) for word in words] or [""]
    return f"{', '.join(others)} {joiner} {last}" if others else last


def counted(number: int, noun: str, plural: str = "") -> str:
    """A number with its noun: "1 game", "2 games"."""
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def fault_in_name(name: str) -> str | None:
    """Why this can't be the name of a team, a player or a move, if it can't."""
    if not re.search(r"\w", name):
        return "A name needs at least one letter or digit."
    if len(name) > LONGEST_NAME:
        return f"The name '{clip(name)}' is too long. Keep it to {LONGEST_NAME} characters."
    return None
