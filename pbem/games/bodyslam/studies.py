"""What `pbem balance` plays."""

from pbem.engine.computer import Strength
from pbem.engine.dice import Dice
from pbem.engine.reading import lines_of
from pbem.engine.study import Study
from pbem.games.bodyslam.computer.sign_up import TASTES, invent_sign_up
from pbem.games.bodyslam.readers.sign_up import read_sign_up
from pbem.games.bodyslam.rules import Rules

SAMPLES = {  # as in the manual
    "Patient": "WHEN opponent level = 4: MOVE=finisher\nALWAYS: RISK=0 COUNTER=defend",
    "Dirty": (
        "WHEN opponent level = 4: MOVE=finisher\nWHEN warnings = 0: CHEAT=dirty\n"
        "ALWAYS: RISK=0 COUNTER=defend MANAGER=yes"
    ),
}
STRATEGIES = {
    "Defaults": "ALWAYS:",
    **SAMPLES,
    "Defensive": "WHEN hurt: COUNTER=defend\nALWAYS: RISK=0 COVER=4",
    "Counter": "ALWAYS: RISK=0 COUNTER=slam",
    "Blitz": "ALWAYS: RISK=3 TRICK=now MANAGER=yes",
    "Ringside": "ALWAYS: RINGSIDE=yes MANAGER=distract",
}
_STAND_INS = 4


def studies(rules: Rules) -> list[Study]:
    builds = _builds(rules)
    first = next(iter(builds))

    def side(build: str, strategy: str) -> str:
        return f"{builds[build]}\n\n{STRATEGIES[strategy]}"

    return [
        Study.round_robin("Builds", {build: side(build, "Defaults") for build in builds}),
        Study.round_robin(
            f"Strategies, {first} against {first}", {name: side(first, name) for name in STRATEGIES}
        ),
        Study(
            "Strategies for each wrestler, against a twin on the defaults",
            [*STRATEGIES],
            [*builds],
            lambda strategy, build: (side(build, strategy), side(build, "Defaults")),
        ),
    ]


def _builds(rules: Rules) -> dict[str, str]:
    """Sign-ups by name. Computer wrestlers stand in if house rules outlaw nearly every build."""
    named = {name: f"WRESTLER: Test\nBUILD: {name}" for name in rules.builds}
    legal = {
        name: text for name, text in named.items() if not read_sign_up(lines_of(text), rules).errors
    }
    if len(legal) > 1:
        return legal
    taste = TASTES[Strength.REGULAR]
    return legal | {
        f"Computer {number}": invent_sign_up(rules, Dice("stand-in", number), taste)
        for number in range(1, _STAND_INS + 1)
    }
