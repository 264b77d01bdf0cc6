"""What a BODYSLAM! strategy can test and set."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from pbem.engine.reading import listed
from pbem.engine.tables import Table
from pbem.engine.wrestling.strategy import Fact, Key, Strategies, Value, Vocabulary
from pbem.games.bodyslam.maneuvers import AREAS, ARSENAL_KINDS, FOULS, LEVELS
from pbem.games.bodyslam.match.moves import owns
from pbem.games.bodyslam.match.policy import FAVORED_KINDS
from pbem.games.bodyslam.match.wrestler import Wrestler
from pbem.games.bodyslam.roster import Roster
from pbem.games.bodyslam.rules import Rules

_OPENINGS = {
    "attack contest": "contest",
    "collar-elbow tieup": "tieup",
    "collar-and-elbow tieup": "tieup",
    "C.E.T.": "tieup",
    "test of strength": "strength",
    "knucklelock": "strength",
}

KEYS = {  # to which `_keys` adds the maneuvers
    "WORK": Key(
        "variation",
        "Where strikes and plain holds aim. ALWAYS line only",
        ("variation", *AREAS, "none"),
        only_in_always=True,
    ),
    "OPEN": Key(
        "contest",
        "The start, if your SAV is higher",
        ("contest", "tieup", "strength"),
        also=_OPENINGS,
    ),
    "RISK": Key(1, "How many levels early to attack", numbers=range(4)),
    "FAVOR": Key("any", "The attacks to prefer", tuple(FAVORED_KINDS), also={"pinning": "pin"}),
    "MOVE": Key("any", "The attack to use whenever you can", ("any", "finisher")),
    "COUNTER": Key(
        "strike",
        "How to answer attacks",
        ("strike", "slam", "defend", "cradle"),
        also={"defensive": "defend"},
    ),
    "COVER": Key(3, "The opponent's level from which to cover", ("never",), LEVELS),
    "TRICK": Key("pins", "When to spend Cheap Shots or Comebacks", ("pins", "now", "never")),
    "POWERUP": Key("yes", "Power up at the first chance", ("yes", "no")),
    "MANAGER": Key(
        "no", "Interfere at the first chance, or only distract", ("no", "yes", "distract")
    ),
    "CHEAT": Key(
        "no",
        "Use illegal maneuvers, or objects too",
        ("no", "dirty", "weapon"),
        also={"foreign object": "weapon"},
    ),
    "RINGSIDE": Key("no", "Fight outside, and play for a count-out", ("no", "yes")),
    "TAG": Key("auto", "Tag out; auto does when the partner is fresher", ("auto", "yes", "no")),
    "CAGE": Key("fight", "Climb when RISK allows a level IV maneuver", ("fight", "escape")),
}

_PROTECT = Key(
    "variation",
    "Where to take less damage from being worked. ALWAYS line only",
    ("variation", *AREAS),
    only_in_always=True,
)

PROSE_WORDS = (  # what else an instruction in prose might mention
    *(
        "raise",
        "train",
        "heal",
        "turn heel",
        "turn face",
        "strength",
        "power up",
        "cheap shot",
        "comeback",
    ),
    *("chair", "outside", "count-out", "count out", "climb", "top rope", "interfere", "knee"),
)


def make_vocabulary(rules: Rules) -> Vocabulary[Wrestler]:
    policy, clock = rules.policy, rules.clock
    longest = max(clock.minutes, clock.tag_minutes, clock.title_minutes)

    def is_hurt(wrestler: Wrestler | None) -> bool:
        return wrestler is not None and wrestler.level >= policy.hurt_level

    def is_injured(wrestler: Wrestler) -> bool:
        return max(wrestler.injuries.values()) >= policy.injured_points

    facts: dict[str, Fact[Wrestler]] = {
        "ahead": Fact(lambda one: one.freshness - one.opponent.freshness >= policy.lead),
        "behind": Fact(lambda one: one.opponent.freshness - one.freshness >= policy.lead),
        "hurt": Fact(is_hurt),
        "opponent hurt": Fact(lambda one: is_hurt(one.opponent)),
        "partner hurt": Fact(lambda one: is_hurt(one.partner)),
        "injured": Fact(is_injured),
        "opponent injured": Fact(lambda one: is_injured(one.opponent)),
        "minute": Fact(lambda one: one.clock.round // clock.rounds_a_minute, range(longest + 1)),
        "level": Fact(lambda one: one.level, LEVELS),
        "opponent level": Fact(lambda one: one.opponent.level, LEVELS),
        "warnings": Fact(lambda one: one.warnings, range(11)),
    }
    off = (
        {}
        if rules.injury.protected
        else {"PROTECT": "This league plays without PROTECT. Remove it."}
    )
    return Vocabulary(facts, _keys(rules), exclusive=[("ahead", "behind")], switched_off=off)


def nameable(rules: Rules) -> dict[str, list[str]]:
    """The maneuvers that each key can name."""
    counters = sorted(name for name, one in rules.maneuvers.items() if one.can_counter)
    return {"MOVE": rules.named(*ARSENAL_KINDS, *FOULS), "COUNTER": counters}


def plain_keys(rules: Rules) -> dict[str, Key]:
    """The keys that these rules have, without the maneuvers that some can name."""
    return KEYS | ({"PROTECT": _PROTECT} if rules.injury.protected else {})


def _keys(rules: Rules) -> dict[str, Key]:
    keys = plain_keys(rules)
    for key, names in nameable(rules).items():
        also = {spelling: name for name in names for spelling in rules.maneuvers[name].also}
        own = KEYS[key]
        keys[key] = replace(own, words=(*own.words, *names), also={**also, **own.also})
    return keys


def in_short(table: Table, rules: Rules) -> Table:
    """A table of strategy keys, without its lists of maneuvers."""
    values = {key: listed([*KEYS[key].words, "a maneuver"], "or") for key in nameable(rules)}
    rows = [[key, values.get(str(key), usual), *rest] for key, usual, *rest in table.rows]
    return replace(table, rows=rows)


def review(orders: Strategies, roster: Roster, rules: Rules) -> list[str]:
    """Settings that this wrestler has nothing to carry out with, or must improvise."""
    arsenal = [rules.maneuvers[name] for name in roster.arsenal]
    kinds = {maneuver.kind for maneuver in arsenal}
    lacking: dict[tuple[str, Value], str] = {
        ("FAVOR", favor): "your arsenal has no such maneuver"
        for favor, favored in FAVORED_KINDS.items()
        if favored and kinds.isdisjoint(favored)
    }
    if "pinning" not in kinds:
        lacking["COUNTER", "cradle"] = "your arsenal has no pinning maneuver"
    if not any(one.kind == "slam" and one.position == "stand" for one in arsenal):
        lacking["COUNTER", "slam"] = "your arsenal has no standing slam"
    if not roster.manager:
        lacking["MANAGER", "yes"] = lacking["MANAGER", "distract"] = "you have no manager"
    lines = list(_lines(orders))
    settings = dict.fromkeys(one for line in lines for one in line.items())
    named = dict.fromkeys(str(value) for _, value in settings if value in rules.maneuvers)
    for name in named:
        if (kind := rules.maneuvers[name].kind) in FOULS:
            cheats = ["dirty", "weapon"] if kind == "illegal" else ["weapon"]
            if not any(one.get("MOVE") == name and one.get("CHEAT") in cheats for one in lines):
                lacking["MOVE", name] = f"it needs CHEAT to be {listed(cheats, 'or')}"
    return [
        *(
            f"Setting {key} to {value} does nothing, since {lacking[key, value]}."
            for key, value in settings
            if (key, value) in lacking
        ),
        *(
            f"{name} is not one of your maneuvers, so it is improvised, "
            f"at {rules.skill.improvised:+} skill."
            for name in named
            if not owns(roster, name, rules)
        ),
    ]


def _lines(orders: Strategies) -> Iterator[Mapping[str, Value]]:
    """What each line sets, with what ALWAYS fills in."""
    for strategy in filter(None, [orders.usual, *orders.against.values()]):
        yield from ({**strategy.always, **when.settings} for when in strategy.whens)
        yield strategy.always
