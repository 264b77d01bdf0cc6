"""Mail that didn't reach its reader."""

from sqlalchemy import select

from pbem.installation.transactions import Transaction
from pbem.mail.reading import read_bounce
from pbem.mail.tokens import returned_tokens
from pbem.outbox.alarms import clear_alarm, raise_alarm
from pbem.store.mail import Outbound

BOUNCES_BEFORE_ALARM = 3
_OUT_OF_THE_LAST = 6


def bounced_mail(tx: Transaction, bounce: bytes) -> Outbound | None:
    for token in returned_tokens(bounce):
        if outbound := tx.session.scalar(select(Outbound).filter_by(token=token)):
            return outbound
    return None


def note_bounce(tx: Transaction, bounce: bytes) -> None:
    if outbound := bounced_mail(tx, bounce):
        outbound.state, outbound.remark = "bounced", read_bounce(bounce)
        watch_address(tx, outbound)


def watch_address(tx: Transaction, lost: Outbound) -> None:
    """Tell the commissioner when an address keeps losing mail."""
    states = tx.session.scalars(
        select(Outbound.state)
        .where(Outbound.address == lost.address, Outbound.state != "queued")
        .order_by(Outbound.id.desc())
        .limit(_OUT_OF_THE_LAST)
    )
    if sum(state != "sent" for state in states) >= BOUNCES_BEFORE_ALARM:
        raise_alarm(
            tx,
            _alarm(lost.address),
            f"The last reason was: {lost.remark} To change a coach's address, use ADDRESS.",
        )


def address_works(tx: Transaction, address: str) -> None:
    clear_alarm(tx, _alarm(address))


def _alarm(address: str) -> str:
    return f"Mail to {address} keeps bouncing"
