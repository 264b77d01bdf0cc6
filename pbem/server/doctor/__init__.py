"""`pbem doctor`: tries each thing that a league depends on, and says how to mend what fails."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from pbem.engine.refusal import Refusal
from pbem.installation.clock import Clock
from pbem.installation.settings import load_settings
from pbem.installation.transactions import Installation
from pbem.server.doctor import home as at_home
from pbem.server.doctor.findings import Finding, failed
from pbem.server.doctor.mail import check_mail


def examine(home: Path, clock: Clock, wait: float, *, pipe: bool = False) -> Iterator[Finding]:
    """`wait` is the seconds that the test mail has. `pipe` says that `deliver` will get it."""
    try:
        settings = load_settings(home)
    except Refusal as refusal:
        yield failed("Settings", str(refusal))
        return
    yield from at_home.check_settings(settings)
    yield from at_home.check_files(home, settings)
    try:
        with closing(Installation(home, clock)) as installation:
            database = at_home.check_database(installation)
            yield database
            if database.verdict == "ok":
                yield from check_mail(installation, wait, pipe=pipe)
    except Refusal as refusal:
        yield failed("Database", str(refusal))
    except OSError as fault:
        yield failed("Files", f"{fault.filename}: {fault.strerror}. Run pbem as the file's owner.")
    except DBAPIError as fault:
        yield at_home.unusable_database(fault.orig)
