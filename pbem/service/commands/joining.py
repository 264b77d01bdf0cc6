"""Commands for coming and going, and for saying how a mail is meant."""

from collections.abc import Sequence

from pbem.engine.reading import Line, listed
from pbem.engine.refusal import Refusal
from pbem.reports.guide import guide_to
from pbem.reports.letters import note, points, tables
from pbem.service.dialogue.registry import Effect, command
from pbem.service.dialogue.talk import Faults, Talk
from pbem.service.play import handovers, membership
from pbem.service.play.leagues import game_of
from pbem.service.play.privacy import leagues_known_to, may_join
from pbem.service.showing import views
from pbem.store.leagues import League


@command("JOIN", Effect.GRAVE, takes="share")
def join(talk: Talk, text: Sequence[Line]) -> None:
    """JOIN league

    Signs you up, with the sign-up lines under it. Until the season starts, you can sign up again.
    """
    league = talk.chosen_league = talk.chosen_league or _only_league(talk)
    if not may_join(talk.desk, league, talk.person):
        raise Refusal(f"{league.title} is by invitation. Ask its commissioner for one.")
    reading = membership.read_sign_up(league, talk.person, text)
    if not reading.found:
        example = " / ".join(guide_to(game_of(league.season)).sign_up.strip().splitlines())
        reading.error(None, f"The sign-up is missing. Under JOIN, put lines such as: {example}")
    if reading.errors:
        raise Faults(reading.errors)
    coach = membership.sign_up(talk.desk, league, talk.person, reading.value or [])
    warnings = points("Please note:", map(str, reading.warnings))
    talk.show(f"Welcome to {league.title}", *membership.welcome(coach), warnings)
    if waiting := [entrant.name for entrant in coach.entrants if entrant.waiting]:
        why = "Sign-up has closed" if league.season.started else "The league is full"
        talk.preview.append(note(f"{why}, so {listed(waiting)} would go on the waiting list."))
    talk.preview += [warnings, tables(views.sheets(coach))]


@command("RESIGN UNSUBSCRIBE", Effect.GRAVE)
def resign(talk: Talk) -> None:
    """RESIGN

    Takes you out of the league, and ends its mail. In mid-season a computer coach takes over.
    """
    league = talk.league
    handovers.resign(talk.desk, talk.coach)
    talk.say(
        f"You have left {league.title}", f"You have left {league.title}. Thank you for playing."
    )


@command("CHECK", Effect.STEERS)
def check(talk: Talk) -> None:
    """CHECK

    Read the orders in this mail and tell me what you make of them, but don't keep them.
    """


@command("LEAGUE", Effect.STEERS)
def league_(talk: Talk) -> None:
    """LEAGUE name

    Says which league this mail is for, if you are in several. A reply is for the league that wrote.
    """


def _only_league(talk: Talk) -> League:
    leagues = leagues_known_to(talk.desk, talk.person)
    unstarted = [league for league in leagues if not league.season.started] or leagues
    if not leagues:
        raise Refusal("No league here is open for sign-up just now.")
    if len(unstarted) == 1:
        return unstarted[0]
    choices = listed(
        (f"JOIN {one.slug}" for one in unstarted if may_join(talk.desk, one, talk.person)), "or"
    )
    raise Refusal(f"Say which league{f': {choices}' if choices else ', after JOIN'}.")
