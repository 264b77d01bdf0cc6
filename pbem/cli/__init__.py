"""The command line: thin doors onto `pbem.service`.

Each command imports what it needs when it runs, so that `deliver` and `check` start fast.
"""

import io
import sys

from pbem.cli import (
    balance,
    installation,
    leagues,
    mail,
    offline,
    rounds,
    setting_up,
    site,
    templates,
    verifying,
)
from pbem.cli.app import OWN_PROCESS, TRY_AGAIN, WRONG, app
from pbem.engine.refusal import Refusal

__all__ = [
    "balance",
    "installation",
    "leagues",
    "mail",
    "main",
    "offline",
    "rounds",
    "setting_up",
    "site",
    "templates",
    "verifying",
]


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a team's name may not suit the terminal
    try:
        app(arguments, prog_name="pbem", obj=OWN_PROCESS if arguments is None else None)
    except Refusal as refusal:
        _fail(str(refusal), WRONG)
    except OSError as fault:
        _fail(f"{fault.filename or 'A file'}: {fault.strerror or fault}.", WRONG)
    except Exception as fault:
        from sqlalchemy.exc import DatabaseError

        if not isinstance(fault, DatabaseError):
            raise
        _fail(f"The database can't be used just now ({fault.orig}). Try again later.", TRY_AGAIN)


def _fail(message: str, status: int) -> None:
    print(message, file=sys.stderr)
    sys.exit(status)
