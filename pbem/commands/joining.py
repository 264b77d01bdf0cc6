"""Commands for coming and going, and for saying how a mail is meant."""

from collections.abc import Sequence

from pbem.commands.context import Context, Faults
from pbem.commands.registry import Effect, command
from pbem.engine.reading import Line, listed
from pbem.engine.refusal import Refusal
from pbem.letters import views
from pbem.seasons import handovers, membership
from pbem.seasons.leagues import game_of
from pbem.seasons.privacy import leagues_known_to, may_join
from pbem.store.leagues import League
from pbem.templating.guide import guide_to
from pbem.templating.letters import note, points, tables


@command("JOIN", Effect.GRAVE, takes="share")
def join(context: Context, text: Sequence[Line]) -> None:
    """JOIN league

    Signs you up, with the sign-up lines under it. Until the season starts, you can sign up again.
    """
    league = context.chosen_league = context.chosen_league or _only_league(context)
    if not may_join(context.tx, league, context.person):
        raise Refusal(f"{league.title} is by invitation. Ask its commissioner for one.")
    reading = membership.read_sign_up(league, context.person, text)
    if not reading.found:
        example = " / ".join(guide_to(game_of(league.season)).sign_up.strip().splitlines())
        reading.error(None, f"The sign-up is missing. Under JOIN, put lines such as: {example}")
    if reading.errors:
        raise Faults(reading.errors)
    coach = membership.sign_up(context.tx, league, context.person, reading.value or [])
    warnings = points("Please note:", map(str, reading.warnings))
    context.show(f"Welcome to {league.title}", *membership.welcome(coach), warnings)
    if waiting := [entrant.name for entrant in coach.entrants if entrant.waiting]:
        why = "Sign-up has closed" if league.season.started else "The league is full"
        context.preview.append(note(f"{why}, so {listed(waiting)} would go on the waiting list."))
    context.preview += [warnings, tables(views.sheets(coach))]


@command("RESIGN UNSUBSCRIBE", Effect.GRAVE)
def resign(context: Context) -> None:
    """RESIGN

    Takes you out of the league, and ends its mail. In mid-season a computer coach takes over.
    """
    league = context.league
    handovers.resign(context.tx, context.coach)
    context.say(
        f"You have left {league.title}", f"You have left {league.title}. Thank you for playing."
    )


@command("CHECK", Effect.STEERS)
def check(context: Context) -> None:
    """CHECK

    Read the orders in this mail and tell me what you make of them, but don't keep them.
    """


@command("LEAGUE", Effect.STEERS)
def league_(context: Context) -> None:
    """LEAGUE name

    Says which league this mail is for, if you are in several. A reply is for the league that wrote.
    """


def _only_league(context: Context) -> League:
    leagues = leagues_known_to(context.tx, context.person)
    unstarted = [league for league in leagues if not league.season.started] or leagues
    if not leagues:
        raise Refusal("No league here is open for sign-up just now.")
    if len(unstarted) == 1:
        return unstarted[0]
    choices = listed(
        (f"JOIN {one.slug}" for one in unstarted if may_join(context.tx, one, context.person)), "or"
    )
    raise Refusal(f"Say which league{f': {choices}' if choices else ', after JOIN'}.")
