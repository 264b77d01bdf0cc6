"""When `serve` ticks."""

import threading
import time
from datetime import datetime, timedelta

import pytest

from pbem.server.heartbeat import Heartbeat
from pbem.server.tick import STEPS
from pbem.server.ticker import Ticker
from tests.operations.rig import wait_for


@pytest.fixture
def tick_every_second(set_up, stack, monkeypatch):
    def tick_every_second(step):
        monkeypatch.setitem(STEPS, "handling", step)
        monkeypatch.setattr("pbem.server.ticker._SECONDS_OF_REST", 0)
        stack.enter_context(Ticker(set_up(poll_seconds=1), Heartbeat(), lambda: None).running())

    return tick_every_second


@pytest.mark.parametrize("days", [-1, 20_000], ids=["back", "forward"])
def test_polls_go_on_when_the_computers_clock_jumps(tick_every_second, monkeypatch, days):
    class Jumped(datetime):
        @classmethod
        def now(cls, zone):
            return datetime.now(zone) + timedelta(days=days)

    ticks = []
    tick_every_second(ticks.append)
    wait_for(lambda: ticks)
    monkeypatch.setattr("pbem.installation.clock.datetime", Jumped)
    monkeypatch.setattr("apscheduler.schedulers.base.datetime", Jumped)
    ticks.clear()
    wait_for(lambda: len(ticks) >= 3)


def test_a_slow_tick_is_not_overlapped(tick_every_second):
    began, may_end = [], threading.Event()

    def slow(installation):
        began.append(installation)
        may_end.wait(60)

    tick_every_second(slow)
    wait_for(lambda: began)
    time.sleep(2.5)  # in which two more fall due
    at_once = len(began)
    may_end.set()
    assert at_once == 1
    wait_for(lambda: len(began) >= 2)
