"""A federation's commands. One that can't be done is explained, and never spoils the orders."""

from collections.abc import Callable, Sequence
from functools import partial, wraps

from sqlalchemy import delete

from pbem.engine.reading import Line, listed, squash, unknown
from pbem.engine.refusal import Refusal
from pbem.league.federation.pacts import PactKind
from pbem.reports.letters import note, points, tables
from pbem.service.commands.press import paragraph
from pbem.service.dialogue.registry import Effect, command
from pbem.service.dialogue.talk import Talk
from pbem.service.play import booking, pacts
from pbem.service.play.leagues import federation_of, find_entrant, open_round_of
from pbem.service.play.membership import coach_in
from pbem.service.showing import federation_views as views
from pbem.service.showing.views import card_table
from pbem.store.leagues import Entrant, Press

wrestling = partial(command, in_federation=True, is_play=True)

_NAME = r"(?P<name>.{1,60}?)"
_BY = r"(?: (?-i:BY) (?P<own>.{1,60}?))?"


def _gently(run: Callable[..., str]) -> Callable[..., None]:
    @wraps(run)
    def explained(talk: Talk, **arguments: object) -> None:
        try:
            federation_of(talk.league.season)
            with talk.desk.session.begin_nested():  # so that a refusal leaves nothing half done
                talk.report(run(talk, **arguments))
        except Refusal as refusal:
            news = note(f"Your {run.__name__.upper()} was not taken. {refusal}")
            talk.show("Not taken", news)
            talk.preview.append(news)

    return explained


@wrestling("CHALLENGE", Effect.CHANGES, _NAME + _BY + r"(?: (?-i:IN) (?:a )?(?P<kind>[\w-]+))?")
@_gently
def challenge(talk: Talk, name: str, own: str | None, kind: str | None) -> str:
    """CHALLENGE name [BY yours] [IN cage]

    Asks for a match. If they accept, the booker puts it on the next card.
    """
    return _offer(talk, "challenge", own, name, kind)


@wrestling(
    "PARTNER",
    Effect.CHANGES,
    r"(?:with )?" + _NAME + _BY + r"(?: (?-i:AS) (?P<team>.+))?",
    capitals=True,
)
@_gently
def partner(talk: Talk, name: str, own: str | None, team: str | None) -> str:
    """PARTNER name [BY yours] [AS team name]

    Asks them to form a tag team, which can then wrestle for the tag title.
    """
    return _offer(talk, "team", own, name, team)


@wrestling("ALLY", Effect.CHANGES, r"(?:with )?" + _NAME + _BY, capitals=True)
@_gently
def ally(talk: Talk, name: str, own: str | None) -> str:
    """ALLY name [BY yours]

    Offers an alliance. Allies are put on the same side, and may help each other.
    """
    return _offer(talk, "alliance", own, name)


@wrestling("ENEMY", Effect.CHANGES, _NAME + _BY, capitals=True)
@_gently
def enemy(talk: Talk, name: str, own: str | None) -> str:
    """ENEMY name [BY yours]

    Starts a feud. It needs no consent.
    """
    return _offer(talk, "enmity", own, name)


@wrestling("SPLIT", Effect.CHANGES, r"(?:from |with )?" + _NAME + _BY, capitals=True)
@_gently
def split(talk: Talk, name: str, own: str | None) -> str:
    """SPLIT name [BY yours]

    Ends your team, alliance, challenge or enmity with them. Tag champions who split lose the title.
    """
    return pacts.split(talk.desk, _own(talk, own), find_entrant(talk.league.season, name))


@wrestling("ACCEPT", Effect.CHANGES, f"{_NAME}?")
@_gently
def accept(talk: Talk, name: str | None) -> str:
    """ACCEPT [name]

    Says yes to their challenge, tag team or alliance.
    """
    return pacts.answer(talk.desk, talk.coach, name, accept=True)


@wrestling("DECLINE", Effect.CHANGES, f"{_NAME}?")
@_gently
def decline(talk: Talk, name: str | None) -> str:
    """DECLINE [name]

    Says no to their challenge, tag team or alliance.
    """
    return pacts.answer(talk.desk, talk.coach, name, accept=False)


@wrestling("PROMO", Effect.CHANGES, r":? ?(?P<opening>.*)", capitals=True, takes="paragraph")
@_gently
def promo(talk: Talk, opening: str, text: Sequence[Line]) -> str:
    """PROMO: words
    PROMO name: words

    Puts a paragraph into the next show, in your wrestler's own words. A new one replaces the last.
    """
    name, _, rest = opening.removeprefix("BY ").partition(":")
    is_named = squash(name) in [squash(one.name) for one in talk.coach.entrants]
    speaker = _own(talk, name if is_named else None, how="PROMO name: words")
    words, season = paragraph(talk, rest if is_named else opening, text), talk.league.season
    key = {
        "season_id": season.id,
        "round_number": len(season.played_rounds) + 1,
        "person_id": talk.person.id,
        "byline": speaker.name,
        "is_promo": True,
    }
    talk.desk.session.execute(delete(Press).filter_by(**key))
    talk.desk.session.add(Press(**key, text=words))
    return f"{speaker.name} will tell the next show: {words}"


@wrestling("CARD", Effect.SHOWS)
def card(talk: Talk) -> None:
    """CARD

    The coming show's matches, and any offer that waits for your answer.
    """
    federation_of(talk.league.season)
    coach = coach_in(talk.league, talk.person)
    waiting = pacts.offers_to(coach) if coach else []
    offers = points("Waiting for your ACCEPT or DECLINE:", map(pacts.in_words, waiting))
    talk.show("The card", tables([card_table(open_round_of(talk.league))]), offers)


@wrestling("TITLES", Effect.SHOWS)
def titles(talk: Talk) -> None:
    """TITLES

    The champions, their contenders, the titles' history, and the feuds and teams.
    """
    shown = (views.titles_table, views.title_history_table, views.relations_table)
    made = (make(talk.league.season) for make in shown)
    talk.show("The titles", tables(table for table in made if table.rows))


@wrestling(
    "BOOK",
    Effect.GRAVE,
    r"(?P<match>.+ (?:v|vs|versus)\.? .+)",
    for_commissioner=True,
    capitals=True,
)
def book(talk: Talk, match: str) -> None:
    """BOOK [kind:] A & B v C & D [for the title]

    Puts a match on the coming card. Those who lose their opponent by it are booked again.
    """
    talk.report(booking.book_match(talk.desk, talk.league, match))


@wrestling("UNBOOK", Effect.GRAVE, _NAME, for_commissioner=True, capitals=True)
def unbook(talk: Talk, name: str) -> None:
    """UNBOOK name

    Gives a wrestler the week off.
    """
    talk.report(booking.give_week_off(talk.desk, talk.league, name))


def _offer(
    talk: Talk, kind: PactKind, own: str | None, name: str, detail: str | None = None
) -> str:
    other = find_entrant(talk.league.season, name)
    return pacts.offer(talk.desk, kind, _own(talk, own, but=other), other, detail or "")


def _own(talk: Talk, name: str | None, but: Entrant | None = None, how: str = "BY name") -> Entrant:
    wrestlers = talk.coach.entrants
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
