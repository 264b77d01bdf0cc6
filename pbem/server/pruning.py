"""Drops the bytes of old mail. Its rows stay, with the fingerprints and tokens that they hold."""

import logging
from datetime import timedelta

from sqlalchemy import ColumnElement, func, select, update

from pbem.engine.reading import counted
from pbem.installation.transactions import Installation
from pbem.store.mail import Inbound, Outbound
from pbem.store.marks import find_mark, set_mark

log = logging.getLogger(__name__)

_LAST_PRUNING = "last pruning"
_ROWS_A_TRANSACTION = 500  # so that the first pruning of a big database holds up no mail


def prune_if_due(installation: Installation) -> None:
    """Prunes once a day. Mail that is unread, unsent or set aside is kept whole."""
    if not (days := installation.settings.keep_mail_days):
        return
    with installation.read_only() as tx:
        last, now = find_mark(tx.session, _LAST_PRUNING), tx.now
        if last and abs(now - last.at) < timedelta(days=1):
            return
    old = now - timedelta(days=days)
    pruned = _prune(installation, Inbound, Inbound.state == "handled", Inbound.arrived_at < old)
    pruned += _prune(installation, Outbound, Outbound.state != "queued", Outbound.written_at < old)
    with installation.transaction() as tx:
        set_mark(tx.session, _LAST_PRUNING, now)
    if pruned:
        log.info("Pruned %s older than %s", counted(pruned, "message"), counted(days, "day"))


def _prune(
    installation: Installation, table: type[Inbound | Outbound], *old: ColumnElement[bool]
) -> int:
    pruned = last = 0
    whole = select(table.id).where(*old, func.length(table.raw) > 0).order_by(table.id)
    while not installation.stopping.is_set():
        with installation.transaction() as tx:
            ids = tx.session.scalars(whole.where(table.id > last).limit(_ROWS_A_TRANSACTION)).all()
            if not ids:
                break
            tx.session.execute(update(table).where(table.id.in_(ids)).values(raw=b""))
        pruned, last = pruned + len(ids), ids[-1]
    return pruned
