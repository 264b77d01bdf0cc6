"""A season's public record as tables: standings, results, the schedule and the leaders."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from pbem.engine.catalogue import find_game
from pbem.engine.reading import listed
from pbem.engine.tables import Table
from pbem.installation.transactions import Transaction
from pbem.league.cards import Card, Outcome, outcomes_of
from pbem.league.ratings import ratings
from pbem.league.standings import Standing
from pbem.letters.league_rules import season_in_words, unused_options
from pbem.letters.match_views import round_heading
from pbem.letters.views import deadlines_ahead, fixture_line
from pbem.outbox.queue import zone_of
from pbem.seasons.leaders import season_totals
from pbem.seasons.leagues import audit_log, competition_of, game_of
from pbem.store.leagues import Coach, League, Season
from pbem.store.rounds import Round
from pbem.templating.wording import ordinal, when

LEADERS_SHOWN = 3
MOST_LEVEL_ROWS = 4
MOST_LEVEL_NAMED = 6  # while the season runs; all winners of an award are named
MOST_LOSERS_NAMED = 3


def ratings_of(season: Season) -> dict[int, float]:
    history = [round_.played for round_ in season.played_rounds]
    return ratings(season.opening_ratings, outcomes_of(history))


def standings_tables(season: Season) -> list[Table]:
    names, rating, noun = season.names, ratings_of(season), game_of(season).entrant_noun
    tables = []
    for division, rows in competition_of(season).tables.items():
        columns: dict[str, list[str | int]] = {
            "#": list(range(1, len(rows) + 1)),
            noun.capitalize(): [names[row.entrant] for row in rows],
            "P": [row.played for row in rows],
            "W": [row.won for row in rows],
            "D": [row.drawn for row in rows],
            "L": [row.lost for row in rows],
            "For": [row.scored for row in rows],
            "Ag": [row.conceded for row in rows],
            "Pts": [row.points for row in rows],
            "Elo": [round(rating[row.entrant]) for row in rows],
        }
        for optional in ("D", "For", "Ag"):
            if not any(columns[optional]):
                del columns[optional]
        cells = list(zip(*columns.values(), strict=True))
        title = division or ("Rankings" if season.is_federation else "Standings")
        tables.append(Table(title, list(columns), cells, _tiebreaks(rows)))
    return tables


def results_table(round_: Round) -> Table:
    names = round_.season.names
    rows = [[result_line(outcome, round_.season)] for outcome in round_.played.outcomes]
    byes = [names[entrant] for entrant in round_.card.byes]
    return Table(
        f"{round_heading(round_)}: results", [""], rows, f"Bye: {listed(byes)}." if byes else ""
    )


def result_line(outcome: Outcome, season: Season) -> str:
    """Such as "Ash Vale beat Riverside Rotters 3-2"."""
    names, sides = season.names, outcome.fixture.sides
    order = sorted(range(len(sides)), key=lambda side: side != outcome.winner)
    first, *rest = (listed(names[one] for one in sides[side]) for side in order)
    if outcome.winners and len(rest) > MOST_LOSERS_NAMED:
        return f"{first} outlasted {len(rest)} others"
    line = f"{first} {'drew with' if outcome.winner is None else 'beat'} {listed(rest)}"
    if outcome.score:
        line += " " + "-".join(str(outcome.score[side]) for side in order)
    finish = find_game(season.league.game).finishes.get(outcome.finish, outcome.finish)
    return f"{line} by {finish}" if finish and outcome.winners else line


def schedule_table(season: Season, now: datetime, coach: Coach | None = None) -> Table:
    """With a coach, only their matches, and by their clock."""
    theirs = {entrant.id for entrant in (coach.entrants if coach else season.entrants)}
    zone = zone_of(coach.person, season.league) if coach else season.options.zone
    names, deadlines = season.names, deadlines_ahead(season)
    cards: dict[int, Card] = dict(enumerate(competition_of(season).schedule, start=1))
    rows: list[Sequence[str | int]] = []
    for round_ in season.played_rounds:
        results = (o for o in round_.played.outcomes if theirs.intersection(o.fixture.entrants))
        rows.append([round_.number, "played", "; ".join(result_line(o, season) for o in results)])
    if season.open_round:
        cards[season.open_round.number] = season.open_round.played.card
    for number, deadline in deadlines.items():
        fixtures = cards[number].fixtures if number in cards else ()
        lines = [fixture_line(f, names) for f in fixtures if theirs.intersection(f.entrants)]
        planned = "; ".join(lines) or ("none" if number in cards else "to be drawn")
        rows.append([number, when(deadline, zone, now), planned])
    note = "" if season.started else "It is drawn when the season starts."
    return Table("Schedule", ["Round", "Deadline", "Matches"], rows, note)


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


def log_table(tx: Transaction, league: League) -> Table:
    zone = league.season.options.zone
    rows = [
        [f"{entry.at.astimezone(zone):%Y-%m-%d %H:%M}", entry.actor, entry.text]
        for entry in audit_log(tx, league)
    ]
    return Table("League log", ["When", "Who", "What"], rows)


def options_table(season: Season) -> Table:
    """Returns every option by the key that sets it, and says what season they make."""
    unused = unused_options(season)
    rows = [
        [
            key,
            season.options.shown(key),
            f"{'Not used in this season. ' * (key in unused)}{field.description or ''}",
        ]
        for key, field in type(season.options).model_fields.items()
    ]
    return Table("Options", ["Option", "Now", "Meaning"], rows, season_in_words(season))


def _tiebreaks(rows: Sequence[Standing]) -> str:
    places = defaultdict(list)
    for place, row in enumerate(rows, start=1):
        if row.decided_by:
            places[row.decided_by].append(ordinal(place))
    decided = "; ".join(f"{listed(tied)} by {name}" for name, tied in places.items())
    return decided and f"Ties were decided: {decided}."
