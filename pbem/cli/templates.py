"""Commands for giving the mail a look and a voice of one's own."""

from pathlib import Path
from typing import Annotated

import typer

from pbem.cli.app import GameKey, app, open_installation
from pbem.engine.refusal import Refusal


@app.command()
def override(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(help="Without one, they are listed.")] = None,
) -> None:
    """Copy one of our templates or commentary files into the home folder, to edit."""
    from pbem.server.previewing import overridable, start_override

    print(start_override(context.obj.home, name) if name else "\n".join(overridable()))


@app.command()
def preview(
    context: typer.Context,
    game: GameKey = "bloodbowl",
    folder: Annotated[Path, typer.Option(help="Where to write the mails.")] = Path("preview"),
) -> None:
    """Write a made-up league's mails with your overrides, and name any that is broken."""
    from pbem.server import previewing

    with open_installation(context) as installation, installation.transaction() as tx:
        paths, faults = previewing.preview(tx, game, folder)
    print("\n".join(map(str, paths)))
    if faults:
        raise Refusal("\n".join(faults))
