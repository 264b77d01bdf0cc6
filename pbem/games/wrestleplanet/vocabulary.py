"""The conditions and keys of a Wrestle Planet strategy."""

from collections.abc import Callable, Mapping
from operator import attrgetter

from pbem.engine.wrestling.strategy import Fact, Key, Vocabulary
from pbem.games.wrestleplanet.rules import BLOCK_THRESHOLDS, RESISTANCES, SIZES, Rules
from pbem.games.wrestleplanet.wrestler import Wrestler

_STYLES = {"running": "run", "diving": "dive"}
_FINISHES = {
    "submission": "submit",
    "submitting": "submit",
    "pinning": "pin",
    "pinfall": "pin",
    "quick pin": "quick",
}


def vocabulary_of(rules: Rules) -> Vocabulary[Wrestler]:
    own = _own_facts(rules)
    theirs = {
        f"opponent {name}": Fact(_of_opponent(fact.read), fact.values) for name, fact in own.items()
    }
    minutes = range(1, rules.clock.minute_of(rules.clock.last_round) + 1)
    return Vocabulary(
        facts={**own, "minute": Fact(attrgetter("clock.minute"), minutes), **theirs},
        keys=_keys(rules),
        exclusive=[("ahead", "behind"), ("opponent ahead", "opponent behind")],
    )


def _of_opponent(read: Callable[[Wrestler], int]) -> Callable[[Wrestler], int]:
    return lambda wrestler: read(wrestler.opponent)


def _lead(wrestler: Wrestler) -> int:
    return wrestler.stamina + wrestler.momentum - wrestler.opponent.stamina


def _own_facts(rules: Rules) -> dict[str, Fact[Wrestler]]:
    habits = rules.habits
    most_stamina = max(rules.stamina.start, rules.stamina.ceiling)
    most_heat = rules.heat.most_over_level + rules.heat.top_level
    most_dice = rules.creation.points // SIZES[0] + rules.attacks.purchase_dice
    return {
        "ahead": Fact(lambda wrestler: _lead(wrestler) >= habits.ahead_by),
        "behind": Fact(lambda wrestler: _lead(wrestler) <= -habits.ahead_by),
        "hurt": Fact(lambda wrestler: wrestler.stamina <= habits.hurt_at),
        "prone": Fact(attrgetter("prone")),
        "stamina": Fact(attrgetter("stamina"), range(rules.stamina.floor, most_stamina + 1)),
        "momentum": Fact(attrgetter("momentum"), rules.momentum_range),
        "grit": Fact(attrgetter("grit"), range(rules.grit.start + 1)),
        "heat": Fact(attrgetter("heat"), range(most_heat + 1)),
        "hand": Fact(lambda wrestler: len(wrestler.hand), range(most_dice + 1)),
        "recovery": Fact(attrgetter("recovery_die"), sorted(rules.recovery.dice)),
    }


def _keys(rules: Rules) -> dict[str, Key]:
    stamina, momentum, usual = rules.stamina_range, rules.momentum_range, rules.defaults
    return {
        "STYLE": _words("How to attack", "plain", "run", "dive", "weapon", also=_STYLES),
        "DIE": _words("Which die to attack with", "value", "big", "cheap"),
        "PAY": _words("What to pay with first", "stamina", "momentum"),
        "MINSTAMINA": Key(usual.minstamina, "Spend no Stamina below this", numbers=stamina),
        "MINMOMENTUM": Key(usual.minmomentum, "Spend no Momentum below this", numbers=momentum),
        "BLOCK": Key(usual.block, "Block this much damage or more", ["never"], BLOCK_THRESHOLDS),
        "REST": Key(usual.rest, "Recover at this Stamina or less", numbers=stamina),
        "FINISH": _words(
            "How to try for the win", "either", "pin", "quick", "submit", also=_FINISHES
        ),
        "FINISHER": _words("Use, save up for or buy finishers", "yes", "no", "save", "buy"),
        "GRIT": _words("What else to spend Grit on", "save", "early", "rally", "steal"),
        "HEAT": _words("What to spend Heat on", "defend", "attack", "level"),
        "CROWD": _words("Which dice to appeal with", "no", "small", "big"),
        "MAX": _words("What to take for a maximum roll", "effect", "momentum"),
        "DOWN": _words("Whether to crawl to ringside when prone", "stay", "crawl"),
        "RESIST": Key(usual.resist, "Stamina spent fighting a hold", numbers=RESISTANCES),
        "TAG": Key(usual.tag, "Tag out at this Stamina or less", numbers=stamina),
    }


def _words(meaning: str, default: str, *others: str, also: Mapping[str, str] = {}) -> Key:
    return Key(default, meaning, (default, *others), also=also)
