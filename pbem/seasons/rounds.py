"""A round's life: it opens, its orders close, it is played, and the next one opens."""

from collections import defaultdict
from datetime import datetime

from pbem.engine.refusal import Refusal
from pbem.installation.transactions import Transaction
from pbem.league.cards import Card
from pbem.letters.report import send_reports
from pbem.outbox.alarms import clear_alarm
from pbem.seasons.attendance import count_silences
from pbem.seasons.leagues import (
    champion_of,
    competition_of,
    game_of,
    log_action,
    open_round_of,
)
from pbem.seasons.loading import load_season
from pbem.seasons.matches import play_matches
from pbem.seasons.orders import date_back_future_orders, orders_to_play
from pbem.seasons.roster_changes import make_waiting_changes
from pbem.seasons.sealing import rosters_of, seal_round
from pbem.server.set_aside import waits_for_set_aside
from pbem.store.leagues import League, Season
from pbem.store.rounds import Match, Round


def play_round(tx: Transaction, league: League, number: int | None = None) -> str:
    """Play the open round. With its `number` given, this is safe to repeat."""
    season = league.season
    if number is not None and 1 <= number <= len(season.played_rounds):
        return f"Round {number} has been played already, and was left alone."
    round_ = open_round_of(league)
    if number not in (None, round_.number):
        raise Refusal(f"Round {number} is not open. The open round is {round_.number}.")
    load_season(tx, season)
    if not round_.closed:
        _close_orders(tx, round_)
    round_.before = {
        "rosters": rosters_of(season),
        "silent_rounds": {str(coach.id): coach.silent_rounds for coach in season.coaches},
    }
    play_matches(round_)
    rosters_after = rosters_of(season)
    count_silences(tx, round_)
    round_.played_at = tx.now
    clear_alarm(tx, waits_for_set_aside(round_))
    open_next_round(tx, season, season.options.rhythm.next_deadline(tx.now, round_.deadline))
    seal_round(round_, rosters_after)
    send_reports(tx, round_)
    crowning = f" The champion is {champion_of(season)}." if season.finished else ""
    return log_action(tx, league, f"Round {round_.number} was played.{crowning}")


def open_next_round(tx: Transaction, season: Season, deadline: datetime) -> None:
    """Draws the next card, if the season goes on, and makes the roster changes that wait for it."""
    if card := competition_of(season).next_card(unfit_entrants(season)):
        round_ = Round(number=len(season.rounds) + 1, opened_at=tx.now, deadline=deadline)
        season.rounds.append(round_)
        set_card(tx, round_, card)
    make_waiting_changes(tx, season, len(season.played_rounds) + 1)


def unfit_entrants(season: Season) -> list[int]:
    game = game_of(season)
    return [one.id for one in season.entrants if not game.is_fit(game.load_roster(one.roster))]


def set_card(tx: Transaction, round_: Round, card: Card) -> None:
    """Gives an unplayed round its matches. A forfeit stands if its match is still on the card."""
    forfeits = defaultdict(list)  # two sides may meet more than once
    for match in round_.matches:
        forfeits[match.fixture.sides].append(match.forfeited_by)
    round_.card = card
    if round_.matches:
        round_.matches.clear()
        tx.session.flush()
    for number, fixture in enumerate(card.fixtures, start=1):
        forfeited_by = (forfeits[fixture.sides] or [None]).pop(0)
        round_.matches.append(Match(number=number, fixture=fixture, forfeited_by=forfeited_by))
    tx.session.flush()


def _close_orders(tx: Transaction, round_: Round) -> None:
    game = game_of(round_.season)
    date_back_future_orders(tx, round_.season)
    round_.orders = {
        str(entrant.id): game.dump_orders(orders_to_play(tx, entrant, round_))
        for entrant in round_.season.entrants
    }
    round_.closed = True
