"""Makes a match from files that each hold sign-ups and then orders, for `simulate` and the lab."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any, NamedTuple

from pbem.engine.dice import Dice
from pbem.engine.game import AnyGame
from pbem.engine.match import SINGLES, Entrant, Match, MatchKind
from pbem.engine.reading import Line, Problem, clip, counted, listed, read_lines, squash, unknown
from pbem.engine.refusal import Refusal
from pbem.order_mail.parts import split_by_entrant
from pbem.templating.guide import guide_to

AnyEntrant = Entrant[Any, Any]

_KEY_AND_COLON = re.compile(r"^(\w+) ?: ?(?=\S)")


class SideFile(NamedTuple):
    source: str  # what errors call it
    lines: Sequence[Line]


def read_match(
    game: AnyGame, files: Sequence[SideFile], key: str, options: Mapping[str, str]
) -> Match[Any, Any]:
    """A match of this kind, from a file for each side or else one for each member of a side."""
    if not (kind := game.match_kinds.get(key)):
        raise Refusal(unknown(f"kind of {game.title} match", key, game.match_kinds))
    _check_options(key, kind, options)
    stipulations = tuple(name for name in kind.stipulations if options.get(name) == "yes")
    options = {name: value for name, value in options.items() if name in kind.options}
    if not (size := _entrants_a_file(kind, len(files))):
        raise Refusal(_wrong_count(game, key, len(files)))
    entrants: list[AnyEntrant] = []
    for file in files:
        found = read_entrants(game, file)
        if key != SINGLES and len(found) not in (1, size):
            raise Refusal(_wrong_size(game, key, file.source, len(found), size))
        entrants += (found * size)[:size]
    entrants = _with_unique_names(game, entrants)
    sides = [entrants[at : at + kind.side_size] for at in range(0, len(entrants), kind.side_size)]
    return Match(sides, key, options, stipulations=stipulations)


def read_entrants(game: AnyGame, file: SideFile) -> list[AnyEntrant]:
    """Everyone whom the file signs up, with their orders as they would be played."""
    sign_ups = read_lines(
        lambda some: game.read_sign_up(some, Dice("simulate"), trial=True), file.lines
    )
    if not sign_ups.found:
        example = guide_to(game).sign_up
        raise Refusal(f"{file.source} has no sign-up. Begin it like this:\n{example}")
    if sign_ups.errors or not sign_ups.value:
        raise _refusal(file, sign_ups.errors + game.read_orders(file.lines, None).errors)
    rosters = {new.name: new.roster for new in sign_ups.value}
    parts = split_by_entrant(game, file.lines, rosters, joining=True)
    entrants, faults, taken = [], parts.errors, sign_ups.taken | parts.taken
    for new in sign_ups.value:
        lines = (parts.value or {}).get(new.name, [])
        sent = read_lines(partial(game.read_orders, roster=new.roster), lines)
        orders = game.default_orders()
        faults += sent.errors
        taken |= sent.taken
        if sent.value is not None and not sent.errors:
            orders, _ = game.merge_orders(orders, sent.value)
        entrants.append(Entrant(new.name, new.roster, game.with_fallback(orders, new.roster)))
    if faults := faults + _orders_with_colons(game, file.lines, taken):
        raise _refusal(file, faults)
    return entrants


def _orders_with_colons(game: AnyGame, lines: Sequence[Line], taken: set[int]) -> list[Problem]:
    """Errors for unread lines such as "RISK: 3", which a league would take as plain words."""
    return [
        Problem(line.number, f"'{clip(line.text)}' needs = for its colon. {faults[0].message}")
        for line in lines
        if line.number not in taken and _KEY_AND_COLON.match(line.text)
        if (faults := game.read_orders([_with_equals(line)], None).errors)
    ]


def _with_equals(line: Line) -> Line:
    return replace(line, text=_KEY_AND_COLON.sub(r"\1=", line.text))


def _refusal(file: SideFile, faults: Sequence[Problem]) -> Refusal:
    return Refusal("\n".join(f"{file.source}: {fault}" for fault in dict.fromkeys(faults)))


def _check_options(key: str, kind: MatchKind, options: Mapping[str, str]) -> None:
    known = {**kind.options, **dict.fromkeys(kind.stipulations, ("no", "yes"))}
    if options and not known:
        raise Refusal(f"A {key} match has no options. Leave out --option.")
    for name, value in options.items():
        if name not in known:
            raise Refusal(unknown(f"option for a {key} match", name, known))
        if value not in known[name]:
            raise Refusal(unknown(f"value of {name}", value, known[name]))


def _entrants_a_file(kind: MatchKind, files: int) -> int | None:
    """How many entrants each of so many files stands for, or None if the count fits no match."""
    if files in kind.sides:
        return kind.side_size
    sides, left_over = divmod(files, kind.side_size)
    return 1 if sides in kind.sides and not left_over else None


def _wrong_count(game: AnyGame, key: str, files: int) -> str:
    kind = game.match_kinds[key]

    def number(each: int) -> str:
        fewest, most = kind.sides[0] * each, kind.sides[-1] * each
        return f"{fewest} to {most}" if fewest < most else str(most)

    wanted = f"{number(1)} files, one for each side"
    if kind.side_size > 1:
        wanted += f", or {number(kind.side_size)}, one for each {game.entrant_noun}"
    fitting = [other for other, one in game.match_kinds.items() if _entrants_a_file(one, files)]
    fix = "The same file may be given more than once."
    if fitting:
        fix = f"For {files} files, use --kind {listed(fitting, 'or')}."
    return f"A {key} match needs {wanted}, and you gave {files}. {fix}"


def _wrong_size(game: AnyGame, key: str, source: str, found: int, size: int) -> str:
    noun = game.entrant_noun
    fix = f"Keep one {noun} in each file."
    if size > 1:
        fix = f"Sign up {size}, or one to be copied."
    elif game.match_kinds[key].side_size > 1:
        fix = f"Keep one {noun} in each file, or give one file for each side."
    return f"{source} signs up {counted(found, noun)}, and stands for {size} in this match. {fix}"


def _with_unique_names(game: AnyGame, entrants: Sequence[AnyEntrant]) -> list[AnyEntrant]:
    """Numbers the copies, as in "Iron Marta (2)". Orders against a name cover its copies too."""
    taken = {squash(entrant.name) for entrant in entrants}
    seen: set[str] = set()
    named, copies = [], []
    for entrant in entrants:
        name = entrant.name
        if squash(name) in seen:
            numbered = (f"{entrant.name} ({number})" for number in count(2))
            name = next(one for one in numbered if squash(one) not in taken)
            taken.add(squash(name))
            copies.append((entrant.name, name))
        seen.add(squash(name))
        named.append(replace(entrant, name=name))
    return [replace(one, orders=_covering_copies(game, one.orders, copies)) for one in named]


def _covering_copies(game: AnyGame, orders: Any, copies: Sequence[tuple[str, str]]) -> Any:
    covering = orders
    for original, copy in copies:
        if squash(original) in map(squash, game.opponents_named(orders)):
            covering, _ = game.merge_orders(covering, game.rename_opponent(orders, original, copy))
    return covering
