"""The command line. What is slow to import and seldom needed is imported by its own command."""

import io
import sys

from sqlalchemy.exc import DatabaseError

from pbem.cli import actions, balance, data, mail, offline, setting_up
from pbem.cli.app import OWN_PROCESS, TRY_AGAIN, WRONG, app
from pbem.engine.refusal import Refusal

__all__ = ["actions", "balance", "data", "mail", "main", "offline", "setting_up"]


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a team's name may not suit the terminal
    try:
        app(arguments, prog_name="pbem", obj=OWN_PROCESS if arguments is None else None)
    except Refusal as refusal:
        _fail(str(refusal), WRONG)
    except OSError as fault:
        _fail(f"{fault.filename or 'A file'}: {fault.strerror or fault}.", WRONG)
    except DatabaseError as fault:
        _fail(f"The database can't be used just now ({fault.orig}). Try again later.", TRY_AGAIN)


def _fail(message: str, status: int) -> None:
    print(message, file=sys.stderr)
    sys.exit(status)
