"""Blood Bowl's clubs as the server sees them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from pbem.engine.computer import Strength
from pbem.engine.dice import Dice
from pbem.engine.market import (
    Club,
    ClubOrders,
    Dealings,
    Market,
    OpenChoice,
    OrderGuide,
    Played,
    State,
)
from pbem.engine.reading import Line, Reading
from pbem.engine.tables import Table
from pbem.games.bloodbowl.advances import advance_name
from pbem.games.bloodbowl.ages import with_ages
from pbem.games.bloodbowl.clubs import accounts, reading, settling, stocking, tables, wording
from pbem.games.bloodbowl.clubs.amending import Amendment
from pbem.games.bloodbowl.clubs.board import Board
from pbem.games.bloodbowl.clubs.business import Business
from pbem.games.bloodbowl.clubs.form import ClubChoices
from pbem.games.bloodbowl.clubs.managers import Manager
from pbem.games.bloodbowl.clubs.office import Office, funds
from pbem.games.bloodbowl.clubs.open_choices import open_choices
from pbem.games.bloodbowl.clubs.staleness import bound, current
from pbem.games.bloodbowl.clubs.trials import tried
from pbem.games.bloodbowl.fallback import fill_in
from pbem.games.bloodbowl.orders import Orders
from pbem.games.bloodbowl.roster import Player, Roster
from pbem.games.bloodbowl.rules import Rules
from pbem.games.bloodbowl.worth import worth

Clubs = Sequence[Club[Roster]]

_adapter: Any = cache(TypeAdapter)


def load_board(state: State) -> Board:
    board: Board = _adapter(Board).validate_python(state)
    return board


def load_business(orders: ClubOrders) -> Business:
    business: Business = _adapter(Business).validate_python(orders)
    return business


def dump(value: Board | Business) -> dict[str, Any]:
    return dict(_adapter(type(value)).dump_python(value, mode="json", exclude_defaults=True))


class ClubMarket(Market[Roster, Orders]):
    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    def open_season(self, clubs: Clubs, dice: Dice) -> Dealings[Roster]:
        offices = self._offices(clubs)
        for office in offices:
            office.tell_of_age()
        accounts.fund(offices, is_new_season=True)
        rosters = [office.roster for office in offices]
        board = stocking.restocked(Board(is_open=True), rosters, self.rules, dice)
        veterans = [one for one in rosters if one.finish]
        if veterans := sorted(veterans, key=lambda one: one.finish or ()):
            board = stocking.with_prospects(board, veterans, self.rules, dice)
        return _dealings(board, offices)

    def welcome(self, roster: Roster, rivals: Sequence[Roster]) -> Roster:
        roster = with_ages(roster, self.rules)
        grant = accounts.grant(roster, accounts.usual_worth(rivals, self.rules), self.rules)
        opening = self.rules.money.opening + grant
        return replace(roster, treasury=opening) if roster.treasury is None else roster

    def with_assistant(
        self, state: State, roster: Roster, orders: ClubOrders, match_orders: Orders
    ) -> ClubOrders:
        board, business = self._loaded(state, roster, orders)
        return dump(bound(self.manager(board, roster, match_orders).assist(business), roster))

    def settle(
        self, state: State, clubs: Clubs, orders: Mapping[str, ClubOrders], dice: Dice
    ) -> Dealings[Roster]:
        board, offices = load_board(state), self._offices(clubs)
        accounts.fund(offices, is_new_season=False)
        business = {
            one.name: current(load_business(orders.get(one.name, {})), board, one.roster)
            for one in offices
        }
        return _dealings(settling.settle(board, offices, business, dice), offices)

    def close_week(
        self, state: State, clubs: Clubs, played: Mapping[str, Sequence[Played]], dice: Dice
    ) -> Dealings[Roster]:
        board, offices = load_board(state), self._offices(clubs)
        accounts.fund(offices, is_new_season=False)
        names = stocking.Names((club.roster for club in clubs), board, dice)
        for office in offices:
            accounts.do_the_books(office, played.get(office.name, ()), names)
        released = (player for office in offices for player in office.released)
        board = replace(board, released=(*board.released, *released))
        rosters = [office.roster for office in offices]
        return _dealings(stocking.restocked(board, rosters, self.rules, dice), offices)

    def close_season(self, clubs: Clubs) -> Mapping[str, Roster]:
        places: Counter[int] = Counter()
        rosters = {}
        for club in clubs:
            places[club.division] += 1
            finish = club.division, places[club.division]
            rosters[club.name] = replace(club.roster, finish=finish, is_warned=False)
        return rosters

    def read(
        self, lines: Sequence[Line], state: State, roster: Roster, standing: ClubOrders
    ) -> Reading[ClubOrders]:
        board, business = self._loaded(state, roster, standing)
        amendment = Amendment(board, roster, business, self.rules, is_trial=False)
        read: Reading[ClubOrders] = reading.read_business(lines, amendment)
        read.value = dump(bound(amendment.business, roster)) if read.taken else None
        return read

    def might_be_order(self, text: str) -> bool:
        return reading.might_be_order(text, self.rules)

    def guides(self) -> Sequence[OrderGuide]:
        return reading.GUIDES

    def describe(self, state: State, roster: Roster, orders: ClubOrders) -> list[str]:
        return [*wording.describe(self._loaded(state, roster, orders)[1], roster, self.rules)]

    def remarks(self, state: State, roster: Roster, orders: ClubOrders) -> list[str]:
        return [*wording.remarks(self._loaded(state, roster, orders)[1], roster, self.rules)]

    def write(self, orders: ClubOrders) -> str:
        return wording.write(load_business(orders), self.rules)

    def computer_orders(
        self, state: State, roster: Roster, match_orders: Orders, strength: Strength, dice: Dice
    ) -> ClubOrders:
        manager = self.manager(load_board(state), roster, match_orders)
        return dump(bound(manager.manage(strength, dice), roster))

    def try_out(self, lines: Sequence[Line], state: State, roster: Roster) -> Reading[Roster]:
        board = load_board(state)
        amendment = Amendment(board, roster, Business(), self.rules, is_trial=True)
        read: Reading[Roster] = reading.read_business(lines, amendment)
        if read.taken and not read.errors:
            read.value = tried(amendment.business, board, roster, self.rules)
        return read

    def open_choices(
        self, state: State, roster: Roster, orders: ClubOrders, match_orders: Orders
    ) -> list[OpenChoice]:
        board, business = self._loaded(state, roster, orders)
        return [*open_choices(self.manager(board, roster, match_orders), business)]

    def summary(self, roster: Roster) -> str:
        return wording.summary(roster, self.rules)

    def tables(self, state: State, roster: Roster | None = None) -> list[Table]:
        return [*tables.market_tables(load_board(state), roster, self.rules)]

    def club_tables(self, roster: Roster) -> list[Table]:
        return [*tables.club_tables(roster, self.rules)]

    def order_choices(self, state: State, roster: Roster, orders: ClubOrders) -> ClubChoices:
        board, business = self._loaded(state, roster, orders)
        return ClubChoices(board, roster, business, self.rules)

    def export_club(self, roster: Roster) -> dict[str, Any]:
        players = [
            {"number": one.number, **self._export(one), "worth": worth(one, self.rules)}
            for one in roster.players
        ]
        treasury, wages = funds(roster, self.rules), accounts.wages(roster, self.rules)
        return {"treasury": treasury, "wages": wages, "players": players}

    def export_market(self, state: State) -> list[dict[str, Any]]:
        return [{**self._export(a.player), "price": a.price} for a in load_board(state).agents]

    def manager(self, board: Board, roster: Roster, orders: Orders) -> Manager:
        return Manager(board, roster, fill_in(orders, roster, self.rules), self.rules)

    def _export(self, player: Player) -> dict[str, Any]:
        return {
            "name": player.name,
            "race": self.rules.races[player.race].name,
            "age": player.age,
            "skills": [advance_name(key, self.rules) for key in player.skills],
            "stats": {**player.stats},
        }

    def _loaded(self, state: State, roster: Roster, orders: ClubOrders) -> tuple[Board, Business]:
        board = load_board(state)
        return board, current(load_business(orders), board, roster)

    def _offices(self, clubs: Clubs) -> list[Office]:
        aged = (replace(club, roster=with_ages(club.roster, self.rules)) for club in clubs)
        return [Office(club, self.rules) for club in aged]


def _dealings(board: Board, offices: Sequence[Office]) -> Dealings[Roster]:
    news = [one for office in offices for one in office.news]
    return Dealings(dump(board), {office.name: office.roster for office in offices}, news)
