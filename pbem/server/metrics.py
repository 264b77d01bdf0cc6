"""Reports figures to Prometheus. They come from the database, so cron's work counts too."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime

from prometheus_client import CollectorRegistry, Gauge, ProcessCollector, generate_latest
from sqlalchemy import func, select
from sqlalchemy.exc import SQLAlchemyError

from pbem.installation.transactions import Installation, Transaction
from pbem.outbox.alarms import all_trouble
from pbem.server.health import oldest_unread, oldest_unsent, what_is_stuck
from pbem.server.heartbeat import Heartbeat
from pbem.store.mail import Inbound, Outbound
from pbem.store.marks import LAST_GOOD_POLL, find_mark
from pbem.store.rounds import Round


def metrics_text(installation: Installation, heartbeat: Heartbeat | None = None) -> bytes:
    registry = CollectorRegistry()
    is_healthy = not what_is_stuck(installation, heartbeat)
    Gauge("pbem_healthy", "1 if /healthz says ok.", registry=registry).set(is_healthy)
    with suppress(SQLAlchemyError, OSError), installation.read_only() as tx:
        _add_figures(registry, tx)
    ProcessCollector(registry=registry)
    return generate_latest(registry)


def _add_figures(registry: CollectorRegistry, tx: Transaction) -> None:
    def gauge(name: str, meaning: str, value: float) -> None:
        Gauge(name, meaning, registry=registry).set(value)

    def gauges(name: str, meaning: str, label: str, values: Mapping[str, float]) -> None:
        family = Gauge(name, meaning, [label], registry=registry)
        for key, value in values.items():
            family.labels(key).set(value)

    inbox = _states(tx, Inbound, "new", "handled", "set aside")
    gauges("pbem_inbox_messages", "Messages that came in.", "state", inbox)
    outbox = _states(tx, Outbound, "queued", "sent", "failed", "bounced")
    gauges("pbem_outbox_messages", "Mail that we wrote.", "state", outbox)
    waits = {"inbox": _age(tx, oldest_unread(tx)), "outbox": _age(tx, oldest_unsent(tx))}
    gauges("pbem_longest_wait_seconds", "Of mail that is due.", "queue", waits)
    if tx.settings.imap_url and (poll := find_mark(tx.session, LAST_GOOD_POLL)):
        gauge("pbem_last_good_poll_timestamp_seconds", "When it began.", poll.at.timestamp())
    played = tx.session.scalars(select(func.count(Round.played_at))).one()
    gauge("pbem_rounds_played", "In all leagues.", played)
    gauge("pbem_alarms", "`pbem status` names them.", len(all_trouble(tx)))


def _states(tx: Transaction, table: type[Inbound | Outbound], *states: str) -> dict[str, int]:
    counts = tx.session.execute(select(table.state, func.count()).group_by(table.state))
    return dict.fromkeys(states, 0) | {state: count for state, count in counts}  # noqa: C416


def _age(tx: Transaction, moment: datetime | None) -> float:
    return max((tx.now - moment).total_seconds(), 0) if moment else 0
