"""A seed for each theme. `python -m tests.simulation FIRST LAST` runs any number.

A change to the moves or to a game gives a seed another story, so faults go in test_findings.py.
"""

import pytest

from tests.simulation.chance import THEMES, RandomRun


def story_of(server, seed):
    run = RandomRun(server, seed)
    try:
        run.play()
    finally:
        print(*run.referee.story, sep="\n")
    assert run.now_is.finished
    return run.referee.story


@pytest.mark.parametrize("seed", range(len(THEMES)), ids=THEMES)
def test_a_season_keeps_every_invariant(server, seed):
    story_of(server, seed)


def test_a_seed_tells_the_same_story_again(server):
    assert story_of(server, 4) == story_of(server, 4)
