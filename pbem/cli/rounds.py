"""`pbem round`: playing a round, and putting one right."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from pbem.cli.app import Name, Slug, Yes, act_on, app, group, make_sure, open_installation

round_ = group("Play a round, or put one right.")
app.add_typer(round_, name="round")

Orders = Annotated[Path, typer.Argument(metavar="FILE", help="The corrected orders.")]
GameNumber = Annotated[
    int | None, typer.Option("--game", min=1, help="Which of NAME's games of the round.")
]


@round_.command()
def run(
    context: typer.Context,
    slug: Slug,
    number: Annotated[
        int | None, typer.Option("--round", help="Leave this round alone if it has been played.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Find problems, and show no result.")
    ] = False,
) -> None:
    """Play the open round now, and send the reports."""
    from pbem.seasons import rulings
    from pbem.seasons.rounds import play_round
    from pbem.server.tick import read_the_mail

    with open_installation(context) as installation:
        for failure in read_the_mail(installation):
            print(f"Orders still in the mailbox are left out. {failure}", file=sys.stderr)
    if dry_run:
        act_on(context, slug, rulings.dry_run)
    else:
        act_on(context, slug, play_round, number)


@round_.command()
def undo(
    context: typer.Context,
    slug: Slug,
    reason: Annotated[str, typer.Option(help="The league is told this.")],
    yes: Yes = False,
) -> None:
    """Take the latest round back, and give it a new deadline."""
    from pbem.seasons.rulings import undo_round

    make_sure(f"Take back the latest round of {slug}?", yes=yes)
    act_on(context, slug, undo_round, reason)


@round_.command()
def correct(context: typer.Context, slug: Slug, name: Name, file: Orders) -> None:
    """Correct NAME's orders for a round that has been taken back."""
    from pbem.mail.reading import read_text_file
    from pbem.seasons.rulings import correct_orders

    act_on(context, slug, correct_orders, name, read_text_file(file.read_bytes()))


@round_.command()
def replay(
    context: typer.Context, slug: Slug, name: Name, file: Orders, game: GameNumber = None
) -> None:
    """Replay NAME's match of the latest round with corrected orders."""
    from pbem.mail.reading import read_text_file
    from pbem.seasons.rulings import replay_match

    act_on(context, slug, replay_match, name, game, read_text_file(file.read_bytes()))


@round_.command()
def forfeit(
    context: typer.Context,
    slug: Slug,
    name: Name,
    number: Annotated[int, typer.Option("--round", help="The open round or the latest played.")],
    game: GameNumber = None,
) -> None:
    """NAME loses one game of a round, or all of them."""
    from pbem.seasons.rulings import award_forfeit

    act_on(context, slug, award_forfeit, name, number, game)


@round_.command()
def book(
    context: typer.Context,
    slug: Slug,
    match: Annotated[str, typer.Argument(help="'[kind:] A & B v C & D [for the title]'.")],
) -> None:
    """Put a match on a federation's coming card."""
    from pbem.seasons.booking import book_match

    act_on(context, slug, book_match, match)


@round_.command()
def unbook(context: typer.Context, slug: Slug, name: Name) -> None:
    """Give a wrestler the week off."""
    from pbem.seasons.booking import give_week_off

    act_on(context, slug, give_week_off, name)
