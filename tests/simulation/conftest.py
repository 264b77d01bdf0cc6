from contextlib import ExitStack

import pytest

from tests.simulation.rig import running_rig
from tests.simulation.season import Run

OPTIONS = {
    "format": "round-robin",
    "rounds": 1,
    "playoffs": 0,
    "deadline": "fri 18:00",
    "timezone": "UTC",
    "grace_minutes": 0,
    "play_early": True,
    "silent_rounds": 0,
}


@pytest.fixture(scope="module")
def server():
    with running_rig() as server:
        yield server


@pytest.fixture
def run(open_run):
    """A season of one round, just opened, for a test to take step by step."""
    return open_run()


@pytest.fixture
def open_run(server):
    """Opens such a season with another game, other options or other settings."""
    with ExitStack() as stack:

        def open_run(game="shockwave", *, settings=None, **options):
            chosen = game, "classic", OPTIONS | options
            return stack.enter_context(Run(server, 1).opened(*chosen, settings, with_imap=True))

        yield open_run
