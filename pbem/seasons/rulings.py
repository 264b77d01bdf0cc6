"""Putting things right. The dice never change, so nothing here can be used to roll again."""

from collections.abc import Sequence
from datetime import datetime

from pbem.engine.reading import Line, listed
from pbem.engine.refusal import Refusal
from pbem.installation.transactions import Transaction
from pbem.league.competition import Competition
from pbem.letters.report import send_reports
from pbem.letters.status import mail_trouble
from pbem.letters.views import fixture_line
from pbem.outbox.queue import tell_league
from pbem.seasons.attendance import silent
from pbem.seasons.deadlines import announce_deadline
from pbem.seasons.leagues import (
    competition_of,
    find_entrant,
    game_of,
    log_action,
    open_round_of,
)
from pbem.seasons.matches import clear_record, play_matches, restore_rosters
from pbem.seasons.roster_changes import make_waiting_changes
from pbem.seasons.rounds import play_round, set_card, unfit_entrants
from pbem.seasons.sealing import rosters_of, seal_round, seal_ruling
from pbem.store.base import Json
from pbem.store.leagues import Entrant, League, Season
from pbem.store.rounds import Match, Round
from pbem.templating.letters import Letter, note, section


def dry_run(tx: Transaction, league: League) -> str:
    """Play the open round and write its reports, then throw it all away unseen."""
    round_ = open_round_of(league)
    quiet = [entrant.name for coach in silent(tx, round_) for entrant in coach.entrants]
    findings = [f"No orders have come for {listed(quiet)}."] if quiet else []
    findings += mail_trouble(tx)
    try:
        with tx.rehearsal():
            play_round(tx, league)
        verdict = f"Round {round_.number} can be played, and its reports written."
    except Exception as fault:  # only its kind is shown: its words might tell a result
        verdict = f"Round {round_.number} would fail, with a {type(fault).__name__}."
    log_action(tx, league, f"Round {round_.number} had a dry run, which shows no result.")
    return "\n".join([verdict, *findings])


def undo_round(tx: Transaction, league: League, reason: str) -> str:
    if not reason.strip():
        raise Refusal("Give a reason for the undo. The league is told it.")
    season, round_ = league.season, _latest_round(league)
    dropped = _card_is_dropped(season) if season.open_round else ""
    round_.deadline = _deadline_after_undo(tx, round_)
    if season.open_round:
        season.rounds.pop()
    restore_rosters(round_)
    for coach in season.coaches:
        counted_before = (round_.before or {})["silent_rounds"].get(str(coach.id), 0)
        coach.silent_rounds = min(coach.silent_rounds, counted_before)
    for match in round_.matches:
        clear_record(match)
    round_.played_at, round_.events = None, []
    news = f"Round {round_.number} was taken back. The reason: {' '.join(reason.split())}"
    orders = "It keeps the orders that it was played with. Newer orders wait for the next round."
    seal_ruling(season, news)
    announce_deadline(tx, league, f"Round {round_.number} was taken back", news, orders + dropped)
    return log_action(tx, league, news) + (dropped and f"\n{dropped.strip()}")


def correct_orders(tx: Transaction, league: League, name: str, lines: Sequence[Line]) -> str:
    """Change one entrant's orders for a round that has been taken back."""
    round_, entrant = open_round_of(league), find_entrant(league.season, name)
    if not round_.closed or not round_.orders:
        raise Refusal(f"Round {round_.number} is still open for its coaches' own orders.")
    corrected = _corrected(round_, entrant, lines, {})
    round_.orders = round_.orders | corrected
    for match in round_.matches:
        match.corrected_orders = {
            k: v for k, v in match.corrected_orders.items() if k not in corrected
        }
    news = f"The orders of {entrant.name} for round {round_.number} were corrected."
    seal_ruling(league.season, news)
    tell_league(tx, league, Letter("notice", news.rstrip("."), [note(news)]))
    return log_action(tx, league, news)


def replay_match(
    tx: Transaction, league: League, name: str, game_number: int | None, lines: Sequence[Line]
) -> str:
    round_, entrant = _latest_round(league), find_entrant(league.season, name)
    match, *others = _matches(round_, entrant, game_number)
    if others:
        raise Refusal(f"{entrant.name} had {len(others) + 1} games. Say which: game 1, game 2...")
    match.corrected_orders = match.corrected_orders | _corrected(
        round_, entrant, lines, match.corrected_orders
    )
    match.forfeited_by = None
    news = f"{_billing(match)} was replayed with corrected orders for {entrant.name}."
    return _play_again(tx, round_, news)


def award_forfeit(
    tx: Transaction, league: League, name: str, round_number: int, game_number: int | None
) -> str:
    """`name` loses one game, or all of them, of the open round or the latest one played."""
    entrant, round_ = find_entrant(league.season, name), league.season.open_round
    if not round_ or round_.number != round_number:
        round_ = _latest_round(league)
    if round_.number != round_number:
        raise Refusal("Only the open round, or the latest one played, can have a forfeit.")
    matches = _matches(round_, entrant, game_number)
    _keep_as_published(round_)
    for match in matches:
        if len(match.fixture.sides) != 2:
            raise Refusal("Only a match between two sides can be forfeited.")
        match.forfeited_by = match.fixture.side_of(entrant.id)
    news = f"{entrant.name} forfeited {listed(map(_billing, matches))} in round {round_number}."
    if any(match.published_as == "played" for match in matches):
        news += " What the play did to the rosters stands."
    if round_.played_at:
        return _play_again(tx, round_, news)
    letter = Letter(
        "notice", f"A forfeit in round {round_number}", [section("headline", lines=[news])]
    )
    seal_ruling(league.season, news)
    tell_league(tx, league, letter)
    return log_action(tx, league, news)


def _keep_as_published(round_: Round) -> None:
    """Notes how each match went when the round was last sealed, so a forfeit moves no other."""
    sealed = [seal for seal in round_.season.seals if seal.round_number == round_.number]
    for published in sealed[-1].entry["matches"] if sealed else ():
        match = round_.matches[published["number"] - 1]
        match.published_as = "played" if published["orders"] else "forfeited"


def _play_again(tx: Transaction, round_: Round, news: str) -> str:
    """Plays the whole round again. Only a match whose inputs have changed can differ."""
    season = round_.season
    before, outcomes = competition_of(season), [match.outcome for match in round_.matches]
    restore_rosters(round_)
    play_matches(round_)
    rosters_after = rosters_of(season)
    changed = [
        _billing(match)
        for match, old in zip(round_.matches, outcomes, strict=True)
        if match.outcome != old
    ]
    news += f" What came out differently: {listed(changed)}." if changed else " No result changed."
    if season.open_round:
        news += _revise_card(tx, season.open_round, before)
    make_waiting_changes(tx, season, round_.number + 1)
    seal_round(round_, rosters_after, news)
    send_reports(tx, round_, correction=news)
    return log_action(tx, season.league, news)


def _revise_card(tx: Transaction, upcoming: Round, before: Competition) -> str:
    """Brings the next card into line with the results. Returns a sentence if that changed it."""
    season, drawn = upcoming.season, upcoming.card
    card = competition_of(season).revised_card(drawn, before, unfit_entrants(season))
    if card == drawn:
        return ""
    set_card(tx, upcoming, card)
    new = (fixture_line(one, season.names) for one in card.fixtures if one not in drawn.fixtures)
    matches = listed(dict.fromkeys(new))
    return f" So round {upcoming.number} " + (f"now has {matches}." if matches else "has changed.")


def _deadline_after_undo(tx: Transaction, round_: Round) -> datetime:
    """A new one, but none earlier than this round's own, or than the next one's extension."""
    rhythm, upcoming = round_.season.options.rhythm, round_.season.open_round
    deadlines = [rhythm.next_deadline(tx.now), round_.deadline]
    if upcoming and upcoming.deadline > rhythm.next_deadline(upcoming.opened_at, round_.deadline):
        deadlines.append(upcoming.deadline)
    return max(deadlines)


def _card_is_dropped(season: Season) -> str:
    upcoming = season.rounds[-1]
    if season.is_federation or any(match.forfeited_by is not None for match in upcoming.matches):
        return f" The card of round {upcoming.number} is drawn again, without any ruling on it."
    return ""


def _latest_round(league: League) -> Round:
    season = league.season
    if season.open_round and season.open_round.closed:
        raise Refusal(f"Round {season.open_round.number} has been taken back. Play it first.")
    if not season.played_rounds:
        raise Refusal(f"No round of {league.slug} has been played this season.")
    return season.played_rounds[-1]


def _matches(round_: Round, entrant: Entrant, game_number: int | None) -> list[Match]:
    matches = round_.matches_of(entrant)
    if game_number is not None:
        matches = matches[game_number - 1 : game_number] if game_number else []
    if not matches:
        game = "game" if game_number is None else f"game {game_number}"
        raise Refusal(f"{entrant.name} had no {game} in round {round_.number}.")
    return matches


def _corrected(round_: Round, entrant: Entrant, lines: Sequence[Line], earlier: Json) -> Json:
    """The orders that were played, with these lines merged in as a coach's would be."""
    game, key = game_of(round_.season), str(entrant.id)
    if key not in (round_.orders or {}):
        raise Refusal(f"{entrant.name} had no part in round {round_.number}.")
    reading = game.read_orders(lines, game.load_roster((round_.before or {})["rosters"][key]))
    if reading.errors:
        raise Refusal("\n".join(map(str, reading.errors)))
    if reading.value is None:
        raise Refusal("The corrected orders are missing. Write them as a coach would.")
    merged, _ = game.merge_orders(
        game.load_orders(((round_.orders or {}) | earlier)[key]), reading.value
    )
    return {key: game.dump_orders(merged)}


def _billing(match: Match) -> str:
    return fixture_line(match.fixture, match.round.season.names)
