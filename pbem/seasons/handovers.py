"""Coaches who leave or are replaced, and changes of name and address."""

from sqlalchemy import delete, select

from pbem.engine.reading import fault_in_name, listed, plain, squash
from pbem.engine.refusal import Refusal
from pbem.inbox.identity import is_known, issue_key, revoke_tokens
from pbem.installation.transactions import Transaction
from pbem.letters import views
from pbem.mail.addresses import is_address, read_address
from pbem.outbox.bounces import address_works
from pbem.outbox.queue import queue_letter, tell_commissioner
from pbem.seasons.leagues import find_entrant, log_action
from pbem.seasons.membership import (
    admit_waiting,
    check_room_in_stable,
    coach_in,
    enrol,
    holder_of,
    name_is_taken,
    send_welcome,
)
from pbem.seasons.orders import forget_orders, rename_in_orders
from pbem.seasons.sealing import seal_ruling
from pbem.store.leagues import Coach, Entrant, Invitation, League, Press
from pbem.store.mail import Outbound
from pbem.store.people import person_at, person_for
from pbem.templating.letters import Letter, note


def leave(tx: Transaction, coach: Coach) -> list[str]:
    """Mid-season the computer takes over, so that the schedule holds. Returns their entrants."""
    league, entrants = coach.league, coach.entrants
    revoke_tokens(tx, coach.person, league)
    tx.session.execute(delete(Invitation).filter_by(league_id=league.id, person_id=coach.person.id))
    for entrant in list(coach.all_entrants):
        _release(tx, entrant)
    league.coaches.remove(coach)
    tx.session.delete(coach)
    for entrant in entrants:
        if entrant.waiting or not league.season.started:
            league.season.sign_ups.remove(entrant)
    admit_waiting(tx, league)
    return [entrant.name for entrant in entrants]


def resign(tx: Transaction, coach: Coach) -> str:
    league = coach.league
    news = log_action(tx, league, f"The coach of {listed(leave(tx, coach))} resigned.")
    advice = "In mid-season the computer takes over, until you name someone with REPLACE."
    tell_commissioner(tx, Letter("notice", news.rstrip("."), [note(news, advice)]), league)
    return news


def remove(tx: Transaction, league: League, name: str) -> str:
    """Takes an entrant from its coach. An address in its place takes all of that coach's."""
    if is_address(name.lower()):
        person = person_at(tx.session, name.lower())
        if not person or not (coach := coach_in(league, person)):
            raise Refusal(f"No coach of {league.slug} has that address.")
        return log_action(tx, league, f"The coach of {_dismiss(tx, coach)} was removed.")
    season, entrant = league.season, find_entrant(league.season, name)
    if entrant.coach and len(entrant.coach.entrants) == 1:
        return remove(tx, league, entrant.coach.person.address)
    stays = season.started and not entrant.waiting
    if stays and not entrant.coach:
        raise Refusal(f"The computer runs {entrant.name} already, and the schedule needs it.")
    _take_from_coach(tx, entrant)
    if not stays:
        season.sign_ups.remove(entrant)
        admit_waiting(tx, league)
    return log_action(
        tx, league, f"{entrant.name} was {'given to the computer' if stays else 'removed'}."
    )


def replace_coach(tx: Transaction, league: League, name: str, address: str) -> str:
    entrant = find_entrant(league.season, name)
    person, old = person_for(tx.session, read_address(address)), entrant.coach
    if old and old.person is person:
        raise Refusal(f"{person.address} coaches {entrant.name} already.")
    coach = enrol(tx, league, person)
    for unplaced in [one for one in coach.entrants if one.waiting]:
        _release(tx, unplaced)
        league.season.sign_ups.remove(unplaced)
    check_room_in_stable(coach)
    _take_from_coach(tx, entrant)
    entrant.coach = coach
    send_welcome(tx, coach)
    return log_action(tx, league, f"{entrant.name} got a new coach.")


def rename(tx: Transaction, league: League, name: str, new_name: str) -> str:
    entrant, new_name = find_entrant(league.season, name), " ".join(plain(new_name).split())
    if fault := fault_in_name(new_name):
        raise Refusal(fault)
    holder = holder_of(league.season, new_name)  # the commissioner may hand on a former name
    if holder and holder is not entrant and squash(holder.name) == squash(new_name):
        raise Refusal(name_is_taken(holder, new_name))
    news = f"{entrant.name} was renamed {new_name}."
    rename_in_orders(tx, league.season, entrant.name, new_name)
    for press in tx.session.scalars(select(Press).filter_by(season_id=league.season.id)):
        press.byline = new_name if press.byline == entrant.name else press.byline
    if league.season.started or entrant.predecessor_id:
        entrant.former_names = (*entrant.former_names, entrant.name)
    entrant.name = new_name
    seal_ruling(league.season, news)
    if entrant.coach:
        queue_letter(
            tx, Letter("notice", news.rstrip("."), [note(news)]), entrant.coach.person, league
        )
    return log_action(tx, league, news)


def change_address(tx: Transaction, league: League, name: str, address: str) -> str:
    """Changes it in every league. The old one may be in other hands, so its mail and proofs end."""
    entrant, address = find_entrant(league.season, name), read_address(address)
    if not entrant.coach:
        raise Refusal(f"The computer runs {entrant.name}. Give it a coach by replacing that.")
    person, other = entrant.coach.person, person_at(tx.session, address)
    if other and other is not person:
        if is_known(tx, other):
            raise Refusal(f"{address} is someone else's address.")
        tx.session.delete(other)
    address_works(tx, person.address)
    revoke_tokens(tx, person)
    tx.session.execute(delete(Outbound).filter_by(person_id=person.id, state="queued"))
    person.aliases = [alias for alias in person.aliases if alias.address != address]
    tx.session.flush()
    person.address = address
    issue_key(tx, person, league)
    sections = [note(f"Mail for {entrant.name} now comes here."), views.coming_up(entrant.coach)]
    queue_letter(tx, Letter("notice", "Your address has changed", sections), person, league)
    return log_action(tx, league, f"The coach of {entrant.name} has a new address.")


def _dismiss(tx: Transaction, coach: Coach) -> str:
    league, person = coach.league, coach.person
    names = listed(leave(tx, coach))
    news = f"The commissioner has taken you out of {league.title}."
    queue_letter(tx, Letter("notice", f"You have left {league.title}", [note(news)]), person)
    return names


def _take_from_coach(tx: Transaction, entrant: Entrant) -> None:
    coach = entrant.coach
    _release(tx, entrant)
    if coach and coach.entrants:
        news = f"The commissioner has taken {entrant.name} from you."
        queue_letter(
            tx, Letter("notice", news.rstrip("."), [note(news)]), coach.person, coach.league
        )
    elif coach:
        _dismiss(tx, coach)


def _release(tx: Transaction, entrant: Entrant) -> None:
    forget_orders(tx, entrant)
    entrant.coach = None
