"""Moving a deadline, and stopping the clock."""

from datetime import datetime, timedelta

from pbem.engine.refusal import Refusal
from pbem.installation.transactions import Transaction
from pbem.league.deadlines import FURTHEST_DEADLINE, LEAST_FIRST_NOTICE, read_new_deadline
from pbem.seasons.changes import Change, ToLeague
from pbem.seasons.leagues import log_action, open_round_of
from pbem.store.leagues import League
from pbem.store.rounds import Round
from pbem.templating.wording import when


def extend(tx: Transaction, league: League, until: str, asked_at: datetime) -> Change:
    """Moves the open round's deadline: later, or earlier with at least a day's notice.

    An extension that was asked for in time holds, however late its mail is read.
    """
    round_, zone = open_round_of(league), league.season.options.zone
    deadline = read_new_deadline(until, round_.deadline, zone)
    if deadline - tx.now > FURTHEST_DEADLINE:
        raise Refusal("That is over three years away. Check the year, or PAUSE the league.")
    if deadline <= min(asked_at, tx.now):
        raise Refusal(f"That has passed: it is now {when(tx.now, zone, tx.now)}.")
    old, new = (when(one, zone, tx.now) for one in (round_.deadline, deadline))
    is_earlier = deadline < round_.deadline
    if deadline == round_.deadline:
        raise Refusal(f"The deadline is {old} already.")
    if is_earlier and deadline - tx.now < LEAST_FIRST_NOTICE:
        raise Refusal(f"The deadline is {old}. To bring it forward, give at least a day's notice.")
    round_.deadline, round_.reminded = deadline, False
    round_.opened_at = min(round_.opened_at, tx.now)  # the clock may have been fast
    how = f"brought forward from {old}" if is_earlier else "extended"
    news = f"The deadline of round {round_.number} was {how} to {new}."
    return _announced(tx, league, f"Round {round_.number} has a new deadline", news)


def pause(tx: Transaction, league: League) -> Change:
    open_round_of(league)
    if league.paused:
        raise Refusal(f"{league.slug} is paused already. Resume it when you are ready.")
    league.paused = True
    news = "The league was paused."
    return _announced(tx, league, "The league is paused", news, "Orders are still taken.")


def resume(tx: Transaction, league: League) -> Change:
    """Ends a pause. The deadline stays if it is still a day away."""
    if not league.paused:
        raise Refusal(f"{league.slug} is not paused.")
    league.paused = False
    round_, options = open_round_of(league), league.season.options
    if round_.deadline - tx.now < LEAST_FIRST_NOTICE:
        round_.deadline = max(round_.deadline, options.rhythm.next_deadline(tx.now))
        round_.reminded = False
    news = f"The league was resumed. The deadline is {when(round_.deadline, options.zone, tx.now)}."
    return _announced(tx, league, "The league is back on", news)


def reminder_is_due(tx: Transaction, round_: Round) -> bool:
    hours = round_.season.options.reminder_hours
    notice = min(timedelta(hours=hours), (round_.deadline - round_.opened_at) / 2)
    is_time = round_.deadline - notice <= tx.now < round_.deadline
    return is_time and not round_.reminded and not round_.closed


def _announced(tx: Transaction, league: League, subject: str, news: str, *more: str) -> Change:
    notice = ToLeague(league, subject, [news, *more], moves_deadline=True)
    return Change(log_action(tx, league, news), [notice])
