"""Moving a deadline, stopping the clock, and reminding those who are about to miss it."""

from datetime import timedelta

from pbem.engine.refusal import Refusal
from pbem.installation.transactions import Transaction
from pbem.league.deadlines import FURTHEST_DEADLINE, LEAST_FIRST_NOTICE, read_new_deadline
from pbem.letters.views import calendar, coming_up, how_to_order, orders_in_force
from pbem.outbox.queue import queue_letter, zone_of
from pbem.seasons.attendance import silent
from pbem.seasons.leagues import log_action, open_round_of
from pbem.store.leagues import League
from pbem.store.rounds import Round
from pbem.templating.letters import Letter, note, section
from pbem.templating.wording import when


def extend(tx: Transaction, league: League, until: str) -> str:
    """Moves the open round's deadline: later, or earlier with at least a day's notice."""
    round_, zone = open_round_of(league), league.season.options.zone
    deadline = read_new_deadline(until, round_.deadline, zone)
    if deadline - tx.now > FURTHEST_DEADLINE:
        raise Refusal("That is over three years away. Check the year, or PAUSE the league.")
    if deadline <= tx.now:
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
    announce_deadline(tx, league, f"Round {round_.number} has a new deadline", news)
    return log_action(tx, league, news)


def pause(tx: Transaction, league: League) -> str:
    open_round_of(league)
    if league.paused:
        raise Refusal(f"{league.slug} is paused already. Resume it when you are ready.")
    league.paused = True
    news = "The league was paused."
    announce_deadline(tx, league, "The league is paused", news, "Orders are still taken.")
    return log_action(tx, league, news)


def resume(tx: Transaction, league: League) -> str:
    if not league.paused:
        raise Refusal(f"{league.slug} is not paused.")
    league.paused = False
    round_, options = open_round_of(league), league.season.options
    if round_.deadline - tx.now < LEAST_FIRST_NOTICE:
        round_.deadline = max(round_.deadline, options.rhythm.next_deadline(tx.now))
        round_.reminded = False
    news = f"The league was resumed. The deadline is {when(round_.deadline, options.zone, tx.now)}."
    announce_deadline(tx, league, "The league is back on", news)
    return log_action(tx, league, news)


def announce_deadline(tx: Transaction, league: League, subject: str, *news: str) -> None:
    for coach in league.season.coaches:
        attachments = [] if league.paused else calendar(tx, league.season)
        letter = Letter("notice", subject, [note(*news), coming_up(coach)], attachments)
        queue_letter(tx, letter, coach.person, league)


def reminder_is_due(tx: Transaction, round_: Round) -> bool:
    hours = round_.season.options.reminder_hours
    notice = min(timedelta(hours=hours), (round_.deadline - round_.opened_at) / 2)
    is_time = round_.deadline - notice <= tx.now < round_.deadline
    return is_time and not round_.reminded and not round_.closed


def remind(tx: Transaction, round_: Round) -> None:
    round_.reminded = True
    league = round_.season.league
    for coach in silent(tx, round_):
        sections = [
            section("reminder"),
            coming_up(coach),
            orders_in_force(tx, coach, "What will be played for %s:"),
            how_to_order(league),
        ]
        due = when(round_.deadline, zone_of(coach.person, league), tx.now)
        subject = f"Reminder: orders for round {round_.number} are due {due}"
        queue_letter(tx, Letter("reminder", subject, sections), coach.person, league)
