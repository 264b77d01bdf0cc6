"""A round's life: it opens, its orders close, it is played, and the next one opens."""

from datetime import datetime

from pbem.engine.refusal import Refusal
from pbem.league.cards import Card
from pbem.service.fair_play.sealing import rosters_of, seal_round
from pbem.service.office import Desk
from pbem.service.play.attendance import count_silences
from pbem.service.play.leagues import (
    champion_of,
    competition_of,
    game_of,
    log_action,
    open_round_of,
)
from pbem.service.play.matches import play_matches
from pbem.service.play.orders import orders_to_play
from pbem.service.play.roster_changes import make_waiting_changes
from pbem.service.reporting.loading import load_season
from pbem.service.reporting.report import send_reports
from pbem.store.leagues import League, Season
from pbem.store.rounds import Match, Round


def play_round(desk: Desk, league: League, number: int | None = None) -> str:
    """Play the open round. With its `number` given, this is safe to repeat."""
    season = league.season
    if number is not None and 1 <= number <= len(season.played_rounds):
        return f"Round {number} has been played already, and was left alone."
    round_ = open_round_of(league)
    if number not in (None, round_.number):
        raise Refusal(f"Round {number} is not open. The open round is {round_.number}.")
    load_season(desk, season)
    if not round_.closed:
        _close_orders(desk, round_)
    round_.before = {
        "rosters": rosters_of(season),
        "silent_rounds": {str(coach.id): coach.silent_rounds for coach in season.coaches},
    }
    play_matches(round_)
    rosters_after = rosters_of(season)
    count_silences(desk, round_)
    round_.played_at = desk.now
    open_next_round(desk, season, season.options.rhythm.next_deadline(desk.now, round_.deadline))
    seal_round(round_, rosters_after)
    send_reports(desk, round_)
    crowning = f" The champion is {champion_of(season)}." if season.finished else ""
    return log_action(desk, league, f"Round {round_.number} was played.{crowning}")


def open_next_round(desk: Desk, season: Season, deadline: datetime, *, redraw: bool = True) -> None:
    """Or, if it is open already, bring it into line with the round before it."""
    round_ = season.open_round
    if redraw:
        game = game_of(season)
        unfit = [one.id for one in season.entrants if not game.is_fit(game.load_roster(one.roster))]
        if card := competition_of(season).next_card(unfit):
            if not round_:
                round_ = Round(number=len(season.rounds) + 1, opened_at=desk.now, deadline=deadline)
                season.rounds.append(round_)
            set_card(desk, round_, card)
    make_waiting_changes(desk, season, len(season.played_rounds) + 1)


def set_card(desk: Desk, round_: Round, card: Card) -> None:
    """A forfeit stands if its match is still on the card."""
    forfeits = {match.fixture.sides: match.forfeited_by for match in round_.matches}
    round_.card = card
    if round_.matches:
        round_.matches.clear()
        desk.session.flush()
    round_.matches += [
        Match(number=number, fixture=fixture, forfeited_by=forfeits.get(fixture.sides))
        for number, fixture in enumerate(card.fixtures, start=1)
    ]
    desk.session.flush()


def _close_orders(desk: Desk, round_: Round) -> None:
    game = game_of(round_.season)
    round_.orders = {
        str(entrant.id): game.dump_orders(orders_to_play(desk, entrant, round_))
        for entrant in round_.season.entrants
    }
    round_.closed = True
