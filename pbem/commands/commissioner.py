"""The commissioner's commands. Each calls the same code as its twin on the command line."""

import json
import re
from collections.abc import Sequence
from functools import partial

from pbem.commands.context import Context
from pbem.commands.registry import Effect, command
from pbem.engine.reading import Line
from pbem.league.options import FIXED_AT_PLAYOFFS, option_key
from pbem.letters import export
from pbem.seasons import deadlines, erasure, handovers, importing, membership, rounds, rulings
from pbem.seasons import lifecycle as seasons
from pbem.seasons.leagues import find_league
from pbem.templating.letters import Attachment, note

ruling = partial(command, for_commissioner=True, capitals=True)

_GAME = r"(?:game (?P<game>\d{1,2}) )?"


@ruling("CREATE", Effect.CHANGES, r"(?P<slug>\S+) (?P<game>[\w-]+)(?: (?P<preset>[\w-]+))?")
def create(context: Context, slug: str, game: str, preset: str | None) -> None:
    """CREATE name game [preset]

    Opens a new league for sign-up.
    """
    _show(context, seasons.create_league(context.tx, slug, game, {}, preset))
    context.chosen_league = find_league(context.tx, slug)


@ruling("SET", Effect.CHANGES, r"(?P<key>[\w-]+)(?: ?[=:] ?| to | )(?P<value>.+)")
def set_(context: Context, key: str, value: str) -> None:
    """SET option value

    Changes one of the options that RULES lists, as in SET reminder_hours 48.
    """
    context.needs_confirm |= context.league.season.started and option_key(key) in FIXED_AT_PLAYOFFS
    _show(context, seasons.set_options(context.tx, context.league, {key: value}))


@ruling("INVITE", Effect.GRAVE, r"(?P<addresses>.*@.*)")
def invite(context: Context, addresses: str) -> None:
    """INVITE address [address...]

    Mails an invitation, which also admits them to a league that is by invitation.
    """
    _done(
        context,
        membership.invite(context.tx, context.league, re.findall(r"[^\s,;]*@[^\s,;]*", addresses)),
    )


@ruling("IMPORT", Effect.GRAVE, takes="rest")
def import_(context: Context, text: Sequence[Line]) -> None:
    """IMPORT

    Signs up everyone in the CSV that is attached, or pasted below it.
    """
    _show(context, importing.import_coaches(context.tx, context.league, text))


@ruling("FILL", Effect.GRAVE, r"(?:(?:to )?(?P<size>\d{1,4}))?")
def fill(context: Context, size: str | None) -> None:
    """FILL [8]

    Adds computer coaches until the league has that many places taken, or reaches its limit.
    """
    _done(context, membership.fill_places(context.tx, context.league, _number(size)))


@ruling("START", Effect.GRAVE)
def start(context: Context) -> None:
    """START

    Closes sign-up, draws the schedule and asks everyone for orders.
    """
    _done(context, seasons.start_season(context.tx, context.league))


@ruling("EXTEND", Effect.CHANGES, r"(?P<until>.*\d.*)")
def extend(context: Context, until: str) -> None:
    """EXTEND 2 days
    EXTEND sun 20:00

    Moves the open round's deadline, and tells the league. A date such as 2027-01-24 20:00 can
    also bring it forward.
    """
    _show(context, deadlines.extend(context.tx, context.league, until))


@ruling("PAUSE", Effect.CHANGES)
def pause(context: Context) -> None:
    """PAUSE

    Stops the deadlines until RESUME, and tells the league.
    """
    _done(context, deadlines.pause(context.tx, context.league))


@ruling("RESUME", Effect.CHANGES)
def resume(context: Context) -> None:
    """RESUME

    Ends a pause, and tells the league its deadline.
    """
    _show(context, deadlines.resume(context.tx, context.league))


@ruling("DRYRUN", Effect.CHANGES)
def dry_run(context: Context) -> None:
    """DRYRUN

    Tries the open round and reports any problem. It shows no result.
    """
    _done(context, rulings.dry_run(context.tx, context.league))


@ruling("RUN PLAY", Effect.GRAVE, r"(?:round )?(?P<number>\d{1,4})", comes_last=True)
def run(context: Context, number: str) -> None:
    """RUN ROUND 3

    Plays that round now, if it is the open one. This uses up its deadline.
    """
    _done(context, rounds.play_round(context.tx, context.league, int(number)))


@ruling("UNDO", Effect.GRAVE, r"(?P<reason>.+)")
def undo(context: Context, reason: str) -> None:
    """UNDO reason

    Takes the latest round back, gives it a new deadline, and tells the league why.
    """
    _show(context, rulings.undo_round(context.tx, context.league, reason))


@ruling("CORRECT", Effect.GRAVE, r"(?P<name>.+)", takes="rest")
def correct(context: Context, name: str, text: Sequence[Line]) -> None:
    """CORRECT name

    Corrects their orders for a round that was taken back. Put the orders under this line.
    """
    _done(context, rulings.correct_orders(context.tx, context.league, name, text))


@ruling("REPLAY", Effect.GRAVE, _GAME + r"(?P<name>.+)", takes="rest", comes_last=True)
def replay(context: Context, game: str | None, name: str, text: Sequence[Line]) -> None:
    """REPLAY [GAME 1] name

    Replays their match of the latest round, and any that depended on it. Put the corrected
    orders under this line.
    """
    _done(context, rulings.replay_match(context.tx, context.league, name, _number(game), text))


@ruling(
    "FORFEIT",
    Effect.GRAVE,
    r"round (?P<number>\d{1,4}) " + _GAME + r"(?P<name>.+)",
    comes_last=True,
)
def forfeit(context: Context, number: str, game: str | None, name: str) -> None:
    """FORFEIT ROUND 3 [GAME 1] name

    They lose that game, or all their games, of the open round or the latest one played.
    """
    _done(
        context, rulings.award_forfeit(context.tx, context.league, name, int(number), _number(game))
    )


@ruling("RENAME", Effect.GRAVE, r"(?P<name>.+?) (?:(?-i:TO)|to(?!.* (?-i:TO) )) (?P<new_name>.+)")
def rename(context: Context, name: str, new_name: str) -> None:
    """RENAME name TO new name

    Renames a team or a wrestler.
    """
    _done(context, handovers.rename(context.tx, context.league, name, new_name))


@ruling("ADDRESS", Effect.GRAVE, r"(?P<name>.+) to (?P<address>\S+@\S+)")
def address_(context: Context, name: str, address: str) -> None:
    """ADDRESS name TO address

    Changes their coach's address, and sends a new key there.
    """
    _done(context, handovers.change_address(context.tx, context.league, name, address))


@ruling("REPLACE", Effect.GRAVE, r"(?P<name>.+) with (?P<address>\S+@\S+)")
def replace(context: Context, name: str, address: str) -> None:
    """REPLACE name WITH address

    Gives a team or a wrestler to a new coach.
    """
    _done(context, handovers.replace_coach(context.tx, context.league, name, address))


@ruling("REMOVE", Effect.GRAVE, r"(?P<name>.+)")
def remove(context: Context, name: str) -> None:
    """REMOVE name

    Takes a team or a wrestler from its coach or, given an address, all of that coach's. In
    mid-season a computer coach takes over.
    """
    _done(context, handovers.remove(context.tx, context.league, name))


@ruling("NEWSEASON", Effect.GRAVE, r"(?P<fresh>a?fresh)?")
def new_season(context: Context, fresh: str | None) -> None:
    """NEWSEASON [FRESH]

    Opens the next season. Everyone stays on, as they are or, with FRESH, as they signed up.
    """
    _done(context, seasons.new_season(context.tx, context.league, fresh=bool(fresh)))


@ruling("ERASE", Effect.GRAVE, r"(?P<address>\S+@\S+)")
def erase(context: Context, address: str) -> None:
    """ERASE address

    Erases a person's addresses, mail and press for good, in every league. Results stay.
    """
    _done(context, erasure.erase(context.tx, address))


@ruling("EXPORT", Effect.SHOWS)
def export_(context: Context) -> None:
    """EXPORT

    Sends this season's public record as JSON and CSV files.
    """
    season, slug = context.league.season, context.league.slug
    record = export.export_season(context.tx, season)
    context.answer.attachments += [
        Attachment(f"{slug}.json", "plain", json.dumps(record, indent=1)),
        *(
            Attachment(f"{slug}-{part}.csv", "csv", export.as_csv(record, part))
            for part in export.CSV_PARTS
        ),
    ]
    context.say("The league's record", "The record is attached.")


def _done(context: Context, news: str) -> None:
    """Reports what was done, but not before CONFIRM, since it may tell a result."""
    context.report(news)


def _show(context: Context, news: str) -> None:
    """Reports what was done, and before CONFIRM what would be."""
    context.report(news)
    context.preview.append(note(f"The outcome would be: {news}"))


def _number(digits: str | None) -> int | None:
    return None if digits is None else int(digits)
