"""The balance lab's command."""

import json
import os
from dataclasses import asdict
from math import inf
from pathlib import Path
from typing import Annotated

import typer

from pbem.cli.app import AsJson, GameKey, HouseRules, Preset, app, pairs
from pbem.engine.catalogue import find_game
from pbem.engine.dice import Dice
from pbem.engine.game import AnyGame
from pbem.engine.reading import squash
from pbem.engine.refusal import Refusal
from pbem.engine.study import LeagueStudy

_GAMES = 400
_MINUTES, _MOST_MINUTES = 10, 7 * 24 * 60
_MEASURES = "best, newcomers, builds, orders, scouting, title or all"


@app.command()
def balance(
    game: GameKey,
    preset: Preset = None,
    house_rules: HouseRules = None,
    study: Annotated[str, typer.Option(help="Only those with this word in their title.")] = "",
    games: Annotated[
        int | None, typer.Option(min=2, help=f"For each choice in each matchup; {_GAMES} if unset.")
    ] = None,
    leagues: Annotated[
        int | None, typer.Option(min=1, max=100_000, help="For a study of whole leagues.")
    ] = None,
    search: Annotated[
        bool, typer.Option("--search", help="Search all legal sides, in place of the studies.")
    ] = False,
    minutes: Annotated[
        float | None, typer.Option(help=f"How long to search; {_MINUTES} if no budget is given.")
    ] = None,
    matches: Annotated[
        int | None,
        typer.Option(min=1, max=10**12, help="Search for so many matches, which is repeatable."),
    ] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep the search's field and mixture.")
    ] = None,
    against: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="Search afresh against a saved mixture, newcomers or experts."
        ),
    ] = None,
    measures: Annotated[
        list[str] | None, typer.Option("--measure", metavar="NAME", help=f"Any of {_MEASURES}.")
    ] = None,
    seed: Annotated[str, typer.Option(help="The same seed gives the same figures.")] = "1",
    jobs: Annotated[
        int | None, typer.Option(min=1, max=64, help="Processes to use; by default, one a core.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Play plans against plans and builds against builds, and name what dominates."""
    from rich.console import Console

    preset = preset or find_game(game).default_preset()
    rules = find_game(game).from_preset(preset, pairs(house_rules))
    jobs = jobs or os.cpu_count() or 1
    numbers = ", ".join([preset, *(house_rules or [])])
    heading = f"{rules.title}, {numbers}. A draw counts half. Margins hold 19 times in 20."
    whole = _league_study(rules, study)
    if leagues and not whole:
        raise Refusal("--leagues is for a study of whole leagues. Name one with --study.")
    if not search:
        if minutes is not None or matches or save or against or measures:
            raise Refusal("--minutes, --matches, --save, --against and --measure need --search.")
        if whole:
            if games:
                raise Refusal(f"The study of {whole.title} takes --leagues, and not --games.")
            _play_leagues(whole, leagues or whole.leagues, seed, jobs, None if as_json else heading)
        else:
            _play_studies(rules, study, games or _GAMES, seed, jobs, None if as_json else heading)
        return
    if study or games:
        raise Refusal("--study and --games are not for --search. Give it --minutes or --matches.")
    if minutes is not None and not 0 < minutes <= _MOST_MINUTES:
        raise Refusal(f"--minutes must be above 0, and at most {_MOST_MINUTES}, which is a week.")

    from pbem.cli import searching
    from pbem.lab.search.arena import Budget

    budget = Budget(60 * (minutes or (inf if matches else _MINUTES)), matches or inf)
    found = searching.run_search(rules, budget, seed, jobs, measures or [], against, save)
    if as_json:
        searching.print_json(*found)
    else:
        console = Console(highlight=False, markup=False, emoji=False)
        console.print(heading)
        searching.show_sections(console, *found)


def _play_studies(
    rules: AnyGame, study: str, games: int, seed: str, jobs: int, heading: str | None
) -> None:
    """Prints the findings under the heading or, without one, as JSON."""
    from rich.console import Console
    from rich.progress import Progress

    from pbem.cli.heat_map import show_findings
    from pbem.lab.balance import Lab, cells_of

    lab = Lab(rules, games, seed, jobs)
    studies = lab.studies(study)
    # The bar has no thread of its own, since the jobs are forked.
    with Progress(console=Console(stderr=True), auto_refresh=False) as progress:
        bar = progress.add_task("Playing", total=sum(len(cells_of(one)) for one in studies))
        found = [
            lab.run(one, lambda: progress.update(bar, advance=1, refresh=True)) for one in studies
        ]
    if heading is None:
        print(json.dumps({"games": games, "studies": [findings.as_json() for findings in found]}))
        return
    console = Console(highlight=False, markup=False, emoji=False)
    console.print(heading)
    for findings in found:
        show_findings(console, findings, rules.length_noun)


def _league_study(rules: AnyGame, wanted: str) -> LeagueStudy | None:
    from pbem.lab.stories import story_studies

    studies = [*rules.league_studies(), *story_studies(rules)]
    return next((one for one in studies if squash(one.title) == squash(wanted)), None)


def _play_leagues(
    study: LeagueStudy, leagues: int, seed: str, jobs: int, heading: str | None
) -> None:
    """Prints the measures under the heading or, without one, as JSON."""
    from rich.console import Console
    from rich.progress import track

    from pbem.cli.heat_map import show_measures
    from pbem.lab.simulation import parallel_map

    dice = [Dice(seed, study.title, number) for number in range(leagues)]
    played = parallel_map(study.play, dice, jobs)
    shown = track(played, "Playing", leagues, auto_refresh=False, console=Console(stderr=True))
    measures = study.measure([*shown])
    if heading is None:
        print(json.dumps({"leagues": leagues, "measures": [*map(asdict, measures)]}))
        return
    console = Console(highlight=False, markup=False, emoji=False)
    console.print(heading)
    show_measures(console, measures)
