"""Faults that seeds have found, and that are not mended. Each test states the right result."""

import pytest

from tests.simulation.cast import COMMISSIONER
from tests.simulation.moves import good_orders
from tests.simulation.test_findings import restore
from tests.world import ANN, BOB, SPIRAL, TEAMS, WASP

pytestmark = pytest.mark.xfail(strict=True, raises=AssertionError)


def test_a_coach_and_the_commissioner_refused_after_the_data_pause_nothing(run):
    """The mail that tests the account goes to the commissioner, and to nobody else."""
    coach = run.model.coaches[0]
    refusal = {"message": "550 5.1.1 No such user"}
    run.server.provider.dead = {COMMISSIONER: refusal, coach.address: refusal}
    run.server.pipe(good_orders(run, coach).raw)
    run.server.answer()
    assert run.server.sendings == [None]


def test_a_forfeit_after_a_rename_keeps_the_names_of_that_rounds_rookies(world):
    """Blood Bowl names a rookie with dice that are seeded by the team's present name."""

    def rosters():
        with world.season() as season:
            return [entrant.roster for entrant in season.entrants]

    world.open_league()
    for coach in (ANN, BOB):
        world.join(coach, f"TEAM: {TEAMS[coach]}\nRACE: Skeletons and Zombies")
    world.run("league", "start", "spring")
    world.play()
    published = rosters()
    world.run("league", "rename", "spring", "Ash Vale", "Old Bones")
    world.run("round", "forfeit", "spring", "Bog Rats", "--round", "1", "--game", "1")
    assert rosters() == published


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
    """All the later mail is read before any round is played again."""
    league.reply(ANN, WASP)
    league.run("backup", backup := tmp_path / "backup.zip")
    afterwards(league)
    published = league.played_orders("Ash Vale", 1)
    restore(league, backup)
    league.tick(max(league.now, league.deadline))
    assert league.played_orders("Ash Vale", 1) == published
