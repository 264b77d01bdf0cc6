import re
import shlex
import smtplib
import subprocess
import threading
from datetime import timedelta

import pytest

from pbem.server.serving import serve
from pbem.server.tick import tick
from tests.operations.relay import HOST, free_port, is_listening
from tests.operations.rig import COACH, LEAGUE, PBEM, inbox, outbox, wait_for, write_to


def failures(ran):
    topics = re.findall(
        r"FAILED (Settings|Files|Database|Mailbox|Sending|Listener|Round)", ran.said
    )
    assert ran.status == (1 if topics else 0)
    return topics


def test_an_installation_with_no_servers_is_well(set_up, pbem):
    set_up()
    ran = pbem("doctor")
    assert failures(ran) == [] and ran.said.endswith("All is well.")


@pytest.mark.parametrize("commissioner", ["boss@pbem.example", LEAGUE])
def test_the_test_mail_goes_round_and_is_never_stored_or_answered(
    set_up, pbem, provider, commissioner
):
    servers = {"imap_url": provider.imap_url, "smtp_url": provider.smtp_url}
    installation = set_up(plus_addressing=True, commissioner=commissioner, **servers)
    ran = pbem("doctor")
    assert failures(ran) == [] and "league+doctor@pbem.example arrived in INBOX" in ran.said
    assert "in plain text on loopback" in ran.said and "note" not in ran.said
    assert (tick(installation), inbox(installation), outbox(installation)) == ([], [], [])


def test_what_the_provider_did_to_the_test_mail_is_noted(
    set_up, pbem, provider, start_relay, tls_for, clock
):
    relay = start_relay(tls=tls_for(), password="hush")
    relay.pass_on = lambda raw: provider.file(
        raw.replace(b"<doctor.", b"<theirs.").replace(b"Subject:", b"Subject: [SPAM]"),
        "Junk",
        clock() - timedelta(minutes=20),
    )
    set_up(imap_url=provider.imap_url, smtp_url=relay.url("me:hush"), dmarc_server="mx.example")
    ran = pbem("doctor")
    assert failures(ran) == [] and "hush" not in ran.said
    for news in ("verified TLS", "rewrites Message-ID", "not spam", "20 minutes", "dmarc_doors"):
        assert news in ran.said


@pytest.mark.parametrize(
    ("answers", "cause"), [({}, "did not arrive"), ({"DATA": "550 5.1.1 Who?"}, "550 5.1.1")]
)
def test_a_lost_test_mail_fails(set_up, pbem, provider, start_relay, answers, cause):
    relay = start_relay()
    relay.answers = answers
    set_up(imap_url=provider.imap_url, smtp_url=relay.url(), plus_addressing=True)
    ran = pbem("doctor", "--wait", 0)
    assert failures(ran) == ["Round"] and cause in ran.said
    assert "plus_addressing = false" in ran.said


def test_the_test_mail_goes_round_by_the_listener(set_up, pbem, start_relay, stack):
    def to_the_listener(raw):
        with smtplib.LMTP(HOST, port, "mta.example") as mta:
            mta.sendmail(LEAGUE, [LEAGUE], raw)

    relay, port, stop = start_relay(), free_port(), threading.Event()
    relay.pass_on = to_the_listener
    installation = set_up(smtp_url=relay.url(), listen_url=f"lmtp://{HOST}:{port}")
    assert "is free" in pbem("doctor").said
    server = threading.Thread(target=serve, args=[installation, stop])
    server.start()
    stack.callback(server.join)
    stack.callback(stop.set)
    wait_for(lambda: is_listening(port))
    ran = pbem("doctor")
    assert failures(ran) == [] and "was handed to pbem" in ran.said
    assert (inbox(installation), outbox(installation)) == ([], [])


def test_the_test_mail_goes_round_by_the_pipe(set_up, pbem, start_relay, home):
    relay = start_relay()
    relay.pass_on = lambda raw: subprocess.run([*PBEM, "--home", home, "deliver"], input=raw)
    installation = set_up(smtp_url=relay.url())
    ran = pbem("doctor", "--pipe")
    assert failures(ran) == [] and "was handed to pbem" in ran.said
    assert (inbox(installation), outbox(installation)) == ([], [])


def test_each_server_that_fails_is_listed_with_its_fix(
    set_up, pbem, provider, start_relay, tls_for
):
    set_up(
        provider="gmail",
        imap_url=provider.imap_url.replace("secret", "hush"),
        smtp_url=start_relay(starttls=tls_for("other.example")).url(),
        listen_url=provider.smtp_url,
    )
    ran = pbem("doctor")
    assert failures(ran) == ["Mailbox", "Sending", "Listener"] and "hush" not in ran.said
    for fix in ("apppasswords", "SSL_CERT_FILE", "Change listen_url"):
        assert fix in ran.said


def test_a_login_that_works_again_ends_its_pause(set_up, pbem, start_relay):
    relay = start_relay(password="locked")
    installation = set_up(smtp_url=relay.url("me:hush"))
    write_to(installation, COACH)
    assert tick(installation)
    relay.password = "hush"
    assert tick(installation)
    pbem("doctor")
    assert (tick(installation), relay.taken) == ([], [COACH])


def test_open_files_fail_and_the_fix_mends_them(set_up, pbem, home):
    set_up()
    (home / "pbem.toml").chmod(0o644)
    assert failures(pbem("doctor")) == []  # it holds no secret
    with (home / "pbem.toml").open("a") as settings:
        settings.write('# imap_url = "imaps://me:hush@in.example"')
    for name in ("secrets/secret", "pbem.db"):
        (home / name).chmod(0o640)
    ran = pbem("doctor")
    assert failures(ran) == ["Files"] and "pbem.toml" in ran.said
    subprocess.run(shlex.split(re.search("Run: (.*?) ok ", ran.said)[1]), check=True)
    assert failures(pbem("doctor")) == []


@pytest.mark.parametrize(
    ("name", "harm", "topic", "fix"),
    [
        ("pbem.toml", lambda data: data + b"pol_seconds = 5", "Settings", "poll_seconds?"),
        ("pbem.db", lambda data: b"noise" * 999, "Database", "pbem restore"),
        ("pbem.db", lambda data: data[:-4096] + bytes(4096), "Database", "pbem restore"),
        ("pbem.db", lambda data: b"", "Database", "pbem restore"),
        ("secrets/secret", lambda data: b"", "Database", "pbem restore"),
    ],
)
def test_a_harmed_file_fails_with_its_fix(set_up, pbem, home, name, harm, topic, fix):
    set_up().close()
    (home / name).write_bytes(harm((home / name).read_bytes()))
    ran = pbem("doctor")
    assert failures(ran) == [topic] and fix in ran.said
