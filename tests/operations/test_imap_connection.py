"""The connection that `serve` keeps between polls, against pymap and against Dovecot."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import timedelta
from types import SimpleNamespace

import pytest

from pbem.server.imap_connection import LONGEST_SILENCE, LONGEST_USE, ImapConnection
from pbem.server.polling import mailbox_is_read_up_to, poll
from pbem.server.serving import serve
from tests.operations.dovecot import PASSWORD
from tests.operations.relay import HOST
from tests.operations.rig import (
    COACH,
    DEADLINE,
    STRANGER,
    inbox,
    mail,
    rounds_played,
    start_league,
    wait_for,
)

A_MINUTE = timedelta(minutes=1)


@pytest.fixture
def wire(app, wire_to):
    wire = wire_to(app.port)
    wire.reword = lambda answer: answer.replace(b" STARTTLS", b"")  # so that it can listen in
    wire.url = f"imap://{app.user}:{PASSWORD}@{HOST}:{wire.port}"
    return wire


@pytest.fixture
def kept(app, wire, set_up, clock, stack):
    """A connection that has been made, and used once."""

    def kept(folder="", **settings):
        installation = set_up(imap_url=f"{wire.url}/{folder}", **settings)
        connection = stack.enter_context(closing(ImapConnection(clock)))

        def logins_of_a_poll(**later):
            clock.advance(**later)
            wire.asked.clear()
            poll(installation, connection)
            with installation.read_only() as tx:
                assert mailbox_is_read_up_to(tx, clock())
            return wire.times_asked(b"LOGIN")

        assert [logins_of_a_poll(), logins_of_a_poll()] == [1, 0]
        return SimpleNamespace(
            installation=installation, connection=connection, poll=logins_of_a_poll
        )

    return kept


def senders(installation):
    return [one.sender for one in inbox(installation)]


@pytest.mark.parametrize("old_mail", [0, 2])
def test_an_idle_poll_neither_logs_in_nor_opens_a_folder(app, wire, kept, old_mail):
    for _ in range(old_mail):
        app.file(mail())
    assert kept().poll(seconds=30) == wire.times_asked(b"EXAMINE") == 0


def test_new_mail_is_seen_in_the_inbox_and_in_junk(app, kept):
    it = kept()
    app.file(mail())
    assert [it.poll(), it.poll()] == [1, 0] and senders(it.installation) == [STRANGER]
    app.file(start_league(it.installation), app.junk)
    assert [it.poll(), it.poll()] == [1, 0] and senders(it.installation) == [STRANGER, COACH]


@pytest.mark.parametrize("mishap", ["cut", "dead"])
def test_a_lost_connection_costs_no_poll(app, wire, kept, mishap):
    it = kept(timeout_seconds=1)
    if mishap == "cut":
        wire.cut()
    else:
        wire.hang_at = b"NOOP"
    app.file(mail())
    assert it.poll() == 1 and senders(it.installation) == [STRANGER]
    wait_for(lambda: len(wire.calls) == 1)


def test_a_folder_that_is_made_anew_is_read(app, kept, request):
    """Dovecot hints at it. pymap doesn't, so the mail waits for the next connection."""
    app.imap.create_folder("League")
    app.file(mail(), "League")
    it = kept("League")
    app.imap.delete_folder("League")
    app.imap.create_folder("League")
    app.file(mail(sender="next@elsewhere.example"), "League")
    for _ in range(1 if "dovecot" in request.node.name else LONGEST_USE // A_MINUTE):
        it.poll(minutes=1)
    assert senders(it.installation) == [STRANGER, "next@elsewhere.example"]


def test_it_is_made_again_when_old_long_silent_or_invalidated(wire, kept):
    it = kept()
    assert sum(it.poll(minutes=1) for _ in range(LONGEST_USE // A_MINUTE)) == 1
    assert [it.poll(seconds=LONGEST_SILENCE.total_seconds()), it.poll()] == [1, 0]
    assert [it.poll(seconds=-1), it.poll()] == [1, 0]
    it.connection.invalidate()
    assert [it.poll(), it.poll()] == [1, 0]
    it.connection.close()
    wait_for(lambda: not wire.calls)


@contextmanager
def serving(installation, monkeypatch):
    monkeypatch.setattr("pbem.server.ticker._SECONDS_OF_REST", 0.01)
    stop = threading.Event()
    with ThreadPoolExecutor() as pool:
        served = pool.submit(serve, installation, stop)
        try:
            yield
        finally:
            stop.set()
    served.result()


def test_a_round_never_rests_on_a_connection_that_has_gone_blind(
    app, wire, set_up, clock, monkeypatch
):
    monkeypatch.setattr("pbem.server.idle_watcher.FIRST_PAUSE", 3600)
    checks = []
    monkeypatch.setattr("pbem.server.polling._has_no_news", lambda *_: not checks.append(1))
    installation = set_up(imap_url=wire.url, poll_seconds=1)
    orders, clock.now = start_league(installation), DEADLINE - timedelta(seconds=5)
    with serving(installation, monkeypatch):
        wait_for(lambda: checks)
        app.file(orders)
        clock.advance(seconds=10)
        wait_for(lambda: rounds_played(installation))
    assert senders(installation) == [COACH]


def test_no_connection_is_kept_if_idle_is_turned_off(wire, set_up, monkeypatch):
    with serving(set_up(imap_url=wire.url, imap_idle=False, poll_seconds=3600), monkeypatch):
        wait_for(lambda: wire.times_asked(b"LOGOUT") and not wire.calls)
