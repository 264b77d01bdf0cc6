import pytest

from tests.simulation.installation import running_installation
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
    with running_installation() as server:
        yield server


@pytest.fixture
def run(server):
    """A season of one round, just opened, for a test to take step by step."""
    with Run(server, 1).opened("shockwave", "classic", OPTIONS, with_imap=True) as run:
        yield run
