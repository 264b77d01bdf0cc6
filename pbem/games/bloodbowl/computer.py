"""The orders that a computer coach writes."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from pbem.engine.computer import Strength
from pbem.engine.dice import Dice
from pbem.engine.match import Entrant
from pbem.games.bloodbowl import receipts
from pbem.games.bloodbowl.appraisal import Appraisal, as_good_as_any
from pbem.games.bloodbowl.orders import ANY_SCORE, Call, Orders, Plan
from pbem.games.bloodbowl.roster import Player, Roster
from pbem.games.bloodbowl.rules import MOST_GAMES, NORMAL, Rules
from pbem.games.book import REPLIES_IN_100

Opponent = Entrant[Roster, Orders]

_MARKED = (1, 2, 3)  # most lineups give these numbers the ball
_SCORES_PLANNED = 3  # an expert has plans for each side's first so many


def invent_orders(
    roster: Roster, rules: Rules, dice: Dice, strength: Strength, opponents: Sequence[Opponent] = ()
) -> str:
    lineup = _lineup(roster, rules, dice, strength)
    appraisal = Appraisal(lineup[: rules.game.players_on_field], rules)
    planning = {Strength.NOVICE: _novice, Strength.REGULAR: _regular, Strength.EXPERT: _expert}
    plans = planning[strength](appraisal, dice)
    for opponent in opponents:
        if opponent.game_number <= MOST_GAMES:
            plans += tuple(_replies(appraisal, dice, opponent))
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
    offenses = dice.shuffled(as_good_as_any(appraisal.offenses(appraisal.obvious_defenses)))
    defenses = dice.shuffled(as_good_as_any(appraisal.defenses(appraisal.obvious_offenses)))
    scores = [f"{own}-*" for own in _scores(appraisal.rules)[1:]]
    return tuple(
        Plan(score, offenses[n % len(offenses)], calls_for(defenses[n % len(defenses)], appraisal))
        for n, score in enumerate([*scores, ANY_SCORE])
    )


def _replies(appraisal: Appraisal, dice: Dice, opponent: Opponent) -> Iterator[Plan]:
    """At most of the scores of one game, the best replies to what they have shown there."""
    carriers = opponent.orders.full_lineup(None, len(opponent.roster.players))[: len(_MARKED)]
    for own, other in product(_scores(appraisal.rules), repeat=2):
        if dice.chance(REPLIES_IN_100):
            attack, guard = opponent.orders.plans_at(None, other, own)
            offense = dice.pick(as_good_as_any(appraisal.offenses([guard.defense[0].tactic])))
            defense = dice.pick(as_good_as_any(appraisal.defenses([attack.offense or NORMAL])))
            calls = calls_for(defense, appraisal, carriers)
            yield Plan(f"{own}-{other}", offense, calls, opponent.game_number)


def _scores(rules: Rules) -> range:
    return range(min(_SCORES_PLANNED, rules.game.touchdowns_to_win))


def _special(worths: Mapping[str, float]) -> list[str]:
    return [key for key in worths if key != NORMAL] or [NORMAL]


def calls_for(
    defense: str, appraisal: Appraisal, victims: Sequence[int] = _MARKED
) -> tuple[Call, ...]:
    """Target needs its victims, and something to play once they are off."""
    defenses = appraisal.rules.defenses
    if not defenses[defense].marks:
        return (Call(defense),)
    afterwards = next(key for key in appraisal.defenses() if not defenses[key].marks)
    return (*(Call(defense, number) for number in victims), Call(afterwards))
