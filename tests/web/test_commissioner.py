"""The commissioner's page: who may open it, what it shows, and its actions."""

from datetime import timedelta

import pytest
from sqlalchemy import select

from pbem.demo.mail_app import reply_to
from pbem.inbox.intake import take
from pbem.store.mail import Inbound, Outbound
from tests.web.visitors import Visitor
from tests.world import ANN, BOB, BOSS, CAT, SPIRAL, WASP


@pytest.fixture
def page(visitor):
    return visitor.enter_as(BOSS)


def last_logged(world):
    entry = world.export()["log"][-1]
    assert entry["actor"] == "the commissioner, on the site"
    return entry["text"]


def leave_unread(world, sender, text, state="new"):
    raw = reply_to(world.latest(sender).message, sender, text).as_bytes()
    take(world.installation, raw, "pipe")
    with world.installation.transaction() as tx:
        inbound = tx.session.scalar(select(Inbound).filter_by(state="new"))
        inbound.state, inbound.remark = state, "KeyError"


def test_only_the_commissioner_gets_in(league, page):
    coach, stranger = Visitor(league), Visitor(league)
    token = coach.enter_as(ANN).forms[0]["fields"]["token"]
    for other in (coach, stranger):
        assert other.get("/spring/commissioner").status == 403
        assert other.press(page, "Pause", token=token).status == 403
    assert not league.export()["paused"]


def test_an_action_needs_the_forms_token_and_a_known_name(league, visitor, page):
    assert visitor.press(page, "Pause", token="").status == 400
    assert visitor.press(page, "Pause", action="erase").status == 400
    assert not league.export()["paused"]


def test_it_shows_who_and_when_and_why_but_never_what(league, visitor):
    league.ask(ANN, WASP)
    league.write(BOB, SPIRAL)
    leave_unread(league, CAT, "Score *-* OFF=Charge", "set aside")
    with league.installation.transaction() as tx:
        lost = tx.session.scalar(select(Outbound).filter_by(address=CAT))
        lost.state, lost.remark = "bounced", "550 No such user"
    page = visitor.enter_as(BOSS)
    assert "Heard from 1 of 4 coaches" in page
    assert f"Ash Vale {ANN} sent" in page
    assert f"2027-01-04 09:00 · From {BOB} Held: waits for CONFIRM" in page
    assert f"From {CAT} Set aside: KeyError" in page
    assert f"To {CAT} Bounced: 550 No such user" in page
    assert not any(tactic in page.html for tactic in ("Wasp", "Spiral", "Charge"))


def test_start_asks_first(world):
    world.open_league(coaches=2)
    visitor = Visitor(world)
    page = visitor.enter_as(BOSS)
    assert page.buttons == ["Start the season", "Retry mail", "Sign out"]
    question = visitor.press(page, "Start the season")
    assert world.export()["deadline"] is None
    visitor.press(question, "Yes, start the season")
    assert last_logged(world).startswith("Season 1 started")
    assert "The season has started" in world.mails(ANN)[-1].subject


def test_extend_counts_once_however_often_it_is_sent(league, visitor, page):
    before = league.deadline
    assert "Nothing was done" in visitor.press(page, "Extend the deadline", words="soonish")
    visitor.press(page, "Extend the deadline", words="2 days")
    again = visitor.press(page, "Extend the deadline", words="2 days")
    assert again.status == 200 and "Nothing was done" not in again
    assert "was extended" in again.text.split("Actions")[0]
    assert "The league has moved on" in visitor.press(page, "Extend the deadline", words="3 days")
    assert league.deadline == before + timedelta(days=2)
    assert "was extended" in last_logged(league)


def test_any_action_sent_twice_is_done_once_and_says_so(league, visitor, page):
    for button, news in [
        ("Pause", "was paused"),
        ("Resume", "was resumed"),
        ("Dry run", "can be played"),
        ("Retry mail", "back into the queue"),
    ]:
        after, log = visitor.press(page, button), league.export()["log"]
        again = visitor.press(page, button)
        assert again.status == 200 and news in again.text.split("Actions")[0]
        assert league.export()["log"] == log
        page = after


def test_pause_resume_and_dry_run(league, visitor, page):
    page = visitor.press(page, "Pause")
    assert league.export()["paused"]
    assert "Paused before round 1" in Visitor(league).get("/spring/")
    page = visitor.press(page, "Resume")
    assert not league.export()["paused"]
    assert "Round 1 can be played" in visitor.press(page, "Dry run")
    assert "dry run" in last_logged(league)
    assert league.export()["round"] == 0


def test_run_and_undo_ask_first_and_unread_orders_count(league, visitor, page):
    leave_unread(league, ANN, WASP)
    question = visitor.press(page, "Play the round now")
    assert league.export()["round"] == 0
    page = visitor.press(question, "Yes, play the round now")
    assert visitor.press(question, "Yes, play the round now").status == 200
    assert (league.export()["round"], last_logged(league)) == (1, "Round 1 was played.")
    assert league.played_orders("Ash Vale", 1)[0]["plans"][0]["offense"] == "wasp"

    question = visitor.press(page, "Undo the latest round", words="A <b>slip</b>")
    assert league.export()["round"] == 1
    assert "The reason: A <b>slip</b>" in visitor.press(question, "Yes, undo the latest round")
    assert league.export()["round"] == 0
    assert visitor.get("/spring/season-1/round-1/match-1.html").status == 404


def test_retry_handles_what_was_set_aside(league, visitor, page):
    leave_unread(league, ANN, WASP, "set aside")
    assert "No mail is held" in visitor.press(page, "Retry mail")
    assert league.offense() == "wasp"
    assert last_logged(league) == "1 message went back into the queue."
