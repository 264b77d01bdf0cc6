"""Ends a sign-in link after a day, even if the clock was wrongly fast when it was made."""

from datetime import datetime, timedelta

from sqlalchemy import func, select

from pbem.installation.transactions import Installation, Transaction
from pbem.store.mail import Outbound
from pbem.store.marks import has_mark, set_mark
from pbem.store.people import Person

LIFETIME = timedelta(hours=24)
LINK = "link"  # as the outbox calls it

_CLOCK_SKEW = timedelta(minutes=1)  # between nodes


def has_expired(tx: Transaction, person: Person, until: datetime) -> bool:
    """Returns whether this person's link, which says that it lasts `until` then, is out of date.

    A link was made before all mail that follows it in the outbox, whatever their dates say.
    """
    made_at = until - LIFETIME
    if not made_at - _CLOCK_SKEW <= tx.now < until:
        return True
    its_mail = select(func.min(Outbound.id)).where(
        Outbound.address == person.address,
        Outbound.kind == LINK,
        Outbound.written_at >= made_at,
        Outbound.written_at < made_at + timedelta(seconds=1),
    )
    if not (mail_id := tx.session.scalar(its_mail)):
        return False  # it was sent after the backup that has been restored
    old = select(Outbound.id).where(Outbound.id > mail_id, Outbound.written_at <= tx.now - LIFETIME)
    return bool(tx.session.scalar(old.limit(1))) or has_mark(tx.session, _ended(mail_id))


def end_future_links(installation: Installation) -> None:
    """Ends each link that is dated in the future, or it would open when that day came.

    It takes the write lock only if there is one.
    """
    with installation.read_only() as tx:
        future = select(Outbound.id).where(
            Outbound.address.in_(select(Person.address)),  # so that the index is used
            Outbound.kind == LINK,
            Outbound.written_at > tx.now + _CLOCK_SKEW,
        )
        marks = map(_ended, tx.session.scalars(future).all())
        missing = [mark for mark in marks if not has_mark(tx.session, mark)]
    if missing:
        with installation.transaction() as tx:
            for mark in missing:
                set_mark(tx.session, mark, tx.now)


def _ended(mail_id: int) -> str:
    return f"ended link: {mail_id}"
