"""The order form. What is sent in it goes the way of a proved mail that holds only orders."""

import json
import re
from dataclasses import replace
from datetime import datetime
from hashlib import sha256

from sqlalchemy import func, select

from pbem.commands.context import Answer, Context, Request
from pbem.engine.reading import Line, lines_of, listed
from pbem.inbox.answer_limits import answer_within_cap, send_late_receipt
from pbem.inbox.changes import make_changes
from pbem.inbox.grammar import Asked, read_commands
from pbem.inbox.identity import without_keys
from pbem.installation.transactions import Transaction
from pbem.letters import views
from pbem.letters.match_views import round_heading
from pbem.outbox.kinds import RECEIPT
from pbem.outbox.queue import zone_of
from pbem.seasons.attendance import note_presence
from pbem.seasons.leagues import game_of
from pbem.seasons.orders import described_orders, standing_orders
from pbem.store.leagues import Coach
from pbem.store.mail import Inbound
from pbem.templating.guide import guide_to
from pbem.templating.letters import Letter, note
from pbem.templating.wording import when
from pbem.web.pages.season_record import SeasonRecord
from pbem.web.pages.tree import Page

LONGEST_ORDERS = 20_000  # characters

_NO_ORDERS = "There are no orders in this. Write lines like those of the example below."
_TOO_LONG = f"This is too long. Orders can have {LONGEST_ORDERS:,} characters."
_STALE = (
    "Your roster has changed since this form was shown, perhaps by these very lines. "
    "Look at it below, and send again what you still want."
)


def order_form(tx: Transaction, coach: Coach, **outcome: object) -> Page:
    season = coach.league.season
    record, round_ = SeasonRecord(tx, season), season.open_round
    theirs = {entrant.id for entrant in coach.entrants}
    fixtures = [match.fixture for match in round_.matches] if round_ else []
    is_due = round_ and round_.takes(tx.now) and not coach.league.paused
    due = round_ and when(round_.deadline, zone_of(coach.person, coach.league), tx.now)
    page = record.page(
        "orders",
        "Your orders",
        names=listed(entrant.name for entrant in coach.entrants),
        stage=f"{round_heading(round_)}: due by {due}." if round_ and is_due else record.stage,
        upcoming=record.fixtures(one for one in fixtures if theirs.intersection(one.entrants)),
        text=_standing_text(tx, coach),
        longest=LONGEST_ORDERS,
        rosters=_rosters_stamp(coach),
        is_absent=coach.is_absent,
        in_force={entrant.name: described_orders(tx, entrant) for entrant in coach.entrants},
        example=guide_to(record.game).orders,
        sheets=views.sheets(coach),
        faults=None,
        receipt=None,
        notes=[],
    )
    return replace(page, facts={**page.facts, **outcome})


def send_orders(
    tx: Transaction, coach: Coach, text: str, rosters: str, arrived_at: datetime, *, keep: bool
) -> Page:
    """Without `keep` they are only checked. Orders that aren't kept stay in the form as typed.

    `rosters` is the form's stamp of them, so that a form sent twice spends no points twice.
    """
    if len(text) > LONGEST_ORDERS:
        return order_form(tx, coach, text=text, faults=_one_fault(_TOO_LONG))
    lines, before = without_keys(lines_of(text)), _rosters_stamp(coach)
    with tx.session.begin_nested() as savepoint:
        answer = _answer_to(tx, coach, lines, arrived_at)
        is_stale = before not in (rosters, _rosters_stamp(coach))
        if is_stale or not keep:
            savepoint.rollback()
    said = {part.template: part.facts for part in answer.sections}
    notes = _on_commands(lines)
    if is_stale or "receipt" not in said:
        faults = said.get("faults") or _one_fault(_STALE if is_stale else _NO_ORDERS)
        return order_form(tx, coach, text=text, faults=faults, notes=notes)
    if not keep:
        return order_form(tx, coach, text=text, receipt=said["receipt"], kept=False, notes=notes)
    notes += _mail_receipt(tx, coach, answer)
    return order_form(tx, coach, receipt=said["receipt"], kept=True, notes=notes)


def _answer_to(
    tx: Transaction, coach: Coach, lines: tuple[Line, ...], arrived_at: datetime
) -> Answer:
    after_all_mail = tx.session.scalar(select(func.max(Inbound.id))) or 0
    request = Request(lines, arrived_at, after_all_mail, proved=True)
    context = Context(tx, coach.person, request, coach.league)
    make_changes(context, Asked(rest=list(lines)))
    return context.answer


def _mail_receipt(tx: Transaction, coach: Coach, answer: Answer) -> list[str]:
    """Returns what the page should say about it."""
    news = note_presence(tx, coach, tx.now)
    sections = [*answer.sections, note(*news, "These orders were sent on the web site.")]
    if answer_within_cap(tx, Letter(RECEIPT, answer.subject, sections), coach.person, coach.league):
        return [*news, "A receipt is on its way by mail."]
    send_late_receipt(tx, coach)
    return [*news, "You have had all of this hour's mail, so your receipt will come later."]


def _rosters_stamp(coach: Coach) -> str:
    rosters = json.dumps([entrant.roster for entrant in coach.entrants], sort_keys=True)
    return sha256(rosters.encode()).hexdigest()[:16]


def _standing_text(tx: Transaction, coach: Coach) -> str:
    game = game_of(coach.league.season)
    written = {one.name: game.write_orders(standing_orders(tx, one)) for one in coach.entrants}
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
