"""Makes all the changes that a mail asks for, or holds them, or makes none if it has a fault.

One that is held or only checked is rehearsed and undone, so that its answer is true.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace

from pbem.commands.context import Context, Faults, LeagueUnclear, Reply
from pbem.commands.orders import ORDERS
from pbem.commands.registry import Effect
from pbem.engine.reading import Problem, clip
from pbem.engine.refusal import Refusal
from pbem.inbox import holds
from pbem.inbox.answer import Answer
from pbem.inbox.grammar import Call
from pbem.inbox.requests import Request, Requests
from pbem.letters import views
from pbem.letters.notices import send_notices
from pbem.letters.own_orders import orders_to_copy
from pbem.templating.letters import Section, note, section

MOST_LISTED = 40  # faults, or lines under a command


def apply_or_hold(request: Request, requests: Requests) -> Answer:
    context = requests.context
    calls = [c for c in requests.calls if c.action.effect in (Effect.CHANGES, Effect.NEEDS_CONFIRM)]
    if not calls:
        return Answer()
    if holds.has_moved_on(request):
        news = "The league has moved on since you asked for that. Please ask again."
        return Answer.refusing("Not done", news) + _all_taken(calls)
    try:
        if requests.call_to("CHECK"):
            return _checked(context, calls)
        if not request.is_confirmed and (reasons := _reasons_to_hold(request, context, calls)):
            with context.tx.rehearsal():
                rehearsed = _run(context, calls, for_real=False)
            return _prompt(request, requests, calls, reasons) + rehearsed
        with _undone_by_a_fault(context, calls):
            return _run(context, calls, for_real=True)
    except Faults as faults:
        return _faulty(request, requests, faults.problems) + _all_taken(calls)


def show(requests: Requests, *, is_alone: bool) -> Answer:
    """Performs each action that only shows something, once."""
    answer, shows = Answer(), (c for c in requests.calls if c.action.effect is Effect.SHOWS)
    for call in {(call.action.keyword, *call.arguments.values()): call for call in shows}.values():
        keyword = call.action.keyword
        try:
            answer += Answer.of(call, call.perform(requests.context))
        except Refusal as refusal:
            answer += Answer.refusing(f"About your {keyword}", str(refusal))
        except LeagueUnclear:
            if is_alone and not answer.sections:
                raise
            example = f"{keyword} {requests.context.leagues[0].slug}"
            answer += Answer.refusing("", f"You are in several leagues. Name one, as in {example}.")
    return answer


def _run(context: Context, calls: Sequence[Call], *, for_real: bool) -> Answer:
    """Performs the calls in turn. Raises `Faults` with all that is wrong."""
    if early := [call for call in calls[:-1] if call.action.plays_matches]:
        advice = f"Nothing that changes the league can follow {early[0].action.keyword}."
        raise Faults([Problem(early[0].line.number, f"{advice} Send two mails.")])
    answer, faults = Answer(), list[Problem]()
    for call in calls:
        if faults and call.action is ORDERS:  # they rest on the sign-up
            continue
        try:
            with context.tx.session.begin_nested() if call.action.may_fail_alone else nullcontext():
                reply = call.perform(context)
        except Faults as more:
            faults += more.problems
        except Refusal as refusal:
            if not call.action.may_fail_alone:
                faults.append(Problem(call.line.number or None, str(refusal)))
            news = f"Your {call.action.keyword} was not taken. {refusal}"
            answer += Answer.refusing("Not taken", news) + _all_taken([call])
        else:
            send_notices(context.tx, reply.notices if for_real else ())
            context = replace(context, chosen_league=reply.created or context.chosen_league)
            answer += Answer.of(call, reply if for_real else _previewed(reply))
    if faults:
        raise Faults(faults)
    return replace(answer, league=context.chosen_league) if for_real else answer


@contextmanager
def _undone_by_a_fault(context: Context, calls: Sequence[Call]) -> Iterator[None]:
    """Orders alone need no savepoint, since their faults are found before any is kept."""
    is_orders_alone = [call.action for call in calls] == [ORDERS]
    with nullcontext() if is_orders_alone else context.tx.session.begin_nested():
        yield


def _previewed(reply: Reply) -> Reply:
    return replace(reply, subject="", sections=reply.preview, attachments=(), follows=False)


def _reasons_to_hold(request: Request, context: Context, calls: Sequence[Call]) -> set[str]:
    sender = request.sender
    uses_powers = context.from_commissioner and not all(call.action.is_play for call in calls)
    reasons = {
        "grave": any(call.action.needs_confirm(context, call.arguments) for call in calls),
        "no key": uses_powers and not sender.has_authority,  # a forwarded mail has as much proof
        "unproved": not sender.proved,
    }
    return {reason for reason, applies in reasons.items() if applies}


def _prompt(request: Request, requests: Requests, calls: Sequence[Call], why: set[str]) -> Answer:
    typed = [call for call in calls if call.action is not ORDERS]
    is_joining = bool(requests.call_to("JOIN"))
    is_ruling = any(call.action.for_commissioner for call in calls)
    hold = holds.hold(request, requests.context.chosen_league, "confirm", is_ruling=is_ruling)
    prompt = section(
        "confirm",
        commands=[{"typed": _as_typed(call), "meaning": call.action.meaning} for call in typed],
        strange_address=request.sender.strange_address,
        unproved="unproved" in why and not is_joining,
        lacks_key="no key" in why and "grave" not in why,
    )
    what = "sign-up" if is_joining else "request" if typed else "orders"
    return Answer(f"Reply CONFIRM to finish your {what}", [prompt], hold=hold)


def _as_typed(call: Call) -> str:
    under = call.text[:MOST_LISTED] if call.action.takes in ("rest", "trial") else ()
    return "\n".join(line.text for line in (call.line, *under))


def _checked(context: Context, calls: Sequence[Call]) -> Answer:
    """Tries only the orders, and any sign-up that they rest on."""
    tried = [call for call in calls if call.action.takes == "share"]
    with context.tx.rehearsal():
        answer = _run(context, tried, for_real=False)
    sections = [_as_checked(part) for part in answer.sections]
    if skipped := [call for call in calls if call not in tried]:
        sections.append(note("With CHECK, the commands that change things were left undone."))
    return replace(answer, subject="Checked, not kept", sections=sections) + _all_taken(skipped)


def _as_checked(part: Section) -> Section:
    is_receipt = part.template == "receipt"
    return part.with_facts(fate="checked", timing="") if is_receipt else part


def _faulty(request: Request, requests: Requests, problems: Sequence[Problem]) -> Answer:
    context, typed = requests.context, {line.number: line.text.strip() for line in request.lines}
    faults = [
        {
            "line": one.line,
            "text": one.line and clip(typed.get(one.line, "")),
            "message": one.message,
        }
        for one in sorted(problems, key=lambda problem: problem.line or 0)[:MOST_LISTED]
    ]
    what = (
        "sign-up" if requests.call_to("JOIN") else "orders" if requests.call_to("") else "request"
    )
    sections = [section("faults", faults=faults, unlisted=len(problems) - len(faults), what=what)]
    if (coach := context.own_coach) and what == "orders":
        standing = views.orders_in_force(context.tx, coach, "These orders still stand for %s:")
        sections += [standing, views.coming_up(coach), orders_to_copy(context.tx, coach)]
    return Answer(f"Not taken: please mend your {what}", sections, is_whole=False)


def _all_taken(calls: Sequence[Call]) -> Answer:
    """Accounts for the lines of calls that were not performed, for a reason that is given."""
    answers = (Answer.of(call, Reply(reading=call.arguments.get("sent"))) for call in calls)
    return sum(answers, Answer())
