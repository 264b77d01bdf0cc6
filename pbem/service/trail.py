"""The line of the log that ties a message that came in to the mail that it caused."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import event, inspect
from sqlalchemy.orm import Session

from pbem.store.mail import Inbound, Outbound

log = logging.getLogger(__name__)


@contextmanager
def following(session: Session, inbound: Inbound) -> Iterator[None]:
    """For the block that handles `inbound`. Mail that was only rehearsed is left out."""
    written: list[Outbound] = []

    def note(_session: Session, row: object) -> None:
        if isinstance(row, Outbound):
            written.append(row)

    event.listen(session, "transient_to_pending", note)
    try:
        yield
        session.flush()
    finally:
        event.remove(session, "transient_to_pending", note)
    kept = [f"mail {one.id} ({one.kind})" for one in written if inspect(one).persistent]
    outcome = f"{inbound.state} ({inbound.remark})" if inbound.remark else inbound.state
    log.info("Message %d was %s, and led to %s", inbound.id, outcome, ", ".join(kept) or "no mail")
