"""Which pages there are, and where. The live site and the static one share this tree."""

from collections.abc import Collection
from functools import cache, partial

from pbem.installation.transactions import Transaction
from pbem.letters.league_rules import (
    deadlines_in_words,
    league_rules_table,
)
from pbem.seasons.leagues import playable_leagues
from pbem.store.leagues import Entrant, League, Season
from pbem.store.rounds import Round
from pbem.templating.guide import guide_to
from pbem.web.pages import fair_play_page, season_pages
from pbem.web.pages.careers import Career
from pbem.web.pages.match_pages import match_page
from pbem.web.pages.season_record import SeasonRecord
from pbem.web.pages.tree import INDEX, Folder, Page


def leagues_shown(tx: Transaction, admitted_to: Collection[str] = ()) -> list[League]:
    return [
        league
        for league in playable_leagues(tx)
        if not league.season.options.private or league.slug in admitted_to
    ]


def contents(tx: Transaction, admitted_to: Collection[str] = ()) -> Folder:
    """A private league is not there at all, unless its slug is among `admitted_to`."""
    leagues = leagues_shown(tx, admitted_to)
    folders = {league.slug: _LeagueSite(tx, league).folder for league in leagues}
    return {INDEX: partial(_front_page, tx, leagues), **folders}


def _front_page(tx: Transaction, leagues: list[League]) -> Page:
    records = [SeasonRecord(tx, league.season) for league in leagues]
    shown = [(record.masthead, record.stage) for record in records]
    return Page("front", "Leagues", facts={"leagues": shown})


class _LeagueSite:
    def __init__(self, tx: Transaction, league: League) -> None:
        self._tx = tx
        self._league = league
        self._record_of_season = cache(partial(SeasonRecord, tx))

    @property
    def _now(self) -> SeasonRecord:
        return self._record_of_season(self._league.season)

    def folder(self) -> Folder:
        seasons = self._league.seasons
        return {
            INDEX: partial(season_pages.standings, self._now),
            "seasons.html": self._seasons,
            "rules.html": self._rules,
            "join.html": self._join,
            **{f"season-{season.number}": partial(self._season, season) for season in seasons},
        }

    def _season(self, season: Season) -> Folder:
        record = self._record_of_season(season)
        pages = {
            INDEX: season_pages.standings,
            "schedule.html": season_pages.schedule,
            "leaders.html": season_pages.leaders,
            "ratings.html": season_pages.ratings,
            "fair-play.html": fair_play_page.fair_play,
        } | ({"titles.html": season_pages.titles} if season.format.belts else {})
        return {
            **{name: partial(make, record) for name, make in pages.items()},
            **fair_play_page.downloads(season),
            **{f"round-{one.number}": partial(self._round, one) for one in season.played_rounds},
            **{record.folder_of(one.id): partial(self._entrant, one) for one in season.entrants},
        }

    def _round(self, round_: Round) -> Folder:
        record = self._record_of_season(round_.season)
        return {
            f"match-{match.number}.html": partial(match_page, record, match)
            for match in round_.matches
            if match.outcome
        }

    def _entrant(self, entrant: Entrant) -> Folder:
        return Career(entrant, self._record_of_season).folder()

    def _seasons(self) -> Page:
        seasons = [
            {
                "number": season.number,
                "path": record.path,
                "champion": record.champion,
                "stage": record.stage,
                "awards": (season.summary or record.summariser.of_season())["awards"],
            }
            for season in reversed(self._league.seasons)
            for record in [self._record_of_season(season)]
        ]
        return self._now.page("seasons", "Seasons", seasons=seasons)

    def _rules(self) -> Page:
        game = self._now.game
        return self._now.page(
            "rules",
            "Rules",
            guide=guide_to(game),
            league_rules=league_rules_table(self._league.season),
            address=self._tx.settings.address,
            sign_up=self._with_join_line(guide_to(game).full_sign_up),
            tables=game.reference(),
        )

    def _join(self) -> Page:
        season, game = self._league.season, self._now.game
        limit = season.options.limit
        return self._now.page(
            "join",
            "How to join",
            address=self._tx.settings.address,
            sign_up=self._with_join_line(guide_to(game).sign_up),
            orders=guide_to(game).orders,
            noun=game.entrant_noun,
            by_invitation=not season.options.is_open_to_all,
            must_wait=season.started or bool(limit and len(season.entrants) >= limit),
            deadline=deadlines_in_words(season.options),
        )

    def _with_join_line(self, sign_up: str) -> str:
        return f"JOIN {self._league.slug}\n{sign_up.strip()}"
