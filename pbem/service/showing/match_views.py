"""One match as a report or a page shows it."""

from collections import Counter
from operator import itemgetter

from pbem.engine.dice import Dice
from pbem.engine.resources import shipped
from pbem.engine.tables import Table
from pbem.reports.commentary import Commentator
from pbem.reports.stationery import stationery_in
from pbem.service.office import Desk
from pbem.service.play.leagues import game_of
from pbem.service.showing.present_names import events_of
from pbem.store.rounds import Match, Round


def commentator_for(desk: Desk, round_: Round) -> Commentator:
    """A new one for each report or page, since it remembers what it has said."""
    game, dice = game_of(round_.season), Dice(round_.season.seed, "commentary", round_.number)
    book = f"{game.key}/commentary.toml"
    return Commentator(game.template_folder(), dice, stationery_in(desk.home), book)


def newsreader_for(desk: Desk, round_: Round) -> Commentator:
    dice = Dice(round_.season.seed, "news", round_.number)
    return Commentator(shipped("templates"), dice, stationery_in(desk.home), "news.toml")


def full_log(desk: Desk, match: Match) -> list[str]:
    """Every event, with its dice."""
    commentator = commentator_for(desk, match.round)
    return [commentator.log(event) for event in events_of(match)]


def swing(match: Match) -> list[float]:
    """How the match went, moment by moment: from 1, the first side on top, to -1."""
    if len(match.fixture.sides) != 2 or not match.events:
        return []
    names = {given["entrant"]: given["name"] for given in match.inputs}
    first_side = [names[entrant] for entrant in match.fixture.sides[0]]
    return game_of(match.round.season).swing(match.events, first_side)


def box_score(match: Match) -> list[Table]:
    """Each side's totals, with those who scored or led it in something."""
    season = match.round.season
    stats, names = game_of(season).stats, season.names
    rows: list[list[str | int]] = []
    for entrant in match.fixture.entrants:
        lines = [line for line in match.stat_lines if line["entrant"] == entrant]
        numbers = [Counter[str](line["numbers"]) for line in lines]
        rows.append([names[entrant], *(sum(one[key] for one in numbers) for key in stats)])
        leaders = [max(numbers, key=itemgetter(k)) for k in stats if stats[k].award and numbers]
        rows += [
            [f"- {line['performer']}", *(own[key] or "" for key in stats)]
            for line, own in zip(lines, numbers, strict=True)
            if len(lines) > 1 and (own[next(iter(stats))] or any(own is one for one in leaders))
        ]
    columns = ["Box score", *(stat.heading for stat in stats.values())]
    legend = ", ".join(f"{stat.heading} {stat.meaning}" for stat in stats.values())
    return [Table("", columns, rows, f"{legend}.")] if match.stat_lines else []
