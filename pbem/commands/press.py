"""Words for others to read, with no address shown: press, and a wrestler's promos."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from sqlalchemy import delete, func, select

from pbem.commands.context import Context, Reply
from pbem.commands.registry import Effect, action
from pbem.commands.wrestling import is_own, own_wrestler, wrestling
from pbem.engine.reading import Line, Reading
from pbem.engine.refusal import Refusal
from pbem.seasons.changes import Notice, ToPerson
from pbem.seasons.leagues import find_entrant, game_of
from pbem.seasons.seal_text import seals_in
from pbem.store.leagues import Press
from pbem.templating.letters import note

END = "END"  # alone on a line, it says that all above it is meant for others to read
LONGEST_PRESS = 1000  # characters
MOST_A_ROUND = 3  # to the whole league, since each costs the mailbox a mail for every coach
MOST_PRIVATE_A_ROUND = 30

_WRAPPED_FROM = 55  # characters; a mail app may have broken a line that is this long
_KEPT_BACK = f"It may be an order, so it was not published. To publish it, put {END} under it."


class _Words(NamedTuple):
    paragraphs: list[str]
    kept_back: list[Line]

    def reply(self, subject: str, lead: str, text: Sequence[Line], notices: list[Notice]) -> Reply:
        sections = [note(f"{lead} {self.paragraphs[0]}", *self.paragraphs[1:])]
        advice = {line.number: _KEPT_BACK for line in self.kept_back}
        reading = Reading[None](taken={line.number for line in text} - advice.keys())
        return Reply(subject, sections, (), notices, sections, reading, advice)


@action(
    "PRESS: your words\nPRESS TO name: your words",
    Effect.CHANGES,
    r"(?:(?:to |(?=[^:]{1,60}:))(?P<name>[^:]{1,60})(?::|$)|(?!to ):?) ?(?P<opening>.*)",
    capitals=True,
    takes="prose",
)
def press(context: Context, name: str | None, opening: str, text: Sequence[Line]) -> Reply:
    """Mails your words to the whole league, and prints them in the next report; or to one coach.

    They run on to your next order, command or signature. No address is shown. Write PRESS in
    capitals.
    """
    words, league, coach = _words_in(context, opening, text), context.league, context.own_coach
    if coach and not coach.has_place:
        raise Refusal("You can write to the league once you are off the waiting list.")
    byline = coach.names if coach else "The commissioner"
    if name and name.strip().lower() not in ("all", "league", "the league", "everyone"):
        entrant = find_entrant(league.season, name)
        if not entrant.coach:
            raise Refusal(f"The computer runs {entrant.name}, and reads no mail.")
        readers, audience = [entrant.coach], f"the coach of {entrant.name}"
        _keep(context, byline, [], is_private=True)
    else:
        readers, audience = [one for one in league.season.coaches if one is not coach], "the league"
        _keep(context, byline, words.paragraphs)
    letter = [f"{byline}, to {audience}:", *words.paragraphs]
    if coach:
        letter.append(
            f"To answer, reply with a line that begins PRESS TO {coach.entrants[0].name}:"
        )
    subject = f"Press from {byline}"
    notices: list[Notice] = [
        ToPerson(one.person, league, subject, letter, "press") for one in readers
    ]
    return words.reply("Your press went out", f"To {audience}:", text, notices)


@wrestling(
    "PROMO: words\nPROMO name: words",
    Effect.CHANGES,
    r":? ?(?P<opening>.*)",
    capitals=True,
    takes="prose",
)
def promo(context: Context, opening: str, text: Sequence[Line]) -> Reply:
    """Puts your wrestler's own words into the next show. A new promo replaces the last."""
    name, _, rest = opening.removeprefix("BY ").partition(":")
    is_named = is_own(context, name, in_full=":" not in opening)
    speaker = own_wrestler(context, name if is_named else None, how="PROMO name: words").name
    words = _words_in(context, rest if is_named else opening, text)
    key = _key(context) | {"byline": speaker, "is_promo": True}
    context.tx.session.execute(delete(Press).filter_by(**key))
    context.tx.session.add(Press(**key, text="\n\n".join(words.paragraphs)))
    lead = f"{speaker} will tell the next show:"
    return words.reply(f"{speaker} has the microphone", lead, text, [])


def _words_in(context: Context, opening: str, text: Sequence[Line]) -> _Words:
    """The paragraphs to publish, without any later line that might be a secret order."""
    game, lines = game_of(context.league.season), [Line(0, opening.strip()), *text]
    has_end = lines[-1].text.strip() == END
    kept: list[str] = []
    kept_back: list[Line] = []
    for typed in _as_typed(lines[:-1] if has_end else lines):
        words = " ".join(" ".join(line.text for line in typed).split())
        if any(kept) and context.own_coach and not has_end and game.might_be_order(words):
            kept_back += typed
        else:
            kept.append(words)
    paragraphs = [" ".join(run) for has_words, run in groupby(kept, bool) if has_words]
    whole = " ".join(paragraphs)
    if not 0 < len(whole) <= LONGEST_PRESS:
        raise Refusal(f"Put your words after the colon: {LONGEST_PRESS} characters at most.")
    if seals_in(whole):
        raise Refusal("These words hold a seal, which only the server may send. Leave it out.")
    orders = game.read_orders([Line(1, whole)], None)
    if orders.value is not None and not orders.errors:
        raise Refusal(
            "These words hold orders, which others would read. Give those their own line."
        )
    return _Words(paragraphs, kept_back)


def _as_typed(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """Groups the lines that a mail app has wrapped in the middle of a sentence."""
    typed: list[Line] = []
    for line in lines:
        last = typed[-1].text.rstrip() if typed else ""
        runs_on = len(last) >= _WRAPPED_FROM and last[-1] not in ".!?" and line.text.strip()
        if typed and not runs_on:
            yield typed
            typed = []
        typed.append(line)
    yield typed


def _keep(
    context: Context, byline: str, paragraphs: list[str], *, is_private: bool = False
) -> None:
    """Counts press against the coach's ration, and keeps its words for the report."""
    session, key = context.tx.session, _key(context) | {"is_promo": False, "is_private": is_private}
    most = MOST_PRIVATE_A_ROUND if is_private else MOST_A_ROUND
    sent = session.execute(select(func.count(Press.id)).filter_by(**key)).scalar_one()
    if sent >= most and not context.from_commissioner:
        readers = "single coaches" if is_private else "the whole league"
        raise Refusal(f"You can write to {readers} {most} times a round.")
    session.add(Press(**key, byline=byline, text="\n\n".join(paragraphs)))


def _key(context: Context) -> dict[str, object]:
    season = context.league.season
    number = len(season.played_rounds) + 1
    return {"season_id": season.id, "round_number": number, "person_id": context.person.id}
