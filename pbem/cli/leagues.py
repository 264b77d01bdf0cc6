"""`pbem league`: opening a league, and who is in it."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from pbem.cli.app import (
    GameKey,
    HouseRules,
    Name,
    Preset,
    Slug,
    act,
    act_on,
    app,
    group,
    open_league,
    pairs,
    print_tables,
)

league = group("Create and run leagues.")
app.add_typer(league, name="league")


@league.command()
def create(
    context: typer.Context,
    slug: Slug,
    game: GameKey,
    preset: Preset = None,
    rounds: Annotated[int | None, typer.Option(help="Regular rounds, before the playoffs.")] = None,
    deadline: Annotated[str, typer.Option(help="One or more a week.")] = "fri 18:00",
    timezone: Annotated[str, typer.Option(help="Such as Europe/London.")] = "UTC",
    option: Annotated[
        list[str] | None, typer.Option(metavar="KEY=VALUE", help="Any option of `league set`.")
    ] = None,
    house_rules: HouseRules = None,
) -> None:
    """Open a league for sign-up."""
    from pbem.seasons.lifecycle import create_league

    options = {"rounds": str(rounds), "deadline": deadline, "timezone": timezone} | pairs(option)
    act(context, lambda tx: create_league(tx, slug, game, options, preset, pairs(house_rules)))
    print(f"Coaches sign up with JOIN {slug.lower()}. A mail to you has the text to send them.")


@league.command(name="set")
def set_(
    context: typer.Context,
    slug: Slug,
    changes: Annotated[list[str] | None, typer.Argument(metavar="[KEY=VALUE]...")] = None,
) -> None:
    """Change options or, with none given, list them."""
    from pbem.letters.table_views import options_table
    from pbem.seasons.lifecycle import set_options

    if changes:
        act_on(context, slug, set_options, pairs(changes))
    else:
        with open_league(context, slug) as (_, found):
            print_tables([options_table(found.season)])


@league.command()
def start(context: typer.Context, slug: Slug) -> None:
    """Close sign-up, draw the schedule and ask everyone for orders."""
    from pbem.seasons.lifecycle import start_season

    act_on(context, slug, start_season)


@league.command()
def new_season(
    context: typer.Context,
    slug: Slug,
    fresh: Annotated[bool, typer.Option("--fresh", help="Everyone is as they signed up.")] = False,
) -> None:
    """Open the next season for sign-up, with everyone in it."""
    from pbem.seasons import lifecycle as seasons

    act_on(context, slug, partial(seasons.new_season, fresh=fresh))


@league.command()
def invite(context: typer.Context, slug: Slug, addresses: list[str]) -> None:
    """Mail invitations."""
    from pbem.seasons import membership

    act_on(context, slug, membership.invite, addresses)


@league.command(name="import")
def import_(context: typer.Context, slug: Slug, file: Path) -> None:
    """Sign up everyone in a CSV file."""
    from pbem.mail.reading import read_text_file
    from pbem.seasons.importing import import_coaches

    act_on(context, slug, import_coaches, read_text_file(file.read_bytes()))


@league.command()
def fill(
    context: typer.Context,
    slug: Slug,
    size: Annotated[int | None, typer.Argument(help="By default, the league's limit.")] = None,
) -> None:
    """Add computer coaches until SIZE places are taken."""
    from pbem.seasons.membership import fill_places

    act_on(context, slug, fill_places, size)


@league.command()
def rename(context: typer.Context, slug: Slug, name: Name, new_name: str) -> None:
    """Rename a team or a wrestler."""
    from pbem.seasons import handovers

    act_on(context, slug, handovers.rename, name, new_name)


@league.command()
def address(context: typer.Context, slug: Slug, name: Name, address: str) -> None:
    """Change the address of NAME's coach."""
    from pbem.seasons.handovers import change_address

    act_on(context, slug, change_address, name, address)


@league.command()
def replace(context: typer.Context, slug: Slug, name: Name, address: str) -> None:
    """Give NAME to a new coach."""
    from pbem.seasons.handovers import replace_coach

    act_on(context, slug, replace_coach, name, address)


@league.command()
def remove(context: typer.Context, slug: Slug, name: Name) -> None:
    """Take NAME's coach out of the league."""
    from pbem.seasons import handovers

    act_on(context, slug, handovers.remove, name)


@league.command()
def extend(
    context: typer.Context,
    slug: Slug,
    until: Annotated[list[str], typer.Argument(help="'2 days', 'sun 20:00' or a date and time.")],
) -> None:
    """Move the open round's deadline: later, or earlier with a day's notice."""
    from pbem.seasons import deadlines

    act_on(context, slug, deadlines.extend, " ".join(until))


@league.command()
def pause(context: typer.Context, slug: Slug) -> None:
    """Stop the deadlines."""
    from pbem.seasons import deadlines

    act_on(context, slug, deadlines.pause)


@league.command()
def resume(context: typer.Context, slug: Slug) -> None:
    """Start the deadlines again."""
    from pbem.seasons import deadlines

    act_on(context, slug, deadlines.resume)


@league.command()
def standings(
    context: typer.Context,
    slug: Slug,
    season: Annotated[int | None, typer.Option(help="A past season's number.")] = None,
) -> None:
    """Show the table, the leaders and the schedule."""
    from pbem.letters import table_views as views
    from pbem.seasons.leagues import find_season

    with open_league(context, slug) as (tx, found):
        one = find_season(found, season)
        shown = [
            *views.standings_tables(one),
            views.leaders_table(one),
            views.schedule_table(one, tx.now),
        ]
    print_tables(table for table in shown if table.rows)


@league.command()
def log(context: typer.Context, slug: Slug) -> None:
    """Show the audit log."""
    from pbem.letters.table_views import log_table

    with open_league(context, slug) as (tx, found):
        print_tables([log_table(tx, found)])
