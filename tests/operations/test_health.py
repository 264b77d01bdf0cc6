"""`/healthz` and `/metrics`."""

import threading
from contextlib import suppress
from types import SimpleNamespace

import pytest
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import text, update

from pbem.inbox.intake import take
from pbem.mail.servers import Unreachable
from pbem.outbox.sending import send_outbox
from pbem.server.heartbeat import Heartbeat
from pbem.server.tick import STEPS, tick
from pbem.server.ticker import Ticker
from pbem.store.leagues import League
from pbem.web.app import create_app
from tests.operations.rig import (
    COACH,
    DEADLINE,
    STRANGER,
    mail,
    outbox,
    start_league,
    wait_for,
    write_to,
)

WELL = 200, "ok\n"
REFUSED = 503, "sending: The mail server refuses our mail.\n"


@pytest.fixture
def watch(set_up, clock):
    def watch(**settings):
        installation, heartbeat = (
            set_up(**{"metrics": True} | settings),
            Heartbeat(lambda: clock().timestamp()),
        )
        site = create_app(installation, lambda task: task(), heartbeat).test_client()

        def health(*, after=0, ticking=True):
            clock.advance(minutes=after)
            if ticking:
                heartbeat.begin("ticking")
            answer = site.get("/healthz")
            return answer.status_code, answer.text

        return SimpleNamespace(
            installation=installation, heartbeat=heartbeat, site=site, health=health
        )

    return watch


def figures(site):
    families = text_string_to_metric_families(site.get("/metrics").text)
    return {
        " ".join([sample.name, *sample.labels.values()]): sample.value
        for family in families
        for sample in family.samples
    }


def test_a_step_that_hangs_is_named_but_one_that_gets_on_is_not(watch, clock):
    it = watch()
    with it.heartbeat.monitoring(it.installation.engine):
        it.heartbeat.begin("playing")
        for _ in range(3):
            assert it.health(after=10, ticking=False) == WELL
            write_to(it.installation)
        clock.advance(minutes=11)
        (bystander := threading.Thread(target=write_to, args=[it.installation])).start()
        bystander.join()
        assert it.health(ticking=False) == (503, "playing: It hangs.\n")


def test_a_thread_that_dies_is_named(watch, caplog):
    it = watch()
    with it.heartbeat.monitoring(it.installation.engine):
        (thread := threading.Thread(target=lambda: 1 / 0, name="listener")).start()
        thread.join()
    assert it.health() == (503, "listener: Its thread has died.\n")
    assert "The listener thread has died" in caplog.text


def test_mail_that_nobody_handles_or_sends_shows(watch):
    it = watch()
    take(it.installation, mail(), "pipe")
    write_to(it.installation, COACH)
    assert it.health(after=10) == WELL
    assert it.health(after=1) == (503, "handling: Mail is waiting.\nsending: Mail is waiting.\n")
    assert watch().health() == WELL  # a server that has only just begun
    tick(it.installation)
    assert it.health() == WELL


@pytest.mark.parametrize(
    ("settings", "answers", "verdict"),
    [
        ({}, {COACH: "451 4.7.1 Greylisted"}, WELL),
        ({}, {COACH: "550 5.1.1 No such user"}, WELL),
        ({"sends_per_day": 1}, {}, WELL),
        ({}, {"DATA": "550 5.4.5 Daily sending quota exceeded"}, REFUSED),
        ({}, {"MAIL": "553 5.7.1 Sender rejected"}, REFUSED),
    ],
    ids=["deferred", "rejected", "our limit", "their limit", "refused"],
)
def test_only_trouble_with_all_sending_counts(watch, start_relay, settings, answers, verdict):
    relay = start_relay()
    relay.answers = answers
    it = watch(smtp_url=relay.url(), **settings)
    write_to(it.installation, STRANGER, COACH)
    for _ in range(30):
        with suppress(Unreachable):
            send_outbox(it.installation)
        health = it.health(after=5)
        assert health in (WELL, verdict)
    assert health == verdict and outbox(it.installation)[1].state != "sent"


def test_the_metrics_are_off_until_asked_for(set_up):
    assert create_app(set_up(), print).test_client().get("/metrics").status_code == 404


def test_a_database_that_cannot_be_read_shows_at_once(watch):
    it = watch()
    with it.installation.transaction() as tx:
        tx.session.execute(text("ALTER TABLE inbox RENAME TO lost"))
    assert it.health() == (503, "database: It can't be used.\n")
    assert figures(it.site)["pbem_healthy"] == 0


def test_a_step_that_raises_is_logged_once_and_stops_no_other(watch, monkeypatch, caplog):
    tries, mended = [], threading.Event()

    def broken(installation):
        tries.append(installation)
        assert mended.is_set()

    monkeypatch.setitem(STEPS, "handling", broken)
    monkeypatch.setattr("pbem.server.ticker._SECONDS_OF_REST", 0)
    it = watch(poll_seconds=1)
    write_to(it.installation, COACH)
    with Ticker(it.installation, it.heartbeat, lambda: send_outbox(it.installation)).running():
        wait_for(lambda: len(tries) >= 2)
        assert (it.health(), outbox(it.installation)[0].state) == (WELL, "sent")
        assert it.health(after=1) == (503, "handling: It keeps failing.\n")
        mended.set()
        wait_for(lambda: it.health() == WELL)
    assert caplog.text.count("Handling failed") == 1


def test_the_metrics_count_the_mail_and_the_rounds_and_name_nobody(watch, provider, clock):
    it = watch(imap_url=provider.imap_url)
    provider.file(start_league(it.installation))
    clock.now = DEADLINE
    tick(it.installation)
    sent = len(outbox(it.installation))
    write_to(it.installation, COACH)
    assert it.health(after=2) == WELL
    assert {name: n for name, n in figures(it.site).items() if n and "process" not in name} == {
        "pbem_healthy": 1,
        "pbem_inbox_messages handled": 1,
        "pbem_outbox_messages queued": 1,
        "pbem_outbox_messages sent": sent,
        "pbem_longest_wait_seconds outbox": 120,
        "pbem_last_good_poll_timestamp_seconds": DEADLINE.timestamp(),
        "pbem_rounds_played": 1,
    }
    assert not any(word in it.site.get("/metrics").text for word in ("@", "spring"))


def test_a_league_that_was_called_metrics_keeps_its_pages(watch, pbem):
    it = watch()
    assert pbem("league", "create", "metrics", "--game", "bloodbowl").status == 1
    start_league(it.installation)
    with it.installation.transaction() as tx:
        tx.session.execute(update(League).values(slug="metrics"))
    page = it.site.get("/metrics/")
    assert page.status_code == 200 and "Spring" in page.text
    assert figures(it.site)["pbem_healthy"] == 1
