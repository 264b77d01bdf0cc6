"""Answers a request from someone whom we know, or who is trying to join."""

import re
from collections.abc import Iterator
from datetime import timedelta
from itertools import islice

from sqlalchemy import select

from pbem.engine.reading import Line, clip, listed, plain, squash
from pbem.engine.refusal import Refusal
from pbem.mail.incoming import Body
from pbem.reports.letters import note, section
from pbem.service.dialogue.changes import hold_request, make_changes, perform
from pbem.service.dialogue.grammar import Asked
from pbem.service.dialogue.registry import Effect
from pbem.service.dialogue.talk import LeagueUnclear, Request, Talk
from pbem.service.dialogue.understanding import understand
from pbem.service.mail_kinds import NOTHING_NEW
from pbem.service.play.leagues import game_of
from pbem.service.play.membership import coach_in
from pbem.service.post import answers_since
from pbem.service.showing import views
from pbem.store.mail import Outbound

MOST_EMPTY_REPLIES = 5  # that are answered in a day

_ABOUT_ORDERS = re.compile(r"order|strateg|line ?up|round|roster", re.IGNORECASE)
_QUOTED_LINES_CHECKED = 300
_START_OF_A_QUOTED_LINE = 200
_RECENT_MAILS_COMPARED = 10


def respond(talk: Talk, body: Body, greetings: list[str]) -> None:
    """Fills in `talk.answer`. It stays empty for unproved mail that asks nothing of us."""
    asked = _act(talk)
    found_nothing = not (talk.answer.sections or talk.answer.follows)
    hints = [*asked.hints, *filter(None, [asked.unread])]
    remarks = [note(*hints)] if hints else []
    if edits := _orders_in_quote(talk, body.quoted if found_nothing else body.returned):
        remarks.append(section("edited_quote", edits=edits))
    subject = talk.request.lines[0].text
    is_for_us = talk.request.thread or _ABOUT_ORDERS.search(" ".join([subject, *body.unread]))
    if body.unread and (is_for_us or not found_nothing):
        remarks.append(
            note(f"We can't read {listed(body.unread[:5])}. Type orders in the mail itself.")
        )
    if greetings:
        remarks.append(note(*greetings))
    if found_nothing and (remarks or _expects_an_answer(talk)):
        talk.answer.kind = NOTHING_NEW
        talk.show("No new orders in your mail", *remarks)
        _say_nothing_changed(talk)
    else:
        talk.show("About your mail", *remarks)


def _act(talk: Talk) -> Asked:
    asked = Asked()
    try:
        asked = understand(talk)
        _answer_league_question(talk, asked)
        _perform_all(talk, asked, Effect.RELEASES)
        make_changes(talk, asked)
        _perform_all(talk, asked, Effect.SHOWS)
    except Refusal as refusal:
        talk.say("Not taken", f"{refusal} Nothing was changed. Please send the whole mail again.")
    except LeagueUnclear:
        talk.answer.hold = hold_request(talk, "league")
        slugs = [league.slug for league in talk.leagues]
        talk.show("Which league did you mean?", section("which_league", slugs=slugs))
    return asked


def _perform_all(talk: Talk, asked: Asked, effect: Effect) -> None:
    once_each = {(call.command.keyword, *call.arguments.values()): call for call in asked.calls}
    for call in once_each.values():
        if call.command.effect is effect:
            try:
                perform(talk, call)
            except Refusal as refusal:
                talk.say(f"About your {call.command.keyword}", str(refusal))
            except LeagueUnclear:
                if not talk.answer.sections:
                    raise
                example = f"{call.command.keyword} {talk.leagues[0].slug}"
                talk.say("", f"You are in several leagues, so name one, as in {example}.")


def _answer_league_question(talk: Talk, asked: Asked) -> None:
    hold = talk.request.parent and talk.request.parent.hold
    if not hold or hold.waits_for != "league" or hold.released:
        return
    words = {squash(line.text) for line in asked.rest}
    by_name = [one for one in talk.leagues if {squash(one.slug), squash(one.title)} & words]
    talk.chosen_league = talk.chosen_league or (by_name[0] if len(by_name) == 1 else None)
    hold.released = bool(talk.chosen_league)
    _act(talk.about(Request.held_in(hold), talk.chosen_league))


def _expects_an_answer(talk: Talk) -> bool:
    """A reply does. But one that comes back empty again and again may be a robot's."""
    said = answers_since(talk.desk, talk.person.address, timedelta(days=1), NOTHING_NEW)
    return bool(talk.request.proved or talk.request.thread) and said < MOST_EMPTY_REPLIES


def _say_nothing_changed(talk: Talk) -> None:
    talk.say("", "Your mail arrived. It had no new orders or commands, so nothing has changed.")
    parent = talk.request.parent
    if parent and parent.hold and parent.hold.waits_for == "confirm" and not parent.hold.released:
        make_changes(talk.about(Request.held_in(parent.hold), parent.hold.league))
    elif coach := talk.chosen_league and coach_in(talk.chosen_league, talk.person):
        standing = views.orders_in_force(talk.desk, coach)
        talk.show("", standing, views.coming_up(coach), views.how_to_order(coach.league))


def _orders_in_quote(talk: Talk, quoted: tuple[str, ...]) -> list[str]:
    """Quoted lines that look like orders, and that we didn't write ourselves."""
    if not quoted or not talk.chosen_league or not coach_in(talk.chosen_league, talk.person):
        return []
    if talk.request.thread and not talk.request.thread.text:  # so we can't tell what we wrote
        return []
    title = talk.chosen_league.title  # it heads our HTML, and is not in the text
    suspects = [plain(text) for text in quoted[:5000] if text.strip() not in ("", title)]
    for text in _our_latest_texts(talk):
        ours = squash(plain(text.replace("\n", " ")))
        suspects = [line for line in suspects if squash(line) not in ours]
        if not suspects:
            return []
    game = game_of(talk.chosen_league.season)
    edits = (
        clip(line.strip(" *•"))
        for line in suspects[:_QUOTED_LINES_CHECKED]
        if game.read_orders([Line(1, line[:_START_OF_A_QUOTED_LINE])], None).found
    )
    return list(islice(edits, 10))


def _our_latest_texts(talk: Talk) -> Iterator[str]:
    """The mail answered comes first, and is usually all that is needed."""
    if talk.request.thread:
        yield talk.request.thread.text
    recent = select(Outbound.text).filter_by(person=talk.person).order_by(Outbound.id.desc())
    yield from talk.desk.session.scalars(recent.limit(_RECENT_MAILS_COMPARED)).all()
