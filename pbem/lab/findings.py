"""What the matches of a study show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pbem.engine.odds import Rate
from pbem.engine.reading import counted, listed

# Enough matches make any gap clear, so it must also be one that a coach would mind.
DOMINANT_LEAD, USELESS_LAG = 0.05, 0.10


@dataclass(frozen=True, slots=True)
class Findings:
    title: str
    choices: Sequence[str]
    matchups: Sequence[str]
    rates: Mapping[tuple[str, str], Rate]  # by choice and matchup; a draw counts half
    length: float  # of the mean match
    is_round_robin: bool = False

    def overall(self, choice: str) -> Rate:
        """A choice's rate over all matchups. In a round robin, that against itself is left out."""
        others = [one for one in self.matchups if not (self.is_round_robin and one == choice)]
        return Rate.pooled(self.rates[choice, matchup] for matchup in others)

    def best_reply(self, matchup: str) -> str:
        return max(self.choices, key=lambda choice: self.rates[choice, matchup].share)

    def best_in(self, choice: str) -> int:
        return sum(self.best_reply(matchup) == choice for matchup in self.matchups)

    @property
    def ranking(self) -> list[str]:
        return sorted(self.choices, key=lambda choice: -self.overall(choice).share)

    @property
    def dominant(self) -> str | None:
        """The choice that is the best reply in most matchups, and well ahead overall, if any."""
        first, *rest = self.ranking
        is_ahead = all(self._leads(first, one, by=DOMINANT_LEAD) for one in rest)
        return first if rest and is_ahead and 2 * self.best_in(first) > len(self.matchups) else None

    @property
    def useless(self) -> list[str]:
        """The choices that are clearly beaten in every matchup, and far behind overall."""
        return [
            choice
            for choice in self.choices
            if self._leads(self.ranking[0], choice, by=USELESS_LAG)
            and all(self._is_beaten(choice, matchup) for matchup in self.matchups)
        ]

    @property
    def verdict(self) -> str:
        sentences = []
        if dominant := self.dominant:
            matchups = counted(len(self.matchups), "matchup")
            sentences.append(
                f"{dominant} dominates: the best reply in {self.best_in(dominant)} of {matchups}."
            )
        if useless := self.useless:
            sentences.append(f"Useless, as clearly beaten in every matchup: {listed(useless)}.")
        return " ".join(sentences) or "Nothing clearly dominates, and nothing is clearly useless."

    def as_json(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "length": self.length,
            "dominates": self.dominant,
            "useless": self.useless,
            "choices": [
                {"name": choice, "best_in": self.best_in(choice)}
                | _figures(self.overall(choice))
                | {"matchups": {one: _figures(self.rates[choice, one]) for one in self.matchups}}
                for choice in self.ranking
            ],
        }

    def _leads(self, one: str, other: str, by: float) -> bool:
        ahead, behind = self.overall(one), self.overall(other)
        return ahead.is_clearly_above(behind) and ahead.share - behind.share >= by

    def _is_beaten(self, choice: str, matchup: str) -> bool:
        best = self.rates[self.best_reply(matchup), matchup]
        return best.is_clearly_above(self.rates[choice, matchup])


def _figures(rate: Rate) -> dict[str, Any]:
    return {"win": rate.share, "margin": rate.margin}
