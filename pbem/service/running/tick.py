"""Does once all that is due: poll, handle, remind, play, send. Safe to call at any time."""

from collections.abc import Callable, Mapping

from pbem.mail.servers import Unreachable
from pbem.service.mailroom.delivery import send_outbox
from pbem.service.mailroom.handling import handle_inbox
from pbem.service.mailroom.polling import poll
from pbem.service.mailroom.pruning import prune_if_due
from pbem.service.office import Office
from pbem.service.play.tending import tend_leagues
from pbem.service.running.outages import Outage, minding_outages
from pbem.service.running.status import send_digest_if_due
from pbem.service.site.link_expiry import end_future_links

Step = Callable[[Office], list[str] | None]  # returns what it couldn't do


def _write_digest(office: Office) -> None:
    with office.desk() as desk:
        send_digest_if_due(desk)


STEPS: Mapping[str, Step] = {
    "polling": poll,
    "handling": handle_inbox,
    "playing": tend_leagues,
    "reporting": _write_digest,
    "sending": send_outbox,
    "pruning": prune_if_due,
    "ending links": end_future_links,
}


def tick(office: Office, steps: Mapping[str, Step] = STEPS) -> list[str]:
    """Returns what couldn't be done. The next tick tries that again."""
    try:
        with minding_outages(office):
            return [failure for step in steps.values() for failure in attempt(step, office)]
    except Outage as outage:
        return [str(outage)]


def read_the_mail(office: Office) -> list[str]:
    """So that orders which have been sent count. Returns what went wrong."""
    return attempt(poll, office) + attempt(handle_inbox, office)


def attempt(step: Step, office: Office) -> list[str]:
    try:
        return step(office) or []
    except Unreachable as fault:
        return [str(fault)]
