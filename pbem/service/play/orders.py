"""Standing orders. Every version is kept, and the last to arrive in time is played."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import bindparam, delete, insert, select, tuple_

from pbem.engine.dice import Dice
from pbem.engine.reading import lines_of, squash, unknown
from pbem.service.office import Desk
from pbem.service.play.leagues import game_of
from pbem.store.base import Json, run
from pbem.store.leagues import Entrant, OrdersVersion, RosterChange, Season
from pbem.store.rounds import Round

_ARRIVAL = (OrdersVersion.arrived_at, OrdersVersion.sequence, OrdersVersion.id)
_LATEST = (
    select(OrdersVersion.standing, OrdersVersion.arrived_at, OrdersVersion.sequence)
    .where(OrdersVersion.entrant_id == bindparam("entrant"))
    .order_by(*(key.desc() for key in _ARRIVAL))
    .limit(1)
)
_LATEST_BY = _LATEST.where(OrdersVersion.arrived_at <= bindparam("by"))
_KEEP = insert(OrdersVersion)


def standing_orders(desk: Desk, entrant: Entrant, by: datetime | None = None) -> Any:
    """The orders in force, counting only what had arrived `by` then."""
    game = game_of(entrant.season)
    latest = run(desk.session, _LATEST_BY if by else _LATEST, entrant=entrant.id, by=by).scalar()
    return game.default_orders() if latest is None else game.load_orders(latest)


def keep_orders(
    desk: Desk, entrant: Entrant, orders: Any, arrived_at: datetime, sequence: int = 0
) -> tuple[Any, list[str]]:
    """Orders take their place by arrival, so that held ones never override later ones.

    Returns the orders now in force, and remarks for the receipt.
    """
    game = game_of(entrant.season)
    earlier = run(desk.session, _LATEST, entrant=entrant.id).first()
    later: Sequence[OrdersVersion] = ()
    if earlier and (earlier.arrived_at, earlier.sequence) > (arrived_at, sequence):
        is_later = tuple_(*_ARRIVAL[:2]) > (arrived_at, sequence)
        versions = select(OrdersVersion).filter_by(entrant_id=entrant.id).where(is_later)
        later = desk.session.scalars(versions.order_by(*_ARRIVAL)).all()
        earlier = run(desk.session, _LATEST.where(~is_later), entrant=entrant.id).first()
    standing = game.load_orders(earlier.standing) if earlier else game.default_orders()
    standing, dropped = game.merge_orders(standing, orders)
    run(
        desk.session,
        _KEEP,
        entrant_id=entrant.id,
        arrived_at=arrived_at,
        sequence=sequence,
        sent=game.dump_orders(orders),
        standing=game.dump_orders(standing),
    )
    for version in later:
        standing, _ = game.merge_orders(standing, game.load_orders(version.sent))
        version.standing = game.dump_orders(standing)
    overtaken = ["You have sent newer orders since, and they come first."]
    return standing, overtaken if later else dropped


def forget_orders(desk: Desk, entrant: Entrant) -> None:
    """A coach's plans leave with the coach. Those already played stay with their matches."""
    desk.session.execute(delete(OrdersVersion).filter_by(entrant_id=entrant.id))
    desk.session.execute(delete(RosterChange).filter_by(entrant_id=entrant.id))
    entrant.handed_over_after = sum(round_.closed for round_ in entrant.season.rounds)


def rename_in_orders(desk: Desk, season: Season, old: str, new: str) -> None:
    """Strategies against the old name go on applying, in a round played again too."""
    game = game_of(season)

    def renamed(orders: Json) -> Json:
        return game.dump_orders(game.rename_opponent(game.load_orders(orders), old, new))

    for version in desk.session.scalars(
        select(OrdersVersion).join(Entrant).filter_by(season=season)
    ):
        version.sent, version.standing = renamed(version.sent), renamed(version.standing)
    for round_ in season.rounds:
        round_.orders = round_.orders and {key: renamed(one) for key, one in round_.orders.items()}
        for match in round_.matches:
            match.corrected_orders = {k: renamed(one) for k, one in match.corrected_orders.items()}


def orders_to_play(desk: Desk, entrant: Entrant, round_: Round) -> Any:
    season = entrant.season
    if entrant.coach and not entrant.coach.is_absent:
        return standing_orders(desk, entrant, None if season.league.paused else round_.cutoff)
    game = game_of(season)
    roster = game.load_roster(entrant.roster)
    dice = Dice(season.seed, "computer", round_.number, entrant.lot)
    written = game.invent_orders(roster, dice, season.options.strength)
    return game.read_orders(lines_of(written), roster).value


def described_orders(desk: Desk, entrant: Entrant) -> list[str]:
    game = game_of(entrant.season)
    return game.describe_orders(standing_orders(desk, entrant), game.load_roster(entrant.roster))


def warnings_on(entrant: Entrant, orders: Any, roster: Any) -> list[str]:
    game = game_of(entrant.season)
    warnings = [warning.message for warning in game.review_orders(orders, roster)]
    for opponent in game.opponents_named(orders):
        names = entrant.season.names.values()
        if squash(opponent) not in map(squash, names):
            warnings.append(f"One strategy can never apply. {unknown('opponent', opponent, names)}")
    return warnings
