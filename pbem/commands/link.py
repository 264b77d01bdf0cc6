"""The way from mail onto the web site."""

from pbem.commands.context import Context
from pbem.commands.registry import Effect, command
from pbem.letters.links import send_link


@command("LINK", Effect.SHOWS)
def link(context: Context) -> None:
    """LINK

    Sends a link to your order form on the web site, in a mail of its own. It lasts a day.
    """
    send_link(context.tx, context.person, context.chosen_league)
    context.say("About your link", "Your link to the web site is in a mail of its own.")
