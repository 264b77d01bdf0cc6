"""Reads sign-ups made of `KEY: value` lines, for one wrestler or several."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pbem.engine.reading import Line, Reading, closest, fault_in_name, squash

WRESTLER = "WRESTLER"

_KEYED = re.compile(
    r"[\s*•|\"-]*(?:\d{1,2}[.)] )?([A-Za-z][A-Za-z _-]{1,24}?)[\s*]{0,5}[:\t][\s:*]*(.*)"
)
_NO_COLON = re.compile(r"\W*wrestler\s*=", re.IGNORECASE)
_SIGNATURE = re.compile(r"sent (?:from|with|via) |get outlook |[-_]+$", re.IGNORECASE)
_STRATEGY = re.compile(r"\W*(?:when|always|against)\b|.{0,200}=", re.IGNORECASE)
_MOST_GUESSES = 200
_MOST_FORMS = 20
_LONGEST_VALUE = 2000


@dataclass(slots=True)
class Entry:
    line: int
    text: str
    continued_on: list[int] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Form:
    """One wrestler's sign-up, by key."""

    name: str
    line: int
    entries: dict[str, Entry]


def read_forms(
    lines: Sequence[Line],
    keys: Sequence[str],
    reading: Reading[Any],
    is_more_of: Callable[[str, str], bool] = lambda key, text: False,
    also: Mapping[str, str] = {},
) -> list[Form]:
    """Reads the forms, and notes faults and lines taken in `reading`. `keys` leave out WRESTLER.

    A line with no key may be chat or a signature. It continues the value above it only if that is
    empty or ends in a comma, or if `is_more_of(key, text)`. `also` has other spellings of keys, in
    capitals, each with its key.
    """
    keyed, typos = _keyed_lines(lines, [WRESTLER, *keys], is_more_of, also)
    for line in lines:
        if _NO_COLON.match(line.text[:100]):
            reading.error(line.number, "Put a colon after each key, as in 'WRESTLER: Iron Marta'.")
            reading.taken.add(line.number)
            return []
    has_name = any(key == WRESTLER for key, _ in keyed)
    has_misspelt_name = any(guess == WRESTLER for _, _, guess in typos)
    if not has_name and not ((keyed or has_misspelt_name) and len(keyed) + len(typos) > 1):
        return []  # such as "Manager: Accounts" in a signature
    for number, word, guess in typos:
        reading.error(number, f"Unknown key '{word}'. Did you mean {guess}?")
        reading.taken.add(number)
    for _, entry in keyed:
        reading.taken.update([entry.line, *entry.continued_on])
    groups = _by_wrestler(keyed, reading)
    if len(groups) > _MOST_FORMS:
        reading.error(None, f"Sign up at most {_MOST_FORMS} wrestlers in one mail.")
    forms = [_form(entries, reading) for entries in groups[:_MOST_FORMS]]
    for index, form in enumerate(forms):
        if form.name and squash(form.name) in [squash(other.name) for other in forms[:index]]:
            reading.error(form.line, f"{form.name} is signed up twice. Keep one.")
    return forms


def _by_wrestler(keyed: list[tuple[str, Entry]], reading: Reading[Any]) -> list[dict[str, Entry]]:
    groups: list[dict[str, Entry]] = []
    for key, entry in keyed:
        opens_another = groups and key in groups[-1] and key in (WRESTLER, keyed[0][0])
        if not groups or opens_another:
            groups.append({})
        if groups[-1].setdefault(key, entry) is not entry:
            reading.error(entry.line, f"{key} is given twice for one wrestler. Keep one.")
    return groups


def _form(entries: dict[str, Entry], reading: Reading[Any]) -> Form:
    line = min(entry.line for entry in entries.values())
    name = entries.pop(WRESTLER, None)
    if not name:
        reading.error(line, "The name is missing. Add a line such as 'WRESTLER: Iron Marta'.")
    elif fault := fault_in_name(name.text):
        reading.error(name.line, fault)
    return Form(name.text if name else "", line, entries)


def _keyed_lines(
    lines: Sequence[Line],
    keys: Sequence[str],
    is_more_of: Callable[[str, str], bool],
    also: Mapping[str, str],
) -> tuple[list[tuple[str, Entry]], list[tuple[int, str, str]]]:
    """The lines with known keys, and those whose keys are probably misspelt."""
    spellings = {**also, **{key: key for key in keys}}
    by_spelling = {squash(spelling): key for spelling, key in spellings.items()}
    keyed: list[tuple[str, Entry]] = []
    typos: list[tuple[int, str, str]] = []
    may_continue = False
    guesses = 0
    for line in lines:
        text = " ".join(line.text[:_LONGEST_VALUE].split())
        word, value = _key_and_value(line.text[:_LONGEST_VALUE], spellings)
        if key := by_spelling.get(squash(word)):
            keyed.append((key, Entry(line.number, value)))
            may_continue = True
        elif (
            word
            and (guesses := guesses + 1) < _MOST_GUESSES
            and (guess := closest(word, spellings, 0.75))
        ):
            typos.append((line.number, word, spellings[guess]))
            may_continue = False
        elif not text or word or _STRATEGY.match(text) or _SIGNATURE.match(text):
            may_continue = False
        elif may_continue:
            key, entry = keyed[-1]
            if may_continue := entry.text[-1:] in ("", ",") or is_more_of(key, text):
                entry.text = f"{entry.text} {text}".strip()[:_LONGEST_VALUE]
                entry.continued_on.append(line.number)
    return keyed, typos


def _key_and_value(text: str, keys: Iterable[str]) -> tuple[str, str]:
    """Splits a line into its key and value, if it has them. A key in capitals needs no colon."""
    parts = _KEYED.fullmatch(text)
    if parts:
        return parts[1], " ".join(parts[2].split()).strip("*|;").strip()
    for key in sorted(keys, key=len, reverse=True):
        if text.lstrip().startswith(f"{key} ") and "=" not in text:
            return key, " ".join(text.lstrip().removeprefix(key).split()).removeprefix("- ")
    return "", ""
