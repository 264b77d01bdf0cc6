"""Three `pbem serve` processes on one PostgreSQL database, each with a home of its own."""

import shutil
import smtplib
import subprocess
from collections import Counter
from contextlib import ExitStack
from datetime import timedelta
from types import SimpleNamespace

import pytest
from sqlalchemy import func, select

from pbem.demo.mail_app import reply_to
from pbem.store.leagues import LogEntry, OrdersVersion
from pbem.store.mail import Inbound, Outbound
from pbem.store.rounds import Round
from tests.operations.relay import HOST, free_port, is_listening
from tests.operations.rig import PBEM, wait_for
from tests.world import ANN, BOB, CAT, DAN, EVE, FAY, LEAGUE, SPIRAL, WASP

pytestmark = pytest.mark.on_postgresql

COACHES = (ANN, BOB, CAT, DAN, EVE, FAY)
MAILS_EACH = 6


@pytest.fixture
def start_node(league, tmp_path, monkeypatch):
    def start_node():
        port = free_port()
        home = shutil.copytree(league.home, tmp_path / f"node-{port}")
        monkeypatch.setenv("PBEM_LISTEN_URL", f"smtp://{HOST}:{port}")
        monkeypatch.setenv("PBEM_POLL_SECONDS", "1")
        command = [*PBEM, "--home", home, "--now", league.now.isoformat(), "serve"]
        log = running.enter_context((home / "log").open("w"))
        process = running.enter_context(subprocess.Popen(command, stderr=log))
        running.callback(process.kill)
        return SimpleNamespace(port=port, process=process, log=home / "log")

    with ExitStack() as running:
        yield start_node


def send(node, coach, raw):
    with smtplib.SMTP(HOST, node.port, "mta.example") as mta:
        mta.sendmail(coach, [LEAGUE], raw)


def found(world, query):
    with world.installation.read_only() as tx:
        return tx.session.scalars(query).all()


def test_three_nodes_one_killed_handle_each_mail_once_and_play_each_round_once(
    league, relay, start_node
):
    league.open_league("autumn")
    for coach in (EVE, FAY):
        league.join(coach, slug="autumn")
    league.run("league", "start", "autumn")
    relay.mails.clear()
    mails = [
        (coach, reply_to(league.latest(coach).message, coach, words))
        for words in [*[WASP] * (MAILS_EACH - 1), SPIRAL]
        for coach in COACHES
    ]
    nodes = [start_node() for _ in range(3)]
    wait_for(lambda: all(is_listening(node.port) for node in nodes))

    for number, (coach, mail) in enumerate(mails):
        for door in (number, number + 1):  # as a mail server may, if it misses a 250
            send(nodes[door % 3], coach, mail.as_bytes())
    # The deadline falls with mail in hand, and a node dies.
    with league.installation.transaction() as tx:
        last_arrival = tx.session.scalar(select(func.max(Inbound.arrived_at)))
        for round_ in tx.session.scalars(select(Round)):
            round_.deadline = last_arrival + timedelta(microseconds=1)
    nodes.pop(0).process.kill()

    reports = select(Outbound.id).filter_by(kind="report", state="sent")
    unsent = select(Outbound.id).filter_by(state="queued")
    wait_for(lambda: len(found(league, reports)) >= len(COACHES) and not found(league, unsent))
    for node in nodes:
        node.process.terminate()
    assert [node.process.wait() for node in nodes] == [0, 0]
    assert not any("ERROR" in node.log.read_text() for node in nodes)

    assert set(found(league, select(Inbound.state))) == {"handled"}
    assert len(found(league, select(OrdersVersion.id))) == len(mails)
    played = select(LogEntry.text).where(LogEntry.text.contains("was played"))
    assert found(league, played) == ["Round 1 was played."] * 2
    assert "spiral" in str(league.played_orders("Ash Vale", 1)).lower()
    came = {mail["Message-ID"]: mail for mail in relay.mails}
    assert len(relay.mails) - len(came) <= 1  # the dead node may have been sending
    answered = Counter(mail["In-Reply-To"] for mail in came.values() if mail["In-Reply-To"])
    assert answered == {mail["Message-ID"]: 1 for _, mail in mails}
    readers = [mail["To"] for mail in came.values() if mail["Subject"].startswith("Round 1")]
    assert sorted(readers) == list(COACHES)
