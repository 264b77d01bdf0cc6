"""`pbem serve` as a process of its own."""

import signal
import smtplib
from datetime import timedelta

from tests.operations.relay import HOST, free_port
from tests.operations.rig import (
    COACH,
    DEADLINE,
    LEAGUE,
    STRANGER,
    inbox,
    mail,
    rounds_played,
    start_league,
    wait_for,
)


def test_it_polls_plays_at_the_deadline_and_answers_the_listener(
    set_up, provider, serve, pbem, tmp_path
):
    port = free_port()
    installation = set_up(
        imap_url=provider.imap_url,
        smtp_url=provider.smtp_url,
        listen_url=f"smtp://{HOST}:{port}",
        imap_idle=False,
        poll_seconds=3600,  # so that only the deadline can bring the second tick
    )
    provider.file(start_league(installation))
    served = serve(DEADLINE - timedelta(seconds=2))
    wait_for(lambda: any(b"Subject: Round 1" in raw for raw in provider.mailboxes[COACH][2:]))
    assert ([one.door for one in inbox(installation)], rounds_played(installation)) == (["imap"], 1)

    with smtplib.SMTP(HOST, port, "mta.example") as mta:
        mta.sendmail(STRANGER, [LEAGUE], mail())
    wait_for(lambda: provider.mailboxes[STRANGER])

    backup = tmp_path / "backup.zip"
    assert pbem("backup", backup).status == 0
    installation.close()
    assert "pbem is running" in pbem("restore", backup, "--yes").said
    log = served.stop(signal.SIGINT)
    assert log.endswith("Stopped\n") and "secret" not in log and "ERROR" not in log
    assert pbem("restore", backup, "--yes").status == 0
