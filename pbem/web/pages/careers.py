"""Teams, wrestlers and players, and their careers from season to season."""

from collections import Counter
from functools import partial
from typing import NamedTuple

from pbem.engine.tables import Table
from pbem.letters.match_views import round_name, stats_legend
from pbem.seasons.summaries import APPEARANCES, performances, verdict
from pbem.store.leagues import Entrant
from pbem.web.pages.season_record import RecordOf, performer_file
from pbem.web.pages.tree import INDEX, Folder, Page

Row = list[str | int]


class Stint(NamedTuple):
    """One season of a career."""

    path: str
    form: list[str]
    ratings: list[float]
    honours: list[str]
    is_solo: bool
    totals: dict[str, dict[str, int]]  # by performer


class Career:
    """The pages of an entrant and its players, with their figures from every season."""

    def __init__(self, entrant: Entrant, record_of: RecordOf) -> None:
        self._entrant = entrant
        self._record = record_of(entrant.season)
        self._stats = self._record.game.stats
        self._headings = [stat.heading for stat in self._stats.values()]
        self._stints = {
            f"Season {one.season.number}": Stint(
                record.link_to(one.id).path, **(one.summary or record.summariser.of_entrant(one))
            )
            for one in _lineage(entrant)
            for record in [record_of(one.season)]
            if not one.waiting
        }
        self._now = self._stints[f"Season {entrant.season.number}"]
        self._squad = {} if self._now.is_solo else self._now.totals

    def folder(self) -> Folder:
        players = {performer_file(name): partial(self._player, name) for name in self._squad}
        return {INDEX: self._entrant_page, **players}

    def _entrant_page(self) -> Page:
        record, entrant, stints = self._record, self._entrant, self._stints
        upcoming = entrant.season.open_round
        fixtures = [match.fixture for match in upcoming.matches_of(entrant)] if upcoming else []
        squad = [[name, *self._numbers(totals)] for name, totals in self._squad.items()]
        honours = (
            f"{honour.capitalize()}, {season.lower()}"
            for season, stint in stints.items()
            for honour in stint.honours
        )
        return record.page(
            "entrant",
            entrant.name,
            noun=record.game.entrant_noun,
            by_computer=not entrant.coach and not entrant.season.finished,
            place=record.place_of(entrant.id),
            record=Counter(self._now.form),
            rating=round(self._now.ratings[-1]),
            honours=list(dict.fromkeys(honours)),
            ratings=[
                rating
                for index, stint in enumerate(stints.values())
                for rating in stint.ratings[bool(index) :]
            ],
            upcoming=record.fixtures(fixtures),
            results=[
                (round_name(match), verdict(match, entrant), record.link_to_match(match))
                for match in reversed(entrant.matches)
                if match.outcome
            ],
            sheets=record.game.sheet(entrant.name, record.game.load_roster(entrant.public_roster)),
            squad=Table("Players", ["Player", "P", *self._headings], squad, self._note()),
            players={name: self._now.path + performer_file(name) for name in self._squad},
            career=self._career(),
            seasons={season: stint.path for season, stint in stints.items()},
        )

    def _career(self) -> Table:
        rows: list[Row] = []
        for season, stint in self._stints.items():
            record = [len(stint.form), *map(stint.form.count, ("won", "drawn", "lost"))]
            totals = (sum(one.get(key, 0) for one in stint.totals.values()) for key in self._stats)
            rows.append([season, *record, *totals])
        columns = ["Season", "P", "W", "D", "L", *self._headings]
        return Table("Career", columns, _with_total(rows), self._note("W won, D drawn, L lost"))

    def _player(self, name: str) -> Page:
        record, entrant = self._record, self._entrant
        stints = {season: one for season, one in self._stints.items() if name in one.totals}
        rows = [[season, *self._numbers(stint.totals[name])] for season, stint in stints.items()]
        career = Table("Career", ["Season", "P", *self._headings], _with_total(rows), self._note())
        return record.page(
            "player",
            name,
            side=record.link_to(entrant.id),
            stats=self._stats,
            totals=Counter(self._squad[name]),
            appearances=self._squad[name][APPEARANCES],
            career=career,
            seasons={season: one.path + performer_file(name) for season, one in stints.items()},
            matches=[
                (match.round.number, record.link_to_match(match), line["numbers"])
                for match, lines in reversed(list(performances(entrant)))
                for line in lines
                if line["performer"] == name
            ],
        )

    def _numbers(self, totals: dict[str, int]) -> Row:
        return [totals.get(key, 0) for key in (APPEARANCES, *self._stats)]

    def _note(self, more: str = "") -> str:
        return ", ".join(filter(None, ["P played", more, stats_legend(self._record.game)])) + "."


def _lineage(entrant: Entrant) -> list[Entrant]:
    line = [entrant]
    while earlier := line[0].predecessor:
        line.insert(0, earlier)
    while later := line[-1].successor:
        line.append(later)
    return line


def _with_total(rows: list[Row]) -> list[Row]:
    _, *columns = zip(*rows, strict=True)
    total: Row = ["In all", *(sum(map(int, column)) for column in columns)]
    return [*rows, total] if len(rows) > 1 else rows
