"""A season's public record as tables: standings, results, the schedule and the leaders."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from pbem.engine.catalogue import find_game
from pbem.engine.reading import listed
from pbem.engine.tables import Table
from pbem.installation.transactions import Transaction
from pbem.league.cards import Card, Outcome
from pbem.league.standings import Standing
from pbem.letters.league_rules import season_in_words
from pbem.letters.match_views import round_heading
from pbem.letters.views import deadlines_ahead
from pbem.outbox.queue import zone_of
from pbem.seasons.billing import fixture_line
from pbem.seasons.leagues import audit_log, competition_of, game_of
from pbem.seasons.results import ratings_of
from pbem.store.leagues import Coach, League, Season
from pbem.store.rounds import Round
from pbem.templating.wording import ordinal, when

MOST_LOSERS_NAMED = 3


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
        title = division or season.format.table_title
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


def log_table(tx: Transaction, league: League) -> Table:
    zone = league.season.options.zone
    rows = [
        [f"{entry.at.astimezone(zone):%Y-%m-%d %H:%M}", entry.actor, entry.text]
        for entry in audit_log(tx, league)
    ]
    return Table("League log", ["When", "Who", "What"], rows)


def options_table(season: Season) -> Table:
    """Returns every option by the key that sets it, and says what season they make."""
    unused = competition_of(season).unused_options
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
