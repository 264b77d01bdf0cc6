"""`keep_mail_days`."""

import pytest
from sqlalchemy import update

from pbem.demo.mail_app import opened, reply_to
from pbem.service.mailroom.intake import take
from pbem.service.mailroom.pruning import prune_if_due
from pbem.service.running.tick import tick
from pbem.store.mail import Inbound
from tests.operations.rig import COACH, inbox, mail, outbox, start_league, write_to


def whole(rows):
    return [bool(row.raw) for row in rows]


def test_old_mail_goes_but_not_what_is_recent_waiting_or_set_aside(set_up, clock, monkeypatch):
    monkeypatch.setattr("pbem.service.mailroom.pruning._ROWS_A_TRANSACTION", 1)
    office = set_up(keep_mail_days=10)
    for name, days in (("aside", 0), ("old", 0), ("older", 2), ("recent", 0)):
        take(office, mail(sender=f"{name}@elsewhere.example"), "pipe")
        tick(office)
        clock.advance(days=days)
    clock.advance(days=-2)
    take(office, mail(), "pipe")
    write_to(office, COACH)
    with office.desk() as desk:
        desk.session.execute(update(Inbound).filter_by(id=1).values(state="set aside"))
    clock.advance(days=11)
    prune_if_due(office)
    assert whole(inbox(office)) == [True, False, False, True, True]
    assert whole(outbox(office)) == [False, False, False, True, True]


def test_pruned_mail_is_still_known_again_and_can_still_be_answered(set_up, clock, pbem):
    office = set_up(keep_mail_days=1)
    orders = start_league(office)
    take(office, first := mail(), "pipe")
    take(office, mail("PRESS\nWe shall win.", COACH), "pipe")  # unproved, and so held
    tick(office)
    prompt = opened([one for one in outbox(office) if one.hold_id][-1].raw)
    clock.advance(days=2)
    tick(office)
    assert not any(whole(inbox(office) + outbox(office)))

    for raw in (first, reply_to(prompt, COACH, "CONFIRM").as_bytes(), orders):
        take(office, raw, "pipe")
    tick(office)
    assert len(inbox(office)) == 4
    confirmed, receipt = [one for one in outbox(office) if one.raw]
    assert "Sent to the league: We shall win." in confirmed.text
    assert opened(receipt.raw)["Subject"].startswith("Orders in")


@pytest.mark.parametrize(("settings", "kept"), [({}, False), ({"keep_mail_days": 0}, True)])
def test_mail_is_kept_ninety_days_or_for_ever(set_up, clock, settings, kept):
    office = set_up(**settings)
    take(office, mail(), "pipe")
    for days in (0, 89, 2):
        assert whole(inbox(office)) == [True]
        clock.advance(days=days)
        tick(office)
    assert whole(inbox(office)) == [kept]
