"""Tells the league's mail from whatever else is in its mailbox. The rules hold at every door."""

import logging

from sqlalchemy.exc import DBAPIError

from pbem.inbox.grammar import Asked, read_commands, with_subject
from pbem.inbox.identity import Sender, identify, is_commissioner, is_known, memberships
from pbem.inbox.strangers import reads_as_play
from pbem.installation.transactions import Transaction
from pbem.mail import tokens
from pbem.mail.addresses import without_tag
from pbem.mail.incoming import Body, Heading
from pbem.mail.reading import TooBig, read_body, read_heading
from pbem.outbox.bounces import bounced_mail
from pbem.outbox.kinds import SIGN_UP_TEXT
from pbem.seasons.leagues import game_of
from pbem.seasons.privacy import leagues_known_to, slugs_known_to
from pbem.store.leagues import Coach
from pbem.store.people import mailbox_of

log = logging.getLogger(__name__)


def is_for_us(tx: Transaction, raw: bytes, *, in_junk: bool = False) -> bool:
    """Whether it answers our mail, or has a key, a command, orders or a sign-up.

    So is anything that a coach sends to an address that is the league's alone. From the Junk
    folder we take nothing of a stranger's but a reply.
    """
    heading = read_heading(raw)
    if heading.robot == "bounce":
        return bounced_mail(tx, raw) is not None
    if heading.robot:
        return is_coachs_list_mail(tx, heading, raw)
    sender = identify(tx, heading)
    if sender.thread and not sender.strange_address:
        return True
    is_coach = sender.person and memberships(tx, sender.person)
    if is_coach and is_to_the_league_alone(tx, heading):
        return True
    try:
        body = read_body(raw)
        sender = identify(tx, heading, body.lines)
        if in_junk and not (sender.person and is_known(tx, sender.person)):
            return sender.answers_prompt
        return _has_business(tx, sender, heading, body)
    except TooBig:
        return bool(sender.thread)
    except DBAPIError:
        raise
    except Exception:
        log.exception("A message could not be read to see whether it is the league's")
        return bool(is_coach)  # then it is set aside, and they are told


def is_to_the_league_alone(tx: Transaction, heading: Heading) -> bool:
    """Whether it is addressed to the league, at an address that isn't the commissioner's too."""
    us, commissioner = tx.settings.address, tx.settings.commissioner
    if us == without_tag(us) and mailbox_of(us) == mailbox_of(commissioner):
        return False
    if us in heading.recipients or us != without_tag(us):
        return us in heading.recipients
    return mailbox_of(us) in (mailbox_of(without_tag(one)) for one in heading.recipients)


def is_coachs_list_mail(tx: Transaction, heading: Heading, raw: bytes) -> bool:
    """Whether it came through a list, but has a coach's good token, and orders or a CONFIRM."""
    if heading.robot != "list" or tokens.is_ours(heading.message_id):
        return False
    sender = identify(tx, heading)
    if not (sender.person and sender.thread):
        return False
    try:
        asked = _commands_in(tx, sender, heading, read_body(raw))
    except TooBig:
        return False
    if sender.answers_prompt and asked.has("CONFIRM"):
        return True
    return any(_has_orders(coach, asked) for coach in memberships(tx, sender.person))


def _has_business(tx: Transaction, sender: Sender, heading: Heading, body: Body) -> bool:
    asked = _commands_in(tx, sender, heading, body)
    is_about_us = any(mail.kind == SIGN_UP_TEXT for mail in sender.cited) or sender.thread
    if sender.has_key or sender.answers_prompt or any(c.is_plainly_meant for c in asked.calls):
        return True
    is_known_slip = asked.hints and sender.person and is_known(tx, sender.person)
    if (is_about_us or is_known_slip) and is_to_the_league_alone(tx, heading):
        return True
    if sender.person and any(_has_orders(one, asked) for one in memberships(tx, sender.person)):
        return True
    games = {game_of(league.season) for league in leagues_known_to(tx, sender.person)}
    is_addressed = is_about_us or is_to_the_league_alone(tx, heading)
    return any(reads_as_play(game, asked.rest, faultless=not is_addressed) for game in games)


def _commands_in(tx: Transaction, sender: Sender, heading: Heading, body: Body) -> Asked:
    return read_commands(
        with_subject(body.lines, heading.subject),
        slugs_known_to(tx, sender.person),
        commissioner=bool(sender.person and is_commissioner(tx, sender.person)),
    )


def _has_orders(coach: Coach, asked: Asked) -> bool:
    game = game_of(coach.league.season)
    rosters = (game.load_roster(entrant.roster) for entrant in coach.entrants[:1])
    return game.read_orders(asked.rest, None).found or any(
        game.read_roster_changes(asked.rest, roster).found for roster in rosters
    )
