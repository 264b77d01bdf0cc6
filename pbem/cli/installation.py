"""Commands for an installation as a whole."""

import json
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from pbem.cli.app import (
    Slug,
    Yes,
    act,
    app,
    make_sure,
    open_installation,
    open_league,
    print_tables,
)


@app.command()
def status(context: typer.Context) -> None:
    """Show who has sent orders, the deadlines, and any trouble with the mail."""
    from pbem.letters.status import status_tables
    from pbem.seasons.leagues import all_leagues

    with open_installation(context) as installation, installation.transaction() as tx:
        print_tables(status_tables(tx, all_leagues(tx)))


@app.command()
def export(
    context: typer.Context,
    slug: Slug,
    private: Annotated[bool, typer.Option("--private", help="Add the orders in force.")] = False,
    season: Annotated[int | None, typer.Option(help="A past season's number.")] = None,
    csv: Annotated[
        str | None, typer.Option(metavar="TABLE", help="As CSV: standings, matches or leaders.")
    ] = None,
) -> None:
    """Print a league as JSON, or one of its tables as CSV."""
    from pbem.letters.export import as_csv, export_season
    from pbem.seasons.leagues import find_season

    with open_league(context, slug) as (tx, league):
        record = export_season(tx, find_season(league, season), private=private)
    if csv:  # with the mark by which Excel knows UTF-8
        sys.stdout.buffer.write(as_csv(record, csv).encode("utf-8-sig"))
    else:
        print(json.dumps(record, indent=1))


@app.command()
def erase(context: typer.Context, address: str, yes: Yes = False) -> None:
    """Erase one person's addresses, mail and press. The league's results stay."""
    from pbem.seasons import erasure

    make_sure(f"Erase {address} for good?", yes=yes)
    act(context, lambda tx: erasure.erase(tx, address))


@app.command()
def backup(context: typer.Context, file: Path) -> None:
    """Write the database, settings, secrets and overrides to one file. Safe while serving."""
    from pbem.server.backup import back_up

    with open_installation(context) as installation:
        print(back_up(installation, file))


@app.command()
def restore(
    context: typer.Context,
    file: Path,
    yes: Yes = False,
    database: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Fill this empty database instead, or say sqlite."),
    ] = None,
) -> None:
    """Put a backup into the home folder. An installation that is there is kept in backups/."""
    from pbem.server import backup

    place, ask = context.obj, partial(make_sure, yes=yes)
    print(backup.restore(place.home, file, place.clock(), ask, database=database))
