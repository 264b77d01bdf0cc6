"""A season as a whole: standings, schedule, brackets, leaders, ratings and titles."""

from dataclasses import dataclass

from pbem.league.cards import Bracket, Outcome, Seeded
from pbem.league.federation.titles import BELTS
from pbem.league.knockout import survivors
from pbem.reports.wording import when
from pbem.service.showing.federation_views import (
    held_since,
    relations_table,
    title_history_table,
    titles_of,
)
from pbem.service.showing.leaders import season_totals
from pbem.service.showing.match_views import round_heading
from pbem.service.showing.table_views import standings_tables
from pbem.service.showing.views import deadlines_ahead
from pbem.service.site.almanac import Almanac, Scoreline
from pbem.service.site.pages import Link, Page
from pbem.store.rounds import Round

FORM_SHOWN = 5
LEADERS_SHOWN = 10

_STAGES = {1: "Final", 2: "Semi-finals", 4: "Quarter-finals"}  # by their number of ties


@dataclass(frozen=True, slots=True)
class RoundCard:
    number: int
    name: str
    date: str
    matches: list[Scoreline]  # none, until they are drawn
    byes: list[Link]


@dataclass(frozen=True, slots=True)
class Slot:
    """A place in a bracket."""

    seed: int
    entrant: Link
    goes_through: bool
    tally: int | None  # the score of a single game, or the games won in a series


def standings(almanac: Almanac) -> Page:
    season = almanac.season
    latest, upcoming = season.played_rounds[-1:], season.open_round
    return almanac.page(
        "standings",
        "Standings",
        stage=almanac.stage,
        champion=almanac.champion,
        started=season.started,
        tables=standings_tables(season) if season.entrants else [],
        paths=almanac.paths_by_name,
        form={one.name: almanac.form_of(one.id)[-FORM_SHOWN:] for one in season.entrants},
        bracket=_bracket(almanac, [one for one in season.rounds if one.card.bracket]),
        belts=_belts(almanac) if season.is_federation and season.started else [],
        rounds=[_card(almanac, round_) for round_ in [*latest, upcoming] if round_],
    )


def schedule(almanac: Almanac) -> Page:
    season, drawn = almanac.season, almanac.competition.schedule
    rounds = [_card(almanac, round_) for round_ in season.rounds]
    for number, deadline in list(deadlines_ahead(season).items())[1:]:
        fixtures = drawn[number - 1].fixtures if number <= len(drawn) else ()
        date = f"Due {when(deadline, season.options.zone, almanac.desk.now)}"
        rounds.append(RoundCard(number, f"Round {number}", date, almanac.fixtures(fixtures), []))
    return almanac.page("schedule", "Schedule", rounds=rounds)


def leaders(almanac: Almanac) -> Page:
    boards, totals = [], season_totals(almanac.season)
    for key, stat in almanac.game.stats.items():
        ranked = (+totals[key]).most_common()
        best = [one for n, one in enumerate(ranked) if n < LEADERS_SHOWN or one[1] == ranked[0][1]]
        rows = [
            {
                "place": 1 + sum(other > total for _, other in best),
                "who": almanac.link_to_performer(entrant, name),
                "side": almanac.link_to(entrant),
                "total": total,
            }
            for (name, entrant), total in best
        ]
        boards += [{"stat": stat, "rows": rows}] if rows else []
    return almanac.page("leaders", "Leaders", boards=boards, finished=almanac.season.finished)


def ratings(almanac: Almanac) -> Page:
    best_first = sorted(almanac.rating_history.items(), key=lambda entry: -entry[1][-1])
    histories = [(almanac.link_to(entrant), history) for entrant, history in best_first]
    return almanac.page(
        "ratings",
        "Ratings",
        histories=histories if almanac.season.played_rounds else [],
        noun=almanac.game.entrant_noun,
        finished=almanac.season.finished,
    )


def titles(almanac: Almanac) -> Page:
    season = almanac.season
    tournaments: list[list[Round]] = []
    for round_ in (one for one in season.rounds if one.card.tournament):
        if len(round_.card.tournament) > 2 or not tournaments:
            tournaments.append([])
        tournaments[-1].append(round_)
    return almanac.page(
        "titles",
        "Titles",
        belts=_belts(almanac),
        tables=[one for one in (title_history_table(season), relations_table(season)) if one.rows],
        paths=almanac.paths_by_name,
        tournaments=[(rounds[0].number, _bracket(almanac, rounds)) for rounds in tournaments],
    )


def _card(almanac: Almanac, round_: Round) -> RoundCard:
    zone = almanac.season.options.zone
    if round_.played_at:
        played = round_.played_at.astimezone(zone)
        date = f"Played {played.day} {played:%B %Y}"
    else:
        date = (
            "Paused"
            if almanac.season.league.paused
            else f"Due {when(round_.deadline, zone, almanac.desk.now)}"
        )
    byes = list(map(almanac.link_to, round_.card.byes))
    return RoundCard(round_.number, round_heading(round_), date, almanac.card_of(round_), byes)


def _belts(almanac: Almanac) -> list[dict[str, object]]:
    held = titles_of(almanac.season)
    return [
        {
            "name": belt,
            "reign": reign,
            "holders": list(map(almanac.link_to, holders)),
            "since": reign and held_since(reign, almanac.season),
        }
        for belt in BELTS
        for reign in [held.reign(belt)]
        for holders in [reign.holders if reign else ()]
    ]


def _bracket(almanac: Almanac, rounds: list[Round]) -> list[tuple[str, list[list[Slot | None]]]]:
    """Each stage, with its ties. An empty slot is a bye, and an empty tie is still to come."""
    stages = []
    for round_ in rounds:
        bracket = round_.card.bracket or round_.card.tournament
        games = [one for one in round_.played.outcomes if one.fixture.wins_needed]
        through = survivors(bracket, games) if round_.played_at else ()
        ties = [
            [_slot(almanac, seeded, through, games) if seeded else None for seeded in pair]
            for pair in zip(bracket[::2], bracket[1::2], strict=True)
        ]
        stages.append(ties)
    is_going_on = bool(rounds) and not rounds[-1].played_at
    while is_going_on and len(stages[-1]) > 1:
        stages.append([[]] * (len(stages[-1]) // 2))
    return [(_STAGES.get(len(ties), f"Last {2 * len(ties)}"), ties) for ties in stages]


def _slot(almanac: Almanac, seeded: Seeded, through: Bracket, games: list[Outcome]) -> Slot:
    entrant = seeded.entrant
    own = [game for game in games if entrant in game.fixture.entrants]
    tally = sum(entrant in game.winners for game in own) if len(own) > 1 else None
    if len(own) == 1 and own[0].score:
        tally = own[0].score[own[0].fixture.side_of(entrant)]
    return Slot(seeded.seed, almanac.link_to(entrant), seeded in through, tally)
