"""Makes all the changes that a mail asks for, or none: a faulty mail changes nothing.

A request that must be confirmed is rehearsed in the same way, so that its prompt is true.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Literal

from pbem.commands.context import Answer, Context, Faults
from pbem.commands.registry import Effect
from pbem.engine.reading import Line, Problem, clip
from pbem.engine.refusal import Refusal
from pbem.inbox.grammar import Asked, Call
from pbem.inbox.receipts import Receipt, receipt_section, take_orders
from pbem.inbox.understanding import has_orders, understand
from pbem.letters import views
from pbem.seasons.membership import coach_in
from pbem.store.leagues import Coach, League
from pbem.store.mail import Hold
from pbem.templating.letters import note, section

MOST_FAULTS_LISTED = 40


def make_changes(context: Context, asked: Asked | None = None) -> None:
    asked = asked or understand(context)
    calls = [call for call in asked.calls if call.command.effect in (Effect.CHANGES, Effect.GRAVE)]
    with_orders = has_orders(context, asked.rest)
    if not calls and not with_orders:
        return
    if calls and _has_moved_on(context):
        context.say(
            "Not done", "The league has moved on since you asked for that. Please ask again."
        )
        return
    trial = _Trial(replace(context, answer=Answer(), preview=[]), asked, calls)
    if calls or trial.must_be_confirmed or trial.is_check:
        with context.tx.session.begin_nested() as savepoint:
            trial.run(with_orders=with_orders)
            if trial.faults or trial.must_be_confirmed or trial.is_check:
                savepoint.rollback()
    else:  # orders alone need no savepoint, since their faults are found before any is kept
        trial.run(with_orders=with_orders)
    league = trial.context.chosen_league
    if league and league in context.tx.session:  # and not one that only the trial created
        context.chosen_league = league
    if trial.faults:
        _show_faults(context, trial, with_orders=with_orders)
    elif trial.must_be_confirmed:
        _ask_to_confirm(context, trial)
    else:
        context.answer.add(trial.outcome)


def hold_request(context: Context, waits_for: Literal["confirm", "league"]) -> Hold:
    request, league = context.request, context.chosen_league
    if request.hold and not request.hold.released:
        return request.hold
    hold = Hold(
        person=context.person,
        league=league,
        waits_for=waits_for,
        lines=request.lines,
        arrived_at=request.arrived_at,
        sequence=request.sequence,
        proved=request.proved,
        has_authority=request.has_authority,
        strange_address=request.strange_address,
    )
    context.tx.session.add(hold)
    return hold


def perform(context: Context, call: Call) -> None:
    text = {"text": call.text} if call.command.takes != "line" else {}
    call.command.run(context, **call.arguments, **text)


class _Trial:
    """The changes themselves, made on a scratch answer inside a savepoint."""

    def __init__(self, context: Context, asked: Asked, calls: list[Call]) -> None:
        self.context = context
        self.is_check = asked.has("CHECK")
        self.is_joining = asked.has("JOIN")
        # With CHECK nothing is kept, so only what the orders rest on is tried.
        self.calls = [c for c in calls if c.command.keyword == "JOIN" or not self.is_check]
        self.faults: list[Problem] = []
        self.outcome = Answer()
        self._lines = asked.rest
        self._skipped = len(self.calls) < len(calls)

    @property
    def is_grave(self) -> bool:
        return self.context.needs_confirm or any(
            c.command.effect is Effect.GRAVE for c in self.calls
        )

    @property
    def lacks_authority(self) -> bool:
        """Whether it uses the commissioner's powers on no more proof than a forwarded mail has."""
        uses_powers = not all(call.command.is_play for call in self.calls)
        return (
            uses_powers
            and self.context.from_commissioner
            and not self.context.request.has_authority
        )

    @property
    def must_be_confirmed(self) -> bool:
        request = self.context.request
        is_doubtful = self.is_grave or self.lacks_authority or not request.proved
        return is_doubtful and not request.confirmed and not self.is_check

    def run(self, *, with_orders: bool) -> None:
        """A sign-up comes before the orders for it, and they before a command such as RUN."""
        if early := [call for call in self.calls[:-1] if call.command.comes_last]:
            advice = f"Nothing that changes the league can follow {early[0].command.keyword}."
            self.faults.append(Problem(early[0].line.number, f"{advice} Send two mails."))
            return
        joins = [call for call in self.calls if call.command.keyword == "JOIN"]
        for call in joins[:1]:
            self._try(
                call.line, partial(perform, self.context, replace(call, text=tuple(self._lines)))
            )
        if with_orders and not self.faults:
            self._try(None, self._take_orders)
        for call in self.calls:
            if call not in joins:
                self._try(call.line, partial(perform, self.context, call))
        if self.is_check:
            skipped = [note("With CHECK, the commands that change things were left undone.")]
            self.outcome = Answer(
                subject="Checked, not kept", sections=self.context.preview + skipped * self._skipped
            )
        else:
            self.outcome = self.context.answer

    def _take_orders(self) -> None:
        context, coach = self.context, self.context.coach
        receipts = take_orders(context, coach, self._lines, joining=self.is_joining)
        if receipts:
            self._write_receipt(coach, receipts)

    def _write_receipt(self, coach: Coach, receipts: list[Receipt]) -> None:
        context, season = self.context, coach.league.season
        number = context.request.round_in(season)
        is_idle = season.finished or not views.has_place(coach)
        subject = "Orders kept" if is_idle else f"Orders in for round {number}"
        coming_up = views.coming_up(coach)
        context.show(subject, receipt_section(context, coach, receipts, "kept"))
        if not self.is_joining:
            context.show("", coming_up)
        context.answer.changed_orders_in = coach.league
        fate = "checked" if self.is_check else "held"
        context.preview += [receipt_section(context, coach, receipts, fate), coming_up]

    def _try(self, line: Line | None, step: Callable[[], None]) -> None:
        try:
            step()
        except Faults as faults:
            self.faults += faults.problems
        except Refusal as refusal:
            self.faults.append(Problem(line.number if line else None, str(refusal)))


def _show_faults(context: Context, trial: _Trial, *, with_orders: bool) -> None:
    typed = {line.number: clip(line.text.strip()) for line in context.request.lines}
    faults = [
        {"line": fault.line, "text": typed.get(fault.line or -1), "message": fault.message}
        for fault in sorted(trial.faults, key=lambda fault: fault.line or 0)[:MOST_FAULTS_LISTED]
    ]
    what = "sign-up" if trial.is_joining else "orders" if with_orders else "request"
    unlisted = len(trial.faults) - len(faults)
    context.show(
        f"Not taken: please mend your {what}",
        section("faults", faults=faults, unlisted=unlisted, what=what),
    )
    coach = context.chosen_league and coach_in(context.chosen_league, context.person)
    if coach and what == "orders":
        standing = views.orders_in_force(context.tx, coach, "These orders still stand for %s:")
        context.show("", standing, views.coming_up(coach), views.how_to_order(coach.league))


def _ask_to_confirm(context: Context, trial: _Trial) -> None:
    request = context.request
    hold = context.answer.hold = hold_request(context, "confirm")
    if any(call.command.for_commissioner for call in trial.calls):
        hold.position = _position(context.chosen_league)
    commands = [
        {"typed": "\n".join(line.text for line in _shown(call)), "meaning": call.command.meaning}
        for call in trial.calls
    ]
    prompt = section(
        "confirm",
        commands=commands,
        strange_address=request.strange_address,
        unproved=not request.proved and not trial.is_joining,
        lacks_key=trial.lacks_authority and not trial.is_grave,
    )
    what = "sign-up" if trial.is_joining else "request" if trial.calls else "orders"
    context.answer.subject = f"Reply CONFIRM to finish your {what}"
    context.show("", prompt, *trial.context.preview)


def _shown(call: Call) -> list[Line]:
    return [call.line, *call.text[:MOST_FAULTS_LISTED]]


def _has_moved_on(context: Context) -> bool:
    """An UNDO that was asked for last week must not take back this week's round."""
    hold = context.request.hold
    return bool(hold and hold.position and hold.position != _position(context.chosen_league))


def _position(league: League | None) -> str | None:
    if not league:
        return None
    return f"season {league.season.number}, played {len(league.season.played_rounds)}"
