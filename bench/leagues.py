"""Installations full of coaches, made in seconds, and what the benchmarks share."""

import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from pbem.engine.dice import Dice
from pbem.engine.reading import lines_of
from pbem.reports.letters import Letter
from pbem.service.clock import real_time
from pbem.service.installation.installing import install
from pbem.service.office import Desk, Office
from pbem.service.play.leagues import all_leagues, find_league, game_of
from pbem.service.play.membership import holder_of
from pbem.service.play.orders import keep_orders
from pbem.service.play.seasons import create_league, start_season
from pbem.service.post import post
from pbem.service.showing.views import coming_up
from pbem.store.leagues import Coach, Entrant, League
from pbem.store.people import Person

LEAGUE, BOSS = "league@example.com", "boss@example.com"
LEAGUE_SIZE = 20
PBEM = Path(sys.executable).with_name("pbem")


@contextmanager
def installation(game: str, coaches: int) -> Iterator[Office]:
    """Leagues of 20 that have just started, in a temporary folder. Every coach has orders in."""
    for name in [name for name in os.environ if name.startswith("PBEM_")]:
        del os.environ[name]  # they may name a real mail server or database
    with TemporaryDirectory(prefix="pbem-bench-") as folder:
        install(Path(folder), real_time, LEAGUE, BOSS)
        with closing(Office(Path(folder))) as office:
            for number in range(max(1, coaches // LEAGUE_SIZE)):
                with office.desk() as desk:
                    _start_league(desk, f"league-{number}", game)
            yield office


def ask_for_orders(office: Office) -> dict[str, str]:
    """Queues a short mail to each coach. Returns the orders that each will type, by address."""
    typed = {}
    with office.desk() as desk:
        for coach in (coach for league in all_leagues(desk) for coach in league.coaches):
            game, (entrant,) = game_of(coach.league.season), coach.entrants
            roster, dice = game.load_roster(entrant.roster), Dice("orders", entrant.id)
            typed[coach.person.address] = game.invent_orders(roster, dice)
            letter = Letter("notice", "Orders, please", [coming_up(coach)])
            post(desk, letter, coach.person, coach.league)
    return typed


def under(what: str, figure: float, most: float, unit: str) -> bool:
    return shown(what, f"{figure:.3g} {unit}", f"under {most} {unit}", is_met=figure < most)


def shown(what: str, figure: str, target: str, *, is_met: bool) -> bool:
    print(f"{what:<46}{figure:>24}   target: {target}{'' if is_met else '   MISSED'}", flush=True)
    return is_met


def require(is_done: object, failure: str) -> None:
    """A figure means nothing if the work wasn't done."""
    if not is_done:
        sys.exit(f"FAILED: {failure}")


def _start_league(desk: Desk, slug: str, game_key: str) -> None:
    """The coaches take their teams after the start, which saves writing to each of them."""
    create_league(desk, slug, game_key, {"silent_rounds": "0"})
    league = find_league(desk, slug)
    league.season.seed = slug
    game, dice = game_of(league.season), Dice(slug)
    _enter_teams(league, dice)
    desk.session.flush()
    start_season(desk, league)
    for entrant in league.season.entrants:
        league.coaches.append(Coach(person=Person(address=f"coach-{entrant.id}@example.org")))
        entrant.coach = league.coaches[-1]
    desk.session.flush()
    for entrant in league.season.entrants:
        roster = game.load_roster(entrant.roster)
        orders = game.read_orders(lines_of(game.invent_orders(roster, dice)), roster)
        keep_orders(desk, entrant, orders.value, desk.now)


def _enter_teams(league: League, dice: Dice) -> None:
    season, game = league.season, game_of(league.season)
    while len(season.sign_ups) < LEAGUE_SIZE:
        (new,) = game.read_sign_up(lines_of(game.invent_sign_up(dice)), dice).value or []
        if not holder_of(season, new.name):
            roster = game.dump_roster(new.roster)
            season.sign_ups.append(Entrant(name=new.name, roster=roster, first_roster=roster))
