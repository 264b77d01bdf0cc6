"""The commissioner's commands. Each calls the same code as its twin on the command line."""

import json
import re
from collections.abc import Sequence
from functools import partial

from pbem.engine.reading import Line
from pbem.league.options import FIXED_AT_PLAYOFFS, option_key
from pbem.reports.letters import Attachment, note
from pbem.service.dialogue.registry import Effect, command
from pbem.service.dialogue.talk import Talk
from pbem.service.installation import erasure
from pbem.service.play import deadlines, handovers, importing, membership, rounds, rulings, seasons
from pbem.service.play.leagues import find_league
from pbem.service.showing import export

ruling = partial(command, for_commissioner=True, capitals=True)

_GAME = r"(?:game (?P<game>\d{1,2}) )?"


@ruling("CREATE", Effect.CHANGES, r"(?P<slug>\S+) (?P<game>[\w-]+)(?: (?P<preset>[\w-]+))?")
def create(talk: Talk, slug: str, game: str, preset: str | None) -> None:
    """CREATE name game [preset]

    Opens a new league for sign-up.
    """
    _show(talk, seasons.create_league(talk.desk, slug, game, {}, preset))
    talk.chosen_league = find_league(talk.desk, slug)


@ruling("SET", Effect.CHANGES, r"(?P<key>[\w-]+)(?: ?[=:] ?| to | )(?P<value>.+)")
def set_(talk: Talk, key: str, value: str) -> None:
    """SET option value

    Changes one of the options that RULES lists, as in SET reminder_hours 48.
    """
    talk.needs_confirm |= talk.league.season.started and option_key(key) in FIXED_AT_PLAYOFFS
    _show(talk, seasons.set_options(talk.desk, talk.league, {key: value}))


@ruling("INVITE", Effect.GRAVE, r"(?P<addresses>.*@.*)")
def invite(talk: Talk, addresses: str) -> None:
    """INVITE address [address...]

    Mails an invitation, which also admits them to a league that is by invitation.
    """
    _done(
        talk, membership.invite(talk.desk, talk.league, re.findall(r"[^\s,;]*@[^\s,;]*", addresses))
    )


@ruling("IMPORT", Effect.GRAVE, takes="rest")
def import_(talk: Talk, text: Sequence[Line]) -> None:
    """IMPORT

    Signs up everyone in the CSV that is attached, or pasted below it.
    """
    _show(talk, importing.import_coaches(talk.desk, talk.league, text))


@ruling("FILL", Effect.GRAVE, r"(?:(?:to )?(?P<size>\d{1,4}))?")
def fill(talk: Talk, size: str | None) -> None:
    """FILL [8]

    Adds computer coaches until the league has that many places taken, or reaches its limit.
    """
    _done(talk, membership.fill_places(talk.desk, talk.league, _number(size)))


@ruling("START", Effect.GRAVE)
def start(talk: Talk) -> None:
    """START

    Closes sign-up, draws the schedule and asks everyone for orders.
    """
    _done(talk, seasons.start_season(talk.desk, talk.league))


@ruling("EXTEND", Effect.CHANGES, r"(?P<until>.*\d.*)")
def extend(talk: Talk, until: str) -> None:
    """EXTEND 2 days
    EXTEND sun 20:00

    Moves the open round's deadline, and tells the league. A date such as 2027-01-24 20:00 can
    also bring it forward.
    """
    _show(talk, deadlines.extend(talk.desk, talk.league, until))


@ruling("PAUSE", Effect.CHANGES)
def pause(talk: Talk) -> None:
    """PAUSE

    Stops the deadlines until RESUME, and tells the league.
    """
    _done(talk, deadlines.pause(talk.desk, talk.league))


@ruling("RESUME", Effect.CHANGES)
def resume(talk: Talk) -> None:
    """RESUME

    Ends a pause, and tells the league its deadline.
    """
    _show(talk, deadlines.resume(talk.desk, talk.league))


@ruling("DRYRUN", Effect.CHANGES)
def dry_run(talk: Talk) -> None:
    """DRYRUN

    Tries the open round and reports any problem. It shows no result.
    """
    _done(talk, rulings.dry_run(talk.desk, talk.league))


@ruling("RUN PLAY", Effect.GRAVE, r"(?:round )?(?P<number>\d{1,4})", comes_last=True)
def run(talk: Talk, number: str) -> None:
    """RUN ROUND 3

    Plays that round now, if it is the open one. This uses up its deadline.
    """
    _done(talk, rounds.play_round(talk.desk, talk.league, int(number)))


@ruling("UNDO", Effect.GRAVE, r"(?P<reason>.+)")
def undo(talk: Talk, reason: str) -> None:
    """UNDO reason

    Takes the latest round back, gives it a new deadline, and tells the league why.
    """
    _show(talk, rulings.undo_round(talk.desk, talk.league, reason))


@ruling("CORRECT", Effect.GRAVE, r"(?P<name>.+)", takes="rest")
def correct(talk: Talk, name: str, text: Sequence[Line]) -> None:
    """CORRECT name

    Corrects their orders for a round that was taken back. Put the orders under this line.
    """
    _done(talk, rulings.correct_orders(talk.desk, talk.league, name, text))


@ruling("REPLAY", Effect.GRAVE, _GAME + r"(?P<name>.+)", takes="rest", comes_last=True)
def replay(talk: Talk, game: str | None, name: str, text: Sequence[Line]) -> None:
    """REPLAY [GAME 1] name

    Replays their match of the latest round, and any that depended on it. Put the corrected
    orders under this line.
    """
    _done(talk, rulings.replay_match(talk.desk, talk.league, name, _number(game), text))


@ruling(
    "FORFEIT",
    Effect.GRAVE,
    r"round (?P<number>\d{1,4}) " + _GAME + r"(?P<name>.+)",
    comes_last=True,
)
def forfeit(talk: Talk, number: str, game: str | None, name: str) -> None:
    """FORFEIT ROUND 3 [GAME 1] name

    They lose that game, or all their games, of the open round or the latest one played.
    """
    _done(talk, rulings.award_forfeit(talk.desk, talk.league, name, int(number), _number(game)))


@ruling("RENAME", Effect.GRAVE, r"(?P<name>.+?) (?:(?-i:TO)|to(?!.* (?-i:TO) )) (?P<new_name>.+)")
def rename(talk: Talk, name: str, new_name: str) -> None:
    """RENAME name TO new name

    Renames a team or a wrestler.
    """
    _done(talk, handovers.rename(talk.desk, talk.league, name, new_name))


@ruling("ADDRESS", Effect.GRAVE, r"(?P<name>.+) to (?P<address>\S+@\S+)")
def address_(talk: Talk, name: str, address: str) -> None:
    """ADDRESS name TO address

    Changes their coach's address, and sends a new key there.
    """
    _done(talk, handovers.change_address(talk.desk, talk.league, name, address))


@ruling("REPLACE", Effect.GRAVE, r"(?P<name>.+) with (?P<address>\S+@\S+)")
def replace(talk: Talk, name: str, address: str) -> None:
    """REPLACE name WITH address

    Gives a team or a wrestler to a new coach.
    """
    _done(talk, handovers.replace_coach(talk.desk, talk.league, name, address))


@ruling("REMOVE", Effect.GRAVE, r"(?P<name>.+)")
def remove(talk: Talk, name: str) -> None:
    """REMOVE name

    Takes a team or a wrestler from its coach or, given an address, all of that coach's. In
    mid-season a computer coach takes over.
    """
    _done(talk, handovers.remove(talk.desk, talk.league, name))


@ruling("NEWSEASON", Effect.GRAVE, r"(?P<fresh>a?fresh)?")
def new_season(talk: Talk, fresh: str | None) -> None:
    """NEWSEASON [FRESH]

    Opens the next season. Everyone stays on, as they are or, with FRESH, as they signed up.
    """
    _done(talk, seasons.new_season(talk.desk, talk.league, fresh=bool(fresh)))


@ruling("ERASE", Effect.GRAVE, r"(?P<address>\S+@\S+)")
def erase(talk: Talk, address: str) -> None:
    """ERASE address

    Erases a person's addresses, mail and press for good, in every league. Results stay.
    """
    _done(talk, erasure.erase(talk.desk, address))


@ruling("EXPORT", Effect.SHOWS)
def export_(talk: Talk) -> None:
    """EXPORT

    Sends this season's public record as JSON and CSV files.
    """
    season, slug = talk.league.season, talk.league.slug
    record = export.export_season(talk.desk, season)
    talk.answer.attachments += [
        Attachment(f"{slug}.json", "plain", json.dumps(record, indent=1)),
        *(
            Attachment(f"{slug}-{part}.csv", "csv", export.as_csv(record, part))
            for part in export.CSV_PARTS
        ),
    ]
    talk.say("The league's record", "The record is attached.")


def _done(talk: Talk, news: str) -> None:
    """Reports what was done, but not before CONFIRM, since it may tell a result."""
    talk.report(news)


def _show(talk: Talk, news: str) -> None:
    """Reports what was done, and before CONFIRM what would be."""
    talk.report(news)
    talk.preview.append(note(f"The outcome would be: {news}"))


def _number(digits: str | None) -> int | None:
    return None if digits is None else int(digits)
