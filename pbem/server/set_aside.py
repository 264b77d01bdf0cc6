"""Coaches whose mail for a round could not be handled. The round waits for it."""

from sqlalchemy import select

from pbem.inbox.identity import identify
from pbem.installation.transactions import Transaction
from pbem.mail.reading import read_heading
from pbem.store.leagues import Coach, OrdersVersion
from pbem.store.mail import Inbound
from pbem.store.rounds import Round


def coaches_set_aside(tx: Transaction, round_: Round) -> list[Coach]:
    """The coaches with set-aside mail that came in time for this round, and no orders since."""
    if round_.closed:
        return []
    league = round_.season.league
    mail = select(Inbound).filter_by(state="set aside").where(Inbound.arrived_at <= round_.cutoff)
    closings = [
        min(earlier.cutoff, earlier.played_at)
        for season in league.seasons[-2:]
        for earlier in season.rounds
        if earlier.played_at
    ]
    if closings:
        mail = mail.where(Inbound.arrived_at > closings[-1])
    coaches = []
    for message in tx.session.scalars(mail).all():
        heading = read_heading(message.raw)
        sender = identify(tx, heading)
        coaches += [
            coach
            for coach in round_.season.coaches
            if coach.person is sender.person and not _has_orders_since(tx, coach, message)
        ]
    return list(dict.fromkeys(coaches))


def _has_orders_since(tx: Transaction, coach: Coach, message: Inbound) -> bool:
    later = select(OrdersVersion.id).where(
        OrdersVersion.entrant_id.in_([entrant.id for entrant in coach.entrants]),
        OrdersVersion.arrived_at >= message.arrived_at,
        OrdersVersion.sequence >= message.id,
    )
    return tx.session.scalar(later.limit(1)) is not None
