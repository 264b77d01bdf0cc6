"""Fetches new mail from the mailbox, and leaves the commissioner's own mail alone."""

import logging
from datetime import datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING

from sqlalchemy import func, select

from pbem.mail.reading import MAX_MESSAGE_BYTES
from pbem.mail.servers import Server, Unreachable
from pbem.service.mailroom.intake import Arrival, store
from pbem.service.mailroom.open_line import OpenLine
from pbem.service.mailroom.rebuffs import minding_rebuffs
from pbem.service.mailroom.relevance import is_for_us
from pbem.service.office import Desk, Office
from pbem.service.running.alarms import MAILBOX, clear_alarm, raise_alarm, trouble
from pbem.service.running.logs import described
from pbem.store.faults import is_outage
from pbem.store.mail import FolderCursor, Inbound
from pbem.store.marks import INSTALLED, LAST_GOOD_POLL, find_mark, set_mark

if TYPE_CHECKING:
    from pbem.mail.mailbox import Mailbox

log = logging.getLogger(__name__)

PATIENCE = timedelta(hours=1)  # before the commissioner is told, if no round is waiting
OVERLAP = timedelta(days=1)  # of what is read again in a renumbered folder


def poll(office: Office, line: OpenLine | None = None) -> None:
    """Raises `Unreachable` if the mailbox can't be read."""
    began = office.clock()
    try:
        if not (server := office.settings.imap(office.home)):
            return
        with minding_rebuffs(office, server):
            if not (line and line.shows(partial(_has_no_news, office, server))):
                _read_mailbox(office, server, line)
    except Exception as fault:
        if is_outage(fault):
            raise
        raise _reported(office, fault) from None
    if not office.stopping.is_set():  # or the poll may have been cut short
        with office.desk() as desk:
            last_stored = desk.session.scalar(select(func.max(Inbound.id))) or 0
            set_mark(desk.session, LAST_GOOD_POLL, began, str(last_stored))
            clear_alarm(desk, MAILBOX)


def mailbox_is_read_up_to(desk: Desk, moment: datetime) -> bool:
    if not desk.settings.imap_url:
        return True
    last = find_mark(desk.session, LAST_GOOD_POLL)
    return bool(last and last.at >= moment and not trouble(desk, MAILBOX))


def _reported(office: Office, fault: Exception) -> Unreachable:
    """Whatever the cause, rounds will wait, so the commissioner must hear of it."""
    with office.desk() as desk:
        if not isinstance(fault, Unreachable):
            if not trouble(desk, MAILBOX):
                log.error("A poll failed", exc_info=fault)
            fault = Unreachable(f"A poll fails with {described(fault)}. The server's log has more.")
        raise_alarm(desk, MAILBOX, str(fault), after=PATIENCE)
    return fault


def _has_no_news(office: Office, server: Server, mailbox: "Mailbox") -> bool:
    return all(_is_read(office, mailbox, *folder) for folder in _folders(server, mailbox))


def _read_mailbox(office: Office, server: Server, line: OpenLine | None) -> None:
    from pbem.mail.mailbox import open_mailbox

    withheld = []
    with line.renewed(server) if line else open_mailbox(server) as mailbox:
        for folder in _folders(server, mailbox):
            withheld += _read_folder(office, mailbox, *folder)
    if withheld:
        raise withheld[0]


def _folders(server: Server, mailbox: "Mailbox") -> list[tuple[str, str]]:
    """Each with the name of its cursor."""
    return [(folder, f"{server.user}@{server.host}/{folder}") for folder in mailbox.folders()]


def _is_read(office: Office, mailbox: "Mailbox", folder: str, name: str) -> bool:
    with office.reading_desk() as desk:
        cursor = _cursor(desk, name)
        read_to = cursor and (cursor.uid_validity, cursor.last_uid)
    return bool(read_to and mailbox.has_nothing_past(folder, *read_to))


def _read_folder(office: Office, mailbox: "Mailbox", folder: str, name: str) -> list[Unreachable]:
    """A message that the server withholds keeps the cursor back, but not the mail behind it."""
    from pbem.mail.mailbox import Withheld

    if _is_read(office, mailbox, folder, name):
        return []
    validity, highest = mailbox.open(folder)
    with office.reading_desk() as desk:
        last_uid, since = _where_to_start(desk, name, validity)
    if highest and highest <= last_uid:
        return []
    withheld: list[Unreachable] = []
    for listing in mailbox.after(last_uid, since):
        if office.stopping.is_set():
            return withheld
        highest = max(highest, listing.uid)
        try:
            raw = mailbox.fetch(listing, headers_only=listing.size > MAX_MESSAGE_BYTES)
        except Withheld as fault:
            withheld.append(fault)
            continue
        with office.desk() as desk:
            if raw and listing.arrived_at and is_for_us(desk, raw, in_junk=folder != mailbox.inbox):
                store(desk, Arrival(raw, "imap", listing.arrived_at, size=listing.size))
            if not withheld:
                _move_cursor(desk, name, validity, listing.uid)
    if not withheld:
        with office.desk() as desk:
            _move_cursor(desk, name, validity, max(highest, last_uid))
    return withheld


def _where_to_start(desk: Desk, name: str, validity: int) -> tuple[int, datetime]:
    """The last UID that was read, and the time before which mail is ignored.

    A renumbered folder is read again, and what we have already is then skipped. Its old mail is
    not: a private letter from someone who has since become a coach must stay private.
    """
    mark = find_mark(desk.session, INSTALLED)
    installed = mark.at if mark else desk.now
    if installed > desk.now:  # the clock was fast then
        installed = desk.now - OVERLAP
    cursor = _cursor(desk, name)
    if not cursor or cursor.uid_validity == validity:
        return cursor.last_uid if cursor else 0, installed
    polled = find_mark(desk.session, LAST_GOOD_POLL)
    # The newest arrival that it had seen is by the server's clock, and so outlasts a jump of ours.
    seen = Inbound.door == "imap", Inbound.id <= int((polled and polled.text) or 0)
    newest = desk.session.scalar(select(func.max(Inbound.arrived_at)).where(*seen))
    read_up_to = min(polled.at, newest) if polled and newest else installed
    return 0, max(installed, read_up_to - OVERLAP)


def _cursor(desk: Desk, name: str) -> FolderCursor | None:
    return desk.session.scalar(select(FolderCursor).filter_by(folder=name))


def _move_cursor(desk: Desk, name: str, validity: int, uid: int) -> None:
    """Never back, since another node may have read further."""
    cursor = _cursor(desk, name)
    if cursor and cursor.uid_validity == validity and cursor.last_uid >= uid:
        return
    cursor = cursor or FolderCursor(folder=name)
    cursor.uid_validity, cursor.last_uid = validity, uid
    desk.session.add(cursor)
