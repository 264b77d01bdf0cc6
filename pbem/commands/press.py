"""Coaches' words to one another, with no address shown."""

from collections.abc import Sequence

from sqlalchemy import func, select

from pbem.commands.context import Context
from pbem.commands.registry import Effect, command
from pbem.engine.reading import Line, listed
from pbem.engine.refusal import Refusal
from pbem.letters.seals import seals_in
from pbem.outbox.queue import queue_letter
from pbem.seasons.leagues import find_entrant, game_of
from pbem.seasons.membership import coach_in
from pbem.store.leagues import Press
from pbem.templating.letters import Letter, note

LONGEST_PRESS = 1000  # characters
MOST_A_ROUND = 3  # to the whole league, since each costs the mailbox a mail for every coach
MOST_PRIVATE_A_ROUND = 30


@command(
    "PRESS",
    Effect.CHANGES,
    r"(?:(?:to |(?=[^:]{1,60}:))(?P<name>[^:]{1,60})(?::|$)|(?!to ):?) ?(?P<opening>.*)",
    capitals=True,
    takes="paragraph",
)
def press(context: Context, name: str | None, opening: str, text: Sequence[Line]) -> None:
    """PRESS: your words
    PRESS TO name: your words

    Mails a paragraph to the whole league, and prints it in the next report; or mails it to one
    coach. It ends at a blank line. No address is shown. Write PRESS in capitals.
    """
    words = paragraph(context, opening, text)
    league, coach = context.league, coach_in(context.league, context.person)
    if coach and coach not in league.season.coaches:
        raise Refusal("You can write to the league once you are off the waiting list.")
    byline = listed(one.name for one in coach.entrants) if coach else "The commissioner"
    if name and name.strip().lower() not in ("all", "league", "the league", "everyone"):
        entrant = find_entrant(league.season, name)
        if not entrant.coach:
            raise Refusal(f"The computer runs {entrant.name}, and reads no mail.")
        readers, audience = [entrant.coach], f"the coach of {entrant.name}"
        _keep(context, byline, "", is_private=True)
    else:
        readers, audience = [one for one in league.season.coaches if one is not coach], "the league"
        _keep(context, byline, words, is_private=False)
    to_answer = (
        f"To answer, reply with a line that begins PRESS TO {coach.entrants[0].name}:"
        if coach
        else ""
    )
    sections = [note(*filter(None, [f"{byline}, to {audience}:", words, to_answer]))]
    for reader in readers:
        queue_letter(
            context.tx, Letter("press", f"Press from {byline}", sections), reader.person, league
        )
    context.say("Your press went out", f"Sent to {audience}: {words}")
    context.preview.append(note(f"To {audience}: {words}"))


def paragraph(context: Context, opening: str, text: Sequence[Line]) -> str:
    words = " ".join(" ".join([opening, *(line.text for line in text)]).split())
    if not 0 < len(words) <= LONGEST_PRESS:
        raise Refusal(f"Put your words after the colon: {LONGEST_PRESS} characters at most.")
    if seals_in(words):
        raise Refusal("These words hold a seal, which only the server may send. Leave it out.")
    orders = game_of(context.league.season).read_orders([Line(1, words)], None)
    if orders.value is not None and not orders.errors:
        raise Refusal(
            "These words hold orders, which others would read. Give those their own line."
        )
    return words


def _keep(context: Context, byline: str, words: str, *, is_private: bool) -> None:
    """Counts press against the coach's ration, and keeps its words for the report."""
    season = context.league.season
    number = len(season.played_rounds) + 1
    key = {
        "season_id": season.id,
        "round_number": number,
        "person_id": context.person.id,
        "is_promo": False,
        "is_private": is_private,
    }
    sent = context.tx.session.execute(select(func.count(Press.id)).filter_by(**key)).scalar_one()
    most, readers = (
        (MOST_PRIVATE_A_ROUND, "single coaches")
        if is_private
        else (MOST_A_ROUND, "the whole league")
    )
    if sent >= most and not context.from_commissioner:
        raise Refusal(f"You can write to {readers} {most} times a round.")
    context.tx.session.add(Press(**key, byline=byline, text=words))
