"""CONFIRM releases the one request that its prompt showed, once."""

from dataclasses import replace

from pbem.commands.context import Context, Request
from pbem.commands.registry import Effect, command
from pbem.inbox.changes import make_changes
from pbem.inbox.identity import is_known
from pbem.mail.addresses import is_address
from pbem.store.mail import waiting_hold
from pbem.store.people import Alias, mailbox_of, people_at, person_at


@command(
    "CONFIRM CONFIRMED",
    Effect.RELEASES,
    r"(?P<address>(?:add )?address)?[,!]*(?: ?(?:please|thanks|thank you))?!*",
)
def confirm(context: Context, address: str | None) -> None:
    """CONFIRM
    CONFIRM ADDRESS

    In a reply to a mail that asks for it, releases what that mail showed. With ADDRESS, also adds
    the address that it came from to yours.
    """
    request = context.request
    hold = request.parent.hold if request.parent else None
    if not hold or hold.waits_for != "confirm":
        context.say("Not confirmed", "Your CONFIRM was not a reply to a mail that asked for one.")
        _ask_again(context)
    elif hold.released:
        context.say("Confirmed already", "That was confirmed already, so nothing more was done.")
    else:
        hold.released = True
        released = context.about(replace(Request.held_in(hold), confirmed=True), hold.league)
        make_changes(released)
        if address and (new := hold.strange_address or request.strange_address):
            _add_address(context, new)


def _ask_again(context: Context) -> None:
    if hold := waiting_hold(context.tx.session, context.person):
        context.chosen_league = hold.league
        make_changes(context.about(Request.held_in(hold), hold.league))


def _add_address(context: Context, address: str) -> None:
    session = context.tx.session
    if context.person.writes_from(address):
        return
    settings, other = context.tx.settings, person_at(session, address)
    is_taken = any(is_known(context.tx, one) for one in people_at(session, address))
    is_ours = mailbox_of(address) in map(mailbox_of, (settings.commissioner, settings.address))
    if is_taken or is_ours or not is_address(address):
        context.say("", f"{address} can't be added: it is in use here already, or is no address.")
        return
    if other:
        session.delete(other)
    context.person.aliases.append(Alias(address=address))
    context.say("", f"You can now write from {address} too. Our mail still comes here.")
