"""From a mail's forms to new wrestlers, and the words that every game's form has."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, TypeVar, get_args

from pbem.engine.game import SignUp
from pbem.engine.match import RosterT
from pbem.engine.reading import Line, Reading, squash
from pbem.engine.wrestling.forms import Form, read_forms

Word = TypeVar("Word", bound=str)

Persona = Literal["face", "heel"]
PERSONAS: tuple[Persona, ...] = get_args(Persona)

_SPELLINGS = {"babyface": "face", "favourite": "favorite"}


def read_wrestlers(
    lines: Sequence[Line],
    keys: Sequence[str],
    roster_of: Callable[[Form, Reading[Any]], RosterT | None],
    is_more_of: Callable[[str, str], bool],
    also: Mapping[str, str] = {},
) -> Reading[list[SignUp[RosterT]]]:
    """Reads a mail's new wrestlers. `roster_of` builds each, and puts its faults in the reading."""
    reading: Reading[list[SignUp[RosterT]]] = Reading()
    if forms := read_forms(lines, keys, reading, is_more_of, also):
        rosters = [(form.name, roster_of(form, reading)) for form in forms]
        reading.value = [SignUp(name, roster) for name, roster in rosters if roster]
        reading.errors.sort(key=lambda error: error.line or 0)
    return reading


def word_meant(typed: str, words: Iterable[Word]) -> Word | None:
    """A build, a persona or the like, however it is spaced, and in the plural or after "the"."""
    wanted = squash(typed)
    by_spelling = {squash(word): word for word in words}
    spellings = [
        wanted,
        _SPELLINGS.get(wanted),
        wanted.removesuffix("s"),
        wanted.removeprefix("the"),
    ]
    return next((by_spelling[one] for one in spellings if one in by_spelling), None)
