"""Teams, wrestlers and players, and their careers from season to season."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from pbem.engine.tables import Table
from pbem.letters.match_views import round_name
from pbem.seasons.results import titles_of
from pbem.store.leagues import Entrant, Season
from pbem.web.pages.season_record import APPEARANCES, SeasonRecord, performer_file, verdict
from pbem.web.pages.tree import INDEX, Folder, Page

Row = list[str | int]


class Career:
    """One entrant, with itself as it was in the seasons before and after."""

    def __init__(
        self, entrant: Entrant, record_of_season: Callable[[Season], SeasonRecord]
    ) -> None:
        self._entrant = entrant
        self._record = record_of_season(entrant.season)
        self._stats = self._record.game.stats
        self._headings = [stat.heading for stat in self._stats.values()]
        self._legend = ", ".join(f"{one.heading} {one.meaning}" for one in self._stats.values())
        self._seasons = {
            f"Season {one.season.number}": (record_of_season(one.season), one.id)
            for one in _lineage(entrant)
            if not one.waiting
        }

    def folder(self) -> Folder:
        players = {performer_file(name): partial(self._player, name) for name in self._squad}
        return {INDEX: self._entrant_page, **players}

    @property
    def _squad(self) -> dict[str, Counter[str]]:
        record, entrant = self._record, self._entrant.id
        return {} if record.is_solo(entrant) else record.totals_of(entrant)

    def _entrant_page(self) -> Page:
        record, entrant = self._record, self._entrant
        upcoming = entrant.season.open_round
        fixtures = [match.fixture for match in upcoming.matches_of(entrant)] if upcoming else []
        squad = [[name, *self._numbers(totals)] for name, totals in self._squad.items()]
        return record.page(
            "entrant",
            entrant.name,
            noun=record.game.entrant_noun,
            by_computer=not entrant.coach and not entrant.season.finished,
            place=record.place_of(entrant.id),
            record=Counter(record.form_of(entrant.id)),
            rating=round(record.rating_history[entrant.id][-1]),
            honours=self._honours(),
            ratings=[
                rating
                for index, (then, own) in enumerate(self._seasons.values())
                for rating in then.rating_history[own][bool(index) :]
            ],
            upcoming=record.fixtures(fixtures),
            results=[
                (round_name(match), verdict(outcome, entrant.id), record.link_to_match(match))
                for match, outcome in reversed(record.results_of(entrant.id))
            ],
            sheets=record.game.sheet(entrant.name, record.game.load_roster(entrant.public_roster)),
            squad=Table("Players", ["Player", "P", *self._headings], squad, self._note()),
            players=dict(record.link_to_performer(entrant.id, name) for name in self._squad),
            career=self._career(),
            seasons={name: then.link_to(own).path for name, (then, own) in self._seasons.items()},
        )

    def _career(self) -> Table:
        rows: list[Row] = []
        for name, (then, own) in self._seasons.items():
            form, totals = then.form_of(own), sum(then.totals_of(own).values(), Counter[str]())
            record = [len(form), *map(form.count, ("won", "drawn", "lost"))]
            rows.append([name, *record, *(totals[key] for key in self._stats)])
        columns = ["Season", "P", "W", "D", "L", *self._headings]
        return Table("Career", columns, _with_total(rows), self._note("W won, D drawn, L lost"))

    def _honours(self) -> list[str]:
        honours = []
        for name, (then, own) in self._seasons.items():
            if then.champion == then.link_to(own):
                honours.append(f"Champion, {name.lower()}")
            reigns = (one for one in titles_of(then.season).reigns if own in one.holders)
            honours += [f"{reign.belt.capitalize()}, {name.lower()}" for reign in reigns]
        return list(dict.fromkeys(honours))

    def _player(self, name: str) -> Page:
        record, entrant = self._record, self._entrant.id
        seasons = {
            season: (then.link_to_performer(own, name).path, then.totals_of(own)[name])
            for season, (then, own) in self._seasons.items()
            if name in then.totals_of(own)
        }
        rows = [[season, *self._numbers(totals)] for season, (_, totals) in seasons.items()]
        return record.page(
            "player",
            name,
            side=record.link_to(entrant),
            stats=self._stats,
            totals=self._squad[name],
            appearances=self._squad[name][APPEARANCES],
            career=Table(
                "Career", ["Season", "P", *self._headings], _with_total(rows), self._note()
            ),
            seasons={season: path for season, (path, _) in seasons.items()},
            matches=[
                (match.round.number, record.link_to_match(match), line["numbers"])
                for match, lines in reversed(list(record.performances(entrant)))
                for line in lines
                if line["performer"] == name
            ],
        )

    def _numbers(self, totals: Counter[str]) -> Row:
        return [totals[key] for key in (APPEARANCES, *self._stats)]

    def _note(self, more: str = "") -> str:
        return ", ".join(filter(None, ["P played", more, self._legend])) + "."


def _lineage(entrant: Entrant) -> list[Entrant]:
    everyone = {one.id: one for season in entrant.season.league.seasons for one in season.sign_ups}
    successors = {one.predecessor_id: one for one in everyone.values()}
    line = [entrant]
    while earlier := everyone.get(line[0].predecessor_id or 0):
        line.insert(0, earlier)
    while later := successors.get(line[-1].id):
        line.append(later)
    return line


def _with_total(rows: list[Row]) -> list[Row]:
    _, *columns = zip(*rows, strict=True)
    total: Row = ["In all", *(sum(map(int, column)) for column in columns)]
    return [*rows, total] if len(rows) > 1 else rows
