import os
import shutil
from datetime import timedelta
from unittest.mock import patch

import pytest

from pbem.installation.transactions import Installation
from tests.web.visitors import SITE, Visitor
from tests.world import MONDAY, World


class Copy(World):
    """Of an installation made earlier, which is much quicker than making another."""

    def __init__(self, original, home):
        self.home, self.now = shutil.copytree(original, home), MONDAY + timedelta(seconds=10)
        self.installation = Installation(self.home, lambda: self.now)


@pytest.fixture(scope="session")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("originals")
    ours = {name: value for name, value in os.environ.items() if not name.startswith("PBEM_")}
    with patch.dict(os.environ, ours, clear=True):
        World(folder / "world", web_url=SITE).installation.close()
        with World(folder / "league", web_url=SITE) as world:
            world.open_league(coaches=4, rounds=3)
            world.run("league", "start", "spring")
    return folder


@pytest.fixture
def world(originals, tmp_path):
    """An installation that has a web site, and no league."""
    with Copy(originals / "world", tmp_path / "home") as world:
        yield world


@pytest.fixture
def league(originals, tmp_path):
    """The same, with four coaches in round 1 of the Blood Bowl league `spring`."""
    with Copy(originals / "league", tmp_path / "home") as world:
        yield world


@pytest.fixture
def visitor(league):
    return Visitor(league)
