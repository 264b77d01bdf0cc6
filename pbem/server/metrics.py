"""Reports figures to Prometheus. They come from the database, so cron's work counts too."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime

from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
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
    registry.register(_Figures(installation, heartbeat))
    ProcessCollector(registry=registry)
    return generate_latest(registry)


class _Figures(Collector):
    def __init__(self, installation: Installation, heartbeat: Heartbeat | None) -> None:
        self._installation = installation
        self._heartbeat = heartbeat

    def collect(self) -> Iterator[Metric]:
        is_healthy = not what_is_stuck(self._installation, self._heartbeat)
        yield GaugeMetricFamily("pbem_healthy", "1 if /healthz says ok.", is_healthy)
        with suppress(SQLAlchemyError, OSError), self._installation.read_only() as tx:
            yield from _mail(tx)
            yield from _leagues(tx)


def _mail(tx: Transaction) -> Iterator[Metric]:
    inbox = _states(tx, Inbound, "new", "handled", "set aside")
    yield _gauges("pbem_inbox_messages", "Messages that came in.", "state", inbox)
    outbox = _states(tx, Outbound, "queued", "sent", "failed", "bounced")
    yield _gauges("pbem_outbox_messages", "Mail that we wrote.", "state", outbox)
    waits = {"inbox": _age(tx, oldest_unread(tx)), "outbox": _age(tx, oldest_unsent(tx))}
    yield _gauges("pbem_longest_wait_seconds", "Of mail that is due.", "queue", waits)
    if tx.settings.imap_url and (poll := find_mark(tx.session, LAST_GOOD_POLL)):
        yield GaugeMetricFamily(
            "pbem_last_good_poll_timestamp_seconds", "When it began.", poll.at.timestamp()
        )


def _leagues(tx: Transaction) -> Iterator[Metric]:
    played = tx.session.scalar(select(func.count(Round.played_at)))
    yield GaugeMetricFamily("pbem_rounds_played", "In all leagues.", played)
    yield GaugeMetricFamily("pbem_alarms", "`pbem status` names them.", len(all_trouble(tx)))


def _states(tx: Transaction, table: type[Inbound | Outbound], *states: str) -> dict[str, int]:
    counts = tx.session.execute(select(table.state, func.count()).group_by(table.state))
    return dict.fromkeys(states, 0) | {state: count for state, count in counts}  # noqa: C416


def _age(tx: Transaction, moment: datetime | None) -> float:
    return max((tx.now - moment).total_seconds(), 0) if moment else 0


def _gauges(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(name, meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
