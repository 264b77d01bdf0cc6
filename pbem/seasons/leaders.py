"""Who leads a season in each of its game's stats, for the mail and the site alike."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Literal

from pbem.engine.reading import listed
from pbem.engine.tables import Table
from pbem.seasons.leagues import game_of
from pbem.store.leagues import Season

LEADERS_SHOWN = 3
MOST_LEVEL_ROWS = 4
MOST_LEVEL_NAMED = 6  # while the season runs; all winners of an award are named

Performer = tuple[str, int]  # a name, and the entrant that it plays for


def season_totals(season: Season) -> dict[str, Counter[Performer]]:
    """Adds up each stat by performer. A wrestler goes by their present name."""
    totals: dict[str, Counter[Performer]] = defaultdict(Counter)
    names = season.names
    for match in (match for round_ in season.played_rounds for match in round_.matches):
        squads = Counter(line["entrant"] for line in match.stat_lines)
        for line in match.stat_lines:
            entrant = line["entrant"]
            performer = line["performer"] if squads[entrant] > 1 else names[entrant], entrant
            for key, number in line["numbers"].items():
                totals[key][performer] += number
    return totals


def leaders_table(
    season: Season,
    shown: int = LEADERS_SHOWN,
    form: Literal["brief", "full", "version 1"] = "brief",
) -> Table:
    """Returns each stat's leaders or, once the season is over, the winners of its award.

    "full" has a row for everyone who is level at the top. "brief" names a large tie in the note.
    "version 1" has what a record holds under version 1 of the league's rules: three at most.
    """
    totals, entrants, notes = season_totals(season), season.names, []
    rows: list[Sequence[str | int]] = []
    for key, stat in game_of(season).stats.items():
        if not stat.award or not (ranked := (+totals[key]).most_common()):
            continue
        category, best = stat.award if season.finished else stat.meaning.capitalize(), ranked[0][1]
        level = sum(total == best for _, total in ranked)
        level = min(level, LEADERS_SHOWN) if form == "version 1" else level
        leaders = ranked[: level if season.finished else max(level, shown)]
        squads = Counter(entrant for _, entrant in totals[key])  # a player may have a team's name
        names = [
            name
            if name == entrants[entrant] and (squads[entrant] == 1 or form == "version 1")
            else f"{name} ({entrants[entrant]})"
            for (name, entrant), _ in leaders
        ]
        if form == "brief" and level > MOST_LEVEL_ROWS:
            rows.append([category, f"Shared by {level}", best])
            if not season.finished and level > MOST_LEVEL_NAMED + 1:
                names[MOST_LEVEL_NAMED:] = [f"{level - MOST_LEVEL_NAMED} others"]
            notes.append(f"{category}: {listed(names)}.")
        else:
            rows += [[category, name, one[1]] for name, one in zip(names, leaders, strict=True)]
    return Table("Awards" if season.finished else "Leaders", ["", "", ""], rows, " ".join(notes))
