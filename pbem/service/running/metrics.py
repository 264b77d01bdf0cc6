"""A few figures for Prometheus. They are read from the database, so cron's work counts too."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime

from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from sqlalchemy import func, select
from sqlalchemy.exc import SQLAlchemyError

from pbem.service.office import Desk, Office
from pbem.service.running.alarms import all_trouble
from pbem.service.running.health import oldest_unread, oldest_unsent, what_is_stuck
from pbem.service.running.pulse import Pulse
from pbem.store.mail import Inbound, Outbound
from pbem.store.marks import LAST_GOOD_POLL, find_mark
from pbem.store.rounds import Round


def metrics_text(office: Office, pulse: Pulse | None = None) -> bytes:
    registry = CollectorRegistry()
    registry.register(_Figures(office, pulse))
    ProcessCollector(registry=registry)
    return generate_latest(registry)


class _Figures(Collector):
    def __init__(self, office: Office, pulse: Pulse | None) -> None:
        self._office = office
        self._pulse = pulse

    def collect(self) -> Iterator[Metric]:
        is_healthy = not what_is_stuck(self._office, self._pulse)
        yield GaugeMetricFamily("pbem_healthy", "1 if /healthz says ok.", is_healthy)
        with suppress(SQLAlchemyError, OSError), self._office.reading_desk() as desk:
            yield from _mail(desk)
            yield from _leagues(desk)


def _mail(desk: Desk) -> Iterator[Metric]:
    inbox = _states(desk, Inbound, "new", "handled", "set aside")
    yield _gauges("pbem_inbox_messages", "Messages that came in.", "state", inbox)
    outbox = _states(desk, Outbound, "queued", "sent", "failed", "bounced")
    yield _gauges("pbem_outbox_messages", "Mail that we wrote.", "state", outbox)
    waits = {"inbox": _age(desk, oldest_unread(desk)), "outbox": _age(desk, oldest_unsent(desk))}
    yield _gauges("pbem_longest_wait_seconds", "Of mail that is due.", "queue", waits)
    if desk.settings.imap_url and (poll := find_mark(desk.session, LAST_GOOD_POLL)):
        yield GaugeMetricFamily(
            "pbem_last_good_poll_timestamp_seconds", "When it began.", poll.at.timestamp()
        )


def _leagues(desk: Desk) -> Iterator[Metric]:
    played = desk.session.scalar(select(func.count(Round.played_at)))
    yield GaugeMetricFamily("pbem_rounds_played", "In all leagues.", played)
    yield GaugeMetricFamily("pbem_alarms", "`pbem status` names them.", len(all_trouble(desk)))


def _states(desk: Desk, table: type[Inbound | Outbound], *states: str) -> dict[str, int]:
    counts = desk.session.execute(select(table.state, func.count()).group_by(table.state))
    return dict.fromkeys(states, 0) | {state: count for state, count in counts}  # noqa: C416


def _age(desk: Desk, moment: datetime | None) -> float:
    return max((desk.now - moment).total_seconds(), 0) if moment else 0


def _gauges(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(name, meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
