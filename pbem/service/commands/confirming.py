"""CONFIRM releases the one request that its prompt showed, once."""

from dataclasses import replace

from pbem.mail.addresses import is_address
from pbem.service.dialogue.changes import make_changes
from pbem.service.dialogue.registry import Effect, command
from pbem.service.dialogue.talk import Request, Talk
from pbem.service.identity import is_known
from pbem.store.mail import waiting_hold
from pbem.store.people import Alias, mailbox_of, people_at, person_at


@command(
    "CONFIRM CONFIRMED",
    Effect.RELEASES,
    r"(?P<address>(?:add )?address)?[,!]*(?: ?(?:please|thanks|thank you))?!*",
)
def confirm(talk: Talk, address: str | None) -> None:
    """CONFIRM
    CONFIRM ADDRESS

    In a reply to a mail that asks for it, releases what that mail showed. With ADDRESS, also adds
    the address that it came from to yours.
    """
    request = talk.request
    hold = request.parent.hold if request.parent else None
    if not hold or hold.waits_for != "confirm":
        talk.say("Not confirmed", "Your CONFIRM was not a reply to a mail that asked for one.")
        _ask_again(talk)
    elif hold.released:
        talk.say("Confirmed already", "That was confirmed already, so nothing more was done.")
    else:
        hold.released = True
        is_recovered = request.first_round is not None  # then the prompt tells which round was open
        held = replace(Request.held_in(hold), thread=request.parent if is_recovered else None)
        make_changes(talk.about(replace(held, confirmed=True), hold.league))
        if address and (new := hold.strange_address or request.strange_address):
            _add_address(talk, new)


def _ask_again(talk: Talk) -> None:
    if hold := waiting_hold(talk.desk.session, talk.person):
        talk.chosen_league = hold.league
        make_changes(talk.about(Request.held_in(hold), hold.league))


def _add_address(talk: Talk, address: str) -> None:
    session = talk.desk.session
    if talk.person.writes_from(address):
        return
    settings, other = talk.desk.settings, person_at(session, address)
    is_taken = any(is_known(talk.desk, one) for one in people_at(session, address))
    is_ours = mailbox_of(address) in map(mailbox_of, (settings.commissioner, settings.address))
    if is_taken or is_ours or not is_address(address):
        talk.say("", f"{address} can't be added: it is in use here already, or is no address.")
        return
    if other:
        session.delete(other)
    talk.person.aliases.append(Alias(address=address))
    talk.say("", f"You can now write from {address} too. Our mail still comes here.")
