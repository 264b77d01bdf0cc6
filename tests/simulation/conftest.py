import pytest

from tests.simulation.installation import running_installation


@pytest.fixture(scope="module")
def server():
    with running_installation() as server:
        yield server
