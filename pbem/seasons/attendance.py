"""Who has been heard from for a round, and who has gone quiet."""

from datetime import datetime

from sqlalchemy import bindparam, insert, select, update

from pbem.engine.reading import counted
from pbem.installation.transactions import Transaction
from pbem.seasons.leagues import log_action
from pbem.store.base import run
from pbem.store.leagues import Coach, Season
from pbem.store.rounds import Attendance, Round

_ONE_COACH = select(Attendance.id, Attendance.has_orders).filter_by(
    **{key: bindparam(key) for key in ("season_id", "round_number", "coach_id")}
)
_PRESENT = insert(Attendance).returning(Attendance.id)
_HAS_ORDERS = update(Attendance).where(Attendance.id == bindparam("row")).values(has_orders=True)


def round_number_for(season: Season, arrived_at: datetime) -> int:
    """The round that a mail counts for: the open one, or the next if it came too late."""
    round_ = season.open_round
    return round_.number if round_ and round_.takes(arrived_at) else len(season.rounds) + 1


def note_orders(tx: Transaction, coach: Coach, round_number: int) -> int:
    """Notes that the coach has answered for this round. Returns the id of their attendance."""
    key = _key(coach, round_number)
    if not (noted := run(tx.session, _ONE_COACH, **key).first()):
        return int(run(tx.session, _PRESENT, **key, has_orders=True).scalar_one())
    if not noted.has_orders:
        run(tx.session, _HAS_ORDERS, row=noted.id)
    return int(noted.id)


def note_presence(tx: Transaction, coach: Coach, arrived_at: datetime) -> list[str]:
    """Notes a proved mail of any kind. Returns a greeting if that puts the coach back in charge."""
    key = _key(coach, round_number_for(coach.league.season, arrived_at))
    if not run(tx.session, _ONE_COACH, **key).first():
        run(tx.session, _PRESENT, **key, has_orders=False).scalar_one()
    if not coach.is_absent:
        return []
    coach.silent_rounds = 0
    log_action(tx, coach.league, f"The coach of {coach.names} is back.")
    return [f"Welcome back. You are in charge of {coach.names} again, with your standing orders."]


def attendance_of(tx: Transaction, round_: Round) -> dict[int, Attendance]:
    """The attendance of each coach who has sent orders or their like, by the coach's id."""
    rows = select(Attendance).filter_by(season_id=round_.season_id, round_number=round_.number)
    rows = rows.where(Attendance.has_orders)
    return {row.coach_id: row for row in tx.session.scalars(rows)}


def expected(round_: Round) -> list[Coach]:
    """Coaches who have a match in this round, and are in charge of it."""
    playing = {entrant for fixture in round_.card.fixtures for entrant in fixture.entrants}
    coaches = dict.fromkeys(one.coach for one in round_.season.entrants if one.id in playing)
    return [coach for coach in coaches if coach and not coach.is_absent]


def silent(tx: Transaction, round_: Round) -> list[Coach]:
    heard = attendance_of(tx, round_)
    return [coach for coach in expected(round_) if coach.id not in heard]


def everyone_is_ready(tx: Transaction, round_: Round) -> bool:
    ready = {coach_id for coach_id, row in attendance_of(tx, round_).items() if row.ready}
    coaches = expected(round_) if ready else []
    return bool(coaches) and all(coach.id in ready for coach in coaches)


def count_silences(tx: Transaction, round_: Round) -> None:
    """Counts a silent round against those not heard from. Late orders count as being heard."""
    answers = select(Attendance.coach_id).filter_by(season_id=round_.season_id)
    heard = set(tx.session.scalars(answers.where(Attendance.round_number >= round_.number)))
    quiet = [coach for coach in expected(round_) if coach.id not in heard]
    for coach in round_.season.coaches:
        if coach.id in heard:
            coach.silent_rounds = 0
    for coach in quiet:
        coach.silent_rounds += 1
        if coach.is_absent:
            rounds = counted(coach.silent_rounds, "silent round")
            log_action(tx, coach.league, f"The computer took over {coach.names} after {rounds}.")


def _key(coach: Coach, round_number: int) -> dict[str, int]:
    return {"season_id": coach.league.season.id, "round_number": round_number, "coach_id": coach.id}
