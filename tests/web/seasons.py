"""Whole seasons to look at, played quickly."""

from pbem.engine.dice import Dice
from pbem.service.play import membership, rounds, seasons
from pbem.service.play.leagues import find_league, game_of
from tests.web.visitors import NASTY
from tests.world import ANN

SEED = "a-seed-that-no-page-shows"


def play(world, slug, most=99):
    with world.office.desk() as desk:
        league = find_league(desk, slug)
        while league.season.open_round and len(league.season.played_rounds) < most:
            rounds.play_round(desk, league)


def fill_and_start(world, slug, game, size, **options):
    """Ann's entrant has an awkward name, and the computer runs the others."""
    world.open_league(slug, game, seed=SEED, **options)
    with world.season(slug) as season:
        sign_up = game_of(season).invent_sign_up(Dice("ann"))
    world.join(ANN, sign_up, slug)
    with world.office.desk() as desk:
        league = find_league(desk, slug)
        league.season.sign_ups[0].name = NASTY
        membership.fill_places(desk, league, size)
        seasons.start_season(desk, league)


def start_next_season(world, slug):
    with world.office.desk() as desk:
        league = find_league(desk, slug)
        seasons.new_season(desk, league, fresh=False)
        league.season.seed = f"{SEED}-2"
        seasons.start_season(desk, league)
