"""Creating a league, setting its options, starting a season and opening the next."""

import re
import secrets
from collections.abc import Mapping

from pbem.engine.catalogue import find_game
from pbem.engine.reading import LONGEST_NAME, clip, counted, listed
from pbem.engine.refusal import Refusal
from pbem.installation.transactions import Transaction
from pbem.league.competition import LEAGUE_RULES
from pbem.league.federation.season import LARGEST_FINALE
from pbem.league.options import FEDERATION, FIXED_AT_PLAYOFFS, FIXED_AT_START, Options, option_key
from pbem.letters import views
from pbem.letters.seals import ORDERS_WERE_PUBLISHED, commitment
from pbem.letters.table_views import ratings_of, schedule_table
from pbem.outbox.kinds import SIGN_UP_TEXT
from pbem.outbox.queue import queue_letter, tell_commissioner, tell_league
from pbem.outbox.quota import warn_if_too_large
from pbem.seasons.deadlines import announce_deadline
from pbem.seasons.leagues import (
    all_slugs,
    competition_of,
    federation_of,
    game_of,
    log_action,
    open_round_of,
)
from pbem.seasons.matches import draw_lots
from pbem.seasons.membership import admit_waiting
from pbem.seasons.orders import keep_orders, standing_orders
from pbem.seasons.rounds import open_next_round
from pbem.seasons.sealing import seal_opening, seal_ruling
from pbem.store.base import Json
from pbem.store.leagues import Coach, Entrant, League, Offer, Season
from pbem.templating.letters import Letter, note, section, tables
from pbem.templating.wording import when


def create_league(
    tx: Transaction,
    slug: str,
    game: str,
    options: Mapping[str, str],
    preset: str | None = None,
    house_rules: Mapping[str, str] | None = None,
) -> str:
    slug = slug.lower()
    if (
        not re.fullmatch(r"[a-z0-9]+([-_][a-z0-9]+)*", slug)
        or len(slug) > LONGEST_NAME
        or slug in ("healthz", "metrics")
    ):
        raise Refusal(f"'{clip(slug)}' can't name a league. Use one short word, such as spring-27.")
    if slug in all_slugs(tx):
        raise Refusal(f"There is a league called {slug} already. Choose another name.")
    preset = preset or find_game(game.lower()).default_preset()
    league = League(
        slug=slug, game=game.lower(), preset=preset, house_rules=dict(house_rules or {})
    )
    usual = {
        "title": re.sub("[-_]", " ", slug).title(),
        "format": find_game(league.game).usual_format,
    }
    chosen = _changed(league, Options(), usual | dict(options))
    if chosen.format == FEDERATION and "playoffs" not in options:
        chosen = chosen.changed({"playoffs": str(LARGEST_FINALE)})
    _add_season(league, chosen)
    tx.session.add(league)
    tx.session.flush()
    inviting = "It is by invitation, so first send INVITE and their addresses."
    sections = [
        note(f"{league.title} is open for sign-up. This mail is safe to forward to your coaches."),
        views.how_to_join(tx, [league]),
        note(
            *[inviting] * (not chosen.is_open_to_all),
            "Commissioner: reply with the word STATUS to see who is in, and START when all are.",
        ),
    ]
    tell_commissioner(tx, Letter(SIGN_UP_TEXT, f"{league.title} is open", sections), league)
    return log_action(tx, league, f"{league.title} was opened for sign-up.")


def set_options(tx: Transaction, league: League, changes: Mapping[str, str]) -> str:
    season, keys = league.season, [option_key(key) for key in changes]
    if season.finished and set(keys) != {"private"}:
        raise Refusal("The season is over. Open the new season first, and then set its options.")
    fixed = {*FIXED_AT_START} if season.started else set()
    if any(round_.card.bracket for round_ in season.rounds):
        fixed |= {*FIXED_AT_PLAYOFFS}
    if too_late := [key for key in keys if key in fixed]:
        raise Refusal(f"It is too late to change {listed(too_late)}. Do it in the next season.")
    options = season.options = _changed(league, season.options, changes)
    news = f"Set {listed(f'{key} to {options.shown(key)}' for key in keys)}."
    if season.finished:  # its record ends with its options
        seal_ruling(season, news)
    admit_waiting(tx, league)
    round_ = season.open_round
    if round_ and options.rhythm.is_holiday(round_.deadline) and "holidays" in keys:
        round_.deadline = options.rhythm.next_deadline(tx.now, round_.deadline)
        round_.reminded = False
    if round_ and {"deadline", "timezone", "holidays"}.intersection(keys):
        announce_deadline(tx, league, "The calendar has changed", news)
    return log_action(tx, league, news)


def start_season(tx: Transaction, league: League) -> str:
    season = league.season
    if season.started:
        raise Refusal(f"Season {season.number} of {league.slug} has started already.")
    if len(season.entrants) < 2:
        noun = game_of(season).entrant_noun
        raise Refusal(
            f"A season needs two {noun}s, and {league.slug} has {len(season.entrants)}. "
            "Wait for more to confirm their sign-up, or fill places with computer coaches."
        )
    if season.is_federation and len(set(federation_of(season).owners.values())) < 2:
        raise Refusal("A federation needs two players. Wait for another, or fill some places.")
    season.numbers, season.league_rules = _todays_numbers(league), LEAGUE_RULES
    lots = draw_lots(season.seed, len(season.entrants))
    for entrant, lot in zip(season.entrants, lots, strict=True):
        entrant.lot = lot
    seal_opening(season)
    open_next_round(tx, season, season.options.rhythm.first_deadline(tx.now))
    for coach in season.coaches:
        queue_letter(tx, opening_letter(tx, coach), coach.person, league)
    entrants = counted(len(season.entrants), game_of(season).entrant_noun)
    rounds = counted(competition_of(season).total_rounds, "round")
    due = when(open_round_of(league).deadline, season.options.zone, tx.now)
    news = f"Season {season.number} started, with {entrants} and {rounds}. Orders are due {due}."
    return "\n".join(filter(None, [log_action(tx, league, news), warn_if_too_large(tx, league)]))


def opening_letter(tx: Transaction, coach: Coach) -> Letter:
    league, season = coach.league, coach.league.season
    ahead = (
        views.card_table(season.rounds[0])
        if season.is_federation
        else schedule_table(season, tx.now, coach)
    )
    sections = [
        section("headline", lines=[f"Season {season.number} of {league.title} is under way."]),
        views.coming_up(coach),
        views.how_to_order(league),
        views.orders_in_force(tx, coach, "Until you do, this is in force for %s:"),
        tables([ahead, *views.sheets(coach)]),
        *commitment(season),
    ]
    subject = "The season has started: send your orders for round 1"
    return Letter("opening", subject, sections, views.calendar(tx, season))


def new_season(tx: Transaction, league: League, *, fresh: bool) -> str:
    """Everyone stays on: as they are now or, if `fresh`, as they first signed up."""
    old = league.season
    if not old.finished:
        raise Refusal(f"Season {old.number} of {league.slug} has no champion yet.")
    game, ratings = game_of(old), ratings_of(old)
    season = _add_season(league, old.options)
    for entrant in old.sign_ups:
        carried = game.dump_roster(game.next_season(game.load_roster(entrant.roster)))
        successor = Entrant(
            name=entrant.name,
            former_names=entrant.former_names,
            roster=entrant.first_roster if fresh else carried,
            first_roster=entrant.first_roster,
            waiting=entrant.waiting,
            predecessor_id=entrant.id,
        )
        season.sign_ups.append(successor)
        successor.coach = entrant.coach
        tx.session.flush()
        if not fresh:
            successor.opening_rating = ratings.get(entrant.id, successor.opening_rating)
        keep_orders(tx, successor, standing_orders(tx, entrant), tx.now)
    successors = {entrant.predecessor_id: entrant for entrant in season.sign_ups}
    season.offers = [
        Offer(
            kind=made.kind,
            one=successors[made.one_id],
            other=successors[made.other_id],
            detail=made.detail,
            since=0,
            accepted=True,
        )
        for made in old.offers
        if made.accepted and made.kind != "challenge" and not fresh
    ]
    league.paused = False
    how = "starts afresh" if fresh else "carries over"
    news = f"Season {season.number} was opened for sign-up. Every {game.entrant_noun} {how}."
    choice = "You are in it. Reply with a new sign-up to change, or with RESIGN to leave."
    warning = [ORDERS_WERE_PUBLISHED] if old.seals else []
    letter = Letter("notice", f"Season {season.number} is open", [note(news, choice, *warning)])
    tell_league(tx, league, letter)
    admit_waiting(tx, league)
    return log_action(tx, league, news)


def _changed(league: League, options: Options, changes: Mapping[str, str]) -> Options:
    options, game = options.changed(changes), find_game(league.game)
    if options.format == FEDERATION != game.usual_format:
        raise Refusal(f"{game.title} can't be played as a federation. Choose another format.")
    return options


def _add_season(league: League, options: Options) -> Season:
    season = Season(
        number=len(league.seasons) + 1,
        seed=secrets.token_hex(16),
        options=options,
        numbers=_todays_numbers(league),
    )
    league.seasons.append(season)
    return season


def _todays_numbers(league: League) -> Json:
    return find_game(league.game).from_preset(league.preset, league.house_rules).pinned_numbers()
