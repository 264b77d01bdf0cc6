"""What a team plays where its coach has given no plan."""

from collections.abc import Mapping
from dataclasses import replace

from pbem.engine.dice import Dice
from pbem.games.bloodbowl.appraisal import Appraisal, as_good_as_any
from pbem.games.bloodbowl.orders import ANY_SCORE, Call, Orders, Plan
from pbem.games.bloodbowl.roster import Roster
from pbem.games.bloodbowl.rules import Rules

_GOOD_ENOUGH = 2  # points short of the best tactic


def fill_in(orders: Orders, roster: Roster, rules: Rules) -> Orders:
    """Fills any gaps with a plan for any score, which suits the starters of game 1.

    The lineup is left alone, since number order wins about as often as an expert's lineup.
    """
    lacks_offense, lacks_defense = orders.gaps(rules)
    if not (lacks_offense or lacks_defense):
        return orders
    lineup = [roster.players[n - 1] for n in orders.full_lineup(1, len(roster.players))]
    fit = [player for player in lineup if not player.injury] or lineup
    appraisal = Appraisal(fit[: rules.game.players_on_field], rules)
    defenses = {
        key: worth
        for key, worth in appraisal.defenses().items()
        if not rules.defenses[key].marks  # Target would need a known opponent
    }
    offense = _favourite(appraisal.offenses(), roster.kind)
    defense = _favourite(defenses, roster.kind)
    own = next((plan for plan in orders.plans if plan.label == ANY_SCORE), Plan(ANY_SCORE))
    general = Plan(
        ANY_SCORE,
        offense if lacks_offense else own.offense,
        (Call(defense),) if lacks_defense else own.defense,
    )
    return replace(orders, plans=(*(plan for plan in orders.plans if plan != own), general))


def _favourite(worths: Mapping[str, float], kind: str) -> str:
    """Each kind of team has its own style, so that no one plan beats all who have given none."""
    good = as_good_as_any(worths, _GOOD_ENOUGH)
    return max(good, key=lambda key: Dice("style", kind, key).random())
