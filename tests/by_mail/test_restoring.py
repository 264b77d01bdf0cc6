"""A restore loses nothing that coaches have sent since the backup."""

import pytest

from pbem.demo.mail_app import new_mail, reply_to
from pbem.inbox.intake import take
from pbem.mail.tokens import KEY
from tests.world import ANN, BOB, BOSS, CAT, DAN, LEAGUE, SPIRAL, WASP, World

pytestmark = pytest.mark.sqlite_only


@pytest.fixture
def backup(league, tmp_path):
    league.run("backup", file := tmp_path / "backup.zip")
    return file


def restore(league, backup):
    league.installation.close()
    league.run("restore", backup, "--yes")


def record(league):
    with league.season() as season:
        seals = [seal.digest for seal in season.seals]
    return league.export()["matches"], seals


@pytest.mark.parametrize("played_early", [False, True])
def test_the_round_comes_out_the_same(league, backup, played_early):
    deadline = league.deadline
    league.tick(deadline, hours=-20)
    league.reply(ANN, WASP)
    league.write(BOB, SPIRAL)
    league.reply(BOB, "CONFIRM")
    league.reply("cat@work.example", WASP, league.latest(CAT))
    league.reply("cat@work.example", "CONFIRM", league.latest(CAT))
    league.write(DAN, WASP)
    league.run("round", "run", "spring") if played_early else league.play()
    league.reply(ANN, SPIRAL)
    before = record(league), league.export()["orders"]
    restore(league, backup)
    league.tick(max(deadline, league.now))
    assert (record(league), league.export()["orders"]) == before


def test_a_reply_is_proof_on_another_computer_too_but_a_changed_token_is_not(
    league, backup, tmp_path
):
    receipt = league.ask(ANN, WASP)
    with World(tmp_path / "other") as other:
        restore(other, backup)
    with World(tmp_path / "moved", copy_of=other) as moved:
        token = receipt.subject.rpartition("#")[2]
        moved.write(ANN, WASP, subject=f"Re: [#{token[:5]}{'ab'[token[5] == 'a']}{token[6:]}")
        assert moved.offense() is None
        take(moved.installation, reply_to(receipt.message, ANN, SPIRAL).as_bytes(), "imap")
        take(moved.installation, new_mail(BOB, LEAGUE, WASP, receipt.subject).as_bytes(), "imap")
        moved.tick()
        assert (moved.offense(), moved.offense("Bog Rats")) == ("spiral", None)


def test_a_token_that_was_revoked_stays_revoked(league, backup):
    stolen = league.ask(ANN, "STATUS")
    league.reply(ANN, "NEWKEY")
    restore(league, backup)
    league.tick()
    league.reply(ANN, WASP, stolen)
    assert league.offense() is None


def test_overrides_are_in_a_backup(league, tmp_path):
    league.run("override", "mail/receipt.j2")
    (league.home / "templates/mail/receipt.j2").write_text("Noted, boss.")
    league.run("backup", file := tmp_path / "backup.zip")
    with World(tmp_path / "other") as other:
        restore(other, file)
    assert (other.home / "templates/mail/receipt.j2").read_text() == "Noted, boss."


def test_orders_sent_during_an_extension_still_count(league, backup):
    league.tick(league.deadline, hours=-20)
    league.write(BOSS, "EXTEND 2 days")
    league.reply(BOSS, "CONFIRM")
    league.tick(days=2)
    league.reply(ANN, WASP)
    league.play()
    before = record(league)
    restore(league, backup)
    league.tick(hours=1)
    assert record(league) == before


def test_a_key_that_was_sent_since_the_backup_still_works(league, backup):
    (key,) = {key for mail in league.reply(ANN, "NEWKEY") for key in KEY.findall(mail.text)}
    league.write(ANN, f"{WASP}\n{key}")
    restore(league, backup)
    league.tick()
    assert league.offense() == "wasp"
    assert key not in "".join(mail.text for mail in league.reply(ANN, "NEWKEY"))
