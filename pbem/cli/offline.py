"""Commands that need no installation."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from pbem.cli.app import EXIT_FAILURE, AsJson, GameKey, HouseRules, Preset, app, pairs, print_tables
from pbem.engine.catalogue import find_game
from pbem.engine.game import AnyGame
from pbem.engine.reading import plain
from pbem.inbox import checking
from pbem.mail.reading import MAX_MESSAGE_BYTES, read_text_file


@app.command()
def check(
    game: GameKey,
    file: Path,
    standing: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The orders in force, after any sign-up, to be amended."),
    ] = None,
    as_json: AsJson = False,
    preset: Preset = None,
) -> None:
    """Read orders from an .eml or a text file, as the server would."""
    rules = find_game(game).from_preset(preset)
    checked = checking.check(rules, _start_of(file), _start_of(standing) if standing else None)
    if as_json:
        print(json.dumps(checked.as_json(rules)))
    else:
        warnings = (f"Warning. {warning}" for warning in checked.warnings)
        print("\n".join([*_in_words(rules, checked), *warnings]))
    if checked.errors:
        raise typer.Exit(EXIT_FAILURE)


def _in_words(game: AnyGame, checked: checking.Checked) -> list[str]:
    if checked.errors:
        return [f"Error. {error}" for error in checked.errors]
    lines = [*checked.changes, *["The whole orders:"] * bool(checked.changes)]
    if checked.proposal is not None:
        whole = game.describe_orders(checked.proposal, None)
        return ["This would be proposed, and wait for a YES.", *lines, *whole]
    if checked.kind != "orders":
        return ["No new orders." if checked.kind == "none" else "Automatic mail: never read."]
    if not checked.by_name or checked.orders != game.default_orders():
        lines += game.describe_orders(checked.orders, None)
    for name, orders in checked.by_name.items():
        lines += [f"For {name}:", *game.describe_orders(orders, None)]
    return lines


def _start_of(file: Path) -> bytes:
    """As much as is needed to read it, or to tell that it is too big."""
    with file.open("rb") as stream:
        return stream.read(MAX_MESSAGE_BYTES + 1)


@app.command()
def simulate(
    game: GameKey,
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            help="Sign-ups and then orders: a file for each side, or for each member of a side.",
        ),
    ],
    kind: Annotated[str, typer.Option(help="The kind of match, such as tag.")] = "singles",
    options: Annotated[
        list[str] | None,
        typer.Option("--option", metavar="KEY=VALUE", help="Set an option of that kind of match."),
    ] = None,
    games: Annotated[int, typer.Option(min=1, help="How many to play.")] = 1000,
    seed: Annotated[str, typer.Option(help="The same seed gives the same figures.")] = "1",
    jobs: Annotated[int, typer.Option(min=1, max=64, help="Processes to use.")] = 1,
    preset: Preset = None,
    house_rules: HouseRules = None,
    as_json: AsJson = False,
) -> None:
    """Play fresh copies of some sides many times, in any kind of match."""
    from pbem.lab import simulation
    from pbem.lab.side_files import SideFile, read_match

    rules = find_game(game).from_preset(preset, pairs(house_rules))
    read = [SideFile(str(path), read_text_file(path.read_bytes())) for path in files]
    chosen = {key.lower(): value.lower() for key, value in pairs(options).items()}
    match = read_match(rules, read, kind.lower(), chosen)
    figures = simulation.simulate(rules, match, games, seed, jobs)
    if as_json:
        print(json.dumps(figures))
    else:
        sides = [" & ".join(entrant.name for entrant in side) for side in match.sides]
        _print_figures(figures, sides, rules.length_noun)


def _print_figures(figures: Mapping[str, Any], sides: Sequence[str], length_noun: str) -> None:
    """Prints a simulation's figures. Two sides get a column each, and more get a row each."""
    against = sides[1] if len(sides) == 2 else f"{len(sides) - 1} others"
    print(
        f"{sides[0]} won {figures['win']:.1%} of {figures['games']} against {against}, in "
        f"{figures['length']:.1f} {length_noun}s on average ({figures['seconds']:.2f} s)."
    )
    by_side = {
        name: [f"{one:.1%}" if name == "wins" else f"{one:.2f}" for one in values]
        for name, values in figures.items()
        if isinstance(values, list)
    }
    if len(sides) == 2:
        for name, (home, away) in by_side.items():
            print(f"  {name:<11}{home:>6} {away:>6}")
    else:
        width = max(map(len, sides))
        for side, *cells in [("", *by_side), *zip(sides, *by_side.values(), strict=True)]:
            print(f"  {side:<{width}}" + "".join(f"{cell:>10}" for cell in cells))
    for name, share in figures.get("finishes", {}).items():
        print(f"  {name:<11}{share:6.1%}")


@app.command()
def demo(
    game: GameKey = "bloodbowl",
    preset: Preset = None,
    folder: Annotated[
        Path | None, typer.Option(help="Where to leave the mail. By default, a new pbem-demo.")
    ] = None,
) -> None:
    """Play a whole season on loopback mail servers, and leave its mail to read."""
    from pbem.demo.season import play_demo

    standings, paragraphs = play_demo(game, folder, preset)
    print()
    print_tables(standings)
    print("\n\n".join(paragraphs))


@app.command()
def verify(
    file: Annotated[Path, typer.Argument(help="A finished season, as `pbem export` prints it.")],
    mail: Annotated[
        list[Path] | None, typer.Argument(help="Saved mail: .eml files, an mbox or a folder.")
    ] = None,
) -> None:
    """Replay a finished season from its export, and check the seals in your saved mail."""
    from pbem.lab import entries, saved_mail, verifying

    export = entries.read_export(file.read_bytes())
    verdict = verifying.verify(export, saved_mail.mailed_seals(mail) if mail else None)
    if verdict.faults:
        print("\n".join(map(plain, ["This season does not verify.", *verdict.faults])))
        raise typer.Exit(EXIT_FAILURE)
    lines = list(verdict.findings)
    for heading, items in verdict.lists.items():
        lines += ["", f"{heading}:", *(f"  {item}" for item in items)] if items else []
    print("\n".join(map(plain, lines)))
