"""The order form. What is sent in it goes the way of a proved mail that holds only orders."""

import json
import re
from dataclasses import replace
from datetime import datetime
from hashlib import sha256

from sqlalchemy import func, select

from pbem.engine.reading import Line, lines_of, listed
from pbem.reports.guide import guide_to
from pbem.reports.letters import Letter, note
from pbem.reports.wording import when
from pbem.service.dialogue.changes import make_changes
from pbem.service.dialogue.grammar import Asked, read_commands
from pbem.service.dialogue.talk import Answer, Request, Talk
from pbem.service.identity import without_keys
from pbem.service.mail_kinds import RECEIPT
from pbem.service.mailroom.answers import answer_within_cap, send_late_receipt
from pbem.service.office import Desk
from pbem.service.play.attendance import note_presence
from pbem.service.play.leagues import game_of
from pbem.service.play.orders import described_orders, standing_orders
from pbem.service.post import zone_of
from pbem.service.showing import views
from pbem.service.showing.match_views import round_heading
from pbem.service.site.almanac import Almanac
from pbem.service.site.pages import Page
from pbem.store.leagues import Coach
from pbem.store.mail import Inbound

LONGEST_ORDERS = 20_000  # characters

_NO_ORDERS = "There are no orders in this. Write lines like those of the example below."
_TOO_LONG = f"This is too long. Orders can have {LONGEST_ORDERS:,} characters."
_STALE = (
    "Your roster has changed since this form was shown, perhaps by these very lines. "
    "Look at it below, and send again what you still want."
)


def order_form(desk: Desk, coach: Coach, **outcome: object) -> Page:
    season = coach.league.season
    almanac, round_ = Almanac(desk, season), season.open_round
    theirs = {entrant.id for entrant in coach.entrants}
    fixtures = [match.fixture for match in round_.matches] if round_ else []
    is_due = round_ and round_.takes(desk.now) and not coach.league.paused
    due = round_ and when(round_.deadline, zone_of(coach.person, coach.league), desk.now)
    page = almanac.page(
        "orders",
        "Your orders",
        names=listed(entrant.name for entrant in coach.entrants),
        stage=f"{round_heading(round_)}: due by {due}." if round_ and is_due else almanac.stage,
        upcoming=almanac.fixtures(one for one in fixtures if theirs.intersection(one.entrants)),
        text=_standing_text(desk, coach),
        longest=LONGEST_ORDERS,
        rosters=_rosters_stamp(coach),
        is_absent=coach.is_absent,
        in_force={entrant.name: described_orders(desk, entrant) for entrant in coach.entrants},
        example=guide_to(almanac.game).orders,
        sheets=views.sheets(coach),
        faults=None,
        receipt=None,
        notes=[],
    )
    return replace(page, facts={**page.facts, **outcome})


def send_orders(
    desk: Desk, coach: Coach, text: str, rosters: str, arrived_at: datetime, *, keep: bool
) -> Page:
    """Without `keep` they are only checked. Orders that aren't kept stay in the form as typed.

    `rosters` is the form's stamp of them, so that a form sent twice spends no points twice.
    """
    if len(text) > LONGEST_ORDERS:
        return order_form(desk, coach, text=text, faults=_one_fault(_TOO_LONG))
    lines, before = without_keys(lines_of(text)), _rosters_stamp(coach)
    with desk.session.begin_nested() as savepoint:
        answer = _answer_to(desk, coach, lines, arrived_at)
        is_stale = before not in (rosters, _rosters_stamp(coach))
        if is_stale or not keep:
            savepoint.rollback()
    said = {part.template: part.facts for part in answer.sections}
    notes = _on_commands(lines)
    if is_stale or "receipt" not in said:
        faults = said.get("faults") or _one_fault(_STALE if is_stale else _NO_ORDERS)
        return order_form(desk, coach, text=text, faults=faults, notes=notes)
    if not keep:
        return order_form(desk, coach, text=text, receipt=said["receipt"], kept=False, notes=notes)
    notes += _mail_receipt(desk, coach, answer)
    return order_form(desk, coach, receipt=said["receipt"], kept=True, notes=notes)


def _answer_to(desk: Desk, coach: Coach, lines: tuple[Line, ...], arrived_at: datetime) -> Answer:
    after_all_mail = desk.session.scalar(select(func.max(Inbound.id))) or 0
    request = Request(lines, arrived_at, after_all_mail, proved=True)
    talk = Talk(desk, coach.person, request, coach.league)
    make_changes(talk, Asked(rest=list(lines)))
    return talk.answer


def _mail_receipt(desk: Desk, coach: Coach, answer: Answer) -> list[str]:
    """Returns what the page should say about it."""
    news = note_presence(desk, coach, desk.now)
    sections = [*answer.sections, note(*news, "These orders were sent on the web site.")]
    if answer_within_cap(
        desk, Letter(RECEIPT, answer.subject, sections), coach.person, coach.league
    ):
        return [*news, "A receipt is on its way by mail."]
    send_late_receipt(desk, coach)
    return [*news, "You have had all of this hour's mail, so your receipt will come later."]


def _rosters_stamp(coach: Coach) -> str:
    rosters = json.dumps([entrant.roster for entrant in coach.entrants], sort_keys=True)
    return sha256(rosters.encode()).hexdigest()[:16]


def _standing_text(desk: Desk, coach: Coach) -> str:
    game = game_of(coach.league.season)
    written = {one.name: game.write_orders(standing_orders(desk, one)) for one in coach.entrants}
    if len(written) == 1:
        return "".join(written.values())
    return "\n\n".join(f"FOR {_as_heading(name)}\n{text}" for name, text in written.items())


def _as_heading(name: str) -> str:
    """Without what would end a FOR line early. Names are compared by their letters alone."""
    return re.sub(r"WHEN|ALWAYS|AGAINST|[:=]", lambda found: found[0].strip(":=").title(), name)


def _on_commands(lines: tuple[Line, ...]) -> list[str]:
    calls = read_commands(lines, [], commissioner=False).calls
    words = dict.fromkeys(call.command.keyword for call in calls if call.is_plainly_meant)
    return [f"This form takes only orders. Send {listed(words)} by mail."] if words else []


def _one_fault(message: str) -> dict[str, object]:
    return {"faults": [{"line": None, "text": None, "message": message}], "unlisted": 0}
