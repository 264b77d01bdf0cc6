"""What `pbem balance` plays."""

from pbem.engine.study import Study
from pbem.games.wrestleplanet.rules import Rules
from pbem.games.wrestleplanet.strategies import NAMED, fitted


def studies(rules: Rules) -> list[Study]:
    builds = [*rules.builds]
    first = builds[0]

    def side(build: str, strategy: str) -> str:
        return f"WRESTLER: Test\nBUILD: {build}\nPERSONA: face\n\n{fitted(NAMED[strategy], rules)}"

    by_strategy = Study.round_robin(
        f"Strategies, {first} against {first}", {name: side(first, name) for name in NAMED}
    )
    by_build = [
        Study.round_robin("Builds", {build: side(build, "Defaults") for build in builds}),
        Study(
            f"Builds under each strategy, against {first} on the same",
            builds,
            [*NAMED],
            lambda build, strategy: (side(build, strategy), side(first, strategy)),
        ),
    ]
    return [by_strategy, *by_build] if len(builds) > 1 else [by_strategy]
