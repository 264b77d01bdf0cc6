"""What the log shows, and what it never does."""

import logging
import re
import smtplib

from sqlalchemy import text

from pbem.demo.mail_app import opened, reply_to
from pbem.installation.logs import _RedactingFormatter
from pbem.mail.tokens import KEY
from tests.operations.relay import HOST, free_port
from tests.operations.rig import COACH, LEAGUE, inbox, outbox, start_league, wait_for
from tests.operations.served import visit

# The database's complaint quotes the answer, and so the orders.
TELLTALE = """CREATE TRIGGER telltale BEFORE INSERT ON outbox WHEN new.kind = 'answer'
BEGIN SELECT RAISE(ABORT, 'zucchini'); END"""


def test_a_mail_can_be_followed_by_its_numbers_and_no_secret_is_logged(
    set_up, start_relay, serve, clock
):
    relay, port, site = start_relay(password="hush"), free_port(), f"http://{HOST}:{free_port()}"
    installation = set_up(
        smtp_url=relay.url("me:hush"), listen_url=f"smtp://{HOST}:{port}", web_url=site
    )
    orders, served = start_league(installation), serve(clock())
    opening = opened([one for one in outbox(installation) if one.address == COACH][-1].raw)

    def send(raw):
        count = len(inbox(installation))
        with smtplib.SMTP(HOST, port, "mta.example") as mta:
            mta.sendmail(COACH, [LEAGUE], raw)
        wait_for(lambda: inbox(installation)[count].state != "new")
        wait_for(lambda: all(one.state == "sent" for one in outbox(installation)))

    send(orders)
    receipt = outbox(installation)[-1]
    send(reply_to(opening, COACH, "LINK\nKEY").as_bytes())
    everything = "\n".join(one.text for one in outbox(installation))
    link, key = re.findall(r"http\S+_enter\S+", everything)[0], KEY.findall(everything)[-1]
    visit(link)
    with installation.transaction() as tx:
        tx.session.execute(text(TELLTALE))
    send(reply_to(opening, COACH, f"STANDINGS\n{key}").as_bytes())
    log = served.stop()

    message_log = (
        rf"Message 1 came in.*Message 1 was handled[^\n]*mail {receipt.id}\b.*Mail {receipt.id} "
    )
    assert re.search(message_log + r"\(receipt\): sent", log, re.DOTALL)
    assert "Message 3 was set aside" in log and "IntegrityError" in log and "queue.py" in log
    typed = opened(orders).get_body(["plain"]).get_content().splitlines()[0]
    secrets = [
        "hush",
        "zucchini",
        key,
        link[-32:],
        typed,
        *(one.token for one in outbox(installation)),
    ]
    assert [secret for secret in secrets if secret in log] == []


def test_a_fault_and_its_causes_are_shown_by_kind_and_place_alone():
    orders = "OFF=" + "Wasp"
    try:
        try:
            int(orders)
        except ValueError as fault:
            raise OSError(28, "No space left on device", orders) from fault
    except OSError as fault:
        record = logging.makeLogRecord({"exc_info": (OSError, fault, fault.__traceback__)})
    shown = _RedactingFormatter().format(record)
    assert all(words in shown for words in ("No space left", "ValueError", "int(orders)"))
    assert "Wasp" not in shown
