"""Does once all that is due: poll, handle, remind, play, send. Safe to call at any time."""

from collections.abc import Callable

from pbem.mail.servers import Unreachable
from pbem.service.delivery import send_outbox
from pbem.service.handling import handle_inbox
from pbem.service.office import Office
from pbem.service.polling import poll
from pbem.service.status import send_digest_if_due
from pbem.service.tending import tend_leagues


def tick(office: Office) -> list[str]:
    """Returns what couldn't be done. The next tick tries that again."""
    failures = read_the_mail(office) + tend_leagues(office)
    with office.desk() as desk:
        send_digest_if_due(desk)
    return failures + attempt(send_outbox, office)


def read_the_mail(office: Office) -> list[str]:
    """So that orders which have been sent count. Returns what went wrong."""
    failures = attempt(poll, office)
    handle_inbox(office)
    return failures


def attempt(step: Callable[[Office], None], office: Office) -> list[str]:
    try:
        step(office)
    except Unreachable as fault:
        return [str(fault)]
    return []
