"""Who leads a season in each of its game's stats, for the mail and the site alike."""

from collections import Counter, defaultdict

from pbem.store.leagues import Season

Performer = tuple[str, int]  # a name, and the entrant that it plays for


def season_totals(season: Season) -> dict[str, Counter[Performer]]:
    """By stat. One who is the whole entrant, as a wrestler is, goes by their present name."""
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
