"""A finished season's record, for a coach to check."""

import json

from pbem.engine.refusal import Refusal
from pbem.reports.letters import Attachment, section
from pbem.service.dialogue.registry import Effect, command
from pbem.service.dialogue.talk import Talk
from pbem.service.play.leagues import find_season
from pbem.service.showing.export import export_season, file_name


@command("VERIFY", Effect.SHOWS, r"(?:season (?P<number>\d{1,4}))?")
def verify(talk: Talk, number: str | None) -> None:
    """VERIFY [SEASON 1]

    Sends the record of a finished season, from which anyone can check every roll of its dice.
    """
    finished = [one for one in talk.league.seasons if one.finished]
    season = find_season(talk.league, int(number or max(len(finished), 1)))
    if not season.finished:
        raise Refusal(f"Season {season.number} is not over, so its record is still secret.")
    if not season.seals:
        raise Refusal(f"Season {season.number} started before records were kept, and has none.")
    record = json.dumps(export_season(talk.desk, season), indent=1)
    talk.answer.attachments.append(Attachment(file_name(season), "plain", record))
    talk.show(f"The record of season {season.number}", section("record", file=file_name(season)))
