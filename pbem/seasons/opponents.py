"""The opponents that orders may name, and their full names, by which a match knows them."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import object_session

from pbem.engine.names import ambiguous, names_meant
from pbem.engine.reading import Line, Reading, squash
from pbem.prose.opponents import Opponent
from pbem.seasons.leagues import game_of
from pbem.store.leagues import Entrant, OrdersVersion
from pbem.store.rounds import fixtures_of


def opponents_of(entrant: Entrant, everyone: bool) -> list[Opponent]:
    """Those who are met in the open round, with their rosters, and perhaps all others' names."""
    met = _met_next(entrant)
    known = {entrant.name, *(one.name for one in met)}
    others = entrant.season.names.values() if everyone else ()
    return [*met, *(Opponent(name) for name in others if name not in known)]


def _met_next(entrant: Entrant) -> list[Opponent]:
    season, session = entrant.season, object_session(entrant)
    if not season.open_round or not session:
        return []
    fixtures, names = fixtures_of(entrant, season.open_round)
    games: dict[int, tuple[int, ...]] = {}
    for number, fixture in enumerate(fixtures, start=1):
        for other in set(fixture.entrants) - {*fixture.sides[fixture.side_of(entrant.id)]}:
            games[other] = (*games.get(other, ()), number)
    rosters = session.execute(select(Entrant.id, Entrant.roster).where(Entrant.id.in_(games)))
    game = game_of(season)
    return [Opponent(names[one], game.load_roster(roster), games[one]) for one, roster in rosters]


def read_in_full(entrant: Entrant, lines: Sequence[Line], reading: Reading[Any]) -> Reading[Any]:
    """Puts Hammer Kowal where the orders on these lines said Kowal. A doubtful name is an error."""
    if reading.value is not None:
        reading.value, faults = _in_full(entrant, reading.value)
        for typed, fault in faults.items():
            at = (one.number for one in lines if one.number in reading.taken and typed in one.text)
            reading.error(next(at, None), fault)
    return reading


def _in_full(entrant: Entrant, orders: Any) -> tuple[Any, dict[str, str]]:
    """The orders, and what is wrong with any name. With no opponent named, nothing is loaded."""
    game, faults = game_of(entrant.season), dict[str, str]()
    for typed in game.opponents_named(orders):
        meant = names_meant(typed, entrant.season.names.values())
        if len(meant) > 1:
            meant = [name for name in meant if name != entrant.name]
        if meant in ([], [typed]) or _drops_as_stored(entrant, orders, typed):
            continue
        others = [squash(name) for name in game.opponents_named(orders) if name != typed]
        if len(meant) > 1:
            faults[typed] = ambiguous(typed, meant)
        elif squash(meant[0]) in others:
            faults[typed] = f"There are two strategies against {meant[0]}. Keep one."
        else:
            orders = game.rename_opponent(orders, typed, meant[0])
    return orders, faults


def _drops_as_stored(entrant: Entrant, orders: Any, typed: str) -> bool:
    """Whether they drop a strategy that was stored under this word when it meant nobody."""
    game, session = game_of(entrant.season), object_session(entrant)
    kept, _ = game.merge_orders(game.default_orders(), orders)
    if not session or typed in game.opponents_named(kept):
        return False
    versions = select(OrdersVersion.standing).filter_by(entrant_id=entrant.id)
    by_arrival = (OrdersVersion.arrived_at, OrdersVersion.sequence, OrdersVersion.id)
    latest = session.scalar(versions.order_by(*(key.desc() for key in by_arrival)).limit(1))
    stored = game.opponents_named(game.load_orders(latest)) if latest else []
    return squash(typed) in map(squash, stored)
