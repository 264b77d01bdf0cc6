"""Coaches who leave or are replaced, and changes of name and address."""

from sqlalchemy import delete, select

from pbem.engine.reading import fault_in_name, listed, plain, squash
from pbem.engine.refusal import Refusal
from pbem.mail.addresses import is_address, read_address
from pbem.reports.letters import Letter, note
from pbem.service.fair_play.sealing import seal_ruling
from pbem.service.identity import is_known, issue_key, revoke_tokens
from pbem.service.mailroom.bounces import address_works
from pbem.service.office import Desk
from pbem.service.play.leagues import find_entrant, log_action
from pbem.service.play.membership import (
    admit_waiting,
    check_room_in_stable,
    coach_in,
    enrol,
    holder_of,
    name_is_taken,
    send_welcome,
)
from pbem.service.play.orders import forget_orders, rename_in_orders
from pbem.service.post import post, tell_commissioner
from pbem.service.showing import views
from pbem.store.leagues import Coach, Entrant, Invitation, League, Press
from pbem.store.mail import Outbound
from pbem.store.people import person_at, person_for


def leave(desk: Desk, coach: Coach) -> list[str]:
    """Mid-season the computer takes over, so that the schedule holds. Returns their entrants."""
    league, entrants = coach.league, coach.entrants
    revoke_tokens(desk, coach.person, league)
    desk.session.execute(
        delete(Invitation).filter_by(league_id=league.id, person_id=coach.person.id)
    )
    for entrant in list(coach.all_entrants):
        _release(desk, entrant)
    league.coaches.remove(coach)
    desk.session.delete(coach)
    for entrant in entrants:
        if entrant.waiting or not league.season.started:
            league.season.sign_ups.remove(entrant)
    admit_waiting(desk, league)
    return [entrant.name for entrant in entrants]


def resign(desk: Desk, coach: Coach) -> str:
    league = coach.league
    news = log_action(desk, league, f"The coach of {listed(leave(desk, coach))} resigned.")
    advice = "In mid-season the computer takes over, until you name someone with REPLACE."
    tell_commissioner(desk, Letter("notice", news.rstrip("."), [note(news, advice)]), league)
    return news


def remove(desk: Desk, league: League, name: str) -> str:
    """Takes an entrant from its coach. An address in its place takes all of that coach's."""
    if is_address(name.lower()):
        person = person_at(desk.session, name.lower())
        if not person or not (coach := coach_in(league, person)):
            raise Refusal(f"No coach of {league.slug} has that address.")
        return log_action(desk, league, f"The coach of {_dismiss(desk, coach)} was removed.")
    season, entrant = league.season, find_entrant(league.season, name)
    if entrant.coach and len(entrant.coach.entrants) == 1:
        return remove(desk, league, entrant.coach.person.address)
    stays = season.started and not entrant.waiting
    if stays and not entrant.coach:
        raise Refusal(f"The computer runs {entrant.name} already, and the schedule needs it.")
    _take_from_coach(desk, entrant)
    if not stays:
        season.sign_ups.remove(entrant)
        admit_waiting(desk, league)
    return log_action(
        desk, league, f"{entrant.name} was {'given to the computer' if stays else 'removed'}."
    )


def replace_coach(desk: Desk, league: League, name: str, address: str) -> str:
    entrant = find_entrant(league.season, name)
    person, old = person_for(desk.session, read_address(address)), entrant.coach
    if old and old.person is person:
        raise Refusal(f"{person.address} coaches {entrant.name} already.")
    coach = enrol(desk, league, person)
    for unplaced in [one for one in coach.entrants if one.waiting]:
        _release(desk, unplaced)
        league.season.sign_ups.remove(unplaced)
    check_room_in_stable(coach)
    _take_from_coach(desk, entrant)
    entrant.coach = coach
    send_welcome(desk, coach)
    return log_action(desk, league, f"{entrant.name} got a new coach.")


def rename(desk: Desk, league: League, name: str, new_name: str) -> str:
    entrant, new_name = find_entrant(league.season, name), " ".join(plain(new_name).split())
    if fault := fault_in_name(new_name):
        raise Refusal(fault)
    holder = holder_of(league.season, new_name)  # the commissioner may hand on a former name
    if holder and holder is not entrant and squash(holder.name) == squash(new_name):
        raise Refusal(name_is_taken(holder, new_name))
    news = f"{entrant.name} was renamed {new_name}."
    rename_in_orders(desk, league.season, entrant.name, new_name)
    for press in desk.session.scalars(select(Press).filter_by(season_id=league.season.id)):
        press.byline = new_name if press.byline == entrant.name else press.byline
    if league.season.started or entrant.predecessor_id:
        entrant.former_names = (*entrant.former_names, entrant.name)
    entrant.name = new_name
    seal_ruling(league.season, news)
    if entrant.coach:
        post(desk, Letter("notice", news.rstrip("."), [note(news)]), entrant.coach.person, league)
    return log_action(desk, league, news)


def change_address(desk: Desk, league: League, name: str, address: str) -> str:
    """Changes it in every league. The old one may be in other hands, so its mail and proofs end."""
    entrant, address = find_entrant(league.season, name), read_address(address)
    if not entrant.coach:
        raise Refusal(f"The computer runs {entrant.name}. Give it a coach by replacing that.")
    person, other = entrant.coach.person, person_at(desk.session, address)
    if other and other is not person:
        if is_known(desk, other):
            raise Refusal(f"{address} is someone else's address.")
        desk.session.delete(other)
    address_works(desk, person.address)
    revoke_tokens(desk, person)
    desk.session.execute(delete(Outbound).filter_by(person_id=person.id, state="queued"))
    person.aliases = [alias for alias in person.aliases if alias.address != address]
    desk.session.flush()
    person.address = address
    issue_key(desk, person, league)
    sections = [note(f"Mail for {entrant.name} now comes here."), views.coming_up(entrant.coach)]
    post(desk, Letter("notice", "Your address has changed", sections), person, league)
    return log_action(desk, league, f"The coach of {entrant.name} has a new address.")


def _dismiss(desk: Desk, coach: Coach) -> str:
    league, person = coach.league, coach.person
    names = listed(leave(desk, coach))
    news = f"The commissioner has taken you out of {league.title}."
    post(desk, Letter("notice", f"You have left {league.title}", [note(news)]), person)
    return names


def _take_from_coach(desk: Desk, entrant: Entrant) -> None:
    coach = entrant.coach
    _release(desk, entrant)
    if coach and coach.entrants:
        news = f"The commissioner has taken {entrant.name} from you."
        post(desk, Letter("notice", news.rstrip("."), [note(news)]), coach.person, coach.league)
    elif coach:
        _dismiss(desk, coach)


def _release(desk: Desk, entrant: Entrant) -> None:
    forget_orders(desk, entrant)
    entrant.coach = None
