"""Runs `pbem balance --search`, and shows what it finds."""

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from textwrap import fill

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn
from rich.table import Column, Table
from rich.text import Text

from pbem.engine.game import AnyGame
from pbem.engine.reading import plain
from pbem.engine.refusal import Refusal
from pbem.lab.search import measures, saved
from pbem.lab.search.arena import Arena, Budget
from pbem.lab.search.climbing import MATCHES_A_CLIMB
from pbem.lab.search.field import Field, grow
from pbem.lab.search.sections import Figure, Section
from pbem.lab.search.sides import Side
from pbem.lab.search.strongest import strongest

_SHARE_FOR_GROWING = 0.9  # of a field's budget; the rest rates its strongest sides
_SECONDS_BETWEEN_REDRAWS = 0.25
_LONG_LIST = 10


def run_search(
    game: AnyGame,
    budget: Budget,
    seed: str,
    jobs: int,
    asked: Sequence[str],
    against: str | None,
    save: Path | None,
) -> tuple[Arena, dict[str, Section]]:
    """Grows a field unless one is given, and takes the measures that are asked for."""
    names = measures.named(asked or ["best"] * bool(against))
    errors = Console(stderr=True, highlight=False, markup=False)
    if against and save:
        raise Refusal("A search --against a field grows none to --save. Leave one of them out.")
    if save:
        saved.check_safe_to_write(save)  # before the search, and not after
    # Other dice than those that grew the field, even with the same seed
    arena = Arena(game, budget, f"{seed} afresh" if against else seed, jobs)
    found = _field_named(against, arena, errors) if against else None
    sections = {}
    columns = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    # The bar has no thread of its own, since the jobs are forked.
    progress = Progress(*columns, console=errors, auto_refresh=False, transient=True)
    with progress, arena.open(_shown_on(progress, arena)):
        if not found:
            share = 0.5 if names else 1
            found = grow(arena, share * _SHARE_FOR_GROWING)
            if save:
                save.write_text(saved.write_field(game, found), encoding="utf-8")
            sections["strongest"] = strongest(arena, found, share)
        return arena, sections | measures.take(arena, found, names)


def print_json(arena: Arena, sections: Mapping[str, Section]) -> None:
    effort = {"matches": arena.played, "candidates": arena.tried, "illegal": arena.refused}
    print(json.dumps(effort | {name: section.as_json() for name, section in sections.items()}))


def show_sections(console: Console, arena: Arena, sections: Mapping[str, Section]) -> None:
    illegal = f", of which {arena.refused:,} were illegal" if arena.refused else ""
    console.print(f"{arena.played:,} matches tried {arena.tried:,} candidates{illegal}.")
    if arena.played < 2 * MATCHES_A_CLIMB:
        console.print("So short a search finds weak sides, and ranks them by luck. Give it longer.")
    for section in sections.values():
        console.print()
        console.rule(Text(section.title, "bold"), align="left")
        if not section.rows:
            console.print("No ready-made side is legal under these rule numbers.")
            continue
        console.print(_table(section))
        for row in section.rows:
            bane = f", which does worst against {row.beaten_by}" if row.beaten_by else ""
            _show_side(console, f"{row.label}{bane}", row.side)
        for label, side in section.others.items():
            _show_side(console, label, side)
        if section.unused:
            console.print("\nNo strong side uses", style="bold")
            for topic, options in section.unused.items():
                line = f"    {topic}: {_in_short(options, topic, arena)}"
                console.print(fill(line, console.width, subsequent_indent=" " * 8))


def _in_short(unused: Sequence[str], topic: str, arena: Arena) -> str:
    """The unused options, or else the used ones if those are far fewer."""
    used = sorted({option for of, option in arena.questions.options if of == topic} - {*unused})
    if used and len(unused) > max(_LONG_LIST, len(used)):
        return f"any but {', '.join(used)}"
    return ", ".join(unused)


def _show_side(console: Console, heading: str, side: Side) -> None:
    console.print(f"\n{plain(heading)}", style="bold")
    for line in side.text.splitlines():
        console.print(f"    {plain(line)}".rstrip(), soft_wrap=True)


def _field_named(name: str, arena: Arena, errors: Console) -> Field:
    if known := {"newcomers": arena.newcomers, "experts": arena.experts}.get(name.lower()):
        return Field.of_equals(known)
    if not Path(name).exists():
        raise Refusal(f"There is no file {name}. Give a saved search, newcomers or experts.")
    found, has_same_numbers = saved.read_field(arena.game, Path(name))
    if not has_same_numbers:
        errors.print(f"{name} was found under other rule numbers, so its mixture may be weak now.")
    return found


def _shown_on(progress: Progress, arena: Arena) -> Callable[[str, float], None]:
    """A terminal gets a bar, and a log gets a line for each step and each tenth of the budget."""
    bar, last_stage, last_drawn = progress.add_task("Starting", total=1), ("", 0), 0.0

    def show(step: str, spent: float) -> None:
        nonlocal last_stage, last_drawn
        stage = step, int(10 * spent)
        if stage != last_stage and not progress.console.is_terminal:
            progress.console.print(f"{spent:4.0%} {step}")
        if stage != last_stage or arena.seconds > last_drawn + _SECONDS_BETWEEN_REDRAWS:
            progress.update(bar, description=step, completed=spent, refresh=True)
            last_stage, last_drawn = stage, arena.seconds

    return show


def _table(section: Section) -> Table:
    first = section.rows[0]
    columns = [Column(heading.replace(" ", "\n", 1), justify="right") for heading in first.figures]
    table = Table("", *columns, box=box.SIMPLE_HEAD, show_edge=False, collapse_padding=True)
    for row in section.rows:
        table.add_row(Text(plain(row.label)), *map(_cell, row.figures.values()))
    if section.overall:
        table.add_row("Overall", *map(_cell, section.overall.values()), style="bold")
    return table


def _cell(figure: Figure) -> str:
    if figure.margin is None:
        return f"{figure.share:.0%}"
    return f"{figure.share:.1%}\N{NO-BREAK SPACE}±{figure.margin * 100:.1f}"
