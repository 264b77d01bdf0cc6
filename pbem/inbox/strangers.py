"""Mail from someone who is in no league."""

from collections.abc import Iterable, Sequence

from pbem.engine.dice import Dice
from pbem.engine.game import AnyGame
from pbem.engine.reading import Line
from pbem.inbox.grammar import Asked
from pbem.inbox.identity import Sender
from pbem.inbox.skimming import skimmed
from pbem.installation.transactions import Transaction
from pbem.letters import views
from pbem.outbox.kinds import STRANGER
from pbem.seasons.leagues import game_of
from pbem.seasons.membership import read_sign_up
from pbem.seasons.privacy import leagues_known_to, may_join
from pbem.store.leagues import League
from pbem.store.mail import waiting_hold
from pbem.store.people import Person
from pbem.templating.letters import Letter, note


def is_joining(tx: Transaction, sender: Sender, asked: Asked) -> bool:
    if any(call.command.keyword == "JOIN" and call.is_plainly_meant for call in asked.calls):
        return True
    if sender.strange_address:
        return False
    for game in _games(_open_to(tx, sender.person)):
        reading = game.read_sign_up(asked.rest, Dice(0))
        if reading.found and (sender.thread or not reading.errors):
            return True
    if not sender.person:
        return False
    thread = sender.thread
    if thread and thread.hold and not thread.hold.released and not asked.calls:
        return True
    if thread and thread.league and read_sign_up(thread.league, sender.person, asked.rest).found:
        return True
    return asked.has("CONFIRM") and waiting_hold(tx.session, sender.person) is not None


def letter_to_stranger(
    tx: Transaction, sender: Sender, asked: Asked, lines: Sequence[Line]
) -> Letter | None:
    """None where the mail may not have been meant for us at all."""
    leagues = leagues_known_to(tx, sender.person)
    has_command = any(call.is_plainly_meant for call in asked.calls)
    lines, _ = skimmed(lines)
    if not (
        has_command or sender.thread or any(reads_as_play(game, lines) for game in _games(leagues))
    ):
        return None
    open_to_them = _open_to(tx, sender.person)
    sections = [
        note(
            "This address is in no league here, so nothing in your mail was taken.",
            "If you are a coach, write from the address that you signed up with.",
            "Mail from here that is no sign-up gets one answer a day.",
        ),
        views.how_to_join(tx, open_to_them),
    ]
    if asked.has("RULES"):
        named = {call.slug for call in asked.calls}
        wanted = [league for league in leagues if league.slug in named] or open_to_them
        sections += [views.rules(league) for league in {one.game: one for one in wanted}.values()]
    return Letter(STRANGER, "How to join a league", sections)


def _open_to(tx: Transaction, person: Person | None) -> list[League]:
    unstarted = (league for league in leagues_known_to(tx, person) if not league.season.started)
    return [league for league in unstarted if may_join(tx, league, person)]


def _games(leagues: Iterable[League]) -> set[AnyGame]:
    """Leagues with the same numbers share a game, so a mail is not read for each of them."""
    return {game_of(league.season) for league in leagues}


def reads_as_play(game: AnyGame, lines: Sequence[Line], *, faultless: bool = False) -> bool:
    """Whether the game finds orders or a sign-up in these lines."""
    readings = game.read_orders(lines, None), game.read_sign_up(lines, Dice(0))
    return any(one.found and not (faultless and one.errors) for one in readings)
