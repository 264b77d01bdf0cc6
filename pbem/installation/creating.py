"""Making a new installation."""

import secrets
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

import tomli_w

from pbem.engine.refusal import Refusal
from pbem.installation.clock import Clock
from pbem.installation.private_files import (
    DATABASE_FILE,
    SECRET_FILE,
    SETTINGS_FILE,
    write_private,
)
from pbem.installation.settings import load_settings
from pbem.installation.transactions import Installation
from pbem.mail.addresses import read_address
from pbem.store.database import create_file
from pbem.store.marks import INSTALLED, find_mark, set_mark


def install(
    home: Path, clock: Clock, address: str, commissioner: str, more: Mapping[str, object] = {}
) -> None:
    check_not_installed(home)
    settings = {"address": read_address(address), "commissioner": read_address(commissioner)}
    write_private(home / SETTINGS_FILE, tomli_w.dumps({**settings, **more}))
    try:
        if not (home / SECRET_FILE).exists():
            write_private(home / SECRET_FILE, secrets.token_hex(32))
        if not load_settings(home).database_url:
            create_file(home / DATABASE_FILE)
        with closing(Installation(home, clock)) as installation, installation.transaction() as tx:
            if not find_mark(tx.session, INSTALLED):
                set_mark(tx.session, INSTALLED, tx.now.replace(microsecond=0))
    except BaseException:
        (home / SETTINGS_FILE).unlink()  # so that init can be run again
        raise


def check_not_installed(home: Path) -> None:
    if (home / SETTINGS_FILE).exists():
        raise Refusal(f"{home / SETTINGS_FILE} exists already. Edit it, or choose another --home.")
