"""Faults that seeds have found, and that are not mended. Each test states the right result."""

import pytest

from tests.simulation.cast import COMMISSIONER
from tests.simulation.invariants import Broken
from tests.simulation.moves import good_orders
from tests.world import ANN, BOB, TEAMS

pytestmark = pytest.mark.xfail(strict=True, raises=(AssertionError, Broken))


def test_a_commissioners_address_that_is_refused_after_the_data_pauses_nothing(run):
    """The mail that tests the account goes to the commissioner, and to nobody else."""
    coach = run.model.coaches[0]
    refusal = {"message": "550 5.1.1 No such user"}
    run.server.provider.dead = {COMMISSIONER: refusal, coach.address: refusal}
    run.send(good_orders(run, coach), "pipe", risk=0)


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
