"""Fetches new mail from the mailbox, and leaves the commissioner's own mail alone."""

import logging
from datetime import datetime, timedelta
from functools import partial

from sqlalchemy import func, select

from pbem.inbox.intake import Delivery, store
from pbem.inbox.relevance import is_for_us
from pbem.installation.logs import described
from pbem.installation.transactions import Installation, Transaction
from pbem.mail.mailbox import Mailbox, Withheld, open_mailbox
from pbem.mail.reading import MAX_MESSAGE_BYTES
from pbem.mail.servers import Server, Unreachable
from pbem.outbox.alarms import MAILBOX, clear_alarm, raise_alarm, trouble
from pbem.outbox.backoff import with_backoff
from pbem.server.imap_connection import ImapConnection
from pbem.store.faults import is_outage
from pbem.store.mail import FolderCursor, Inbound
from pbem.store.marks import INSTALLED, LAST_GOOD_POLL, find_mark, set_mark

log = logging.getLogger(__name__)

ALARM_DELAY = timedelta(hours=1)  # before the commissioner is told, if no round is waiting
OVERLAP = timedelta(days=1)  # of what is read again in a renumbered folder


def poll(installation: Installation, connection: ImapConnection | None = None) -> None:
    """Stores the mailbox's new mail in the inbox. Raises `Unreachable` if it can't be read."""
    began = installation.clock()
    try:
        if not (server := installation.settings.imap(installation.home)):
            return
        with with_backoff(installation, server):
            no_news = partial(_has_no_news, installation, server)
            if not (connection and connection.confirms(no_news)):
                _read_mailbox(installation, server, connection)
    except Exception as fault:
        if is_outage(fault):
            raise
        raise _report(installation, fault) from None
    if not installation.stopping.is_set():  # or the poll may have been cut short
        with installation.transaction() as tx:
            last_stored = tx.session.scalar(select(func.max(Inbound.id))) or 0
            set_mark(tx.session, LAST_GOOD_POLL, began, str(last_stored))
            clear_alarm(tx, MAILBOX)


def mailbox_is_read_up_to(tx: Transaction, moment: datetime) -> bool:
    if not tx.settings.imap_url:
        return True
    last = find_mark(tx.session, LAST_GOOD_POLL)
    return bool(last and last.at >= moment and not trouble(tx, MAILBOX))


def _report(installation: Installation, fault: Exception) -> Unreachable:
    """Raises the mailbox alarm, since rounds will wait. Returns the fault as `Unreachable`."""
    with installation.transaction() as tx:
        if not isinstance(fault, Unreachable):
            if not trouble(tx, MAILBOX):
                log.error("A poll failed", exc_info=fault)
            fault = Unreachable(f"A poll fails with {described(fault)}. The server's log has more.")
        raise_alarm(tx, MAILBOX, str(fault), after=ALARM_DELAY)
    return fault


def _has_no_news(installation: Installation, server: Server, mailbox: Mailbox) -> bool:
    return all(_is_read(installation, mailbox, *folder) for folder in _folders(server, mailbox))


def _read_mailbox(
    installation: Installation, server: Server, connection: ImapConnection | None
) -> None:
    withheld = []
    with connection.reopened(server) if connection else open_mailbox(server) as mailbox:
        for folder in _folders(server, mailbox):
            withheld += _read_folder(installation, mailbox, *folder)
    if withheld:
        raise withheld[0]


def _folders(server: Server, mailbox: Mailbox) -> list[tuple[str, str]]:
    """The folders to read, each with the name of its cursor."""
    return [(folder, f"{server.user}@{server.host}/{folder}") for folder in mailbox.folders()]


def _is_read(installation: Installation, mailbox: Mailbox, folder: str, name: str) -> bool:
    with installation.read_only() as tx:
        cursor = _cursor(tx, name)
        read_to = cursor and (cursor.uid_validity, cursor.last_uid)
    return bool(read_to and mailbox.has_nothing_past(folder, *read_to))


def _read_folder(
    installation: Installation, mailbox: Mailbox, folder: str, name: str
) -> list[Unreachable]:
    """Stores a folder's new mail, and returns a fault for each message that is withheld.

    Such a message keeps the cursor back, but not the mail behind it.
    """
    if _is_read(installation, mailbox, folder, name):
        return []
    validity, highest = mailbox.open(folder)
    with installation.read_only() as tx:
        last_uid, since = _where_to_start(tx, name, validity)
    if highest and highest <= last_uid:
        return []
    withheld: list[Unreachable] = []
    for listing in mailbox.after(last_uid, since):
        if installation.stopping.is_set():
            return withheld
        highest = max(highest, listing.uid)
        try:
            raw = mailbox.fetch(listing, headers_only=listing.size > MAX_MESSAGE_BYTES)
        except Withheld as fault:
            withheld.append(fault)
            continue
        with installation.transaction() as tx:
            if raw and listing.arrived_at and is_for_us(tx, raw, in_junk=folder != mailbox.inbox):
                store(tx, Delivery(raw, "imap", listing.arrived_at, size=listing.size))
            if not withheld:
                _move_cursor(tx, name, validity, listing.uid)
    if not withheld:
        with installation.transaction() as tx:
            _move_cursor(tx, name, validity, max(highest, last_uid))
    return withheld


def _where_to_start(tx: Transaction, name: str, validity: int) -> tuple[int, datetime]:
    """The last UID that was read, and the time before which mail is ignored.

    A renumbered folder is read again, and what we have already is then skipped. Its old mail is
    not: a private letter from someone who has since become a coach must stay private.
    """
    mark = find_mark(tx.session, INSTALLED)
    installed = mark.at if mark else tx.now
    if installed > tx.now:  # the clock was fast then
        installed = tx.now - OVERLAP
    cursor = _cursor(tx, name)
    if not cursor or cursor.uid_validity == validity:
        return cursor.last_uid if cursor else 0, installed
    polled = find_mark(tx.session, LAST_GOOD_POLL)
    # The newest arrival that it had seen is by the server's clock, and so outlasts a jump of ours.
    seen = Inbound.door == "imap", Inbound.id <= int((polled and polled.text) or 0)
    newest = tx.session.scalar(select(func.max(Inbound.arrived_at)).where(*seen))
    read_up_to = min(polled.at, newest) if polled and newest else installed
    return 0, max(installed, read_up_to - OVERLAP)


def _cursor(tx: Transaction, name: str) -> FolderCursor | None:
    return tx.session.scalar(select(FolderCursor).filter_by(folder=name))


def _move_cursor(tx: Transaction, name: str, validity: int, uid: int) -> None:
    """Moves a cursor on to `uid`, and never back, since another node may have read further."""
    cursor = _cursor(tx, name)
    if cursor and cursor.uid_validity == validity and cursor.last_uid >= uid:
        return
    cursor = cursor or FolderCursor(folder=name)
    cursor.uid_validity, cursor.last_uid = validity, uid
    tx.session.add(cursor)
