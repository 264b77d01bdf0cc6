"""The balance lab's command."""

import json
import os
from typing import Annotated

import typer

from pbem.cli.app import AsJson, GameKey, HouseRules, Preset, app, pairs
from pbem.engine.catalogue import find_game


@app.command()
def balance(
    game: GameKey,
    preset: Preset = None,
    house_rules: HouseRules = None,
    study: Annotated[str, typer.Option(help="Only those with this word in their title.")] = "",
    games: Annotated[int, typer.Option(min=2, help="For each choice in each matchup.")] = 400,
    seed: Annotated[str, typer.Option(help="The same seed gives the same figures.")] = "1",
    jobs: Annotated[
        int | None, typer.Option(min=1, max=64, help="Processes to use; by default, one a core.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Play plans against plans and builds against builds, and name what dominates."""
    from rich.console import Console
    from rich.progress import Progress

    from pbem.cli.heat_map import show_findings
    from pbem.lab.balance import Lab, cells_of

    preset = preset or find_game(game).default_preset()
    rules = find_game(game).from_preset(preset, pairs(house_rules))
    lab = Lab(rules, games, seed, jobs or os.cpu_count() or 1)
    studies = lab.studies(study)
    # The bar has no thread of its own, since the jobs are forked.
    with Progress(console=Console(stderr=True), auto_refresh=False) as progress:
        bar = progress.add_task("Playing", total=sum(len(cells_of(one)) for one in studies))
        found = [
            lab.run(one, lambda: progress.update(bar, advance=1, refresh=True)) for one in studies
        ]
    if as_json:
        print(json.dumps({"games": games, "studies": [findings.as_json() for findings in found]}))
        return
    console = Console(highlight=False, markup=False, emoji=False)
    console.print(f"{rules.title}, {preset}. A draw counts half. Margins hold 19 times in 20.")
    for findings in found:
        show_findings(console, findings, rules.length_noun)
