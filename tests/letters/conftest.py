import pytest

from pbem.engine.catalogue import installed_games
from tests.letters.stables import start_with_stable
from tests.world import World


@pytest.fixture(scope="session", params=installed_games())
def game_once(request, tmp_path_factory):
    with World(tmp_path_factory.mktemp(request.param) / "home") as world:
        start_with_stable(world, request.param)
    return world


@pytest.fixture
def any_game(tmp_path, game_once):
    """Round 1 of each game in turn. Ann has two entrants if she may, and no orders."""
    with World(tmp_path / "game", copy_of=game_once) as world:
        yield world
