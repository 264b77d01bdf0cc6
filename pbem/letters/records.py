"""News that needs more than the results: season records, and the worst of the injuries."""

from dataclasses import dataclass

from pbem.engine.events import Event, Record, Weight
from pbem.seasons.leagues import game_of
from pbem.seasons.present_names import events_of, player_of
from pbem.store.base import Json
from pbem.store.rounds import Match, Round

INJURIES = "injuries"
MOST_INJURIES = 4
MOST_RECORDS = 2


@dataclass(frozen=True, slots=True)
class SeasonRecord(Event):
    performer: str
    number: int
    stat: str
    old: int


def new_records(round_: Round) -> list[Event]:
    """Finds the season's new bests in one match, in what the game gives awards for."""
    season, records = round_.season, []
    earlier = [line for one in season.played_rounds[:-1] for _, line in _stat_lines(one)]
    for key, stat in game_of(season).stats.items():
        old = max((line["numbers"].get(key, 0) for line in earlier), default=0)
        better = [
            (number, match, line)
            for match, line in _stat_lines(round_)
            if (number := line["numbers"].get(key, 0)) > old
        ]
        if stat.award and old and better:
            number, match, line = max(better, key=lambda found: found[0])
            entrant, player = season.names[line["entrant"]], player_of(line, match)
            who = f"{player} of {entrant}" if player else entrant
            records.append(SeasonRecord(who, number, stat.meaning, old))
    return list(records[:MOST_RECORDS])


def worst_injuries(round_: Round) -> list[Record]:
    events = [event for match in round_.matches for event in events_of(match)]
    hurt = [
        event for event in events if event["topic"] == INJURIES and event["weight"] > Weight.LOG
    ]
    return sorted(hurt, key=lambda event: -event["weight"])


def _stat_lines(round_: Round) -> list[tuple[Match, Json]]:
    return [(match, line) for match in round_.matches for line in match.stat_lines]
