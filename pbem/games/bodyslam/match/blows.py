"""Damage, injury, wear, and what happens at 0 Stun."""

from dataclasses import dataclass

from pbem.games.bodyslam.events.action import Blow, Collision, Injury, Revival, WornDown
from pbem.games.bodyslam.maneuvers import WHIP
from pbem.games.bodyslam.match.contest import Roll
from pbem.games.bodyslam.match.moves import Move
from pbem.games.bodyslam.match.ring import FinalBell, Ring
from pbem.games.bodyslam.match.wrestler import Wrestler
from pbem.games.bodyslam.rules import Cell, Walls


@dataclass(slots=True)
class Win:
    """A maneuver that has come off."""

    wrestler: Wrestler
    move: Move
    roll: Roll
    cell: Cell
    against: str = ""  # the attack or the hold that it answers
    double_team: bool = False


def land(ring: Ring, win: Win) -> int:
    """Returns the damage, which becomes the winner's points."""
    hitter, move, times = win.wrestler, win.move, win.cell.times
    victim, wall = hitter.opponent, _wall_hit(ring) if move.name == WHIP else None
    added = win.cell.dice + (ring.rules.cage.wall_dice[wall] if wall else move.dice)
    if ring.count:
        added += ring.rules.ringside.dice
    if win.double_team:
        added += ring.rules.tag.double_team_dice
    faces, damage = [], move.own_bonus
    for die in range(move.force + added):  # the Force dice first
        faces.append(face := ring.dice.d(6))
        damage += face * times if die < move.force else face
    damage += victim.repertoire.wdb if move.lifts else 0
    if move.target:
        damage += victim.injuries[move.target]
    if move.is_worked and move.target == victim.repertoire.protected_area:
        damage = max(damage - ring.rules.injury.protected, 1)
    is_critical = times >= ring.injuring_multiplier
    if is_critical:
        hitter.tally["criticals"] += 1
    if move.kind == "object":
        hitter.tally["objects"] += 1
    ring.give_initiative(hitter, damage)
    ring.floored = move.floors
    if ring.is_recorded:
        _tell_blow(ring, win, wall, faces, damage)
    if (is_critical or move.is_worked) and 6 in faces:
        _injure(ring, hitter, move, faces.count(6) * (times - 1))
    wear_down(ring, victim, damage)
    return damage


def _tell_blow(ring: Ring, win: Win, wall: Walls | None, faces: list[int], damage: int) -> None:
    hitter, move, victim = win.wrestler, win.move, win.wrestler.opponent
    ring.tell(
        Blow,
        hitter.name,
        victim.name,
        move=move.name,
        style=move.kind,
        finisher=finisher_name(hitter, move),
        against=win.against,
        partner=hitter.partner.name if hitter.partner and win.double_team else "",
        wall=wall,
        outside=ring.outside,
        critical=win.cell.times >= ring.injuring_multiplier,
        force=faces[: move.force],
        times=win.cell.times,
        added=faces[move.force :],
        damage=damage,
        stun=victim.stun - damage,
    )


def finisher_name(wrestler: Wrestler, move: Move | None) -> str:
    return (wrestler.roster.finisher_name or move.name) if move and move.is_finisher else ""


def wear_down(ring: Ring, victim: Wrestler, damage: int) -> None:
    level = victim.level
    victim.change_stun(-damage)
    victim.opponent.tally["damage"] += damage
    if victim.level > level and victim.stun > 0:
        ring.tell(WornDown, victim.name, victim.opponent.name, victim.level)


def collide(ring: Ring) -> None:
    one, other = ring.legal
    dice = ring.rules.counter.collision_dice + ring.rules.ringside.dice * ring.outside
    damage = [sum(ring.dice.roll(dice, 6)) + one.opponent.repertoire.wdb for one in ring.legal]
    ring.tell(Collision, one.name, other.name, damage)
    ring.give_initiative(None)
    for wrestler, taken in zip(ring.legal, damage, strict=True):
        wear_down(ring, wrestler, taken)
    awake = [wrestler for wrestler in ring.legal if wrestler.stun > 0 or _wakes(ring, wrestler)]
    if not awake:
        raise ring.stoppage() if ring.must_win else FinalBell(None, "draw", "double_knockout")
    if len(awake) == 1:
        raise knockout(ring, awake[0], "collision")


def check_for_knockout(ring: Ring, victim: Wrestler, move: Move) -> None:
    if victim.stun <= 0 and not _wakes(ring, victim):
        raise knockout(ring, victim.opponent, "knockout", move)


def knockout(ring: Ring, winner: Wrestler, how: str, move: Move | None = None) -> FinalBell:
    """Where only escape wins, there is nobody left to stop it."""
    if ring.must_submit:
        return ring.stoppage(winner)
    if ring.falls_win:
        return FinalBell(winner, "knockout", how, move)
    return FinalBell(winner, "escape", "walk_out", move)


def _wakes(ring: Ring, wrestler: Wrestler) -> bool:
    """The referee lifts the arm three times."""
    wrestler.change_stun(ring.rules.body.recs_to_wake * wrestler.rec)
    if wrestler.stun > 0:
        ring.tell(Revival, wrestler.name, wrestler.stun)
    return wrestler.stun > 0


def _wall_hit(ring: Ring) -> Walls | None:
    """An external cage is in reach only from ringside."""
    cage = ring.cage
    return cage.walls if cage and (cage.is_internal or ring.outside) else None


def _injure(ring: Ring, hitter: Wrestler, move: Move, points: int) -> None:
    victim, area, rules = hitter.opponent, move.target, ring.rules
    if area and (points := min(points, rules.injury.most - victim.injuries[area])) > 0:
        total = victim.injuries[area] = victim.injuries[area] + points
        victim.tally["injuries"] += points
        turns_serious = total - points < rules.policy.injured_points <= total
        worked = move.is_worked
        ring.tell(
            Injury, victim.name, hitter.name, move.name, area, points, total, worked, turns_serious
        )
