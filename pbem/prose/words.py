"""Tagged words, and the lists in TOML files from which they get their tags."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

Entry = tuple[str, str, Any]  # a phrase, a tag, and the value that it has under that tag

ENGLISH = Path(__file__).with_name("english")


@dataclass(frozen=True, slots=True, eq=False)
class Word:
    """A word, a set phrase or a parsed phrase. Its `meanings` have tags, and its own spelling."""

    meanings: Mapping[str, Any]
    start: int = 0  # in its sentence
    end: int = 0
    typed: str = ""
    ending: str = ""  # "ing", "ed" or "s", if that had to be taken off
    is_guess: bool = False

    def means(self, *tags: str) -> bool:
        return not self.meanings.keys().isdisjoint(tags)

    @property
    def is_unknown(self) -> bool:
        return "UNKNOWN" in self.meanings


def any_means(words: Iterable[Word], *tags: str) -> bool:
    return any(word.means(*tags) for word in words)


def among(words: Iterable[Word], others: Iterable[Word]) -> list[Word]:
    """Those words or phrases that end within any of some others, of the same sentence."""
    ends = {end for other in others for end in range(other.start + 1, other.end + 1)}
    return [word for word in words if word.end in ends]


@cache
def english() -> Mapping[str, Any]:
    """The files of the `english` folder, as one table."""
    merged: dict[str, Any] = {}
    for path in sorted(ENGLISH.glob("*.toml")):
        for name, part in read_words(path).items():
            merged[name] = merged.get(name, {}) | part if isinstance(part, dict) else part
    return merged


def read_words(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def entries(phrases: str, tag: str, value: Any = True) -> Iterator[Entry]:
    """Yields an entry for each phrase in a list such as "go|head for, [high] flying"."""
    for pattern in phrases.split(","):
        places = [one.strip("[]").split("|") + [""] * ("[" in one) for one in pattern.split()]
        for words in product(*places):
            if phrase := " ".join(filter(None, words)):
                yield phrase.replace("_", " "), tag, value


def tagged(table: Mapping[str, Any]) -> Iterator[Entry]:
    """Yields the entries of a table of tags. A tag that is a table has phrases for each value."""
    for tag, phrases in table.items():
        for value, some in phrases.items() if isinstance(phrases, dict) else [(tag, phrases)]:
            yield from entries(some, tag, int(value) if value.isdigit() else value)
