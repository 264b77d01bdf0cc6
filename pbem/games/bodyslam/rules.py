"""The shape of the rule numbers. `config/bodyslam/classic` holds and explains them.

A number with a default was added in rules version 2, and its default plays as version 1 did.
"""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator
from pydantic.dataclasses import dataclass

from pbem.engine.numbers import Strict
from pbem.engine.reading import listed, squash, unknown
from pbem.engine.wrestling.angles import AngleRules
from pbem.engine.wrestling.sign_up import PERSONAS, Persona
from pbem.games.bodyslam import maneuvers
from pbem.games.bodyslam.maneuvers import ATTRIBUTES, POSITIONS, Area, Attribute, Maneuver, Position

Walls = Literal["wire", "pipe"]
Grade = Literal["CF", "F", "S", "CS"]
GRADES: tuple[Grade, ...] = get_args(Grade)

Percent = Annotated[int, Field(ge=0, le=100)]
DiceCount = Annotated[int, Field(ge=0, le=50)]
Minutes = Annotated[int, Field(ge=1, le=120)]


class WeightClass(Strict):
    up_to: PositiveInt
    points: NonNegativeInt
    wdb: NonNegativeInt
    caps: dict[Attribute, PositiveInt]


class Creation(Strict):
    lightest: PositiveInt
    prices: dict[PositiveInt, NonNegativeInt] = Field(min_length=1)
    manager_price: NonNegativeInt
    arsenal: PositiveInt
    most_on_one_attribute: PositiveInt
    fewest_level_one: NonNegativeInt
    most_level_one: NonNegativeInt
    most_level_four: NonNegativeInt
    most_with_weight: NonNegativeInt
    defenses: NonNegativeInt
    finisher_level: PositiveInt
    bonus_points: NonNegativeInt
    bonus_step: PositiveInt
    most_bonus: NonNegativeInt
    classes: tuple[WeightClass, ...] = Field(min_length=1)

    @property
    def weights(self) -> range:
        return range(self.lightest, self.classes[-1].up_to + 1)

    def class_of(self, weight: int) -> WeightClass:
        return next((one for one in self.classes if weight <= one.up_to), self.classes[-1])

    @model_validator(mode="after")
    def _classes_rise(self) -> Self:
        _must_rise("classes", [self.lightest - 1, *(one.up_to for one in self.classes)])
        return self


class Body(Strict):
    stun: PositiveInt
    stun_per_tou: NonNegativeInt
    wear_per_level: int = Field(ge=0, le=30)
    rec: PositiveInt
    sta_per_rec: PositiveInt
    mov: PositiveInt
    agi_per_mov: PositiveInt
    pb_from: NonNegativeInt
    str_per_pb: PositiveInt
    recs_a_minute: NonNegativeInt
    recs_to_wake: NonNegativeInt

    def full_stun(self, toughness: int) -> int:
        return self.stun + self.stun_per_tou * toughness

    def worn(self, attributes: Mapping[Attribute, int], level: int) -> dict[Attribute, int]:
        left = 100 - self.wear_per_level * (level - 1)
        return {name: value * left // 100 for name, value in attributes.items()}

    def recovery(self, stamina: int) -> int:
        return self.rec + stamina // self.sta_per_rec

    def movement(self, agility: int) -> int:
        return self.mov + agility // self.agi_per_mov

    def power_bonus(self, strength: int) -> int:
        return max(0, (strength - self.pb_from) // self.str_per_pb)


class Injury(Strict):
    from_multiplier: PositiveInt
    most: NonNegativeInt
    skill_per_point: int
    submission_per_point: int
    needs: dict[Attribute, Area]
    stun_per_negative: NonNegativeInt
    least_start: int = Field(ge=1, le=100)
    recs_a_week: PositiveInt
    healing_per_point: PositiveInt
    unfit_from: PositiveInt
    protected: NonNegativeInt = 0


class Tier(Strict):
    name: str
    support: NonNegativeInt
    cheap_shots: NonNegativeInt
    comebacks: NonNegativeInt
    power_ups: NonNegativeInt

    def tricks(self, persona: Persona) -> int:
        return self.cheap_shots if persona == "heel" else self.comebacks


class Fans(Strict):
    most: NonNegativeInt
    win: int
    cheap_win: int
    finisher: int
    draw: int
    loss: int
    warned: dict[Persona, int]
    kept_on_turning: Percent
    tiers: tuple[Tier, ...] = Field(min_length=1)

    def tier_of(self, support: int) -> Tier:
        return next((one for one in self.tiers[::-1] if support >= one.support), self.tiers[0])


class Growth(Strict):
    matches_per_point: PositiveInt
    most_points: NonNegativeInt
    most_bonus: NonNegativeInt
    swaps_a_week: NonNegativeInt


class Build(Strict):
    about: str
    weight: PositiveInt
    persona: Persona
    attributes: dict[Attribute, PositiveInt]
    arsenal: tuple[str, ...]
    defenses: tuple[str, ...]
    bonuses: dict[str, NonNegativeInt]  # 0 takes away one that another preset gives
    finisher: str
    variation: Area
    manager: str = ""


class Clock(Strict):
    rounds_a_minute: int = Field(ge=1, le=60)
    minutes: Minutes
    tag_minutes: Minutes
    title_minutes: Minutes


class Skill(Strict):
    most: Percent
    critical_success: int = Field(ge=1, le=50)  # with both criticals, every tie-up ends
    critical_failure: int = Field(ge=51, le=100)
    finisher: int
    improvised: int
    improvised_variation: int
    foul: int
    per_level_early: int
    per_earlier_attempt: int
    degrades_from_level: PositiveInt
    attacks_remembered: int = Field(default=10, ge=0, le=100)
    free_on_one_attribute: NonNegativeInt = 4
    predictable: int = 0


class Opening(Strict):
    points: NonNegativeInt
    taller: int


class Counter(Strict):
    per_level_early: int
    against_reserve: int
    slam_against_charge: int
    slam_otherwise: int
    defense_margin: NonNegativeInt
    collision_dice: DiceCount


@dataclass(frozen=True, slots=True, config={"extra": "forbid"})  # quicker to read than a model
class Cell:
    wins: Literal["attacker", "defender", "standoff", "collision"]
    times: Annotated[int, Field(ge=1, le=20)] = 1
    dice: DiceCount = 0


class Positioning(Strict):
    costs: dict[Position, NonNegativeInt]
    cover: NonNegativeInt
    cover_floored: NonNegativeInt


class Pins(Strict):
    counts: int = Field(ge=1, le=10)
    cradle_counts: int = Field(ge=1, le=10)
    by_level: tuple[int, int, int, int]
    cradle: int
    damage_share: NonNegativeInt
    after_finisher: int
    thrown_off_from: int
    danger_below: int


class Holds(Strict):
    reversal_margin: NonNegativeInt
    bust_out_margin: NonNegativeInt


class Ringside(Strict):
    going_out: NonNegativeInt
    from_level: PositiveInt
    points_outside: NonNegativeInt
    coming_in: NonNegativeInt
    dice: DiceCount
    count: PositiveInt
    recs_to_stay_down: PositiveInt
    distraction_from: PositiveInt
    aisle_throw: NonNegativeInt
    aisle: NonNegativeInt
    recs_a_round_down: PositiveInt


class Referee(Strict):
    sees: int
    with_manager: int
    object_share: Percent
    warning: int
    disqualifies_per_warning: Percent
    objects: NonNegativeInt
    fist_share: Percent = 0


class Tricks(Strict):
    points: NonNegativeInt
    power_up_rounds: PositiveInt
    manager_succeeds: Percent
    manager_caught: PositiveInt


class Tag(Strict):
    first_rounds: NonNegativeInt
    ring_recovery: NonNegativeInt
    apron_recovery: NonNegativeInt
    double_team_points: NonNegativeInt
    double_team_dice: DiceCount
    referee_sav: Percent
    run_in: PositiveInt
    climb: PositiveInt
    per_earlier_save: int


class Cage(Strict):
    wall_dice: dict[Walls, DiceCount]
    run: NonNegativeInt
    escape: PositiveInt
    fall_dice: DiceCount


class Policy(Strict):
    lead: PositiveInt
    hurt_level: PositiveInt
    injured_points: PositiveInt
    fresher_partner: Percent
    finisher: PositiveInt
    worked_area: PositiveInt
    favored: PositiveInt
    illegal: PositiveInt
    object: PositiveInt
    slam_force: int
    defend_within: int
    fight_hold_within: int
    back_in_at: PositiveInt
    covers_after_level: PositiveInt = 1


class Rules(Strict):
    creation: Creation
    body: Body
    injury: Injury
    fans: Fans
    growth: Growth
    builds: dict[str, Build] = Field(min_length=1)
    maneuvers: dict[str, Maneuver]
    clock: Clock
    skill: Skill
    opening: Opening
    counter: Counter
    contest: dict[Grade, dict[Grade, Cell]]
    positioning: Positioning
    pins: Pins
    holds: Holds
    ringside: Ringside
    referee: Referee
    tricks: Tricks
    tag: Tag
    cage: Cage
    policy: Policy
    angles: AngleRules = AngleRules(run_in_from=15, run_in=8, edge=5)  # dice of damage

    def named(self, *kinds: str) -> list[str]:
        """The maneuvers of these kinds, in an order that storing the numbers can't change."""
        return sorted(name for name, one in self.maneuvers.items() if one.kind in kinds)

    @model_validator(mode="after")
    def _tables_are_whole(self) -> Self:
        _must_have("contest", self.contest, GRADES)
        for grade, row in self.contest.items():
            _must_have(f"contest.{grade}", row, GRADES)
        if self.contest["CF"]["CS"].wins != "attacker":
            raise ValueError("contest.CF.CS must go to the attacker, so that every contest can end")
        _must_have("positioning.costs", self.positioning.costs, POSITIONS)
        _must_have("injury.needs", self.injury.needs, ATTRIBUTES[:5])
        _must_have("fans.warned", self.fans.warned, PERSONAS)
        _must_have("cage.wall_dice", self.cage.wall_dice, get_args(Walls))
        _must_rise("fans.tiers", [tier.support for tier in self.fans.tiers])
        return self

    @model_validator(mode="after")
    def _maneuvers_are_known(self) -> Self:
        _must_have("maneuvers", self.maneuvers, maneuvers.CALLED_FOR)
        for name, build in self.builds.items():
            _must_have(f"builds.{name}.attributes", build.attributes, ATTRIBUTES)
            for move in (*build.arsenal, *build.defenses, *build.bonuses, build.finisher):
                if move not in self.maneuvers:
                    raise ValueError(f"builds.{name}: {unknown('maneuver', move, self.maneuvers)}")
        owners: dict[str, str] = {}
        for name, maneuver in self.maneuvers.items():
            for spelling in (name, *maneuver.also):
                if (owner := owners.setdefault(squash(spelling), name)) != name:
                    raise ValueError(f"'{spelling}' could be {owner} or {name}. Respell one")
        return self


def _must_have(what: str, table: Mapping[Any, object], keys: Iterable[str]) -> None:
    if missing := [key for key in keys if key not in table]:
        raise ValueError(f"{what} lacks {listed(missing)}")


def _must_rise(what: str, numbers: list[int]) -> None:
    if numbers != sorted(set(numbers)):
        raise ValueError(f"{what} must be in rising order")
