"""Faults that seeds have found, each in a form that no change to the generator can move."""

from datetime import timedelta

import pytest

from pbem.seasons import rounds
from pbem.server.tick import tick
from tests.simulation.cast import COMMISSIONER
from tests.simulation.floods import forged_questions
from tests.simulation.moves import confirmation, good_orders, unproved_orders
from tests.simulation.rulings import forfeit, undo
from tests.world import ANN, BOSS, SPIRAL, WASP


def test_orders_that_come_late_keep_the_computer_out_of_the_next_round(league):
    league.run("league", "set", "spring", "silent_rounds=1")
    league.now = league.deadline
    assert "Orders in for round 2" in league.ask(ANN, "Score 2-1 OFF=Gauntlet DEF=Kill").subject
    league.tick()
    league.play()
    assert "'2-1'" in str(league.played_orders("Ash Vale", 2))


def test_a_fast_clock_and_a_renumbered_mailbox_lose_no_mail_in_junk(run):
    server, coach = run.server, run.model.coaches[0]

    def file_orders(folder):
        letter = good_orders(run, coach)
        server.provider.file(letter.raw, folder, server.time)
        letter.filed_at.append(server.time)
        return letter

    file_orders("INBOX")
    server.skew = timedelta(days=3)
    run.tick(risk=0)
    in_junk = file_orders("Junk")
    server.time, server.skew = server.clock(), timedelta(0)
    file_orders("INBOX")
    server.provider.renumber()
    run.tick(risk=0)
    assert in_junk.state == "handled"


def test_a_season_with_a_round_played_twice_and_a_forfeit_verifies(run):
    run.wait_until(run.now_is.open_round.deadline)
    run.tick(risk=0)
    entrant = min(run.now_is.played[0].entrants)
    run.rule(forfeit(entrant, run.now_is.names[entrant], 1), risk=0)
    run.play_out()
    assert run.referee.counts["ruling: forfeit"] == 1


def test_a_remark_on_a_mail_that_is_answered_later_has_a_subject(league):
    league.run("league", "set", "spring", "silent_rounds=1")
    league.play()
    answer = league.ask(ANN, "SCRIMMAGE")
    assert "Welcome back" in answer
    assert answer.subject.startswith("About your mail")


@pytest.mark.parametrize("limit", [{"sends_per_day": 30}, {"answers_per_hour": 6}], ids=str)
def test_forged_questions_keep_no_prompt_from_a_coach(open_run, limit):
    run = open_run(settings=limit)
    coach = run.model.coaches[0]
    run.flood(forged_questions, coach)
    run.send(unproved_orders(run, coach), "pipe", risk=0)
    assert coach.mailbox[-1].is_prompt


def test_orders_that_are_overtaken_by_late_ones_have_their_own_receipt(league):
    (prompt,) = league.write(ANN, WASP)
    league.now = league.deadline
    assert "Orders in for round 2" in league.ask(ANN, SPIRAL, league.mails(ANN)[0]).subject
    receipt = league.ask(ANN, "CONFIRM", prompt)
    assert "Orders in for round 1" in receipt.subject and "count after round 1" in receipt
    assert "Wasp" in receipt and "Spiral" not in receipt
    league.tick()
    assert league.has_played(WASP, "Ash Vale", 1)


def test_late_orders_stay_out_of_the_export_when_the_clock_goes_back_a_little(league):
    league.reply(ANN, WASP)
    league.now = league.deadline + timedelta(hours=2)
    league.reply(ANN, SPIRAL)
    league.now -= timedelta(hours=1)
    assert league.export()["to_be_played"]["Ash Vale"]["plans"][0]["offense"] == "wasp"
    league.tick()
    assert league.has_played(WASP, "Ash Vale", 1)


def restore(league, backup):
    league.installation.close()
    league.run("restore", backup, "--yes")


def test_a_restore_keeps_confirmed_orders_out_of_a_round_that_was_played_early(league, tmp_path):
    league.reply(ANN, WASP)
    league.run("backup", backup := tmp_path / "backup.zip")
    league.run("round", "run", "spring")
    league.write(ANN, SPIRAL)
    league.reply(ANN, "CONFIRM")
    restore(league, backup)
    league.play()
    assert league.has_played(WASP, "Ash Vale", 1) and league.offense() == "spiral"


def test_a_restore_does_not_turn_a_mailed_undo_on_the_round_before(league, tmp_path):
    league.run("backup", backup := tmp_path / "backup.zip")
    league.play()
    league.play()
    assert "Round 2 was taken back" in league.confirmed(BOSS, "UNDO a slip")
    restore(league, backup)
    league.tick()
    assert "Round 1 was taken back" not in str(league.export()["log"])
    assert any("Your CONFIRM was not a reply" in mail for mail in league.mails(BOSS))


def test_a_status_after_a_restore_says_which_orders_are_for_a_later_round(league, tmp_path):
    league.run("backup", backup := tmp_path / "backup.zip")
    for _ in range(2):
        league.run("round", "run", "spring")
    league.reply(ANN, SPIRAL)
    restore(league, backup)
    league.tick()
    assert "You sent these after round 2" in league.ask(ANN, "STATUS")


def reply_to_an_old_mail(league):
    old = league.latest(ANN)
    league.run("round", "run", "spring")
    league.reply(ANN, SPIRAL, old)


def confirm_once_it_is_played(league):
    (prompt,) = league.write(ANN, SPIRAL)
    league.play()
    league.reply(ANN, "CONFIRM", prompt)


def resign_once_it_is_played(league):
    league.play()
    league.confirmed(ANN, "RESIGN")


@pytest.mark.parametrize(
    "afterwards", [reply_to_an_old_mail, confirm_once_it_is_played, resign_once_it_is_played]
)
def test_mail_that_followed_a_round_does_not_change_it_after_a_restore(
    league, tmp_path, afterwards
):
    league.reply(ANN, WASP)
    league.run("backup", backup := tmp_path / "backup.zip")
    afterwards(league)
    published = league.played_orders("Ash Vale", 1)
    restore(league, backup)
    league.tick(max(league.now, league.deadline))
    assert league.played_orders("Ash Vale", 1) == published


def test_a_round_keeps_its_place_in_the_mail_through_a_second_restore(league, tmp_path):
    league.reply(ANN, WASP)
    league.run("backup", backup := tmp_path / "backup.zip")
    reply_to_an_old_mail(league)
    for _ in range(2):
        restore(league, backup)
        league.tick(hours=1)
        assert league.has_played(WASP, "Ash Vale", 1) and league.offense() == "spiral"


def test_a_round_that_breaks_after_a_restore_holds_up_no_mail(league, tmp_path, monkeypatch):
    league.run("backup", backup := tmp_path / "backup.zip")
    league.play()
    league.reply(ANN, SPIRAL)
    restore(league, backup)
    monkeypatch.setattr(rounds, "play_matches", lambda _: 1 / 0)
    assert "spring is stuck" in tick(league.installation)[0]
    assert (league.export()["round"], league.offense()) == (0, "spiral")


@pytest.mark.parametrize("grace", [0, 30])
def test_with_the_database_lost_a_round_is_played_again_at_its_deadline(open_run, grace):
    run = open_run(rounds=2, grace_minutes=grace)
    run.back_up()
    coach, entrant = run.model.coaches[0], next(iter(run.model.coach_of))
    run.wait_until(run.model.cutoff(run.now_is.open_round))
    run.send(in_time := good_orders(run, coach), "imap")
    run.send(unproved_orders(run, coach), "imap")
    run.tick(risk=0)
    run.server.time += timedelta(hours=1)
    run.send(confirmation(run, coach), "imap")
    run.restore(database_is_lost=True)
    assert run.now_is.played[0].marks(run.marks)[entrant] == {in_time.mark}


def test_a_restore_keeps_a_ruling_confirmed_from_an_address_that_only_forwards(league, tmp_path):
    league.run("backup", backup := tmp_path / "backup.zip")
    league.reply("boss@work.example", "CONFIRM", league.ask(BOSS, "PAUSE"))
    assert league.export()["paused"]
    restore(league, backup)
    league.tick()
    assert league.export()["paused"]


def test_held_orders_do_not_override_later_ones_that_a_slow_clock_took(league):
    report, right = league.latest(ANN), league.now
    (prompt,) = league.write(ANN, WASP)
    league.now -= timedelta(days=2)
    league.reply(ANN, SPIRAL, report)
    league.now = right + timedelta(hours=1)
    league.reply(ANN, "CONFIRM", prompt)
    assert league.offense() == "spiral"


def test_orders_keep_their_order_when_the_clock_goes_back_to_the_very_time_of_some(league):
    league.reply(ANN, WASP)
    first = league.now
    league.reply(ANN, SPIRAL)
    league.tick(first)
    assert league.offense() == "spiral"


def test_the_commissioners_address_alone_pauses_nothing(run):
    boss = run.model.commissioner
    run.server.provider.dead = {COMMISSIONER: {"message": "550 5.1.1 No such user"}}
    asking = run.letter("undo", boss, proved=True, needs_confirm=True, ruling=undo())
    run.send(asking.write(COMMISSIONER, asking.ruling.typed, boss.mailbox[-1]), "pipe", risk=0)
    coach = run.model.coaches[0]
    run.send(good_orders(run, coach), "pipe", risk=0)
    assert coach.mailbox[-1].kind == "receipt"


def test_a_coach_and_the_commissioner_refused_after_the_data_pause_nothing(run):
    dead, living = run.model.coaches[:2]
    refusal = {"message": "550 5.1.1 No such user"}
    run.server.provider.dead = {COMMISSIONER: refusal, dead.address: refusal}
    for coach in (dead, living):
        run.send(good_orders(run, coach), "pipe", risk=0)
    assert living.mailbox[-1].kind == "receipt"


def test_a_resignation_can_be_rehearsed_twice_for_one_mail(league):
    league.write(ANN, "RESIGN")
    (prompt,) = league.write(ANN, "RESIGN\nCONFIRM")
    assert "You have left" in league.reply(ANN, "CONFIRM", prompt)[-1]
