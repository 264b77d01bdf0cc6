"""A report's review of the coach's own orders, and its notes on their next opponents."""

from pbem.engine.tables import Table
from pbem.letters.table_views import result_line
from pbem.seasons.leagues import game_of
from pbem.seasons.matches import entrant_from
from pbem.seasons.public_history import matches_watched
from pbem.seasons.summaries import form_of
from pbem.store.leagues import Coach, Entrant
from pbem.store.rounds import Match

MOST_SCOUTED = 4

_VERBS = {"won": "won", "drawn": "drew", "lost": "lost"}


def orders_tables(match: Match, coach: Coach) -> list[Table]:
    """Returns what a coach's orders did. They list unused lines, so are for that coach alone."""
    if not match.events:
        return []
    game, names, tables = game_of(match.round.season), match.round.season.names, []
    theirs = {one.id for one in coach.entrants if one.handed_over_after < match.round.number}
    for given in (one for one in match.inputs if one["entrant"] in theirs):
        side = match.fixture.sides[match.fixture.side_of(given["entrant"])]
        opponents = [one["name"] for one in match.inputs if one["entrant"] not in side]
        uses = game.account_for_orders(match.events, entrant_from(game, given), opponents)
        rows = [[use.line, str(use.times or "never"), use.fared] for use in uses]
        whose = f" for {names[given['entrant']]}" if len(theirs) > 1 else ""
        title = f"What your orders did{whose}"
        tables += [Table(title, ["Line", "Applied", "How it fared"], rows)] if rows else []
    return tables


def next_opponents(coach: Coach) -> list[Entrant]:
    season = coach.league.season
    upcoming = season.open_round
    opponents = [
        season.entrant(other)
        for entrant in coach.entrants
        for match in (upcoming.matches_of(entrant) if upcoming else ())
        if len(match.fixture.sides) == 2
        for other in match.fixture.sides[1 - match.fixture.side_of(entrant.id)]
    ]
    return [one for one in dict.fromkeys(opponents) if one.coach is not coach][:MOST_SCOUTED]


def scouting_note(opponent: Entrant, coach: Coach) -> str:
    """Describes an opponent from what is public: the roster, and the matches already played."""
    season, game = opponent.season, game_of(opponent.season)
    if form := form_of(opponent):
        record = [f"{verb} {form.count(one)}" for one, verb in _VERBS.items() if one in form]
        latest = " ".join(verdict[0].upper() for verdict in form[-5:])
        sentences = [f"{opponent.name} so far: {', '.join(record)} (latest last: {latest})."]
    else:
        sentences = [f"Nothing has been seen of {opponent.name} yet."]
    roster = game.load_roster(opponent.public_roster)
    sentences += game.scout(opponent.name, roster, matches_watched(opponent))
    theirs = {entrant.id for entrant in coach.entrants}
    for match in reversed(opponent.matches):
        fixture = match.fixture
        if match.outcome and len(fixture.entrants) == 2 and theirs.intersection(fixture.entrants):
            result = result_line(match.outcome, season)
            sentences.append(f"In round {match.round.number}, {result}.")
            break
    return " ".join(sentences)
