"""Answers a request from someone whom we know, or who is trying to join."""

import re
from collections.abc import Iterator
from datetime import timedelta
from itertools import islice

from sqlalchemy import select

from pbem.commands.context import Context, LeagueUnclear, Request
from pbem.commands.registry import Effect
from pbem.engine.reading import Line, clip, listed, plain, squash
from pbem.engine.refusal import Refusal
from pbem.inbox.changes import hold_request, make_changes, perform
from pbem.inbox.grammar import Asked
from pbem.inbox.understanding import understand
from pbem.letters import views
from pbem.mail.incoming import Body
from pbem.outbox.kinds import NOTHING_NEW
from pbem.outbox.queue import answers_since
from pbem.seasons.leagues import game_of
from pbem.seasons.membership import coach_in
from pbem.store.mail import Outbound
from pbem.templating.letters import note, section

MOST_EMPTY_REPLIES = 5  # that are answered in a day

_ABOUT_ORDERS = re.compile(r"order|strateg|line ?up|round|roster", re.IGNORECASE)
_QUOTED_LINES_CHECKED = 300
_START_OF_A_QUOTED_LINE = 200
_RECENT_MAILS_COMPARED = 10


def respond(context: Context, body: Body, greetings: list[str]) -> None:
    """Fills in `talk.answer`. It stays empty for unproved mail that asks nothing of us."""
    asked = _act(context)
    found_nothing = not (context.answer.sections or context.answer.follows)
    hints = [*asked.hints, *filter(None, [asked.unread])]
    remarks = [note(*hints)] if hints else []
    if edits := _orders_in_quote(context, body.quoted if found_nothing else body.returned):
        remarks.append(section("edited_quote", edits=edits))
    subject = context.request.lines[0].text
    is_for_us = context.request.thread or _ABOUT_ORDERS.search(" ".join([subject, *body.unread]))
    if body.unread and (is_for_us or not found_nothing):
        remarks.append(
            note(f"We can't read {listed(body.unread[:5])}. Type orders in the mail itself.")
        )
    if greetings:
        remarks.append(note(*greetings))
    if found_nothing and (remarks or _expects_an_answer(context)):
        context.answer.kind = NOTHING_NEW
        context.show("No new orders in your mail", *remarks)
        _say_nothing_changed(context)
    else:
        context.show("About your mail", *remarks)


def _act(context: Context) -> Asked:
    asked = Asked()
    try:
        asked = understand(context)
        _answer_league_question(context, asked)
        _perform_all(context, asked, Effect.RELEASES)
        make_changes(context, asked)
        _perform_all(context, asked, Effect.SHOWS)
    except Refusal as refusal:
        context.say(
            "Not taken", f"{refusal} Nothing was changed. Please send the whole mail again."
        )
    except LeagueUnclear:
        context.answer.hold = hold_request(context, "league")
        slugs = [league.slug for league in context.leagues]
        context.show("Which league did you mean?", section("which_league", slugs=slugs))
    return asked


def _perform_all(context: Context, asked: Asked, effect: Effect) -> None:
    once_each = {(call.command.keyword, *call.arguments.values()): call for call in asked.calls}
    for call in once_each.values():
        if call.command.effect is effect:
            try:
                perform(context, call)
            except Refusal as refusal:
                context.say(f"About your {call.command.keyword}", str(refusal))
            except LeagueUnclear:
                if not context.answer.sections:
                    raise
                example = f"{call.command.keyword} {context.leagues[0].slug}"
                context.say("", f"You are in several leagues, so name one, as in {example}.")


def _answer_league_question(context: Context, asked: Asked) -> None:
    hold = context.request.parent and context.request.parent.hold
    if not hold or hold.waits_for != "league" or hold.released:
        return
    words = {squash(line.text) for line in asked.rest}
    by_name = [one for one in context.leagues if {squash(one.slug), squash(one.title)} & words]
    context.chosen_league = context.chosen_league or (by_name[0] if len(by_name) == 1 else None)
    hold.released = bool(context.chosen_league)
    _act(context.about(Request.held_in(hold), context.chosen_league))


def _expects_an_answer(context: Context) -> bool:
    """A reply does. But one that comes back empty again and again may be a robot's."""
    said = answers_since(context.tx, context.person.address, timedelta(days=1), NOTHING_NEW)
    return bool(context.request.proved or context.request.thread) and said < MOST_EMPTY_REPLIES


def _say_nothing_changed(context: Context) -> None:
    context.say("", "Your mail arrived. It had no new orders or commands, so nothing has changed.")
    parent = context.request.parent
    if parent and parent.hold and parent.hold.waits_for == "confirm" and not parent.hold.released:
        make_changes(context.about(Request.held_in(parent.hold), parent.hold.league))
    elif coach := context.chosen_league and coach_in(context.chosen_league, context.person):
        standing = views.orders_in_force(context.tx, coach)
        context.show("", standing, views.coming_up(coach), views.how_to_order(coach.league))


def _orders_in_quote(context: Context, quoted: tuple[str, ...]) -> list[str]:
    """Quoted lines that look like orders, and that we didn't write ourselves."""
    if (
        not quoted
        or not context.chosen_league
        or not coach_in(context.chosen_league, context.person)
    ):
        return []
    if context.request.thread and not context.request.thread.text:  # so we can't tell what we wrote
        return []
    title = context.chosen_league.title  # it heads our HTML, and is not in the text
    suspects = [plain(text) for text in quoted[:5000] if text.strip() not in ("", title)]
    for text in _our_latest_texts(context):
        ours = squash(plain(text.replace("\n", " ")))
        suspects = [line for line in suspects if squash(line) not in ours]
        if not suspects:
            return []
    game = game_of(context.chosen_league.season)
    edits = (
        clip(line.strip(" *•"))
        for line in suspects[:_QUOTED_LINES_CHECKED]
        if game.read_orders([Line(1, line[:_START_OF_A_QUOTED_LINE])], None).found
    )
    return list(islice(edits, 10))


def _our_latest_texts(context: Context) -> Iterator[str]:
    """The mail answered comes first, and is usually all that is needed."""
    if context.request.thread:
        yield context.request.thread.text
    recent = select(Outbound.text).filter_by(person=context.person).order_by(Outbound.id.desc())
    yield from context.tx.session.scalars(recent.limit(_RECENT_MAILS_COMPARED)).all()
