"""The checks that need no mail server."""

import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from pbem.installation.private_files import (
    BACKUPS,
    DATABASE_FILES,
    OUTBOX,
    SECRETS,
    SETTINGS_FILE,
)
from pbem.installation.settings import Settings
from pbem.installation.transactions import Installation
from pbem.server.doctor.findings import Finding, failed, note, ok
from pbem.store.database import damage
from pbem.store.marks import set_mark

_PASSWORD_IN_A_URL = re.compile(rb"://[^:/\s]*:[^/\s]*@")


def check_settings(settings: Settings) -> Iterator[Finding]:
    yield ok("Settings", f"{settings.address}, run by {settings.commissioner}.")
    if bool(settings.dmarc_server) != bool(settings.dmarc_doors):
        yield note(
            "Settings", "DMARC proves nothing until dmarc_server and dmarc_doors are both set."
        )


def check_files(home: Path, settings: Settings) -> Iterator[Finding]:
    private = [*(home / SECRETS).glob("*"), *(home / n for n in (*DATABASE_FILES, BACKUPS, OUTBOX))]
    if settings.password_file:
        private.append(settings.password_path(home))
    if _PASSWORD_IN_A_URL.search((home / SETTINGS_FILE).read_bytes()):
        private.append(home / SETTINGS_FILE)
    exposed = sorted({str(path) for path in private if _is_open_to_others(path)})
    if exposed:
        fix = shlex.join(["chmod", "go-rwx", *exposed])
        yield failed("Files", f"Other users can read secrets or orders. Run: {fix}")
    elif not os.access(home, os.W_OK):
        yield failed("Files", f"{home} can't be written. Run pbem as the folder's owner.")
    else:
        yield ok("Files", "Only their owner can read the secrets and the database.")


def check_database(installation: Installation) -> Finding:
    if fault := damage(installation.engine):
        return unusable_database(fault)
    with installation.transaction() as tx:
        set_mark(tx.session, "last examined", tx.now)
    return ok("Database", "It is sound, up to date and can be written.")


def unusable_database(why: object) -> Finding:
    return failed(
        "Database",
        f"It can't be used ({why}). Check database_url, the file's owner and the space on the "
        "disk. If it is damaged, run `pbem restore` with your latest backup.",
    )


def _is_open_to_others(path: Path) -> bool:
    return os.name == "posix" and os.access(path, os.F_OK) and bool(path.stat().st_mode & 0o077)
