"""The opponents whom a coach's words may name."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from pbem.prose.lexicon import Lexicon
from pbem.prose.words import Entry


class Opponent(NamedTuple):
    name: str
    roster: Any = None  # if they are met next
    games: tuple[int, ...] = ()  # the numbers of the round's games in which they are


def name_entries(names: Mapping[str, Any], tag: str, known: Lexicon) -> Iterator[Entry]:
    """Yields each name, and each word that is in no other name and means nothing else."""
    counts = Counter(word for name in names for word in set(name.lower().split()))
    for name, value in names.items():
        if " " in name or not known.knows(name.lower()):
            yield name, tag, value
        for word in name.lower().split():
            if counts[word] == 1 and word.isalpha() and not known.knows(word):
                yield word, tag, value
