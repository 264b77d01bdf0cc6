"""Lists the mail that is set aside, held or undelivered, in every league, newest first."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import select

from pbem.installation.transactions import Transaction
from pbem.store.mail import Hold, Inbound, Outbound

RECENTLY = timedelta(weeks=2)


def set_aside(tx: Transaction, most: int | None = None) -> Sequence[Inbound]:
    mail = select(Inbound).filter_by(state="set aside")
    return tx.session.scalars(mail.order_by(Inbound.id.desc()).limit(most)).all()


def held(tx: Transaction, most: int | None = None) -> Sequence[Hold]:
    holds = select(Hold).where(~Hold.released, Hold.arrived_at > tx.now - RECENTLY)
    holds = holds.where(Hold.waits_for != "question")  # which holds nothing up
    return tx.session.scalars(holds.order_by(Hold.id.desc()).limit(most)).all()


def undelivered(tx: Transaction, most: int | None = None) -> Sequence[Outbound]:
    mail = select(Outbound).where(
        Outbound.state != "sent", Outbound.remark != "", Outbound.written_at > tx.now - RECENTLY
    )
    return tx.session.scalars(mail.order_by(Outbound.id.desc()).limit(most)).all()
