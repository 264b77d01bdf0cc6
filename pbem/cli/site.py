"""`pbem site`: the web site as static files."""

from pathlib import Path
from typing import Annotated

import typer

from pbem.cli.app import app, open_installation
from pbem.engine.reading import counted


@app.command()
def site(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Made if it is missing.")],
) -> None:
    """Write the public pages of every league that is not private, and remove stale ones."""
    from pbem.web.static_site import write_site

    with open_installation(context) as installation:
        pages = write_site(installation, folder)
    print(f"Wrote {counted(pages, 'page')}. Open {folder / 'index.html'}")
