"""Whose fault a refusal is: one address's, or the account's."""

from contextlib import suppress

import pytest

from pbem.mail.servers import Unreachable
from pbem.outbox.sending import send_outbox
from pbem.server.heartbeat import Heartbeat
from pbem.server.tick import tick
from pbem.web.app import create_app
from tests.operations.rig import BOSS, outbox, write_to

COACHES = [f"{name}@coaches.example" for name in ("ann", "bob", "cat", "dan", "eve")]
ANN, BOB, *_ = COACHES


@pytest.fixture
def relay(start_relay):
    return start_relay()


@pytest.fixture
def installation(set_up, relay, clock):
    """Every coach has taken mail before."""
    installation = set_up(smtp_url=relay.url())
    write_to(installation, BOSS, *COACHES)
    send_outbox(installation)
    relay.taken.clear()
    clock.advance(hours=1)
    return installation


def health(installation):
    return create_app(installation, print, Heartbeat()).test_client().get("/healthz").status_code


def failed(installation):
    return [one.address for one in outbox(installation) if one.state == "failed"]


@pytest.mark.parametrize("readers", [COACHES, [ANN]], ids=["reports", "receipt"])
@pytest.mark.parametrize(
    ("step", "answer"),
    [
        ("RCPT", "554 5.7.1 Relay access denied"),
        ("RCPT", "550 5.1.1 No such user"),
        ("RCPT", "450 4.7.1 Slow down"),
        ("DATA COMMAND", "552 5.7.1 Message limit reached"),
        ("DATA", "554 5.2.0 STOREDRV.Submission.Exception:OutboundSpamException"),
        ("MAIL", "552 5.2.2 Over quota"),
    ],
)
def test_a_refusal_of_everyone_pauses_sending_and_loses_nothing(
    installation, relay, clock, readers, step, answer
):
    relay.answers[step] = answer
    write_to(installation, *readers)
    for minute in range(0, 120, 10):
        assert answer[4:9] in " ".join(tick(installation)) and health(installation) == 503
        if minute == 60:
            write_to(installation, "new@coaches.example")
        clock.advance(minutes=10)
    relay.answers.clear()
    clock.advance(hours=1)
    assert (tick(installation), health(installation)) == ([], 200)
    assert sorted(relay.taken) == sorted([*readers, "new@coaches.example", BOSS])


@pytest.mark.parametrize("after_data", [False, True])
@pytest.mark.parametrize("dead", [COACHES[:1], COACHES[:4], COACHES[1:]], ids=len)
@pytest.mark.parametrize("only_to_them", [False, True])
def test_dead_addresses_pause_nothing(installation, relay, clock, dead, only_to_them, after_data):
    for address in dead:
        relay.answers[f"DATA {address}" if after_data else address] = "550 5.1.1 No such user"
    write_to(installation, *(dead if only_to_them else COACHES))
    for _ in range(3):
        assert (tick(installation), health(installation)) == ([], 200)
        clock.advance(minutes=5)
    assert sorted(failed(installation)) == dead
    assert set(relay.taken) - {BOSS} == (set() if only_to_them else set(COACHES) - set(dead))


def test_a_server_that_takes_only_its_own_domain_loses_nothing(installation, relay, clock):
    relay.answers = dict.fromkeys(COACHES, "554 5.7.1 Relay access denied")
    write_to(installation, *COACHES)
    assert tick(installation) == []
    relay.answers.clear()
    clock.advance(hours=1)
    tick(installation)
    assert sorted(relay.taken) == COACHES


def test_retry_sends_failed_mail_again(installation, relay, pbem):
    relay.answers[ANN] = "550 5.2.2 Mailbox full"
    write_to(installation, ANN, BOB)
    send_outbox(installation)
    relay.answers.clear()
    assert failed(installation) == [ANN]
    assert "1 undelivered mail" in pbem("retry").said
    assert relay.taken == [BOB, ANN]


def test_a_line_that_drops_after_the_data_is_tried_ever_less(installation, relay, clock):
    relay.answers["DATA"] = "hang up"
    write_to(installation, ANN)
    for _ in range(20):
        with suppress(Unreachable):
            send_outbox(installation)
        clock.advance(minutes=1)
    assert relay.taken == [ANN] * 3
