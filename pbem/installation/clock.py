"""Clocks: the real one, and those that `--now` sets."""

from collections.abc import Callable
from datetime import UTC, datetime

Clock = Callable[[], datetime]


def real_time() -> datetime:
    return datetime.now(UTC)


def stopped_at(moment: datetime) -> Clock:
    return lambda: moment


def running_from(moment: datetime) -> Clock:
    ahead = moment - real_time()
    return lambda: real_time() + ahead
