"""Plays the scrimmages that are booked. No transaction is open while the matches are played."""

import logging
import time
from collections.abc import Callable, Sequence
from datetime import timedelta

from sqlalchemy import Select, or_, select

from pbem.engine.game import AnyGame
from pbem.engine.practice import Drill, Experience, practise
from pbem.engine.refusal import Refusal
from pbem.mail.reading import read_heading
from pbem.reports.letters import Letter, note
from pbem.service.office import Desk, Office
from pbem.service.play.leagues import game_of
from pbem.service.post import post
from pbem.service.scrimmages.answer import SCRIMMAGE, scrimmage_letter
from pbem.service.scrimmages.planning import drills_for
from pbem.store.faults import is_outage
from pbem.store.mail import Inbound
from pbem.store.scrimmages import Scrimmage

log = logging.getLogger(__name__)

SECONDS_OF_PLAY = 3.0  # which leaves time to answer within five
ABANDONED_AFTER = timedelta(minutes=2)  # whoever began it has died
MOST_ATTEMPTS = 3

_OUR_FAULT = "The fault is ours. It doesn't count against your ration."

Practise = Callable[[AnyGame, Sequence[Drill], float], list[list[Experience]]]


def play_scrimmages(office: Office, send: Callable[[], object] = lambda: None) -> int:
    """Returns how many were answered. `send` is called as each answer goes into the outbox."""
    played = 0
    while play_next(office):
        played += 1
        send()
    return played


def play_next(office: Office, practise: Practise = practise) -> bool:
    """False if none was waiting."""
    until = time.monotonic() + SECONDS_OF_PLAY
    with office.reading_desk() as desk:
        if not desk.session.scalar(_next_waiting(desk)):
            return False
    with office.desk() as desk:
        scrimmage = desk.session.scalar(_next_waiting(desk))
        if not scrimmage:
            return False
        scrimmage.begun_at = desk.now
        scrimmage.attempts += 1
    if scrimmage.attempts > MOST_ATTEMPTS:
        _call_off(office, scrimmage, _OUR_FAULT)
        return True
    try:
        _play(office, scrimmage, practise, until)
    except Refusal as refusal:
        _call_off(office, scrimmage, str(refusal))
    except Exception as fault:
        if is_outage(fault):  # the database is to blame, so it is tried again
            raise
        log.exception("The scrimmage of message %d failed", scrimmage.inbound_id)
        _call_off(office, scrimmage, _OUR_FAULT)
    return True


def _next_waiting(desk: Desk) -> Select[Scrimmage]:
    in_hand = Scrimmage.begun_at.between(desk.now - ABANDONED_AFTER, desk.now + ABANDONED_AFTER)
    waiting = select(Scrimmage).where(or_(Scrimmage.begun_at.is_(None), ~in_hand))
    return waiting.filter_by(answered=False).order_by(Scrimmage.id).limit(1)


def _play(office: Office, begun: Scrimmage, practise: Practise, until: float) -> None:
    with office.reading_desk() as desk:
        if not (scrimmage := _unanswered(desk, begun)):
            return
        game, drills = game_of(scrimmage.coach.league.season), drills_for(desk, scrimmage)
    found = practise(game, drills, until)
    with office.desk() as desk:
        if scrimmage := _unanswered(desk, begun):
            _answer(desk, scrimmage, scrimmage_letter(desk, scrimmage.coach, drills, found))


def _call_off(office: Office, begun: Scrimmage, why: str) -> None:
    with office.desk() as desk:
        if scrimmage := _unanswered(desk, begun):
            news = "Your scrimmage could not be played. Your orders in force are unchanged."
            _answer(desk, scrimmage, Letter(SCRIMMAGE, "No scrimmage", [note(news, why)]))
            desk.session.delete(scrimmage)


def _unanswered(desk: Desk, begun: Scrimmage) -> Scrimmage | None:
    """Another process may have answered it. Or its coach has left, and another has its number."""
    same = select(Scrimmage).filter_by(id=begun.id, inbound_id=begun.inbound_id)
    return desk.session.scalar(same.filter_by(answered=False))


def _answer(desk: Desk, scrimmage: Scrimmage, letter: Letter) -> None:
    coach = scrimmage.coach
    asked_in = desk.session.scalar(select(Inbound.raw).filter_by(id=scrimmage.inbound_id))
    heading = read_heading(asked_in) if asked_in else None
    post(desk, letter, coach.person, coach.league, answering=heading)
    scrimmage.answered, scrimmage.trials = True, {}
    log.info("Message %d had its scrimmage answered", scrimmage.inbound_id)
