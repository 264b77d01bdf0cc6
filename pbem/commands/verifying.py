"""A finished season's record, for a coach to check."""

import json

from pbem.commands.context import Context
from pbem.commands.registry import Effect, command
from pbem.engine.refusal import Refusal
from pbem.letters.export import export_season, file_name
from pbem.seasons.leagues import find_season
from pbem.templating.letters import Attachment, section


@command("VERIFY", Effect.SHOWS, r"(?:season (?P<number>\d{1,4}))?")
def verify(context: Context, number: str | None) -> None:
    """VERIFY [SEASON 1]

    Sends the record of a finished season, from which anyone can check every roll of its dice.
    """
    finished = [one for one in context.league.seasons if one.finished]
    season = find_season(context.league, int(number or max(len(finished), 1)))
    if not season.finished:
        raise Refusal(f"Season {season.number} is not over, so its record is still secret.")
    if not season.seals:
        raise Refusal(f"Season {season.number} started before records were kept, and has none.")
    record = json.dumps(export_season(context.tx, season), indent=1)
    context.answer.attachments.append(Attachment(file_name(season), "plain", record))
    context.show(f"The record of season {season.number}", section("record", file=file_name(season)))
