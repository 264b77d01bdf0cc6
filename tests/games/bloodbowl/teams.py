"""Teams, games and loaded dice for the Blood Bowl tests."""

from dataclasses import replace

from pbem.engine.dice import Dice
from pbem.engine.match import Entrant, Match
from pbem.engine.reading import lines_of
from pbem.games.bloodbowl import BloodBowl

GAME = BloodBowl.from_preset("classic")
BALANCED = BloodBowl.from_preset("balanced")
WASP_AND_STOP = "Score *-* OFF=Wasp DEF=Stop"
FULL_LINEUP = "1 2 3 4 5 6 7 8 9 10 11 12 13 14 15"


def house(**numbers):
    """The game under house rules, with `__` for each dot of a key."""
    return BloodBowl.from_preset(
        "classic", {key.replace("__", "."): str(value) for key, value in numbers.items()}
    )


def sign_up(text, game=GAME):
    return game.read_sign_up(lines_of(text), Dice(text[:20]))


def roster_of(race="Human", players=""):
    reading = sign_up(f"TEAM: Test\nRACE: {race}\n{players}")
    assert not reading.errors
    return reading.value[0].roster


def read(text, roster=None):
    return GAME.read_orders(lines_of(text), roster)


def orders_of(text):
    reading = read(text)
    assert not reading.errors
    return reading.value or GAME.default_orders()


def team(name, race="Human", orders="", players="", game=GAME):
    reading = sign_up(f"TEAM: {name}\nRACE: {race}\n{players}", game)
    assert not reading.errors
    return Entrant(name, reading.value[0].roster, orders_of(orders))


def altered(roster, numbers, **changes):
    players = (replace(p, **changes) if p.number in numbers else p for p in roster.players)
    return replace(roster, players=tuple(players))


def injured(entrant, numbers, injury="leg", games_out=2):
    return replace(
        entrant, roster=altered(entrant.roster, numbers, injury=injury, games_out=games_out)
    )


def play(home, away, seed=0, game=GAME, record=True):
    return game.play(Match([[home], [away]]), Dice(seed), record=record)


def season(home, away, games=20, game=GAME):
    return [play(home, away, seed, game) for seed in range(games)]


def of_kind(kind, *results):
    return [event for result in results for event in result.events if event.kind() == kind]


class LoadedDice(Dice):
    """Gives these rolls to `d`, and fair ones afterwards."""

    def __init__(self, *rolls):
        super().__init__("loaded")
        self.rolls = list(rolls)

    def d(self, sides):
        if not self.rolls:
            return super().d(sides)
        assert self.rolls[0] <= sides
        return self.rolls.pop(0)


def wins(home, away, games, game, dice):
    """The home side's share."""
    match = Match([[home], [away]])
    return sum(game.play(match, dice, record=False).winner == 0 for _ in range(games)) / games
