"""A season's public record, ready for pages. What several pages need is worked out once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

from pbem.installation.transactions import Transaction
from pbem.league.cards import Fixture, Outcome
from pbem.league.competition import Competition
from pbem.league.ratings import ratings
from pbem.letters.table_views import result_line
from pbem.seasons.billing import billing_of
from pbem.seasons.leagues import competition_of, game_of
from pbem.seasons.seal_text import CORRECTED
from pbem.seasons.sealing import corrected_after_reveal
from pbem.store.base import Json
from pbem.store.leagues import Season
from pbem.store.rounds import Match, Round
from pbem.templating.wording import ordinal, when
from pbem.web.pages.tree import Link, Masthead, Page

APPEARANCES = "times played"  # counted beside the game's own stats


@dataclass(frozen=True, slots=True)
class Side:
    members: list[Link]
    score: int | None
    won: bool


@dataclass(frozen=True, slots=True)
class Scoreline:
    """A match on a card. Only one that has been played has a `report`."""

    sides: list[Side]
    billing: str
    ending: str = ""
    report: Link | None = None


class SeasonRecord:
    def __init__(self, tx: Transaction, season: Season) -> None:
        self.tx = tx
        self.season = season
        self.game = game_of(season)
        self.names = season.names
        self.path = f"{season.league.slug}/season-{season.number}/"
        self._totals: dict[int, dict[str, Counter[str]]] = {}

    def page(self, template: str, title: str, /, **facts: object) -> Page:
        return Page(template, title, self.masthead, facts)

    @cached_property
    def masthead(self) -> Masthead:
        season, league = self.season, self.season.league
        home, is_past = f"{league.slug}/", season is not league.season
        tabs = [
            Link("Standings", self.path if is_past else home),
            Link("Schedule", f"{self.path}schedule.html"),
            *([Link("Titles", f"{self.path}titles.html")] if season.format.belts else []),
            Link("Leaders", f"{self.path}leaders.html"),
            Link("Ratings", f"{self.path}ratings.html"),
            Link("Fair play", f"{self.path}fair-play.html"),
            Link("Seasons", f"{home}seasons.html"),
            Link("Rules", f"{home}rules.html"),
            Link("Join", f"{home}join.html"),
        ]
        return Masthead(Link(league.title, home), self.game.title, season.number, is_past, tabs)

    @cached_property
    def competition(self) -> Competition:
        return competition_of(self.season)

    @cached_property
    def champion(self) -> Link | None:
        return self.link_to(self.competition.champion()) if self.season.finished else None

    @property
    def stage(self) -> str:
        """Where the season stands, in a sentence."""
        round_ = self.season.open_round
        if self.champion:
            return f"Won by {self.champion.text}."
        if not round_:
            return "Open for sign-up."
        if self.season.league.paused:
            return f"Paused before round {round_.number}."
        due = when(round_.deadline, self.season.options.zone, self.tx.now)
        what = "It is played again on" if round_.closed else "Orders are due"
        return f"Round {round_.number} of {self.competition.total_rounds}. {what} {due}."

    # Where things are

    def folder_of(self, entrant: int) -> str:
        return f"{self.game.entrant_noun}-{entrant}"

    def link_to(self, entrant: int) -> Link:
        return Link(self.names[entrant], f"{self.path}{self.folder_of(entrant)}/")

    def link_to_performer(self, entrant: int, name: str) -> Link:
        """A wrestler is their own only performer, and has no second page."""
        own = self.link_to(entrant)
        return own if self.is_solo(entrant) else Link(name, own.path + performer_file(name))

    def is_solo(self, entrant: int) -> bool:
        return all(len(lines) == 1 for _, lines in self.performances(entrant))

    @cached_property
    def paths_by_name(self) -> dict[str, str]:
        return dict(self.link_to(entrant.id) for entrant in self.season.entrants)

    # Matches

    @cached_property
    def _results(self) -> dict[int, list[tuple[Match, Outcome]]]:
        results = defaultdict(list)
        for match in (match for round_ in self.season.played_rounds for match in round_.matches):
            if match.outcome:
                for entrant in match.fixture.entrants:
                    results[entrant].append((match, match.outcome))
        return results

    def results_of(self, entrant: int) -> list[tuple[Match, Outcome]]:
        return self._results.get(entrant, [])

    def form_of(self, entrant: int) -> list[str]:
        return [verdict(outcome, entrant) for _, outcome in self.results_of(entrant)]

    def place_of(self, entrant: int) -> str:
        """Such as "2nd of 8"; nothing before there are results to go by."""
        for division, rows in self.competition.tables.items():
            for place, row in enumerate(rows, start=1):
                if row.entrant == entrant and self.season.played_rounds:
                    return f"{ordinal(place)} of {len(rows)}{division and f' in {division}'}"
        return ""

    def card_of(self, round_: Round) -> list[Scoreline]:
        """A show's main event comes first. A series may have games that were never needed."""
        matches = reversed(round_.matches) if self.season.format.is_show else round_.matches
        if round_.played_at:
            return [self.scoreline(match) for match in matches if match.outcome]
        return self.fixtures(match.fixture for match in matches)

    def fixtures(self, fixtures: Iterable[Fixture]) -> list[Scoreline]:
        return [
            Scoreline(
                [Side(list(map(self.link_to, side)), None, False) for side in fixture.sides],
                billing_of(fixture, self.season),
            )
            for fixture in fixtures
        ]

    def scoreline(self, match: Match) -> Scoreline:
        outcome = match.outcome
        assert outcome
        sides = [
            Side(
                list(map(self.link_to, side)),
                outcome.score[index] if outcome.score else None,
                index == outcome.winner,
            )
            for index, side in enumerate(match.fixture.sides)
        ]
        finish = self.game.finishes.get(outcome.finish, outcome.finish)
        ending = finish and f"By {finish}" if outcome.winners else "A draw"
        if corrected_after_reveal(match):
            ending = ". ".join(filter(None, [ending, CORRECTED]))
        billing = billing_of(match.fixture, self.season)
        return Scoreline(sides, billing, ending, self.link_to_match(match))

    def link_to_match(self, match: Match) -> Link:
        assert match.outcome
        path = f"{self.path}round-{match.round.number}/match-{match.number}.html"
        return Link(result_line(match.outcome, self.season), path)

    # Numbers

    @cached_property
    def rating_history(self) -> dict[int, list[float]]:
        """Each entrant's rating as the season opened, and after each round."""
        steps = [self.season.opening_ratings]
        for round_ in self.season.played_rounds:
            steps.append(ratings(steps[-1], round_.played.outcomes))
        return {entrant: [step[entrant] for step in steps] for entrant in steps[0]}

    def performances(self, entrant: int) -> Iterator[tuple[Match, list[Json]]]:
        """Each match that an entrant has numbers for, with its own performers' lines."""
        for match, _ in self.results_of(entrant):
            if lines := [line for line in match.stat_lines if line["entrant"] == entrant]:
                yield match, lines

    def totals_of(self, entrant: int) -> dict[str, Counter[str]]:
        """By performer. One who is the entrant goes by its present name."""
        if entrant not in self._totals:
            totals, is_solo = defaultdict[str, Counter[str]](Counter), self.is_solo(entrant)
            for line in (line for _, lines in self.performances(entrant) for line in lines):
                name = self.names[entrant] if is_solo else line["performer"]
                totals[name].update({**line["numbers"], APPEARANCES: 1})
            self._totals[entrant] = dict(totals)
        return self._totals[entrant]


def verdict(outcome: Outcome, entrant: int) -> str:
    return "drawn" if outcome.winner is None else "won" if entrant in outcome.winners else "lost"


def performer_file(name: str) -> str:
    """Any name gives a file name that every disk and browser can take."""
    return f"player-{sha256(name.encode()).hexdigest()[:10]}.html"
