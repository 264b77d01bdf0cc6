"""Trouble that the commissioner should hear of once, and not every minute."""

import logging
from datetime import timedelta

from sqlalchemy import delete, select

from pbem.installation.transactions import Transaction
from pbem.outbox.queue import tell_commissioner
from pbem.store.marks import Mark, find_mark, has_mark, set_mark
from pbem.templating.letters import Letter, note

log = logging.getLogger(__name__)

MAILBOX = "The mailbox can't be read"
SENDING = "Mail can't be sent"

_TROUBLE, _TOLD = "trouble: ", "told: "


def raise_alarm(tx: Transaction, what: str, details: str, after: timedelta = timedelta(0)) -> None:
    """Note the trouble, and tell the commissioner once it has lasted as long as `after`."""
    earlier = trouble(tx, what)
    if not earlier:
        log.warning("%s. %s", what, details)
    since = set_mark(tx.session, _TROUBLE + what, earlier.at if earlier else tx.now, details).at
    if abs(tx.now - since) >= after and not has_mark(tx.session, _TOLD + what):
        set_mark(tx.session, _TOLD + what, tx.now)
        tell_commissioner(tx, Letter("alarm", what, [note(f"{what}.", details)]))


def clear_alarm(tx: Transaction, what: str) -> None:
    if has_mark(tx.session, _TROUBLE + what):
        tx.session.execute(delete(Mark).where(Mark.name.in_([_TROUBLE + what, _TOLD + what])))
        log.info("Over now: %s", what)


def trouble(tx: Transaction, what: str) -> Mark | None:
    return find_mark(tx.session, _TROUBLE + what)


def all_trouble(tx: Transaction) -> list[str]:
    marks = tx.session.scalars(select(Mark).where(Mark.name.startswith(_TROUBLE)))
    return [f"{mark.name.removeprefix(_TROUBLE)}. {mark.text}" for mark in marks]
