"""The line of the log that ties a message that came in to the mail that it caused."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import event, inspect
from sqlalchemy.orm import Session, object_session

from pbem.engine.reading import listed
from pbem.store.mail import Inbound, Outbound

log = logging.getLogger(__name__)

_WRITTEN = "mail written"


@contextmanager
def following(session: Session, inbound: Inbound) -> Iterator[None]:
    """For the block that handles `inbound`. Mail that was only rehearsed is left out."""
    written: list[Outbound] = []
    session.info[_WRITTEN] = written
    try:
        yield
        session.flush()
    finally:
        del session.info[_WRITTEN]
    kept = [f"mail {one.id}" for one in written if inspect(one).persistent]
    outcome = f"{inbound.state} ({inbound.remark})" if inbound.remark else inbound.state
    verb = "answer" if len(kept) > 1 else "answers"
    log.info("Message %d was %s: %s %s it", inbound.id, outcome, listed(kept or ["no mail"]), verb)


@event.listens_for(Outbound, "after_insert")
def _note(_mapper: object, _connection: object, outbound: Outbound) -> None:
    if (session := object_session(outbound)) and _WRITTEN in session.info:
        session.info[_WRITTEN].append(outbound)
