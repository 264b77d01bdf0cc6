"""Getting into a league: signing up, invitations, the waiting list and computer coaches."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import select, update

from pbem.engine.dice import Dice
from pbem.engine.game import SignUp
from pbem.engine.reading import Line, Reading, counted, listed, squash
from pbem.engine.refusal import Refusal
from pbem.inbox.identity import issue_key
from pbem.installation.transactions import Transaction
from pbem.letters import views
from pbem.letters.seals import commitment
from pbem.mail.addresses import read_address
from pbem.outbox.queue import queue_letter
from pbem.seasons.leagues import game_of, log_action
from pbem.store.leagues import Coach, Entrant, Invitation, League, Season
from pbem.store.mail import Outbound, Priority
from pbem.store.people import Person, person_for
from pbem.templating.letters import Letter, Section, note, section, tables

MOST_PLACES_TO_FILL = 128


def coach_in(league: League, person: Person) -> Coach | None:
    return next((coach for coach in league.coaches if coach.person is person), None)


def read_sign_up(
    league: League, person: Person, lines: Sequence[Line]
) -> Reading[list[SignUp[Any]]]:
    """The same lines always give the same roster, so a prompt shows what CONFIRM will make."""
    dice = Dice(league.season.seed, "sign-up", person.id)
    return game_of(league.season).read_sign_up(lines, dice)


def sign_up(
    tx: Transaction, league: League, person: Person, sign_ups: Sequence[SignUp[Any]]
) -> Coach:
    coach = enrol(tx, league, person)
    for new in sign_ups:
        _enter(tx, league, coach, new)
    return coach


def welcome(coach: Coach) -> list[Section]:
    placed = [entrant.name for entrant in coach.entrants if not entrant.waiting]
    waiting = [entrant.name for entrant in coach.entrants if entrant.waiting]
    sections = [section("welcome", placed=placed, waiting=waiting)]
    if placed:
        sections += [views.coming_up(coach), views.how_to_order(coach.league)]
    return [*sections, tables(views.sheets(coach)), *commitment(coach.league.season)]


def send_welcome(tx: Transaction, coach: Coach) -> None:
    letter = Letter("welcome", f"Welcome to {coach.league.title}", welcome(coach))
    queue_letter(tx, letter, coach.person, coach.league)


def admit_waiting(tx: Transaction, league: League) -> None:
    season = league.season
    for entrant in season.sign_ups:
        if entrant.waiting and _has_room(season):
            entrant.waiting = False
            log_action(tx, league, f"{entrant.name} came off the waiting list.")
            if entrant.coach:
                send_welcome(tx, entrant.coach)


def invite(tx: Transaction, league: League, addresses: Sequence[str]) -> str:
    invited = dict.fromkeys(map(read_address, addresses))
    for address in invited:
        person = person_for(tx.session, address)
        if not _is_invited(tx, league, person):
            tx.session.add(Invitation(league_id=league.id, person_id=person.id))
        sections = [note(f"You are invited to {league.title}."), views.how_to_join(tx, [league])]
        queue_letter(tx, Letter("invitation", f"Join {league.title}", sections), person, league)
    return log_action(tx, league, f"{counted(len(invited), 'invitation')} went out.")


def fill_places(tx: Transaction, league: League, size: int | None) -> str:
    """Add computer coaches until the league has `size` entrants, or reaches its limit."""
    season, game = league.season, game_of(league.season)
    size = size or season.options.limit
    if season.started:
        raise Refusal("The season has started, so there are no empty places.")
    most = min(season.options.limit or MOST_PLACES_TO_FILL, MOST_PLACES_TO_FILL)
    if not size or not len(season.entrants) < size <= most:
        raise Refusal(
            f"Give the size to fill up to: over {len(season.entrants)}, and {most} at most."
        )
    added: list[str] = []
    for attempt in range(50 * size):
        if len(season.entrants) < size:
            dice = Dice(season.seed, "computer sign-up", attempt)
            new = game.computer_sign_up(dice, season.options.strength)
            if not holder_of(season, new.name):
                added.append(_enter(tx, league, None, new).name)
    return f"Computer coaches will run {listed(added)}."


def enrol(tx: Transaction, league: League, person: Person) -> Coach:
    coach = coach_in(league, person)
    if not coach:
        coach = Coach(person=person)
        league.coaches.append(coach)
        tx.session.flush()
        as_stranger = update(Outbound).filter_by(person_id=person.id, priority=Priority.STRANGER)
        tx.session.execute(as_stranger.values(priority=Priority.USUAL))  # makes room for others
    if not person.key_digest:
        issue_key(tx, person, league)
    return coach


def check_room_in_stable(coach: Coach) -> None:
    game = game_of(coach.league.season)
    if len(coach.entrants) >= game.entrants_per_coach:
        most = counted(game.entrants_per_coach, game.entrant_noun)
        has = listed(entrant.name for entrant in coach.entrants)
        raise Refusal(f"A coach can have {most} here, and this one has {has}.")


def holder_of(season: Season, name: str) -> Entrant | None:
    """The entrant that has this name, or had it: old reports must go on meaning them."""
    wanted = squash(name)
    former = (one for one in season.sign_ups if wanted in map(squash, one.former_names))
    present = (one for one in season.sign_ups if squash(one.name) == wanted)
    return next(present, None) or next(former, None)


def name_is_taken(holder: Entrant, name: str) -> str:
    is_former = squash(holder.name) != squash(name)
    return f"The name {name} is taken{f': {holder.name} had it' * is_former}. Choose another."


def _enter(tx: Transaction, league: League, coach: Coach | None, new: SignUp[Any]) -> Entrant:
    """Before it has played, a second sign-up replaces the first."""
    season, game = league.season, game_of(league.season)
    entrant = holder_of(season, new.name)
    if entrant and entrant.coach is not coach:
        raise Refusal(name_is_taken(entrant, new.name))
    if coach and coach.entrants and game.entrants_per_coach == 1:
        entrant = coach.entrants[0]
    if entrant and season.started and not entrant.waiting:
        raise Refusal(f"You have {entrant.name} already, and the season has started.")
    if not entrant:
        if coach:
            check_room_in_stable(coach)
        entrant = Entrant(waiting=not _has_room(season))
        season.sign_ups.append(entrant)
    entrant.name, entrant.roster = new.name, game.dump_roster(new.roster)
    entrant.first_roster, entrant.coach = entrant.roster, coach
    log_action(
        tx, league, f"{new.name} {'is waiting for a place' if entrant.waiting else 'signed up'}."
    )
    tx.session.flush()
    return entrant


def _has_room(season: Season) -> bool:
    limit = season.options.limit
    return not season.started and (not limit or len(season.entrants) < limit)


def _is_invited(tx: Transaction, league: League, person: Person) -> bool:
    invitation = select(Invitation).filter_by(league_id=league.id, person_id=person.id)
    return tx.session.scalar(invitation) is not None
