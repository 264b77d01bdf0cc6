"""A round of every league, played and rendered as a tick does it, at two sizes.

python -m bench.rounds [--game bloodbowl] [--coaches 1000 10000] [--round 1]
"""

import sys
import time
from argparse import ArgumentParser

from sqlalchemy import func, select

from bench.leagues import LEAGUE_SIZE, installation, require, shown
from pbem.cli.app import tune_garbage_collection
from pbem.service.clock import stopped_at
from pbem.service.office import Office
from pbem.service.play.leagues import all_leagues, open_round_of
from pbem.service.play.tending import tend_leagues
from pbem.store.mail import Outbound

MOST_SECONDS_A_THOUSAND = 30
MOST_GROWTH = 1.2  # in the time for each coach
SHORTEST_REPORT = 5000  # bytes


def play_round(office: Office, coaches: int) -> tuple[float, float]:
    """Seconds by the wall and of the processor, until the last report is committed."""
    with office.desk() as desk:
        cutoff = max(open_round_of(league).cutoff for league in all_leagues(desk))
    office.clock = stopped_at(cutoff)
    wall, cpu = time.perf_counter(), time.process_time()
    failures = tend_leagues(office)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    readers = select(func.count(Outbound.address.distinct())).where(
        Outbound.kind == "report",
        Outbound.written_at == cutoff,
        func.length(Outbound.raw) > SHORTEST_REPORT,
    )
    with office.desk() as desk:
        reports = desk.session.scalar(readers)
    require(not failures and reports == coaches, f"{reports} of {coaches} reports. {failures}")
    return wall, cpu


def measure(game: str, coaches: int, round_number: int) -> tuple[float, str]:
    with installation(game, coaches) as office:
        *_, (wall, cpu) = (play_round(office, coaches) for _ in range(round_number))
    return wall, f"{wall:.1f} s ({cpu:.1f} s CPU)"


def main() -> bool:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="bloodbowl")
    parser.add_argument("--coaches", type=int, nargs="+", default=[1000, 10_000])
    parser.add_argument("--round", type=int, default=1, help="the rounds before it are not timed")
    asked = parser.parse_args()
    if any(size < 1 or size % LEAGUE_SIZE for size in asked.coaches) or asked.round < 1:
        parser.error(f"coaches come in leagues of {LEAGUE_SIZE}, and rounds count from 1")
    tune_garbage_collection()
    few, *more = asked.coaches
    what = f"Round {asked.round} of {asked.game}, {{:,}} coaches"
    first, figure = measure(asked.game, few, asked.round)
    most = MOST_SECONDS_A_THOUSAND * few / 1000
    verdicts = [shown(what.format(few), figure, f"under {most:g} s", is_met=first < most)]
    for many in more:
        seconds, figure = measure(asked.game, many, asked.round)
        times, most = seconds / first, MOST_GROWTH * many / few
        figure, target = f"{figure}, {times:.1f} times", f"at most {most:g} times"
        verdicts.append(shown(what.format(many), figure, target, is_met=times <= most))
    return all(verdicts)


if __name__ == "__main__":
    sys.exit(not main())
