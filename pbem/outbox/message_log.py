"""The line of the log that ties a message that came in to the mail that it caused."""

import logging
from collections.abc import Callable

from sqlalchemy import event, select
from sqlalchemy.orm import Session

from pbem.engine.reading import listed
from pbem.store.mail import Outbound

log = logging.getLogger(__name__)

_WRITTEN, _UNDONE = "mail written", "some was undone"


class MessageLog(list[str]):
    """A line for each message of one transaction. None is true until that is committed."""

    def follow(self, session: Session, message: int, handle: Callable[[], str]) -> None:
        """`handle` returns the message's fate. Mail that was only rehearsed is left out."""
        written: list[int] = []
        session.info.update({_WRITTEN: written, _UNDONE: False})
        try:
            fate = handle()
            session.flush()
        finally:
            del session.info[_WRITTEN]
        if session.info[_UNDONE]:
            written = sorted(session.scalars(select(Outbound.id).where(Outbound.id.in_(written))))
        kept = listed([f"mail {number}" for number in written] or ["no mail"])
        verb = "answer" if len(written) > 1 else "answers"
        self.append(f"Message {message} was {fate}: {kept} {verb} it")

    def log(self) -> None:
        for line in self:
            log.info("%s", line)


def note_written(session: Session, mail: int) -> None:
    session.info.get(_WRITTEN, []).append(mail)


@event.listens_for(Session, "after_soft_rollback")
def _note_undoing(session: Session, _transaction: object) -> None:
    session.info[_UNDONE] = True
