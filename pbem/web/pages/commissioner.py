"""The commissioner's page. Each action calls the same code as its twin on the command line."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256

from sqlalchemy import func, select

from pbem.engine.reading import clip, counted, plain
from pbem.engine.refusal import Refusal
from pbem.engine.tables import Table
from pbem.inbox.queue import retry_all
from pbem.installation.transactions import Installation, Transaction
from pbem.letters.status import status_tables
from pbem.letters.table_views import log_table
from pbem.outbox import troubled_mail
from pbem.outbox.alarms import all_trouble
from pbem.seasons import deadlines, rounds, rulings
from pbem.seasons import lifecycle as seasons
from pbem.seasons.attendance import expected, silent
from pbem.seasons.leagues import log_action
from pbem.server.tick import read_the_mail
from pbem.store.leagues import League, LogEntry
from pbem.store.marks import find_mark, set_mark
from pbem.web.pages.season_record import SeasonRecord
from pbem.web.pages.tree import Page

LONGEST_WORDS = 500
_MOST_LISTED = 20


@dataclass(frozen=True, slots=True)
class Action:
    label: str
    meaning: str
    run: Callable[..., str]  # given the desk, the league and, if it `asks` for any, the words
    suits: Callable[[League], object]
    asks: str = ""
    is_grave: bool = False  # so it must be confirmed
    reads_mail_first: bool = False
    only_reports: bool = False  # so its answer is given afresh if it is sent twice


def _retry(tx: Transaction, league: League) -> str:
    return log_action(tx, league, retry_all(tx))


def _is_under_way(league: League) -> bool:
    return bool(league.season.open_round)


ACTIONS = {
    "start": Action(
        "Start the season",
        "Closes sign-up, draws the schedule and asks everyone for orders.",
        seasons.start_season,
        lambda league: not league.season.started,
        is_grave=True,
    ),
    "extend": Action(
        "Extend the deadline",
        "Moves the deadline later, and tells the league.",
        deadlines.extend,
        _is_under_way,
        asks="By or until when, as in 2 days or sun 20:00",
    ),
    "pause": Action(
        "Pause",
        "Stops the deadlines, and tells the league. Orders are still taken.",
        deadlines.pause,
        lambda league: _is_under_way(league) and not league.paused,
    ),
    "resume": Action(
        "Resume",
        "Ends the pause, and tells the league its deadline.",
        deadlines.resume,
        lambda league: _is_under_way(league) and league.paused,
    ),
    "dry-run": Action(
        "Dry run",
        "Tries the open round and reports any problem. It shows no result.",
        rulings.dry_run,
        _is_under_way,
        reads_mail_first=True,
        only_reports=True,
    ),
    "run": Action(
        "Play the round now",
        "Plays the open round and sends the reports. This uses up its deadline.",
        rounds.play_round,
        _is_under_way,
        is_grave=True,
        reads_mail_first=True,
    ),
    "undo": Action(
        "Undo the latest round",
        "Takes the latest round back, gives it a new deadline, and tells the league why.",
        rulings.undo_round,
        lambda league: league.season.played_rounds,
        asks="The reason",
        is_grave=True,
    ),
    "retry": Action(
        "Retry mail",
        "Handles again the messages that were set aside, and sends again what was not delivered.",
        _retry,
        lambda league: True,
    ),
}


def commissioner_page(tx: Transaction, league: League, news: str = "", refusal: str = "") -> Page:
    record, log = SeasonRecord(tx, league.season), log_table(tx, league)
    who_is_in, mail = status_tables(tx, [league])
    return record.page(
        "commissioner",
        "Commissioner",
        news=news.splitlines(),
        refusal=refusal.splitlines(),
        stage=record.stage,
        heard=_heard(tx, league),
        position=_position(tx, league),
        actions={key: action for key, action in ACTIONS.items() if action.suits(league)},
        longest=LONGEST_WORDS,
        who_is_in=who_is_in,
        last_poll=mail.rows[0][0] if tx.settings.imap_url else "",
        alarms=all_trouble(tx),
        troubled_mail=_troubled_mail(tx, league),
        log=Table("Latest in the league log", log.columns, log.rows[::-1][:_MOST_LISTED]),
    )


def confirmation(tx: Transaction, league: League, key: str, words: str, position: str) -> Page:
    record = SeasonRecord(tx, league.season)
    return record.page(
        "confirm",
        f"{ACTIONS[key].label}?",
        key=key,
        action=ACTIONS[key],
        words=words,
        position=position,
        stage=record.stage,
        heard=_heard(tx, league),
    )


def catch_up(installation: Installation) -> list[str]:
    """Read the mail. Returns warnings for the page."""
    return [
        f"Orders still in the mailbox were left out. {why}" for why in read_the_mail(installation)
    ]


def act(tx: Transaction, league: League, key: str, words: str, position: str) -> str:
    """Does an action, and returns its news. Sent again, it only says what it did the first time.

    `position` is where the league stood on the page, and so tells one click from another.
    """
    action = ACTIONS[key]
    typed = [clip(plain(" ".join(words.split())), LONGEST_WORDS)] if action.asks else []
    click = sha256(ascii([league.id, position, key, typed]).encode()).hexdigest()
    mark = f"done on the site: {click}"
    if done := find_mark(tx.session, mark):
        if action.only_reports:
            with tx.rehearsal():
                return action.run(tx, league, *typed)
        return f"This was done when you first sent it, and was not done again.\n{done.text}"
    if position != _position(tx, league):
        raise Refusal("The league has moved on since that page was shown. Look, and ask again.")
    news = action.run(tx, league, *typed)
    set_mark(tx.session, mark, tx.now, "" if action.only_reports else news)
    return news


def _position(tx: Transaction, league: League) -> str:
    """Every action is logged, so the log's last entry tells where a league stands."""
    latest = select(func.max(LogEntry.id)).where(LogEntry.league_id == league.id)
    return str(tx.session.scalar(latest))


def _heard(tx: Transaction, league: League) -> str:
    round_ = league.season.open_round
    if not round_ or not (due := len(expected(round_))):
        return ""
    return f"Heard from {due - len(silent(tx, round_))} of {counted(due, 'coach', 'coaches')}."


def _troubled_mail(tx: Transaction, league: League) -> Table:
    """Who, when and why, and never what a mail says. It covers every league."""
    found: list[tuple[datetime, str, str]] = [
        (mail.arrived_at, f"From {mail.sender or 'nobody'}", f"Set aside: {mail.remark}")
        for mail in troubled_mail.set_aside(tx)
    ]
    found += [
        (hold.arrived_at, f"From {who}", f"Held: waits for {hold.waits_for.upper()}")
        for hold in troubled_mail.held(tx)
        for who in [hold.strange_address or hold.person.address]
    ]
    found += [
        (mail.written_at, f"To {mail.address}", f"{mail.state.capitalize()}: {mail.remark}")
        for mail in troubled_mail.undelivered(tx)
    ]
    zone = league.season.options.zone
    rows = [
        [f"{at.astimezone(zone):%Y-%m-%d %H:%M}", who, why]
        for at, who, why in sorted(found, reverse=True)[:_MOST_LISTED]
    ]
    more = len(found) - len(rows)
    note = f"And {counted(more, 'older message')}." if more else ""
    return Table("Held and failed mail", ["When", "Who", "Why"], rows, note)
