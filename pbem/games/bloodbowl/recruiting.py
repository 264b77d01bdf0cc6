"""The sign-up that a computer coach writes."""

from collections.abc import Sequence

from pbem.engine.computer import Strength
from pbem.engine.dice import Dice
from pbem.games.bloodbowl.appraisal import Appraisal
from pbem.games.bloodbowl.names import team_name
from pbem.games.bloodbowl.roster import Player, rookie
from pbem.games.bloodbowl.rules import STATS, Race, Role, Rules, StatName, TeamKind

_KICKERS_WITHOUT_A_LIMIT = 3


def invent_sign_up(rules: Rules, dice: Dice, strength: Strength) -> str:
    """A novice raises any stat, and a regular one that some tactic adds up."""
    kind = rules.teams[dice.pick(sorted(rules.teams))]
    if strength is Strength.EXPERT:
        players = best_squad(kind, rules)
    else:
        stats = STATS if strength is Strength.NOVICE else _stats_in_totals(rules)
        players = recruit(kind.races, rules, dice.pick(stats))
    return write_sign_up(team_name(dice), kind, players, rules)


def write_sign_up(name: str, kind: TeamKind, players: Sequence[Player], rules: Rules) -> str:
    lines = [f"TEAM: {name}", f"RACE: {kind.name}"]
    for player, usual in zip(players, kind.races, strict=True):
        race = rules.races[player.race].name if player.race != usual else None
        if traits := [*filter(None, [race, player.role]), *(f"+{stat}" for stat in player.points)]:
            lines.append(f"PLAYER {player.number}: {', '.join(traits)}")
    return "\n".join(lines)


def best_squad(kind: TeamKind, rules: Rules) -> list[Player]:
    """With kickers or without, with defenders or without, and points where they count most."""

    def worth(squad: list[Player]) -> float:
        return Appraisal(squad[: rules.game.players_on_field], rules).of_the_team()

    races = [_reliable(kind, number, rules) for number in range(1, len(kind.races) + 1)]
    choices = [
        (kickers, defend) for kickers in (0, full_kickers(rules)) for defend in (False, True)
    ]
    roles = max(choices, key=lambda roles: worth(recruit(races, rules, None, *roles)))
    return max((recruit(races, rules, stat, *roles) for stat in _stats_in_totals(rules)), key=worth)


def _reliable(kind: TeamKind, number: int, rules: Rules) -> str:
    """This player's usual race, unless that is stupid and may be changed."""
    usual = kind.races[number - 1]
    choices = [usual] if usual in kind.keeps else [usual, *kind.races_for(number)]
    return min(choices, key=lambda race: rules.races[race].stupid)


def full_kickers(rules: Rules) -> int:
    return max(one.most_kickers for one in rules.offenses.values()) or _KICKERS_WITHOUT_A_LIMIT


def recruit(
    races: Sequence[str],
    rules: Rules,
    stat: StatName | None = None,
    kickers: int = 0,
    defend: bool = False,
) -> list[Player]:
    """The first who may have them get the kicking and a point each. The rest may defend."""
    players, points_left = [], rules.sign_up.extra_points
    for number, key in enumerate(races, start=1):
        race = rules.races[key]
        role: Role | None = None
        if kickers and _can_be("kicker", race, rules):
            role, kickers = "kicker", kickers - 1
        elif defend and _can_be("defender", race, rules):
            role = "defender"
        points = (stat,) if stat and points_left and race.most_points != 0 else ()
        points_left -= len(points)
        players.append(rookie(rules, number, "", key, role, points))
    return players


def _can_be(role: Role, race: Race, rules: Rules) -> bool:
    if role == "defender" and (race.born_defender or race.refuses_to_defend):
        return False
    return all(race.stats[stat] >= least for stat, least in rules.roles[role].needs.items())


def _stats_in_totals(rules: Rules) -> Sequence[StatName]:
    used = {tactic.total for tactic in (*rules.offenses.values(), *rules.defenses.values())}
    return [stat for stat in STATS if stat in used] or STATS
