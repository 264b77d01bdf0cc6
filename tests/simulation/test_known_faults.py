"""Faults that seeds have found, and that are not mended. Each test states the right result."""

import pytest

from tests.simulation.cast import COMMISSIONER
from tests.simulation.invariants import Broken
from tests.simulation.moves import good_orders

pytestmark = pytest.mark.xfail(strict=True, raises=(AssertionError, Broken))


def test_a_commissioners_address_that_is_refused_after_the_data_pauses_nothing(run):
    """The mail that tests the account goes to the commissioner, and to nobody else."""
    coach = run.model.coaches[0]
    refusal = {"message": "550 5.1.1 No such user"}
    run.server.provider.dead = {COMMISSIONER: refusal, coach.address: refusal}
    run.send(good_orders(run, coach), "pipe", risk=0)
