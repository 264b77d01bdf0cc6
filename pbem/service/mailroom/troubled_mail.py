"""The mail that a commissioner should know of, in every league. Newest first."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import select

from pbem.service.office import Desk
from pbem.store.mail import Hold, Inbound, Outbound

RECENTLY = timedelta(weeks=2)


def set_aside(desk: Desk, most: int | None = None) -> Sequence[Inbound]:
    mail = select(Inbound).filter_by(state="set aside")
    return desk.session.scalars(mail.order_by(Inbound.id.desc()).limit(most)).all()


def held(desk: Desk, most: int | None = None) -> Sequence[Hold]:
    holds = select(Hold).where(~Hold.released, Hold.arrived_at > desk.now - RECENTLY)
    return desk.session.scalars(holds.order_by(Hold.id.desc()).limit(most)).all()


def undelivered(desk: Desk, most: int | None = None) -> Sequence[Outbound]:
    mail = select(Outbound).where(
        Outbound.state != "sent", Outbound.remark != "", Outbound.written_at > desk.now - RECENTLY
    )
    return desk.session.scalars(mail.order_by(Outbound.id.desc()).limit(most)).all()
