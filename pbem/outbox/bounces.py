"""Sends bounced mail again, and tells the commissioner of an address that keeps losing mail."""

from datetime import timedelta

from sqlalchemy import select

from pbem.installation.transactions import Transaction
from pbem.mail.reading import read_bounce
from pbem.mail.tokens import returned_tokens
from pbem.outbox import account
from pbem.outbox.alarms import REFUSED, clear_alarm, raise_alarm, trouble, withdraw_alarm
from pbem.outbox.troubled_mail import RECENTLY
from pbem.store.mail import Outbound, Priority

BOUNCES_BEFORE_ALARM = 3
_OUT_OF_THE_LAST = 6
_HOURS_BETWEEN_TRIES = {1: 1, 2: 4, 3: 20}  # by tries so far. Together they outlast a daily limit.
_MOST_HOURS_FOR_THE_ACCOUNT = 6


def bounced_mail(tx: Transaction, bounce: bytes) -> Outbound | None:
    for token in returned_tokens(bounce):
        if outbound := tx.session.scalar(select(Outbound).filter_by(token=token)):
            return outbound
    return None


def note_bounce(tx: Transaction, bounce: bytes) -> None:
    """Notes a bounce that has our token. A second one of the same try changes nothing."""
    mail = bounced_mail(tx, bounce)
    if not mail or mail.remark or withdraw_alarm(tx, REFUSED, mail):
        return
    mail.state, mail.remark, mail.not_before = "bounced", read_bounce(bounce), None
    hours = _HOURS_BETWEEN_TRIES.get(mail.attempts)
    if trouble(tx, REFUSED):
        hours = min(mail.attempts**2, _MOST_HOURS_FOR_THE_ACCOUNT)
    is_wanted = mail.priority != Priority.STRANGER and mail.written_at > tx.now - RECENTLY
    if hours and is_wanted and account.state_before(tx, mail) not in ("bounced", "failed"):
        account.queue_again(tx, mail, tx.now + timedelta(hours=hours))
    if account.are_many_refused(tx, mail):
        account.blame_account(tx, mail, bounced=True)
    else:
        watch_address(tx, mail)


def watch_address(tx: Transaction, lost: Outbound) -> None:
    """Tells the commissioner when an address keeps losing mail, unless the account is at fault."""
    is_lost, is_sent = Outbound.remark != "", Outbound.state == "sent"
    tried = select(is_lost).where(Outbound.address == lost.address, is_lost | is_sent)
    latest = tx.session.scalars(tried.order_by(Outbound.id.desc()).limit(_OUT_OF_THE_LAST))
    if sum(latest) >= BOUNCES_BEFORE_ALARM and not trouble(tx, REFUSED):
        advice = f"The last reason was: {lost.remark} To change a coach's address, use ADDRESS."
        raise_alarm(tx, _alarm(lost.address), advice)


def address_works(tx: Transaction, address: str) -> None:
    clear_alarm(tx, _alarm(address))


def _alarm(address: str) -> str:
    return f"Mail to {address} keeps bouncing"
