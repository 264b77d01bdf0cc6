"""A federation's commands. One that can't be done is explained, and never spoils the orders."""

from collections.abc import Callable, Sequence
from functools import partial, wraps

from sqlalchemy import delete

from pbem.commands.context import Context
from pbem.commands.press import paragraph
from pbem.commands.registry import Effect, command
from pbem.engine.reading import Line, listed, squash, unknown
from pbem.engine.refusal import Refusal
from pbem.league.federation.pacts import PactKind
from pbem.letters import title_views as views
from pbem.letters.views import card_table
from pbem.seasons import booking, pacts
from pbem.seasons.leagues import federation_of, find_entrant, open_round_of
from pbem.seasons.membership import coach_in
from pbem.store.leagues import Entrant, Press
from pbem.templating.letters import note, points, tables

wrestling = partial(command, in_federation=True, is_play=True)

_NAME = r"(?P<name>.{1,60}?)"
_BY = r"(?: (?-i:BY) (?P<own>.{1,60}?))?"


def _gently(run: Callable[..., str]) -> Callable[..., None]:
    @wraps(run)
    def explained(context: Context, **arguments: object) -> None:
        try:
            federation_of(context.league.season)
            with context.tx.session.begin_nested():  # so that a refusal leaves nothing half done
                context.report(run(context, **arguments))
        except Refusal as refusal:
            news = note(f"Your {run.__name__.upper()} was not taken. {refusal}")
            context.show("Not taken", news)
            context.preview.append(news)

    return explained


@wrestling("CHALLENGE", Effect.CHANGES, _NAME + _BY + r"(?: (?-i:IN) (?:a )?(?P<kind>[\w-]+))?")
@_gently
def challenge(context: Context, name: str, own: str | None, kind: str | None) -> str:
    """CHALLENGE name [BY yours] [IN cage]

    Asks for a match. If they accept, the booker puts it on the next card.
    """
    return _offer(context, "challenge", own, name, kind)


@wrestling(
    "PARTNER",
    Effect.CHANGES,
    r"(?:with )?" + _NAME + _BY + r"(?: (?-i:AS) (?P<team>.+))?",
    capitals=True,
)
@_gently
def partner(context: Context, name: str, own: str | None, team: str | None) -> str:
    """PARTNER name [BY yours] [AS team name]

    Asks them to form a tag team, which can then wrestle for the tag title.
    """
    return _offer(context, "team", own, name, team)


@wrestling("ALLY", Effect.CHANGES, r"(?:with )?" + _NAME + _BY, capitals=True)
@_gently
def ally(context: Context, name: str, own: str | None) -> str:
    """ALLY name [BY yours]

    Offers an alliance. Allies are put on the same side, and may help each other.
    """
    return _offer(context, "alliance", own, name)


@wrestling("ENEMY", Effect.CHANGES, _NAME + _BY, capitals=True)
@_gently
def enemy(context: Context, name: str, own: str | None) -> str:
    """ENEMY name [BY yours]

    Starts a feud. It needs no consent.
    """
    return _offer(context, "enmity", own, name)


@wrestling("SPLIT", Effect.CHANGES, r"(?:from |with )?" + _NAME + _BY, capitals=True)
@_gently
def split(context: Context, name: str, own: str | None) -> str:
    """SPLIT name [BY yours]

    Ends your team, alliance, challenge or enmity with them. Tag champions who split lose the title.
    """
    return pacts.split(context.tx, _own(context, own), find_entrant(context.league.season, name))


@wrestling("ACCEPT", Effect.CHANGES, f"{_NAME}?")
@_gently
def accept(context: Context, name: str | None) -> str:
    """ACCEPT [name]

    Says yes to their challenge, tag team or alliance.
    """
    return pacts.answer(context.tx, context.coach, name, accept=True)


@wrestling("DECLINE", Effect.CHANGES, f"{_NAME}?")
@_gently
def decline(context: Context, name: str | None) -> str:
    """DECLINE [name]

    Says no to their challenge, tag team or alliance.
    """
    return pacts.answer(context.tx, context.coach, name, accept=False)


@wrestling("PROMO", Effect.CHANGES, r":? ?(?P<opening>.*)", capitals=True, takes="paragraph")
@_gently
def promo(context: Context, opening: str, text: Sequence[Line]) -> str:
    """PROMO: words
    PROMO name: words

    Puts a paragraph into the next show, in your wrestler's own words. A new one replaces the last.
    """
    name, _, rest = opening.removeprefix("BY ").partition(":")
    is_named = squash(name) in [squash(one.name) for one in context.coach.entrants]
    speaker = _own(context, name if is_named else None, how="PROMO name: words")
    words, season = paragraph(context, rest if is_named else opening, text), context.league.season
    key = {
        "season_id": season.id,
        "round_number": len(season.played_rounds) + 1,
        "person_id": context.person.id,
        "byline": speaker.name,
        "is_promo": True,
    }
    context.tx.session.execute(delete(Press).filter_by(**key))
    context.tx.session.add(Press(**key, text=words))
    return f"{speaker.name} will tell the next show: {words}"


@wrestling("CARD", Effect.SHOWS)
def card(context: Context) -> None:
    """CARD

    The coming show's matches, and any offer that waits for your answer.
    """
    federation_of(context.league.season)
    coach = coach_in(context.league, context.person)
    waiting = pacts.offers_to(coach) if coach else []
    offers = points("Waiting for your ACCEPT or DECLINE:", map(pacts.in_words, waiting))
    context.show("The card", tables([card_table(open_round_of(context.league))]), offers)


@wrestling("TITLES", Effect.SHOWS)
def titles(context: Context) -> None:
    """TITLES

    The champions, their contenders, the titles' history, and the feuds and teams.
    """
    shown = (views.titles_table, views.title_history_table, views.relations_table)
    made = (make(context.league.season) for make in shown)
    context.show("The titles", tables(table for table in made if table.rows))


@wrestling(
    "BOOK",
    Effect.GRAVE,
    r"(?P<match>.+ (?:v|vs|versus)\.? .+)",
    for_commissioner=True,
    capitals=True,
)
def book(context: Context, match: str) -> None:
    """BOOK [kind:] A & B v C & D [for the title]

    Puts a match on the coming card. Those who lose their opponent by it are booked again.
    """
    context.report(booking.book_match(context.tx, context.league, match))


@wrestling("UNBOOK", Effect.GRAVE, _NAME, for_commissioner=True, capitals=True)
def unbook(context: Context, name: str) -> None:
    """UNBOOK name

    Gives a wrestler the week off.
    """
    context.report(booking.give_week_off(context.tx, context.league, name))


def _offer(
    context: Context, kind: PactKind, own: str | None, name: str, detail: str | None = None
) -> str:
    other = find_entrant(context.league.season, name)
    return pacts.offer(context.tx, kind, _own(context, own, but=other), other, detail or "")


def _own(
    context: Context, name: str | None, but: Entrant | None = None, how: str = "BY name"
) -> Entrant:
    wrestlers = context.coach.entrants
    if name:
        named = [one for one in wrestlers if squash(one.name) == squash(name)]
        if not named:
            raise Refusal(unknown("wrestler of yours", name, [one.name for one in wrestlers]))
        return named[0]
    first, *others = [one for one in wrestlers if one is not but] or wrestlers
    if others:
        choices = listed((one.name for one in (first, *others)), "or")
        raise Refusal(f"Say which of yours, with '{how}': {choices}.")
    return first
