"""The parts that a game's grammar is built from: parsy parsers over tagged words."""

from collections.abc import Callable, Iterable, Sequence, Set
from typing import Any

from parsy import Parser, Result

from pbem.prose.words import Word

MOST_LISTED = 20  # items in a row; a bound keeps the time in step with a sentence's length
_MOST_SKIPPED = 10  # fillers and unknown words, between two words of a phrase
_FAILURE = Result(False, -1, None, -1, frozenset())


class Stream(list[Word]):
    """A sentence's words, with what makes parsing it at every place quick."""

    def __init__(self, words: Iterable[Word] = ()) -> None:
        super().__init__(words)
        self.results: dict[tuple[object, int], Result] = {}
        self.ahead: list[Set[str]] = [frozenset()]  # at each place, the tags that could come next
        for word in reversed(self):
            tags = word.meanings.keys()
            self.ahead.append(tags | self.ahead[-1] if word.means("FILLER", "UNKNOWN") else tags)
        self.ahead.reverse()


def tag(*tags: str, adjacent: bool = False) -> Parser:
    """Parses the next word that has one of these tags or spellings, and gives its value."""
    wanted, reach = frozenset(tags), 1 if adjacent else _MOST_SKIPPED

    def parse(words: Stream, start: int) -> Result:
        if wanted.isdisjoint(words.ahead[start]):
            return _failure(words, wanted)
        for at in range(start, min(start + reach, len(words))):
            for name in tags:
                if name in words[at].meanings:
                    return Result.success(at + 1, words[at].meanings[name])
        return _FAILURE

    return Parser(parse)


def one_of(*parsers: Parser) -> Parser:
    """Does as parsy's `alt`, but tries only those that could open here, and each place once."""
    choices = [(parser, openings(parser)) for parser in parsers]
    wanted = frozenset(name for _, names in choices for name in names)

    def parse(words: Stream, start: int) -> Result:
        if wanted.isdisjoint(ahead := words.ahead[start]):
            return _failure(words, wanted)
        if (parse, start) not in words.results:
            results = (one(words, start) for one, names in choices if not names.isdisjoint(ahead))
            words.results[parse, start] = next((one for one in results if one.status), _FAILURE)
        return words.results[parse, start]

    return Parser(parse)


def openings(parser: Parser) -> frozenset[str]:
    """The tags with which a phrase may open: all that its parser expects, given no words."""
    return frozenset(parser(Stream(), 0).expected)


def _failure(words: Stream, wanted: frozenset[str]) -> Result:
    return _FAILURE if words else Result(False, -1, None, 0, wanted)


def maybe(*tags: str) -> Parser:
    """Parses such a word if there is one."""
    return tag(*tags).optional()


def only_if(parser: Parser, holds: Callable[[Any], object]) -> Parser:
    """Fails where the parser's value doesn't pass."""

    def parse(words: Sequence[Word], start: int) -> Result:
        result = parser(words, start)
        return _FAILURE if result.status and not holds(result.value) else result

    return Parser(parse)


def flag(*tags: str) -> Parser:
    """Parses such a word if there is one, and gives whether there was."""
    return tag(*tags).result(True).optional(False)


def not_before(*tags: str, adjacent: bool = True) -> Parser:
    """Fails where the next word has one of these tags."""
    return tag(*tags, adjacent=adjacent).should_fail(tags[0])


def spanned(parser: Parser) -> Parser:
    """Gives the words that a parser takes, in place of its value."""

    def parse(words: Sequence[Word], start: int) -> Result:
        result = parser(words, start)
        taken = words[start : result.index]
        return Result.success(result.index, taken) if result.status else result

    return Parser(parse)


def listed(first: Parser, further: Parser) -> Parser:
    """Parses one or more items, and gives them as a list."""
    return first.map(lambda item: [item]) + further.at_most(MOST_LISTED)
