"""Finding the TEAM, RACE and PLAYER lines of a mail."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from pbem.engine.reading import Line, squash
from pbem.games.bloodbowl.readers.words import resembles, small_number
from pbem.games.bloodbowl.rules import ROLES, STATS, Rules

_LABEL = re.compile(
    r"""[\W_]*+(?:[0-9]{1,2}[.)][\W_]++)?
        (?P<word>[a-z]{3,8})(?:[ ]name(?=[*_ ]*+[:=]))?(?![^\W\d_])
        (?:[\s#]*+(?P<number>[0-9]++))?
        [*_]*+(?P<mark>[ ]*+[:=\t|;,]|[ ]*+-[ ])?(?:[*_]++(?=\s))?
        (?P<value>.*)""",
    re.IGNORECASE | re.VERBOSE,
)
_GLUED_LABEL = re.compile(r"(?i)(?=race ?:|player ?#?[0-9]{1,2} ?:)")
_WRAPPED = re.compile(r'[-•\s]*+(\*{1,2}+|")([^*"]++)\1[,;\s]*+')  # a line in bold, or a CSV cell
_LATE_LABEL = re.compile(r"(?:TEAM|RACE|(?i:player) ?#?[0-9]{1,2}) ?:")
_SIGNATURE = re.compile(
    r"(?:Sent (?:from (?:my|Yahoo|Mail|Outlook)|with Proton)|Get Outlook for) ?.*"
)
_PROSE = re.compile(  # as in "Player 3 was our best defender"
    r"(?:'s|is|was|has|had|needs?|wants?|gets?|makes|deserves|will|can|[cw]ould|should)\b"
)
_STAT = f"(?:{'|'.join(STATS)})"
A_POINT = re.compile(rf"\+ ?[0-9]? ?{_STAT}\b|\b{_STAT} ?\+ ?[0-9]\b", re.IGNORECASE)

_Kinds = Callable[[], dict[str, str]]  # `team_spellings`, which most mail never needs


@dataclass(frozen=True, slots=True)
class Labelled:
    line: int
    label: str  # "team", "race" or "player"
    typed: str  # the label as it was spelt
    number: int | None
    value: str
    sure: bool  # False where it could be chat: "Team talk at six"
    signature: str = ""  # glued on after the value
    value_line: int | None = None  # if the value is under its label


def sort_lines(lines: Sequence[Line], rules: Rules) -> tuple[list[Labelled], list[Line]]:
    """The lines that may belong to a sign-up, and all the text that is not sure to."""
    kinds = cache(lambda: team_spellings(rules))
    labelled, others = [], []
    for line, value_line in _with_values_joined(lines):
        before, text = _split_at_label(line, kinds)
        found = list(_labels_in(line.number, text, kinds))
        labelled += [replace(one, value_line=value_line) for one in found] if value_line else found
        others.append(Line(line.number, before) if any(entry.sure for entry in found) else line)
    return labelled, others


def team_spellings(rules: Rules) -> dict[str, str]:
    """The key of each kind of team, by every `spelling` that RACE takes for it."""
    kinds = {spelling(team.name): key for key, team in rules.teams.items()}
    for key, team in rules.teams.items():
        if len(team.players) <= 2:
            races = [rules.races[race] for race, _ in team.players]
            for first in (races[0].name, races[0].plural):
                for last in (races[-1].name, races[-1].plural) if races[1:] else [""]:
                    kinds.setdefault(spelling(f"{first} {last}"), key)
                    kinds.setdefault(spelling(f"{last} {first}"), key)
    return kinds


def spelling(kind: str) -> str:
    """A kind of team without its small words: "Skeletons & a Mummy"."""
    return squash(re.sub(r"(?i)\b(?:and|with|a|one|four|[14]|team|all.stars?)\b", "", kind))


def _with_values_joined(lines: Sequence[Line]) -> Iterator[tuple[Line, int | None]]:
    """Each line that is not empty, and the number of the next if that was joined to it.

    The value of a bare "TEAM:" or "RACE:" is on the next line, unless that has a colon.
    """
    place = 0
    while place < len(lines):
        line, place = lines[place], place + 1
        bare = line.text.strip().lower() in ("team:", "race:")
        if bare and place < len(lines) and not set(":=") & set(lines[place].text):
            value, place = lines[place], place + 1
            yield Line(line.number, f"{line.text} {value.text}"), value.number
        elif line.text.strip():
            yield line, None


def _split_at_label(line: Line, kinds: _Kinds) -> tuple[str, str]:
    """Other words may come first: "Thanks! PLAYER 3: +TS". In chat, "player 3:" needs a point."""
    wrapped = _WRAPPED.fullmatch(line.text)
    text = wrapped[2] if wrapped else line.text
    first, late = _label(line.number, text, kinds), _LATE_LABEL.search(text)
    if late and not (first and first.sure) and (late[0].isupper() or A_POINT.search(text)):
        return text[: late.start()], text[late.start() :]
    return "", text


def _labels_in(line: int, text: str, kinds: _Kinds) -> Iterator[Labelled]:
    if not (first := _label(line, text, kinds)):
        return
    pieces = _GLUED_LABEL.split(text) if first.sure else [text]
    start = end = 0
    for piece in pieces:  # Some phones drop the line breaks between labels.
        glued = _label(line, piece, kinds)
        is_new = glued and (glued.label == "player" or spelling(glued.value) in kinds())
        if is_new and (earlier := _label(line, text[start:end], kinds)):
            yield earlier
            start = end
        end += len(piece)
    if last := _label(line, text[start:], kinds):
        yield last


def _label(line: int, text: str, kinds: _Kinds) -> Labelled | None:
    found = _LABEL.match(text)
    if not found:
        return None
    typed, digits, mark = found["word"], found["number"], (found["mark"] or "").strip(" ")
    value = _SIGNATURE.sub("", found["value"])
    signature, value = found["value"][len(value) :], value.strip(" \t|;,")
    marked = mark in (":", "=", "\t", "|")
    if not (marked or digits or typed.lower() in ("team", "race")):
        return None
    label = resembles(typed.lower(), "team", "race", "player")
    exact = label == typed.lower()
    if label == "player":
        has_traits = A_POINT.search(value) or value.lower().endswith(ROLES)
        has_traits = has_traits and not _PROSE.match(value)
        sure = bool(marked or typed.isupper() or has_traits) and (bool(digits) or typed == "PLAYER")
        number = small_number(digits) if digits else None
        return (
            Labelled(line, label, typed, number, value, sure, signature) if sure or exact else None
        )
    if digits:  # "TEAM 49ers"
        value, marked = text[found.start("number") :].strip(), False
    if label == "race" and spelling(value) in kinds():
        return Labelled(line, label, typed, None, value, True, signature)
    return Labelled(line, label, typed, None, value, exact and marked, signature) if label else None
