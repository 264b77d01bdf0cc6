import copy
import json

import pytest

from pbem.letters.export import export_season
from pbem.seasons.leagues import find_league
from tests.world import ANN, BOB, SPIRAL, WASP, World


@pytest.fixture(scope="session")
def finished_once(tmp_path_factory, started_once):
    """Four coaches, three rounds and the final."""
    with World(tmp_path_factory.mktemp("finished") / "home", copy_of=started_once) as world:
        world.reply(ANN, WASP)
        world.reply(BOB, SPIRAL)
        for _ in range(4):
            world.play()
        with world.installation.transaction() as tx:
            export = json.loads(json.dumps(export_season(tx, find_league(tx, "spring").season)))
        return world, export, world.mails(ANN)


@pytest.fixture
def export(finished_once):
    return copy.deepcopy(finished_once[1])


@pytest.fixture
def anns_mail(finished_once):
    return finished_once[2]


@pytest.fixture
def finished(tmp_path, finished_once):
    with World(tmp_path / "finished", copy_of=finished_once[0]) as world:
        yield world
