"""`FOR name` starts the part of a mail that is for one of a player's several entrants."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pbem.engine.reading import Line, closest, squash

MOST_PARTS = 30

_HEADING = re.compile(
    r"\W{0,4}(?:(?P<word>for|wrestler|team)\b[ :]*)?(?P<name>[^:=]{1,60}?)"
    r"(?:\s?:\s*(?P<rest>.*)|\s(?P<rule>(?-i:WHEN|ALWAYS|AGAINST)\b.*))?",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Part:
    name: str  # one of the names given, or else as typed
    line: int
    lines: list[Line]
    is_sign_up: bool


def cut_at_for(lines: Sequence[Line], names: Sequence[str]) -> tuple[list[Line], list[Part]]:
    """The lines before any part, and the parts. One of `names` heads a part even without FOR."""
    shared: list[Line] = []
    parts: list[Part] = []
    for line in lines:
        if len(parts) < MOST_PARTS and (part := part_opened_by(line, names)):
            parts.append(part)
        else:
            (parts[-1].lines if parts else shared).append(line)
    return shared, parts


def part_opened_by(line: Line, names: Sequence[str]) -> Part | None:
    heading = _HEADING.fullmatch(line.text)
    if not heading:
        return None
    word, typed = heading["word"] or "", heading["name"]
    named = [name for name in names if squash(name) == squash(typed)]
    if word.lower() == "for" and not named:
        named = [name for name in names if squash(typed) in map(squash, name.split())]
        if len(named) != 1:  # a slip is the reader's to report, and "For what it's worth" is chat
            named = [typed] if named or word.isupper() or closest(typed, names, 0.8) else []
    rest = [Line(line.number, heading["rest"] or heading["rule"] or "")]
    return Part(named[0], line.number, rest, word.lower() not in ("", "for")) if named else None
