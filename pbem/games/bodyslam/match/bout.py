"""A match from bell to bell."""

from pbem.engine.dice import Dice
from pbem.engine.match import Match
from pbem.engine.wrestling.strategy import Playbook, Strategies, Vocabulary
from pbem.games.bodyslam.events.action import OldInjury, OpeningBell
from pbem.games.bodyslam.events.falls import Finish
from pbem.games.bodyslam.match import cage, openings, ringside, tricks
from pbem.games.bodyslam.match.blows import finisher_name
from pbem.games.bodyslam.match.exchange import Exchange
from pbem.games.bodyslam.match.ring import FinalBell, Ring
from pbem.games.bodyslam.match.wrestler import Clock, Wrestler
from pbem.games.bodyslam.roster import Roster
from pbem.games.bodyslam.rules import Rules

CAGE = "cage"
TAG_CAGE = "tag-cage"

Booking = Match[Roster, Strategies]


def set_up(
    match: Booking, rules: Rules, vocabulary: Vocabulary[Wrestler], dice: Dice, *, record: bool
) -> Ring:
    clock = Clock(_minutes(match, rules) * rules.clock.rounds_a_minute)
    teams = []
    for side, entrants in enumerate(match.sides):
        opponents = [entrant.name for entrant in match.sides[1 - side]]
        team = []
        for entrant in entrants:
            playbook = Playbook(entrant.orders.facing(opponents), vocabulary)
            team.append(Wrestler(entrant.name, entrant.roster, playbook, side, rules, clock))
        if len(team) == 2:
            team[0].partner, team[1].partner = team[1], team[0]
        teams.append(team)
    walls = cage.build(match.options) if match.kind in (CAGE, TAG_CAGE) else None
    return Ring(teams, walls, rules, clock, dice, record=record)


def wrestle(ring: Ring, *, for_title: bool) -> FinalBell:
    if ring.is_recorded:
        _introduce(ring, for_title=for_title)
    try:
        ring.next_round()
        openings.open_match(ring)
        while True:
            ring.new_scene()
            play_round(ring)
    except FinalBell as bell:
        if ring.is_recorded:
            _announce(ring, bell)
        return bell


def play_round(ring: Ring) -> None:
    """A standoff, a hold or a cover runs on into further rounds."""
    ring.next_round()
    if ring.attacker is None:
        openings.restart(ring)
        return
    tricks.seize_initiative(ring, ring.attacker.opponent)
    if ring.outside:
        ringside.distract(ring, ring.attacker)
    ringside.choose_ground(ring, ring.attacker)
    Exchange(ring, ring.attacker).play()


def _minutes(match: Booking, rules: Rules) -> int:
    usual = rules.clock.tag_minutes if len(match.sides[0]) > 1 else rules.clock.minutes
    return max(usual, rules.clock.title_minutes) if match.for_title else usual


def _introduce(ring: Ring, *, for_title: bool) -> None:
    home, away = ([wrestler.name for wrestler in team] for team in ring.teams)
    minutes, walls = ring.clock.limit // ring.rules.clock.rounds_a_minute, ring.cage
    ring.tell(
        OpeningBell,
        home,
        away,
        minutes,
        for_title,
        walls=walls.walls if walls else "",
        external=bool(walls and not walls.is_internal),
        roofed=bool(walls and walls.is_roofed),
        escape_wins=bool(walls and walls.escape_wins),
        falls_win=ring.falls_win,
    )
    for wrestler in (*ring.teams[0], *ring.teams[1]):
        serious = ring.rules.policy.injured_points
        areas = [str(area) for area, points in wrestler.injuries.items() if points >= serious]
        if areas or wrestler.stun < wrestler.full_stun:
            ring.tell(OldInjury, wrestler.name, areas, wrestler.stun, wrestler.full_stun)


def _announce(ring: Ring, bell: FinalBell) -> None:
    first = bell.winner or ring.legal[0]
    second = first.opponent
    minutes, seconds = divmod(ring.clock.round * 60 // ring.rules.clock.rounds_a_minute, 60)
    ring.tell(
        Finish,
        first.name,
        second.name,
        team=[wrestler.name for wrestler in ring.teams[first.side]],
        opponents=[wrestler.name for wrestler in ring.teams[second.side]],
        is_draw=bell.winner is None,
        finish=bell.finish,
        how=bell.how,
        move=bell.move.name if bell.move else "",
        finisher=finisher_name(first, bell.move),
        manager=(second if bell.finish == "dq" else first).roster.manager,
        time=f"{minutes}:{seconds:02}",
    )
