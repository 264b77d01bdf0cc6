"""A partner's run to break up a cover."""

from pbem.games.bodyslam.events.falls import Save
from pbem.games.bodyslam.match import policy
from pbem.games.bodyslam.match.contest import attacker_prevails, check
from pbem.games.bodyslam.match.moves import Move
from pbem.games.bodyslam.match.ring import Ring
from pbem.games.bodyslam.match.wrestler import Wrestler


def arrives_by(saver: Wrestler, count: int) -> bool:
    """A partner moves MOV for each count, and strikes just before it falls."""
    tag = saver.rules.tag
    return saver.mov * count >= (tag.climb if policy.saving_dive(saver) else tag.run_in)


def break_cover(ring: Ring, saver: Wrestler, pinned: Wrestler, after: Move) -> bool:
    pinner, dive = pinned.opponent, policy.saving_dive(saver)
    move = dive or policy.best_strike(saver)
    earlier_tries = saver.tally["save_tries"] + pinned.tally["save_tries"]
    saver.tally["save_tries"] += 1
    guard = None if dive else pinner.partner
    if guard and _cuts_off(ring, guard, saver):
        how = "cut_off"
    elif check(ring, saver.attempt(move, ring.rules.tag.per_earlier_save * earlier_tries)).succeeds:
        how = "dive" if dive else "run"
        saver.tally["saves"] += 1
    else:
        how = "miss"
    guard_name = guard.name if guard and guard.mov > saver.mov else ""
    ring.tell(Save, saver.name, pinner.name, pinned.name, guard_name, move.name, after.name, how)
    return how in ("run", "dive")


def _cuts_off(ring: Ring, guard: Wrestler, saver: Wrestler) -> bool:
    """The faster partner gets there first, and must be got past."""
    attack, counter = (one.skill(policy.best_strike(one)) for one in (saver, guard))
    return guard.mov > saver.mov and not attacker_prevails(ring, attack, counter)
