"""How much an attack hurts: the roll, explosions and bonuses, then the block and Heat."""

from dataclasses import dataclass, field

from pbem.games.wrestleplanet import events, reactions
from pbem.games.wrestleplanet.bout import Bout
from pbem.games.wrestleplanet.tactics import Move
from pbem.games.wrestleplanet.wrestler import Wrestler

EXPLODING_DIE = 10


@dataclass(slots=True)
class Blow:
    sizes: list[int]
    rolls: list[int]
    explosions: list[int] = field(default_factory=list)
    bonus: int = 0
    force: int = 0  # before any defence
    blocked_with: list[int] = field(default_factory=list)
    stopped_by_heat: int = 0
    is_reversed: bool = False
    damage: int = 0

    @property
    def is_maximum(self) -> bool:
        return len(self.rolls) == 1 and self.rolls == self.sizes

    @property
    def undoubled(self) -> int:
        return sum(self.rolls) + sum(self.explosions)


def strike(bout: Bout, attacker: Wrestler, move: Move) -> Blow:
    sizes = [attacker.faces(die.size) for die in move.dice]
    blow = Blow(sizes, _roll(bout, attacker, sizes))
    if attacker.spots.big_spot or blow.rolls == [EXPLODING_DIE]:
        _explode(bout, attacker, blow)
    is_dive = move.style == "dive"
    times = bout.rules.movement.dive_multiplier if is_dive else 1
    blow.bonus = _bonuses(bout, attacker, move)
    blow.force = blow.undoubled * times + blow.bonus
    if not attacker.opponent.spots.invincible:
        _defend(attacker.opponent, blow, is_dive=is_dive)
    return blow


def _roll(bout: Bout, attacker: Wrestler, sizes: list[int]) -> list[int]:
    rolls = [bout.dice.d(size) for size in sizes]
    price = bout.rules.heat.reroll_price
    if attacker.heat >= price and reactions.wants_reroll(attacker, sum(rolls), sum(sizes)):
        attacker.heat -= price
        bout.tell(events.Reroll, attacker, rolls)
        return [bout.dice.d(size) for size in sizes]
    return rolls


def _explode(bout: Bout, attacker: Wrestler, blow: Blow) -> None:
    """A lone d10 explodes on a 10. In a big spot, any die does on any even number."""
    evens = attacker.spots.big_spot
    tens = blow.sizes == [EXPLODING_DIE] and reactions.wants_effect(attacker, EXPLODING_DIE)
    for size, roll in zip(blow.sizes, blow.rolls, strict=True):
        while (evens and roll % 2 == 0) or (tens and roll == size):
            roll = bout.dice.d(size)
            blow.explosions.append(roll)
            attacker.spots.big_spot = False


def _bonuses(bout: Bout, attacker: Wrestler, move: Move) -> int:
    rules, spots = bout.rules, attacker.spots
    bonus = move.run * rules.movement.run_bonus if move.run else 0
    if spots.one_two:
        spots.one_two -= 1
        bonus += rules.crowd.one_two_bonus
    if spots.power_punch:
        spots.power_punch = False
        bonus += rules.crowd.power_punch_bonus
    if (late := bout.clock.minute - rules.clock.late_after) > 0 and rules.house.late_damage:
        bonus += late * rules.clock.late_bonus
    return bonus


def _defend(defender: Wrestler, blow: Blow, *, is_dive: bool) -> None:
    defender.read_strategy()
    left = blow.force
    dice = [] if defender.prone else reactions.dice_to_block_with(defender, left, is_dive=is_dive)
    if dice:
        blow.blocked_with = [defender.use(die) for die in dice]
        left -= sum(blow.blocked_with)
        if defender.spots.counters:
            defender.spots.counters -= 1
            left = 0
        blow.is_reversed = left == 0
        left = max(0, left)
    heat = defender.rules.heat
    if defender.heat >= heat.defence_price and reactions.wants_heat_defence(
        defender, left, is_dive=is_dive
    ):
        defender.heat -= heat.defence_price
        blow.stopped_by_heat = min(left, heat.defence_stops)
    blow.damage = left - blow.stopped_by_heat
