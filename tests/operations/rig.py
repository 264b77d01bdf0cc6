"""What these tests say to an installation, and how they look into it."""

import sys
import time
from datetime import UTC, datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import undefer

from pbem.demo.mail_app import new_mail, opened, reply_to
from pbem.engine.dice import Dice
from pbem.engine.reading import lines_of
from pbem.reports.letters import Letter, note
from pbem.service.play.leagues import find_league, game_of
from pbem.service.play.membership import fill_places, sign_up
from pbem.service.play.seasons import create_league, start_season
from pbem.service.post import post
from pbem.store.database import METADATA
from pbem.store.mail import Inbound, Outbound
from pbem.store.people import person_for

LEAGUE, BOSS, COACH = "league@pbem.example", "boss@pbem.example", "ann@coaches.example"
STRANGER = "sam@elsewhere.example"
MONDAY = datetime(2024, 1, 1, 9, tzinfo=UTC)  # in the past: Dovecot files no mail in the future
DEADLINE = datetime(2024, 1, 5, 18, tzinfo=UTC)
PBEM = [sys.executable, "-c", "from pbem.cli import main; main()"]


class Clock:
    def __init__(self):
        self.now = MONDAY

    def __call__(self):
        return self.now

    def advance(self, **span):
        self.now += timedelta(**span)


def wait_for(condition):
    too_late = time.monotonic() + 60  # only so that a fault fails, and doesn't hang
    while not condition():
        assert time.monotonic() < too_late, "It never happened"
        time.sleep(0.02)


def mail(text="HELP", sender=STRANGER, subject="Hello"):
    return new_mail(sender, LEAGUE, text, subject).as_bytes()


def start_league(office):
    """One coach and the computer. Returns that coach's reply, with orders, to the opening mail."""
    with office.desk() as desk:
        create_league(desk, "spring", "bloodbowl", {"rounds": "3"})
        league, dice = find_league(desk, "spring"), Dice("operations")
        game = game_of(league.season)
        teams = game.read_sign_up(lines_of(game.invent_sign_up(dice)), dice).value
        sign_up(desk, league, person_for(desk.session, COACH), teams)
        fill_places(desk, league, 2)
        start_season(desk, league)
    opening = [one for one in outbox(office) if one.address == COACH][-1]
    orders = game.invent_orders(teams[0].roster, dice)
    return reply_to(opened(opening.raw), COACH, orders).as_bytes()


def rounds_played(office):
    with office.desk() as desk:
        return sum(bool(one.played_at) for one in find_league(desk, "spring").season.rounds)


def write_to(office, *addresses):
    with office.desk() as desk:
        for address in addresses:
            post(desk, Letter("note", "News", [note("Hello.")]), person_for(desk.session, address))


def inbox(office):
    return _rows(office, Inbound)


def outbox(office):
    return _rows(office, Outbound)


def everything_in(engine):
    with engine.connect() as connection:
        return {
            table.name: connection.execute(table.select().order_by(*table.primary_key)).all()
            for table in METADATA.sorted_tables
        }


def mode_of(path):
    return path.stat().st_mode & 0o777


def _rows(office, model):
    with office.desk() as desk:
        return desk.session.scalars(select(model).options(undefer("*")).order_by(model.id)).all()
