"""The orders that a computer coach writes."""

from collections.abc import Mapping

from pbem.engine.computer import Strength
from pbem.engine.dice import Dice
from pbem.games.bloodbowl import receipts
from pbem.games.bloodbowl.appraisal import Appraisal
from pbem.games.bloodbowl.orders import ANY_SCORE, Call, Orders, Plan
from pbem.games.bloodbowl.roster import Player, Roster
from pbem.games.bloodbowl.rules import NORMAL, Rules

_AS_GOOD = 2  # an expert mixes tactics that are within so many points of the best
_MARKED = (1, 2, 3)  # most lineups give these numbers the ball


def invent_orders(roster: Roster, rules: Rules, dice: Dice, strength: Strength) -> str:
    lineup = _lineup(roster, rules, dice, strength)
    appraisal = Appraisal(lineup[: rules.game.players_on_field], rules)
    planning = {Strength.NOVICE: _novice, Strength.REGULAR: _regular, Strength.EXPERT: _expert}
    plans = planning[strength](appraisal, dice)
    return receipts.write(Orders(tuple(player.number for player in lineup), plans), rules)


def _lineup(roster: Roster, rules: Rules, dice: Dice, strength: Strength) -> list[Player]:
    """All put the fit first, a regular the gifted, and an expert also benches the stupid."""
    players = dice.shuffled(roster.players)
    if strength is not Strength.NOVICE:
        players.sort(key=lambda player: -sum(player.stats.values()))
    if strength is Strength.EXPERT:
        players.sort(key=lambda p: (rules.races[p.race].stupid, p.role != "kicker", not p.points))
    players.sort(key=lambda player: player.games_out)
    if strength is Strength.EXPERT:  # The best armour carries the ball.
        starters = slice(rules.game.players_on_field)
        players[starters] = sorted(players[starters], key=lambda p: rules.saves_on(p.race, p.role))
    return players


def _novice(appraisal: Appraisal, dice: Dice) -> tuple[Plan, ...]:
    """Any tactics that work, but a defense only to protect a lead."""
    offense = dice.pick(_special(appraisal.offenses()))
    defense = dice.pick(_special(appraisal.defenses()))
    return Plan("ahead", None, calls_for(defense, appraisal)), Plan(ANY_SCORE, offense)


def _regular(appraisal: Appraisal, dice: Dice) -> tuple[Plan, ...]:
    """What looks best on paper."""
    offenses, defenses = appraisal.obvious_offenses, appraisal.obvious_defenses
    return tuple(
        Plan(score, dice.pick(offenses), calls_for(dice.pick(defenses), appraisal))
        for score in ("behind", ANY_SCORE)
    )


def _expert(appraisal: Appraisal, dice: Dice) -> tuple[Plan, ...]:
    """The best replies to the obvious, changed with the score so that no one reply beats them."""
    offenses = dice.shuffled(_as_good_as_any(appraisal.offenses(appraisal.obvious_defenses)))
    defenses = dice.shuffled(_as_good_as_any(appraisal.defenses(appraisal.obvious_offenses)))
    scores = [f"{own}-*" for own in range(1, min(3, appraisal.rules.game.touchdowns_to_win))]
    return tuple(
        Plan(score, offenses[n % len(offenses)], calls_for(defenses[n % len(defenses)], appraisal))
        for n, score in enumerate([*scores, ANY_SCORE])
    )


def _special(worths: Mapping[str, float]) -> list[str]:
    return [key for key in worths if key != NORMAL] or [NORMAL]


def _as_good_as_any(worths: Mapping[str, float]) -> list[str]:
    least = max(worths.values()) - _AS_GOOD
    return [key for key, worth in worths.items() if worth >= least]


def calls_for(defense: str, appraisal: Appraisal) -> tuple[Call, ...]:
    """Target needs its victims, and something to play once they are off."""
    defenses = appraisal.rules.defenses
    if not defenses[defense].marks:
        return (Call(defense),)
    afterwards = next(key for key in appraisal.defenses() if not defenses[key].marks)
    return (*(Call(defense, number) for number in _MARKED), Call(afterwards))
