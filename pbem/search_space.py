"""How a game describes all that a coach may choose, for `pbem balance --search`.

A description writes a sign-up and orders, and asks a `Chooser` wherever a coach would decide.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import log
from typing import Generic, TypeVar

T = TypeVar("T")
RosterT = TypeVar("RosterT")

Question = tuple[str, str, object]  # a topic, where it comes up, and an option
Option = tuple[str, str]  # a topic and one of its options

NAME = "Contender"  # for whoever a description signs up
CONDITION = "condition"  # the topic of what a WHEN line tests

_LIKING_FOR_AN_EXTRA = 1.0  # which one liking in six passes at first
_LIKINGS_END_TO_END = 6.0  # of a scale
_LEAD_OF_A_CHOICE, _LEAD_FOR_MORE_OPTIONS = 0.8, 0.2  # so that a rival has about one chance in ten


class Chooser:
    """Answers a description's questions by how much it likes each option.

    A `topic` names a kind of choice for the report. `at` tells apart the places where it comes up.
    Where the topic is a key that coaches type, the search can start from a known side's value.
    """

    def __init__(self, liking: Callable[[Question], float]) -> None:
        self._liking = liking
        self.offered: set[Option] = set()
        self.taken: set[Option] = set()
        self.loosest: dict[Question, float] = {}  # likings that only just give the same answers

    def one(self, topic: str, options: Iterable[T], at: str = "") -> T:
        return self.some(topic, options, 1, at=at)[0]

    def some(
        self,
        topic: str,
        options: Iterable[T],
        most: int,
        fits: Callable[[list[T]], bool] = lambda chosen: True,
        at: str = "",
    ) -> list[T]:
        """Up to `most` options, the best liked first, without any that the list can't take."""
        ranked = sorted(options, key=lambda option: -self._liking((topic, at, option)))
        chosen: list[T] = []
        for option in ranked:
            if len(chosen) < most and fits([*chosen, option]):
                chosen.append(option)
        lead = _LEAD_OF_A_CHOICE + _LEAD_FOR_MORE_OPTIONS * log(max(len(ranked), 1))
        for place, option in enumerate(reversed(chosen)):
            if self._liking((topic, at, option)):  # and not merely the first of equals
                self.loosest[topic, at, option] = lead + _LEAD_OF_A_CHOICE * place / len(chosen)
        self.offered.update((topic, one) for one in ranked if isinstance(one, str))
        self.taken.update((topic, one) for one in chosen if isinstance(one, str))
        return chosen

    def amount(self, topic: str, scale: Sequence[T], at: str = "") -> T:
        """One of some options in rising order, where neighbours play much alike."""
        place = int((0.5 + self._liking((topic, at, None)) / _LIKINGS_END_TO_END) * len(scale))
        place = max(0, min(place, len(scale) - 1))
        self.loosest[topic, at, None] = liking_for(place, len(scale))
        return scale[place]

    def maybe(self, topic: str, at: str = "") -> bool:
        """Whether to add something that most sides do without."""
        if is_wanted := self._liking((topic, at, True)) > _LIKING_FOR_AN_EXTRA:
            self.loosest[topic, at, True] = _LIKING_FOR_AN_EXTRA + _LEAD_OF_A_CHOICE
        return is_wanted


def liking_for(place: int, places: int) -> float:
    """The liking that gives this place on a scale."""
    return ((place + 0.5) / places - 0.5) * _LIKINGS_END_TO_END


class SearchSpace(ABC, Generic[RosterT]):
    """A game's choices under its rule numbers. All is text, for the game's own readers to judge.

    What they refuse is passed over, so a description should seldom write it.
    """

    @abstractmethod
    def sign_up(self, choose: Chooser) -> str:
        """A sign-up for one entrant."""

    @abstractmethod
    def orders(self, choose: Chooser, roster: RosterT) -> str:
        """Orders for this roster."""

    @abstractmethod
    def builds(self) -> Mapping[str, str]:
        """The sign-up of each race or ready-made build, by name."""

    @abstractmethod
    def strategies(self, roster: RosterT) -> Mapping[str, str]:
        """The orders that the manual would lead a newcomer with this roster to, by name."""

    def defaults(self) -> str:
        """What orders leave unsaid, as KEY=value."""
        return ""
