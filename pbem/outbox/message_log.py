"""Logs each message that came in together with the mail that it caused."""

import logging
from collections.abc import Callable

from sqlalchemy import event, select
from sqlalchemy.orm import Session

from pbem.engine.reading import listed
from pbem.store.mail import Outbound

log = logging.getLogger(__name__)

_WRITTEN, _UNDONE = "mail written", "some was undone"


class MessageLog(list[str]):
    """Collects a line for each message of one transaction, to be logged after its commit."""

    def follow(self, session: Session, message: int, handle: Callable[[], str]) -> None:
        """Calls `handle`, and notes the outcome that it returns and the mail that it kept."""
        written: list[int] = []
        session.info.update({_WRITTEN: written, _UNDONE: False})
        try:
            outcome = handle()
            session.flush()
        finally:
            del session.info[_WRITTEN]
        if session.info[_UNDONE]:
            written = sorted(session.scalars(select(Outbound.id).where(Outbound.id.in_(written))))
        kept = listed([f"mail {number}" for number in written] or ["no mail"])
        verb = "answer" if len(written) > 1 else "answers"
        self.append(f"Message {message} was {outcome}: {kept} {verb} it")

    def log(self) -> None:
        for line in self:
            log.info("%s", line)


def note_written(session: Session, mail: int) -> None:
    session.info.get(_WRITTEN, []).append(mail)


@event.listens_for(Session, "after_soft_rollback")
def _note_undoing(session: Session, _transaction: object) -> None:
    session.info[_UNDONE] = True
