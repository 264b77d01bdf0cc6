"""A played match: its story, how it swung, its box score and its full log."""

from collections import defaultdict

from pbem.engine.events import PLAY
from pbem.engine.reading import counted
from pbem.engine.tables import Table
from pbem.service.showing.match_views import box_score, commentator_for, full_log, swing
from pbem.service.showing.present_names import events_of
from pbem.service.site.almanac import Almanac
from pbem.service.site.pages import Link, Page
from pbem.store.rounds import Match


def match_page(almanac: Almanac, match: Match) -> Page:
    assert match.outcome
    round_, length, entrants = match.round, match.outcome.length, match.fixture.entrants
    commentator, events = commentator_for(almanac.desk, round_), events_of(match)
    story = commentator.story(events)
    aftermath = defaultdict(list)
    for event in events:
        if event["topic"] != PLAY:
            aftermath[event["topic"].capitalize()].append(commentator.say(event))
    page = almanac.page(
        "match",
        almanac.link_to_match(match).text,
        round=Link(round_.name, f"{almanac.path}schedule.html#round-{round_.number}"),
        scoreline=almanac.scoreline(match),
        length=counted(length, almanac.game.length_noun) if length else "",
        story=story,
        aftermath=dict(aftermath),
        swing=swing(match),
        box_score=list(map(_unindented, box_score(match))),
        side_names=[] if all(map(almanac.is_solo, entrants)) else almanac.paths_by_name,
        paths=dict(
            almanac.link_to_performer(line["entrant"], line["performer"])
            for line in match.stat_lines
        )
        | almanac.paths_by_name,
        log=full_log(almanac.desk, match),
    )
    almanac.desk.session.expire(match, ["events", "inputs"])  # or a whole site would hold them all
    return page


def _unindented(box: Table) -> Table:
    """A mail sets players apart from their side with a dash, and a page does so with type."""
    rows = [[str(name).removeprefix("- "), *numbers] for name, *numbers in box.rows]
    return Table("Box score", ["Name", *box.columns[1:]], rows, box.note)
