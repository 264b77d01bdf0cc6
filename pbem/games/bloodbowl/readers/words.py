"""A mail as a stream of words, with bullets, bold marks and asides taken out."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from pbem.engine.reading import Line, closest
from pbem.games.bloodbowl.orders import ANY_SCORE


class Kind(Enum):
    WORD = auto()
    NUMBER = auto()
    SCORE = auto()  # numbers or stars joined by dashes or colons, which may be a date or a range
    GAME = auto()  # "GAME 2", "second game", "both games"
    END = auto()


_SPELLINGS = {
    "lineup": "lineup lineups",
    "score": "score scores",
    "off": "off offense offence",
    "def": "def defense defence",
    "then": "then",
    "ahead": "ahead winning leading",
    "behind": "behind losing trailing",
    "tied": "tied tie level drawn drawing draw even",
    ANY_SCORE: "any default otherwise else always",
}
KEYWORDS = {word: meaning for meaning, words in _SPELLINGS.items() for word in words.split()}
_GAMES = {"one": "1", "first": "1", "1st": "1", "two": "2", "second": "2", "2nd": "2", "both": ""}
_EVERYDAY = """
    bill came change changes date fed formal jill large meat mate name part post same shop skill
    spot step store till too top trip two was will
"""
_EVERYDAY_WORDS = frozenset(_EVERYDAY.split())  # near to one of ours, and no slip for it
_LONGEST_LOOK = 40  # words; looking no further ahead keeps a huge line quick to read

_TERM = r"(?:[0-9]++|[*?]|x(?![^\W\d_]))"
_WORD = re.compile(
    rf"""(?P<GAME>game(?!\n[0-9]\ ?-)[\s#]{{0,3}}(?:[0-9]++|one\b|two\b)
               | (?a:first|second|1st|2nd|both)(?!\ngame\ ?[0-9])\sgames?\b)
       | (?P<SCORE>{_TERM}(?:\ ?(?:--?\s?|:\ ?){_TERM})++)
       | (?P<WORD>line[\s-]?ups?|[0-9]++(?!to|x\b)[^\W\d_]{{1,2}}\b|[^\W0-9_]++)
       | (?P<NUMBER>[0-9]++)""",
    re.IGNORECASE | re.VERBOSE,
)
_LINK = "link"  # stands for an address, whose words are no orders
_ADDRESS = re.compile(r"(?:https?://|www\.)\S++|(?<!\S)[^\s@=]++@\S++")
_BOLD = re.compile(r"(?<![-\w*])\*{1,2}(\w[^*]*+)(?<=[\w:=])\*{1,2}(?!-)")
_BULLET = re.compile(r"^(?:[-+•·◦▪o] |\* (?![-:])|\(?[0-9]{1,2}[.)] (?![0-9]++[.,) ] ?[0-9]))")
_ASIDE = re.compile(r"\([^()=]*+\)")
_ROUND = re.compile(r"(?i)\b(?:round|week) [0-9]{1,2}(?= ?:)")
_TURNOVER = re.compile(r"(?i)(?:(?<==)|(?<=then)) ?(?:t[./]o|turn[ -]?overs?)\b")
_GLUED_ON = re.compile(r"(?<=[a-z])(?=LINE ?UP|Line ?up|SCORE|Score|GAME|Game)|(?<=TO)(?=GAME)")


class Word(NamedTuple):
    kind: Kind
    text: str  # as typed
    means: str  # in lower case, and in one spelling for keywords, scores and games
    line: int
    gap: str  # the spaces, punctuation and line breaks before it

    @property
    def opens_line(self) -> bool:
        return "\n" in self.gap

    @property
    def number(self) -> int:
        return small_number(self.means)


def small_number(digits: str) -> int:
    """No number in this game is large, so a huge one need not be converted to be wrong."""
    return int(digits) if len(digits) < 7 else 10**6


@lru_cache(maxsize=4096)
def resembles(word: str, *choices: str, cutoff: float = 0.75) -> str | None:
    """The choice that `word` is, or is a small slip for."""
    if not 2 < len(word) < 14 or word in _EVERYDAY_WORDS:
        return None
    swapped = (choice for choice in choices if sorted(choice) == sorted(word))
    return next(swapped, None) or closest(word, choices, cutoff)


class Words:
    """A place in the stream. `words[0]` is the next word, and `words[-1]` the one before."""

    def __init__(self, lines: Sequence[Line], tactics: Iterable[str]) -> None:
        self._known = frozenset([*KEYWORDS, *tactics])
        self._glued = _glued_to_one_of(self._known)
        self._lines = lines
        self._words = list(self._split(lines))
        self._end = Word(Kind.END, "", "", 0, "\n")
        self.place = 0

    def __getitem__(self, ahead: int) -> Word:
        place = self.place + ahead
        return self._words[place] if 0 <= place < len(self._words) else self._end

    def __bool__(self) -> bool:
        return self[0].kind is not Kind.END

    def take(self) -> Word:
        self.place += 1
        return self[-1]

    def skip_line(self) -> None:
        """Pass the next word, and whatever follows it on its line."""
        self.place += 1
        while not self[0].opens_line:
            self.place += 1

    def rest_of_line(self, ahead: int = 0) -> list[Word]:
        """The words from there to the end of their line. None, if that word opens a new one."""
        rest: list[Word] = []
        while len(rest) < _LONGEST_LOOK and not (word := self[ahead + len(rest)]).opens_line:
            rest.append(word)
        return rest

    def lines_at(self, places: Iterable[int]) -> set[int]:
        """The numbers of the lines that the words at these places are on."""
        words = [self._words[place] for place in places if place < len(self._words)]
        wrapped = {word.line for word in words if "\n" in word.text}  # "1-" above "0"
        numbers = {below.number for line, below in pairwise(self._lines) if line.number in wrapped}
        return numbers | {word.line for word in words if word.kind is not Kind.END}

    def left_over(self, used: Container[int], taken: Container[int]) -> Iterator[Line]:
        """What else is on the `taken` lines: each run of words not `used`, and each aside."""
        texts = {line.number: line.text for line in self._lines if line.number in taken}
        addresses = {number: _ADDRESS.findall(text) for number, text in texts.items()}
        runs = groupby(enumerate(self._words), lambda one: (one[0] in used, one[1].line))
        for (is_used, number), run in runs:
            if is_used or number not in texts:
                continue
            first, *rest = (word for _, word in run)
            text = first.text + "".join(word.gap + word.text for word in rest)
            while _LINK in text and addresses[number]:
                text = text.replace(_LINK, addresses[number].pop(0), 1)
            yield Line(number, " ".join(text.split()))
        for number, text in texts.items():
            asides = (one for one in _ASIDE.finditer(text) if self._unless_orders(one) == " ")
            yield from (Line(number, aside[0]) for aside in asides)

    def _split(self, lines: Sequence[Line]) -> Iterator[Word]:
        text = "".join(f"\n{self._tidy(line.text)}" for line in lines)
        row, end = -1, 0
        for found in _WORD.finditer(text):
            gap, end = text[end : found.start()], found.end()
            row += gap.count("\n")
            kind = Kind[found.lastgroup or ""]
            for typed in self._unglue(found[0]) if kind is Kind.WORD else [found[0]]:
                yield Word(kind, typed, _meaning(kind, typed), lines[row].number, gap)
                gap = ""
            row += found[0].count("\n")
        yield Word(Kind.END, "", "", 0, text[end:] + "\n")

    def _tidy(self, text: str) -> str:
        text = _ADDRESS.sub(_LINK, " ".join(text.split()))
        text = _TURNOVER.sub(" TO", _ROUND.sub("round", text))
        text = _BULLET.sub("", _BOLD.sub(r" \1 ", text).strip())
        return _GLUED_ON.sub(" ", _ASIDE.sub(self._unless_orders, text))

    def _unless_orders(self, aside: re.Match[str]) -> str:
        """Brackets hold a remark, unless all their words are order words or they name a game."""
        words = re.findall(r"[^\W\d_]+", aside[0].lower())
        return aside[0] if "game" in words or self._known.issuperset(words) else " "

    def _unglue(self, letters: str) -> list[str]:
        """Some phones drop line breaks: "DEF=StopSent from my Galaxy"."""
        if letters.lower() not in self._known and (first := self._glued.match(letters)):
            return [first[0], letters[first.end() :]]
        return [letters]


@lru_cache(maxsize=16)
def _glued_to_one_of(words: frozenset[str]) -> re.Pattern[str]:
    known = "|".join(sorted(words, key=lambda word: (-len(word), word)))
    return re.compile(rf"(?i:{known})(?=(?i:{known})$|[A-Z][a-z]|OFF|DEF)")


def _meaning(kind: Kind, typed: str) -> str:
    lower = typed.lower()
    if kind is Kind.SCORE:
        terms = re.findall(r"[0-9]+|[*?x]", lower)
        return "-".join(term if term.isdigit() else "*" for term in terms)
    if kind is Kind.GAME:
        which = re.sub(r"games?|[\s#]", "", lower)
        return _GAMES.get(which, which)
    if lower.startswith("line"):
        lower = re.sub(r"[\s-]", "", lower)
    return KEYWORDS.get(lower, lower)
