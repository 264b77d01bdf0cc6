"""Which pages there are, and where. The live site and the static one share this tree."""

from collections.abc import Collection
from functools import cache, partial

from pbem.reports.guide import guide_to
from pbem.service.office import Desk
from pbem.service.play.leagues import playable_leagues
from pbem.service.showing.league_rules import (
    deadlines_in_words,
    is_by_invitation,
    league_rules_table,
)
from pbem.service.showing.table_views import leaders_table
from pbem.service.site import fair_play_page, season_pages
from pbem.service.site.almanac import Almanac
from pbem.service.site.careers import Career
from pbem.service.site.match_pages import match_page
from pbem.service.site.pages import INDEX, Folder, Page
from pbem.store.leagues import Entrant, League, Season
from pbem.store.rounds import Round


def leagues_shown(desk: Desk, admitted_to: Collection[str] = ()) -> list[League]:
    return [
        league
        for league in playable_leagues(desk)
        if not league.season.options.private or league.slug in admitted_to
    ]


def contents(desk: Desk, admitted_to: Collection[str] = ()) -> Folder:
    """A private league is not there at all, unless its slug is among `admitted_to`."""
    leagues = leagues_shown(desk, admitted_to)
    folders = {league.slug: _LeagueSite(desk, league).folder for league in leagues}
    return {INDEX: partial(_front_page, desk, leagues), **folders}


def _front_page(desk: Desk, leagues: list[League]) -> Page:
    almanacs = [Almanac(desk, league.season) for league in leagues]
    shown = [(almanac.masthead, almanac.stage) for almanac in almanacs]
    return Page("front", "Leagues", facts={"leagues": shown})


class _LeagueSite:
    def __init__(self, desk: Desk, league: League) -> None:
        self._desk = desk
        self._league = league
        self._almanac_of = cache(partial(Almanac, desk))

    @property
    def _now(self) -> Almanac:
        return self._almanac_of(self._league.season)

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
        almanac = self._almanac_of(season)
        pages = {
            INDEX: season_pages.standings,
            "schedule.html": season_pages.schedule,
            "leaders.html": season_pages.leaders,
            "ratings.html": season_pages.ratings,
            "fair-play.html": fair_play_page.fair_play,
        } | ({"titles.html": season_pages.titles} if season.is_federation else {})
        return {
            **{name: partial(make, almanac) for name, make in pages.items()},
            **fair_play_page.downloads(season),
            **{f"round-{one.number}": partial(self._round, one) for one in season.played_rounds},
            **{almanac.folder_of(one.id): partial(self._entrant, one) for one in season.entrants},
        }

    def _round(self, round_: Round) -> Folder:
        almanac = self._almanac_of(round_.season)
        return {
            f"match-{match.number}.html": partial(match_page, almanac, match)
            for match in round_.matches
            if match.outcome
        }

    def _entrant(self, entrant: Entrant) -> Folder:
        return Career(entrant, self._almanac_of).folder()

    def _seasons(self) -> Page:
        seasons = [
            {
                "number": season.number,
                "path": almanac.path,
                "champion": almanac.champion,
                "stage": almanac.stage,
                "awards": leaders_table(season, form="full").rows if season.finished else [],
            }
            for season in reversed(self._league.seasons)
            for almanac in [self._almanac_of(season)]
        ]
        return self._now.page("seasons", "Seasons", seasons=seasons)

    def _rules(self) -> Page:
        game = self._now.game
        return self._now.page(
            "rules",
            "Rules",
            guide=guide_to(game),
            league_rules=league_rules_table(self._league.season),
            address=self._desk.settings.address,
            sign_up=self._with_join_line(guide_to(game).full_sign_up),
            tables=game.reference(),
        )

    def _join(self) -> Page:
        season, game = self._league.season, self._now.game
        limit = season.options.limit
        return self._now.page(
            "join",
            "How to join",
            address=self._desk.settings.address,
            sign_up=self._with_join_line(guide_to(game).sign_up),
            orders=guide_to(game).orders,
            noun=game.entrant_noun,
            by_invitation=is_by_invitation(season.options),
            must_wait=season.started or bool(limit and len(season.entrants) >= limit),
            deadline=deadlines_in_words(season.options),
        )

    def _with_join_line(self, sign_up: str) -> str:
        return f"JOIN {self._league.slug}\n{sign_up.strip()}"
