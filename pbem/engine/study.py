"""A question for `pbem balance`: how does each of some choices fare in each of some matchups?"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Study:
    title: str  # such as "Defenses"
    choices: Sequence[str]
    matchups: Sequence[str]
    # For a choice and a matchup: the chooser's side, then the other. Each is a sign-up and orders.
    sides: Callable[[str, str], tuple[str, str]]

    @classmethod
    def round_robin(cls, title: str, sides: Mapping[str, str]) -> "Study":
        """A study that plays each of these sides, by name, against each other one."""
        return cls(title, [*sides], [*sides], lambda one, other: (sides[one], sides[other]))

    @property
    def is_round_robin(self) -> bool:
        return list(self.choices) == list(self.matchups)
