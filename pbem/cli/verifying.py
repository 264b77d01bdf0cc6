"""Checking a finished season, which needs no installation."""

from pathlib import Path
from typing import Annotated

import typer

from pbem.cli.app import WRONG, app


@app.command()
def verify(
    file: Annotated[Path, typer.Argument(help="A finished season, as `pbem export` prints it.")],
    mail: Annotated[
        list[Path] | None, typer.Argument(help="Saved mail: .eml files, an mbox or a folder.")
    ] = None,
) -> None:
    """Replay a finished season from its export, and check the seals in your saved mail."""
    from pbem.engine.reading import plain
    from pbem.lab import entries, saved_mail, verifying

    export = entries.read_export(file.read_bytes())
    verdict = verifying.verify(export, saved_mail.mailed_seals(mail) if mail else None)
    if verdict.faults:
        print("\n".join(map(plain, ["This season does not verify.", *verdict.faults])))
        raise typer.Exit(WRONG)
    lines = list(verdict.findings)
    for heading, items in verdict.lists.items():
        lines += ["", f"{heading}:", *(f"  {item}" for item in items)] if items else []
    print("\n".join(map(plain, lines)))
