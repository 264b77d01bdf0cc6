"""Takes the orders in a mail, and writes their receipt."""

from collections.abc import Sequence
from typing import Any

from pbem.engine.reading import Line, Problem, unknown
from pbem.reports.letters import Section, section
from pbem.reports.wording import when
from pbem.service.dialogue.parts import cut_at_for
from pbem.service.dialogue.readings import Sent
from pbem.service.dialogue.talk import Faults, Talk
from pbem.service.play.attendance import note_orders
from pbem.service.play.leagues import game_of
from pbem.service.play.orders import OVERTAKEN, in_words, keep_orders, standing_orders, warnings_on
from pbem.service.play.roster_changes import keep_roster_change
from pbem.service.post import zone_of
from pbem.service.showing.views import has_place
from pbem.store.leagues import Coach, Entrant

Receipt = dict[str, Any]


def take_orders(talk: Talk, coach: Coach, lines: Sequence[Line], *, joining: bool) -> list[Receipt]:
    """Raises `Faults`, having changed nothing, if any line is wrong."""
    read = [
        (entrant, own_lines, sent)
        for entrant, own_lines in by_entrant(coach, lines)
        if (sent := talk.readings.of(entrant, own_lines, joining=joining)).found
    ]
    if faults := [fault for *_, sent in read for fault in sent.change.errors + sent.orders.errors]:
        raise Faults(list(dict.fromkeys(faults)))
    return [_keep(talk, coach, *each) for each in read]


def receipt_section(talk: Talk, coach: Coach, receipts: list[Receipt], fate: str) -> Section:
    timing = _timing(talk, coach) if fate != "checked" else ""
    return section("receipt", receipts=receipts, fate=fate, timing=timing)


def by_entrant(coach: Coach, lines: Sequence[Line]) -> list[tuple[Entrant, list[Line]]]:
    """What stands before any `FOR name` is for those who have no part of their own."""
    game, names = game_of(coach.league.season), [entrant.name for entrant in coach.entrants]
    if game.entrants_per_coach == 1:
        return [(entrant, list(lines)) for entrant in coach.entrants]
    shared, parts = cut_at_for(lines, names)
    if strangers := [part for part in parts if part.name not in names]:
        raise Faults(
            [Problem(p.line, unknown("wrestler of yours", p.name, names)) for p in strangers]
        )
    roster = game.load_roster(coach.entrants[0].roster)
    filled = [  # a name with nothing under it may be a signature
        part
        for part in parts
        if game.read_orders(part.lines, None).found
        or game.read_roster_changes(part.lines, roster).found
    ]
    if len(parts) > 1 and filled == parts[-1:] and all(part.is_sign_up for part in parts):
        return [(entrant, shared + filled[0].lines) for entrant in coach.entrants]
    return [
        (
            entrant,
            [line for part in filled if part.name == entrant.name for line in part.lines] or shared,
        )
        for entrant in coach.entrants
    ]


def _keep(talk: Talk, coach: Coach, entrant: Entrant, lines: list[Line], sent: Sent) -> Receipt:
    change, orders, roster = sent
    desk, request, game = talk.desk, talk.request, game_of(entrant.season)
    number = request.round_in(entrant.season)
    note_orders(desk, coach, number)
    remarks = [str(warning) for warning in change.warnings + orders.warnings]
    if change.value is not None:
        keep_roster_change(desk, entrant, lines, number)
    if orders.value is None:
        standing = standing_orders(desk, entrant)
    else:
        standing, more = keep_orders(
            desk, entrant, orders.value, request.arrived_at, request.sequence, request.first_round
        )
        remarks += more
    round_ = entrant.season.open_round
    if round_ and round_.number == number and (orders.value is None or OVERTAKEN in remarks):
        in_time = standing_orders(desk, entrant, round_)
        if in_time != standing:
            standing, remarks = in_time, [one for one in remarks if one != OVERTAKEN]
            remarks.append(f"You have sent newer orders since, which count after round {number}.")
    return {
        "name": entrant.name,
        "orders": in_words(game, standing, roster),
        "remarks": remarks + warnings_on(entrant, standing, roster),
        "sheet": [] if change.value is None else game.sheet(entrant.name, roster),
    }


def _timing(talk: Talk, coach: Coach) -> str:
    """Says so if the orders are too late for the round that they were probably meant for."""
    season, request = coach.league.season, talk.request
    round_ = season.open_round
    if not round_ or not has_place(coach):
        return ""
    if (request.first_round or 0) > round_.number:
        return f"They count from round {request.first_round}, which you sent them for."
    if not round_.takes(request.arrived_at):
        closed = when(round_.cutoff, zone_of(talk.person, coach.league), talk.desk.now)
        why = (
            "keeps the orders that it was first played with"
            if round_.closed
            else f"closed on {closed}"
        )
        return f"They are too late for round {round_.number}, which {why}. They count for the next."
    meant_for = request.thread.round_number if request.thread else None
    was_overtaken = request.arrived_at < round_.opened_at or meant_for == round_.number - 1
    if round_.number > 1 and was_overtaken:
        return (
            f"They are too late for round {round_.number - 1}, which has been played. "
            f"They count for the next, round {round_.number}."
        )
    return ""
