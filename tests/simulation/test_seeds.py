"""A few seeds. `python -m tests.simulation FIRST LAST` runs any number."""

import pytest

from tests.simulation.opening import GAMES
from tests.simulation.season import Run

# A change to the moves or to a game gives a seed another story, so see test_findings.py too.
KEPT = {
    2: "the computer played in place of orders that came late for the round before",
    193: "an answer had no subject",
    672: "the simulation took a computer's lineup for a coach's",
    976: "the same",
}


def story_of(server, seed):
    run = Run(server, seed)
    try:
        run.play()
    finally:
        print(*run.referee.story, sep="\n")
    assert run.now_is.finished
    return run.referee.story


@pytest.mark.parametrize("seed", sorted({*range(len(GAMES)), *KEPT}))
def test_a_season_keeps_every_invariant(server, seed):
    story_of(server, seed)


def test_a_seed_tells_the_same_story_again(server):
    assert story_of(server, 9) == story_of(server, 9)
