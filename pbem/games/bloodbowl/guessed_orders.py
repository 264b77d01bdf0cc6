"""The orders that a team's public history suggests. The labels of their plans are never read."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

from pbem.engine.analysis import commonest, of_kind
from pbem.engine.events import Record
from pbem.games.bloodbowl.appraisal import Appraisal
from pbem.games.bloodbowl.computer import calls_for
from pbem.games.bloodbowl.orders import ANY_SCORE, Orders, Plan, standing_at
from pbem.games.bloodbowl.roster import Player, Roster
from pbem.games.bloodbowl.rules import Rules

Score = tuple[int, int]  # their own first

# The field that names a player of `team`: in events that the lineup's weights decide, and others
_BY_WEIGHT = {"kick_off": "carrier", "turnover": "player", "touchdown": "scorer"}
_BY_PRESENCE = _BY_WEIGHT | dict.fromkeys(["armour_save", "hurt", "scatter"], "player")


def guess_orders(
    name: str, roster: Roster, seen: Sequence[Sequence[Record]], rules: Rules
) -> Orders | None:
    """`seen` ends with the latest game. Gives nothing if they have yet to kick off."""
    drives = [drive for events in seen for drive in _drives(name, events)]
    if not drives:
        return None
    lineup = _lineup(name, roster, seen, rules)
    appraisal = Appraisal(lineup[: rules.game.players_on_field], rules)
    offenses = _by_score({score: tactics["offense"].lower() for score, tactics in drives})
    defenses = _by_score({score: tactics["defense"].lower() for score, tactics in drives})
    plans = {score: Plan(score, offense) for score, offense in offenses.items()}
    for score, defense in defenses.items():
        plans[score] = replace(plans.get(score, Plan(score)), defense=calls_for(defense, appraisal))
    return Orders(tuple(player.number for player in lineup), tuple(plans.values()))


def _drives(name: str, events: Sequence[Record]) -> Iterator[tuple[Score, Record]]:
    """The score and their tactics as each drive began, before injuries could change a call."""
    own = other = 0
    tactics: Record | None = None
    kicked_off = False
    for event in events:
        match event["kind"]:
            case "kick_off":
                kicked_off = True
            case "tactics" if event["team"] == name:
                tactics = event
            case "snap" if kicked_off and tactics:
                kicked_off = False
                yield (own, other), tactics
            case "touchdown":
                own, other = (own + 1, other) if event["team"] == name else (own, other + 1)


def _by_score(latest: Mapping[Score, str]) -> dict[str, str]:
    """The fewest lines that explain the latest tactic at each score, and so cover the unseen."""
    (usual,) = commonest(latest.values())
    lines = {ANY_SCORE: usual}
    for standing in ("ahead", "behind", "tied"):
        calls = {score: call for score, call in latest.items() if standing_at(*score) == standing}
        habit = max([usual, *calls.values()], key=[*calls.values()].count)
        if habit != usual:
            lines[standing] = habit
        lines |= {f"{own}-{other}": call for (own, other), call in calls.items() if call != habit}
    return lines


def _lineup(
    name: str, roster: Roster, seen: Sequence[Sequence[Record]], rules: Rules
) -> list[Player]:
    """Those seen before the first touchdown start, and those most given the ball come first."""
    openings = [[*takewhile(lambda event: event["kind"] != "touchdown", one)] for one in seen]
    sightings, carries = _count(_BY_PRESENCE, name, openings), _count(_BY_WEIGHT, name, seen)
    players = sorted(roster.players, key=lambda p: (-sightings[p.name], -carries[p.name]))
    starters = slice(rules.game.players_on_field)
    players[starters] = sorted(players[starters], key=lambda player: -carries[player.name])
    return players


def _count(fields: Mapping[str, str], name: str, seen: Sequence[Sequence[Record]]) -> Counter[str]:
    return Counter(
        event[field]
        for kind, field in fields.items()
        for event in of_kind(kind, *seen)
        if event["team"] == name
    )
