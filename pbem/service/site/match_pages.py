"""A played match: its story, how it swung, its box score and its full log."""

from collections import defaultdict
from collections.abc import Sequence

from pbem.engine.events import PLAY, Record
from pbem.engine.reading import counted
from pbem.reports.commentary import Commentator
from pbem.service.showing.match_views import (
    box_rows,
    commentator_for,
    full_log,
    round_name,
    swing,
    with_entrant,
)
from pbem.service.showing.present_names import events_of
from pbem.service.site.almanac import Almanac
from pbem.service.site.pages import Link, Page
from pbem.store.rounds import Match, Round


def match_page(almanac: Almanac, match: Match) -> Page:
    assert match.outcome
    round_, length, events = match.round, match.outcome.length, events_of(match)
    page = almanac.page(
        "match",
        almanac.link_to_match(match).text,
        round=Link(round_name(match), f"{almanac.path}schedule.html#round-{round_.number}"),
        scoreline=almanac.scoreline(match),
        length=counted(length, almanac.game.length_noun) if length else "",
        story=commentator_for(almanac.desk, round_).story(events),
        aftermath=_aftermath(almanac, round_, events),
        swing=swing(match),
        stats=list(almanac.game.stats.values()),
        box_score=_box_score(almanac, match),
        log=full_log(almanac.desk, match),
    )
    almanac.desk.session.expire(match, ["events", "inputs"])  # or a whole site would hold them all
    return page


def _aftermath(almanac: Almanac, round_: Round, events: Sequence[Record]) -> dict[str, list[str]]:
    """Returns the lines by topic.

    A commentator never repeats itself, so each entrant has its own: two may have the same news.
    """
    commentator_of = defaultdict[str, Commentator](lambda: commentator_for(almanac.desk, round_))
    lines = defaultdict(list)
    for event in events:
        if event["topic"] != PLAY and (words := commentator_of[event["entrant"]].say(event)):
            lines[event["topic"].capitalize()].append(with_entrant(words, event, almanac.season))
    return dict(lines)


def _box_score(almanac: Almanac, match: Match) -> list[dict[str, object]]:
    rows = box_rows(match)
    has_players = any(row.player for row in rows)
    return [
        {
            "who": almanac.link_to_performer(row.entrant, row.player)
            if row.player
            else almanac.link_to(row.entrant),
            "is_total": has_players and not row.player,
            "numbers": row.numbers,
        }
        for row in rows
    ]
