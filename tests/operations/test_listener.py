"""The SMTP and LMTP door, and the pipe."""

import smtplib
import threading
from contextlib import closing

import pytest
from aiosmtpd.smtp import SMTP
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import text

from pbem.engine.refusal import Refusal
from pbem.mail import listener
from pbem.mail.listener import listening
from pbem.mail.reading import MAX_MESSAGE_BYTES
from pbem.mail.servers import Server
from pbem.outbox import sending as delivery
from pbem.server.inbox_writer import InboxWriter
from pbem.server.mail_workers import MailWorkers
from tests.operations.relay import HOST, free_port
from tests.operations.rig import LEAGUE, STRANGER, inbox, mail, outbox, wait_for

TAGGED = "League+abcdefghijkl@PBEM.example"
TOO_BIG = (b"x" * 99_998 + b"\r\n") * (MAX_MESSAGE_BYTES // 100_000 + 1)
FULL_DISK = "CREATE TRIGGER jam BEFORE INSERT ON inbox BEGIN SELECT RAISE(FAIL, 'disk full'); END"


@pytest.fixture
def installation(set_up):
    return set_up()


@pytest.fixture(params=["smtp", "lmtp"])
def client(request, installation):
    server = Server(request.param, HOST, free_port())
    kind = smtplib.LMTP if request.param == "lmtp" else smtplib.SMTP
    with closing(kind(local_hostname="mta.example", timeout=60)) as client:
        with InboxWriter(installation) as writer, listening(server, LEAGUE, writer.keep):
            client.connect(HOST, server.port)
            client.ehlo()
            yield client
        with pytest.raises(smtplib.SMTPServerDisconnected):  # an idle caller delays no stop
            client.noop()


def verdicts(client, raw):
    """On a message for two recipients: all that the listener says before it answers a NOOP."""
    client.mail(STRANGER)
    client.rcpt(LEAGUE)
    client.rcpt(TAGGED)
    codes = [client.data(raw)[0]]
    client.putcmd("noop")
    while (reply := client.getreply()) != (250, b"OK"):
        codes.append(reply[0])
    return codes


def owed(client, code):
    return [code] * (2 if isinstance(client, smtplib.LMTP) else 1)


def run_sql(installation, statement):
    with installation.transaction() as tx:
        tx.session.execute(text(statement))


def test_a_message_is_stored_once_and_exactly_with_its_long_lines(client, installation):
    raw = mail() + "é".encode() * 100_000 + b"\r\n.a dot\r\n"
    assert verdicts(client, raw) == verdicts(client, raw) == owed(client, 250)
    assert [(one.raw, one.envelope_to) for one in inbox(installation)] == [(raw, TAGGED)]


def test_a_message_that_is_too_big_is_refused_for_each_recipient(client, installation):
    assert verdicts(client, mail() + TOO_BIG) == owed(client, 552)
    assert verdicts(client, mail()) == owed(client, 250)
    assert len(inbox(installation)) == 1


def test_a_message_that_cannot_be_stored_is_to_be_tried_again(client, installation):
    run_sql(installation, FULL_DISK)
    assert verdicts(client, mail()) == owed(client, 451)
    run_sql(installation, "DROP TRIGGER jam")
    assert verdicts(client, mail()) == owed(client, 250)


def test_nothing_is_relayed(client, installation):
    client.mail(LEAGUE)
    for other in ("league@other.example", "ann@pbem.example", "ann%other.example@pbem.example"):
        assert client.rcpt(other)[0] == 550
    assert client.docmd("DATA")[0] == 503
    assert inbox(installation) == []


def test_mail_from_the_null_sender_is_not_answered(client, installation, pbem):
    client.sendmail("", [LEAGUE], mail())
    pbem("tick")
    assert ([one.state for one in inbox(installation)], outbox(installation)) == (["handled"], [])


def test_a_slow_mail_server_holds_up_no_handling_and_one_connection_serves(
    set_up, start_relay, monkeypatch
):
    monkeypatch.setattr(delivery, "_SECONDS_TO_STAY_CONNECTED", 600)
    relay, awake = start_relay(password="hush"), threading.Event()
    relay.pass_on = lambda _: awake.wait(60)
    installation = set_up(smtp_url=relay.url("me:hush"))
    senders = [f"{name}@elsewhere.example" for name in ("one", "two", "three")]
    with (
        MailWorkers(installation) as workers,
        InboxWriter(installation, workers.note_new_mail) as writer,
    ):
        writer.keep(mail(sender=senders[0]), LEAGUE)
        wait_for(lambda: relay.taken)
        writer.keep(mail(sender=senders[1]), LEAGUE)
        wait_for(lambda: [one.state for one in outbox(installation)] == ["queued", "queued"])
        awake.set()
        wait_for(lambda: [one.state for one in outbox(installation)] == ["sent", "sent"])
        writer.keep(mail(sender=senders[2]), LEAGUE)
        wait_for(lambda: relay.taken == senders)
    assert len(relay.logins) == 1


def test_a_port_in_use_is_explained(start_relay):
    server = Server("smtp", HOST, start_relay().port)
    with pytest.raises(Refusal, match=r"in use.*listen_url"), listening(server, LEAGUE, print):
        pass


def test_deliver_stores_and_answers(installation, pbem, tmp_path):
    (tmp_path / "one.eml").write_bytes(mail(sender="one@elsewhere.example"))
    assert pbem("deliver", typed=mail()).status == 0
    assert pbem("deliver", tmp_path / "one.eml").status == 0
    assert [one.state for one in outbox(installation)] == ["sent", "sent"]


@pytest.mark.parametrize("raw", [b"", b"\0\xff" * 999, TOO_BIG], ids=["empty", "noise", "huge"])
def test_deliver_takes_anything(installation, pbem, raw):
    assert pbem("deliver", typed=raw).status == 0
    assert len(inbox(installation)) == 1


def test_deliver_is_done_once_the_mail_is_stored(set_up, pbem):
    installation = set_up(smtp_url=f"smtp://{HOST}:{free_port()}")
    ran = pbem("deliver", typed=mail())
    assert (ran.status, [one.state for one in outbox(installation)]) == (0, ["queued"])
    assert "next tick" in ran.said


@pytest.mark.parametrize(
    ("mishap", "cause"),
    [
        (lambda installation: (installation.home / "pbem.toml").unlink(), "There is no"),
        (
            lambda installation: (installation.home / "pbem.toml").write_text("address = "),
            "not valid TOML",
        ),
        (lambda installation: (installation.home / "secrets/secret").unlink(), "is missing"),
        (
            lambda installation: (installation.home / "pbem.db").write_text("noise" * 999),
            "not a database",
        ),
        (
            lambda installation: run_sql(
                installation, "UPDATE alembic_version SET version_num='9'"
            ),
            "newer",
        ),
        (lambda installation: run_sql(installation, FULL_DISK), "disk full"),
    ],
)
def test_deliver_asks_for_another_try_when_it_cannot_store(installation, pbem, mishap, cause):
    installation.close()
    mishap(installation)
    ran = pbem("deliver", typed=mail())
    assert ran.status == 75 and cause in ran.said


def test_deliver_refuses_a_file_that_is_not_there(installation, pbem, tmp_path):
    (tmp_path / "one.eml").write_bytes(mail())
    ran = pbem("deliver", tmp_path / "one.eml", tmp_path / "two.eml")
    assert (ran.status, inbox(installation)) == (1, [])
    assert "two.eml" in ran.said


@given(st.text("ab.+-_é", max_size=5), st.text("ab.-", max_size=5), st.text("S=1 (", max_size=4))
def test_an_envelopes_address_is_read_as_aiosmtpd_reads_it(user, host, options):
    def read_by(kind):
        try:
            return kind._getaddr(kind.__new__(kind), f"<{user}@{host}>{options}")
        except (IndexError, AttributeError) as fault:  # the standard parser's, on some rubbish
            return type(fault)

    assert read_by(listener._Smtp) == read_by(SMTP)
