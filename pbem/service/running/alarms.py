"""Trouble that the commissioner should hear of once, and not every minute."""

import logging
from datetime import timedelta

from sqlalchemy import delete, select

from pbem.reports.letters import Letter, note
from pbem.service.office import Desk
from pbem.service.post import tell_commissioner
from pbem.store.marks import Mark, find_mark, has_mark, set_mark

log = logging.getLogger(__name__)

MAILBOX = "The mailbox can't be read"
SENDING = "Mail can't be sent"

_TROUBLE, _TOLD = "trouble: ", "told: "


def raise_alarm(desk: Desk, what: str, details: str, after: timedelta = timedelta(0)) -> None:
    """Note the trouble, and tell the commissioner once it has lasted as long as `after`."""
    earlier = trouble(desk, what)
    if not earlier:
        log.warning("%s. %s", what, details)
    since = set_mark(desk.session, _TROUBLE + what, earlier.at if earlier else desk.now, details).at
    if abs(desk.now - since) >= after and not has_mark(desk.session, _TOLD + what):
        set_mark(desk.session, _TOLD + what, desk.now)
        tell_commissioner(desk, Letter("alarm", what, [note(f"{what}.", details)]))


def clear_alarm(desk: Desk, what: str) -> None:
    if has_mark(desk.session, _TROUBLE + what):
        desk.session.execute(delete(Mark).where(Mark.name.in_([_TROUBLE + what, _TOLD + what])))
        log.info("Over now: %s", what)


def trouble(desk: Desk, what: str) -> Mark | None:
    return find_mark(desk.session, _TROUBLE + what)


def all_trouble(desk: Desk) -> list[str]:
    marks = desk.session.scalars(select(Mark).where(Mark.name.startswith(_TROUBLE)))
    return [f"{mark.name.removeprefix(_TROUBLE)}. {mark.text}" for mark in marks]
