"""Tells league mail from the rest of a mailbox that the commissioner also uses."""

import logging

from sqlalchemy.exc import DBAPIError

from pbem.mail.incoming import Heading
from pbem.mail.reading import TooBig, read_body, read_heading
from pbem.service.dialogue.grammar import read_commands, with_subject
from pbem.service.identity import identify, is_commissioner, memberships
from pbem.service.mailroom.bounces import bounced_mail
from pbem.service.office import Desk
from pbem.service.play.leagues import all_slugs

log = logging.getLogger(__name__)


def is_for_us(desk: Desk, raw: bytes, *, in_junk: bool) -> bool:
    """It has a token of ours, a coach's address or, outside the Junk folder, a command."""
    heading = read_heading(raw)
    if heading.robot:
        return heading.robot == "bounce" and bounced_mail(desk, raw) is not None
    sender = identify(desk, heading)
    if sender.thread or (sender.person and memberships(desk, sender.person)):
        return True
    from_commissioner = bool(sender.person and is_commissioner(desk, sender.person))
    if in_junk and not from_commissioner:
        return False
    try:
        return _has_command(desk, raw, heading, from_commissioner=from_commissioner)
    except TooBig:
        return False
    except DBAPIError:
        raise
    except Exception:
        log.exception("A stranger's message could not be read, and was left in the mailbox")
        return False


def _has_command(desk: Desk, raw: bytes, heading: Heading, *, from_commissioner: bool) -> bool:
    lines = with_subject(read_body(raw).lines, heading.subject)
    asked = read_commands(lines, all_slugs(desk), commissioner=from_commissioner)
    return any(call.is_plainly_meant for call in asked.calls)
