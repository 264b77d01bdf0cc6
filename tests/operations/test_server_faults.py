"""Mail servers that fail. Each fault mends by itself, and a lasting one is reported once."""

import logging
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy.exc import OperationalError

from pbem.server.polling import poll
from pbem.server.tick import STEPS, tick
from tests.operations.relay import HOST, free_port
from tests.operations.rig import (
    BOSS,
    COACH,
    DEADLINE,
    STRANGER,
    inbox,
    mail,
    outbox,
    rounds_played,
    start_league,
    wait_for,
    write_to,
)
from tests.operations.served import visit


def alarms(installation):
    return [one for one in outbox(installation) if one.kind == "alarm"]


def senders(installation):
    return [one.sender for one in inbox(installation)]


def tick_for_hours(installation, clock):
    for _ in range(3):
        assert tick(installation)
        clock.advance(hours=1)


@pytest.fixture
def warnings(caplog):
    return lambda: [one.getMessage() for one in caplog.records if one.levelno > logging.INFO]


@pytest.fixture
def imap(provider, wire_to):
    wire = wire_to(provider.imap_port)
    wire.url = f"imap://league:secret@{HOST}:{wire.port}"
    return wire


def refusing(answer):
    return answer.replace(b" OK [CAPA", b" NO [CAPA") if not answer.startswith(b"*") else answer


def nameless(answer):
    return answer.replace(b"UIDVALIDITY", b"X-UNHEARD-OF")


@pytest.mark.parametrize(
    ("part", "fault", "words"),
    [
        ("hang_at", b"", "timed out"),
        ("hang_at", b"BODY.PEEK", "timed out"),
        ("cut_at", b"HELP", "EOF"),
        ("reword", refusing, "refused the login"),
        ("reword", nameless, "KeyError"),
    ],
    ids=["no greeting", "hang in a fetch", "drop in a fetch", "no login", "nonsense"],
)
def test_a_fault_of_the_mailbox(set_up, provider, imap, clock, warnings, part, fault, words):
    installation = set_up(imap_url=imap.url, timeout_seconds=0.3 if part == "hang_at" else 60)
    provider.file(raw := mail())
    usual = getattr(imap, part)
    setattr(imap, part, fault)
    tick_for_hours(installation, clock)
    (alarm,) = alarms(installation)
    assert (alarm.address, alarm.state, inbox(installation)) == (BOSS, "sent", [])
    assert words in " ".join(alarm.text.split())
    assert sum("The mailbox can't be read" in line for line in warnings()) == 1
    setattr(imap, part, usual)
    assert tick(set_up(imap_url=imap.url)) == []
    assert [one.raw.split() for one in inbox(installation)] == [raw.split()]
    assert "could not be read. That is over." in " ".join(alarms(installation)[1].text.split())


@pytest.mark.parametrize("fault", ["no greeting", "hang after the mail", "421", "530"])
def test_a_fault_of_the_way_out(set_up, start_relay, wire_to, clock, warnings, fault):
    relay = start_relay()
    wire = wire_to(relay.port)
    url = f"smtp://{HOST}:{wire.port}"
    installation = set_up(smtp_url=url, timeout_seconds=60 if fault.isdigit() else 0.3)
    write_to(installation, COACH)
    wire.hang_at = {"no greeting": b"", "hang after the mail": b"\r\n.\r\n"}.get(fault)
    if fault.isdigit():
        relay.answers["MAIL"] = f"{fault} Not today"
    tick_for_hours(installation, clock)
    assert (len(warnings()), relay.taken) == (1, [])
    wire.hang_at, relay.answers = None, {}
    assert tick(set_up(smtp_url=url)) == []
    assert sorted(relay.taken) == [COACH, BOSS]
    (all_clear,) = alarms(installation)
    assert b"Subject: Over now" in all_clear.raw and "From Monday 1 January, 09" in all_clear.text


def test_an_alarm_that_could_not_leave_in_time_is_never_sent(
    set_up, provider, imap, start_relay, clock
):
    relay = start_relay()
    installation = set_up(imap_url=imap.url, smtp_url=relay.url())
    usual, imap.reword, relay.answers["MAIL"] = imap.reword, refusing, "421 Not today"
    tick_for_hours(installation, clock)
    imap.reword, relay.answers = usual, {}
    clock.advance(hours=1)
    assert tick(installation) == []
    assert [b"Subject: Over now" in one.raw for one in alarms(installation)] == [True, True]


def test_the_end_of_a_database_outage_is_told_too(set_up, start_relay, clock):
    def locked(_installation):
        fault = sqlite3.OperationalError("database is locked")
        fault.sqlite_errorcode = sqlite3.SQLITE_BUSY
        raise OperationalError("", (), fault)

    relay, got = start_relay(), []
    relay.pass_on = got.append
    installation = set_up(smtp_url=relay.url())
    for steps in ({"handling": locked}, {"handling": locked}, STEPS, STEPS):
        tick(installation, steps)
        clock.advance(minutes=10)
    assert [b"Subject: Over now" in raw for raw in got] == [False, True]


def test_nodes_that_poll_at_once_take_each_mail_once(set_up, provider):
    nodes = [set_up(imap_url=provider.imap_url) for _ in range(3)]
    writers = [f"writer{number}@elsewhere.example" for number in range(8)]
    for writer in writers:
        provider.file(mail(sender=writer))
    with ThreadPoolExecutor() as pool:
        list(pool.map(poll, nodes))
    assert senders(nodes[0]) == writers


def test_a_serving_process_rides_out_one_fault_of_the_mailbox_after_another(
    set_up, provider, imap, serve, home
):
    site = f"http://{HOST}:{free_port()}"
    installation = set_up(
        imap_url=imap.url.replace(":secret", ""),
        password_file="password",
        web_url=site,
        poll_seconds=1,
        timeout_seconds=2,
    )
    (home / "password").write_text("hush-wrong")
    provider.file(start_league(installation))
    served = serve(DEADLINE + timedelta(hours=1))
    wait_for(lambda: visit(f"{site}/healthz") == (503, "polling: It keeps failing.\n"))
    assert imap.times_asked(b"hush-wrong") == 1

    imap.hang_at = b"BODY.PEEK"
    (home / "password").write_text("secret")
    wait_for(lambda: imap.hangs)
    imap.hang_at, imap.cut_at = None, b"Subject:"
    wait_for(lambda: imap.cuts >= 2)
    assert (inbox(installation), rounds_played(installation)) == ([], 0)

    imap.cut_at = None
    wait_for(lambda: rounds_played(installation) and visit(f"{site}/healthz") == (200, "ok\n"))
    assert {one.address for one in alarms(installation)} == {BOSS}
    assert served.log.count("WARNING The mailbox can't be read") == 1

    fetched = imap.times_asked(b"BODY.PEEK")
    imap.reword = lambda answer: answer.replace(b"UIDVALIDITY ", b"UIDVALIDITY 1")
    wait_for(lambda: imap.times_asked(b"BODY.PEEK") > fetched)
    provider.file(mail(), at=DEADLINE)
    wait_for(lambda: senders(installation) == [COACH, STRANGER])
    log = served.stop()
    assert "hush" not in log and "Traceback" not in log


def test_a_serving_process_rides_out_the_way_out_and_stops_though_it_hangs(
    set_up, start_relay, tls_for, wire_to, serve, clock
):
    forged, real = start_relay(starttls=tls_for("other.example")), start_relay(starttls=tls_for())
    wire, site = wire_to(forged.port), f"http://{HOST}:{free_port()}"
    installation = set_up(
        smtp_url=f"smtp://{HOST}:{wire.port}", web_url=site, poll_seconds=1, timeout_seconds=3600
    )
    write_to(installation, COACH)
    assert tick(installation)
    served = serve(clock() + timedelta(hours=1))
    wait_for(lambda: visit(f"{site}/healthz") == (503, "sending: It keeps failing.\n"))
    assert wire.times_asked(b"STARTTLS") > 2

    wire.far_port = real.port
    wait_for(lambda: len(real.taken) == 2 and visit(f"{site}/healthz") == (200, "ok\n"))
    (alarm,) = alarms(installation)
    assert (sorted(real.taken), forged.tried) == ([COACH, BOSS], [])
    assert "certificate" in alarm.text and "WARNING" not in served.log

    wire.hang_at = b""
    wire.cut()
    write_to(installation, STRANGER)
    wait_for(lambda: wire.hangs)
    assert "without waiting" in served.stop()
    assert outbox(installation)[-1].state == "queued"
