"""Leaves a server alone for a while once it has turned us away. Cron's ticks keep to this too."""

import hmac
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from pydantic import BaseModel

from pbem.mail.servers import Rebuffed, Server, Unreachable
from pbem.service.office import Desk, Office
from pbem.store.marks import clear_mark, find_mark, has_mark, set_mark

FIRST_PAUSE = timedelta(minutes=2)
LONGEST_PAUSE = timedelta(hours=1)


class _Rebuff(BaseModel):
    login: str  # a digest, so that a new password is tried at once
    pause: timedelta
    reason: str


@contextmanager
def minding_rebuffs(office: Office, server: Server) -> Iterator[None]:
    """For a block that talks to `server`. During a pause, raises `Unreachable` instead."""
    pause = FIRST_PAUSE
    with office.reading_desk() as desk:
        login = hmac.new(
            desk.secret, f"{server!r} {server.password}".encode(), "sha256"
        ).hexdigest()
        mark = find_mark(desk.session, _name(server))
        if mark and (last := _Rebuff.model_validate_json(mark.text)).login == login:
            if mark.at <= desk.now < mark.at + last.pause:
                raise Unreachable(last.reason)
            pause = min(2 * last.pause, LONGEST_PAUSE)
    try:
        yield
    except Rebuffed as fault:
        rebuff = _Rebuff(login=login, pause=pause, reason=str(fault))
        with office.desk() as desk:
            set_mark(desk.session, _name(server), desk.now, rebuff.model_dump_json())
        raise
    if mark:
        with office.desk() as desk:
            end_pause(desk, server)


def has_rebuffed_us(desk: Desk, server: Server) -> bool:
    """Whether it turned us away when it was last tried."""
    return has_mark(desk.session, _name(server))


def end_pause(desk: Desk, server: Server) -> None:
    clear_mark(desk.session, _name(server))


def _name(server: Server) -> str:
    return f"rebuffed by {server}"
