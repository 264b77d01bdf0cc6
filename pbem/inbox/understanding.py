"""What a request asks for, and of which league."""

from collections.abc import Sequence
from functools import partial

from pbem.commands.context import Context
from pbem.commands.registry import all_commands
from pbem.engine.reading import Line, closest, listed
from pbem.engine.refusal import Refusal
from pbem.inbox.grammar import Asked, Call, first_line_counts, read_commands
from pbem.inbox.identity import memberships
from pbem.inbox.parts import part_opened_by
from pbem.seasons.leagues import find_league, game_of
from pbem.seasons.membership import coach_in, read_sign_up
from pbem.seasons.privacy import leagues_known_to, slugs_known_to
from pbem.store.leagues import League


def understand(context: Context) -> Asked:
    """Read the commands, and settle `talk.chosen_league` if the mail gives a way to."""
    asked = read_commands(
        context.request.lines,
        slugs_known_to(context.tx, context.person),
        commissioner=context.from_commissioner,
        names=(name for league in context.leagues for name in league.season.names.values()),
        opens_orders=partial(_opens_orders, context),
    )
    named = list(dict.fromkeys(call.slug for call in asked.calls if call.slug))
    if len(named) > 1:
        raise Refusal(f"This mail names {listed(named)}. Please send one mail for each league.")
    if named:
        context.chosen_league = _named_league(context, named[0])
    elif not asked.has("JOIN"):
        context.chosen_league = _implied_league(context, asked)
    if not asked.has("JOIN") and _is_a_sign_up(context, asked.rest):
        line = Line(0, f"JOIN {context.chosen_league.slug if context.chosen_league else ''}")
        asked.calls.insert(0, Call(all_commands()["JOIN"], line, {}, None, is_plainly_meant=True))
    asked.calls += _tables_asked_for(context, asked.rest)
    return asked


def has_orders(context: Context, lines: Sequence[Line]) -> bool:
    leagues = [context.chosen_league] if context.chosen_league else _playing_in(context)
    return any(_is_for(context, league, lines) for league in leagues)


def _named_league(context: Context, slug: str) -> League:
    """The answer is the same for a private league as for none, and doesn't repeat the name."""
    slugs = slugs_known_to(context.tx, context.person)
    if slug.lower() in slugs:
        return find_league(context.tx, slug)
    advice = f"Choose from {listed(slugs[:20], 'or')}." if slugs else "Ask your commissioner."
    guess = closest(slug, slugs)
    raise Refusal(f"Unknown league. {f'Did you mean {guess}?' if guess else advice}")


def _implied_league(context: Context, asked: Asked) -> League | None:
    """That of the mail answered, or the only one whose game makes anything of these lines."""
    answered, playing_in = context.chosen_league, _playing_in(context)
    if answered and (asked.calls or len(playing_in) < 2 or _is_for(context, answered, asked.rest)):
        return answered
    if not answered and len(context.leagues) == 1:
        return context.leagues[0]
    fitting = [league for league in playing_in if _is_for(context, league, asked.rest)]
    return fitting[0] if len(fitting) == 1 else answered


def _is_a_sign_up(context: Context, lines: Sequence[Line]) -> bool:
    """Someone who mends a sign-up rarely types JOIN again, and a coach may head orders "TEAM:"."""
    league = context.chosen_league
    if not league:
        leagues = [] if context.leagues else leagues_known_to(context.tx, context.person)
        return any(read_sign_up(one, context.person, lines).found for one in leagues)
    is_coach = coach_in(league, context.person) is not None
    if is_coach and league.season.started and has_orders(context, lines):
        return False
    reading = read_sign_up(league, context.person, lines)
    return reading.found and not (is_coach and reading.errors and has_orders(context, lines))


def _tables_asked_for(context: Context, lines: Sequence[Line]) -> list[Call]:
    """The name of one of the game's tables, such as MANEUVERS, is short for RULES maneuvers."""
    words = {one.text.strip(): one for one in lines if one.text.isupper() and ":" not in one.text}
    if not words or context.chosen_league not in context.leagues:
        return []
    titles = (table.title for table in game_of(context.league.season).reference())
    topics = dict.fromkeys(title.partition(":")[0].upper() for title in titles)
    return [
        Call(all_commands()["RULES"], words[topic], {"topic": topic.lower()}, None, False)
        for topic in topics
        if topic in words
    ]


def _opens_orders(context: Context, lines: Sequence[Line]) -> bool:
    for coach in memberships(context.tx, context.person):
        game, names = game_of(coach.league.season), [one.name for one in coach.entrants]
        is_heading = game.entrants_per_coach > 1 and part_opened_by(lines[0], names)
        if (
            is_heading
            or first_line_counts(game, lines)
            or _is_for(context, coach.league, lines[:1])
        ):
            return True
    return False


def _playing_in(context: Context) -> list[League]:
    return [coach.league for coach in memberships(context.tx, context.person)]


def _is_for(context: Context, league: League, lines: Sequence[Line]) -> bool:
    """Whether the league's game finds orders or changes to a roster. A long mail is read once."""
    key = league.id, tuple(lines)
    if key not in context.found_orders:
        coach = coach_in(league, context.person)
        context.found_orders[key] = (
            any(
                context.readings.of(one, lines).found
                for one in (coach.entrants[:1] if coach else ())
            )
            or game_of(league.season).read_orders(lines, None).found
        )
    return context.found_orders[key]
