"""A rate found by playing many matches, and how far it can be trusted."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import hypot, sqrt

_Z = 1.96  # right 19 times in 20


@dataclass(frozen=True, slots=True)
class Rate:
    hits: float
    tries: int

    @classmethod
    def pooled(cls, rates: Iterable["Rate"]) -> "Rate":
        rates = list(rates)
        return cls(sum(rate.hits for rate in rates), sum(rate.tries for rate in rates))

    @property
    def share(self) -> float:
        return self.hits / self.tries

    @property
    def margin(self) -> float:
        """Half of Agresti and Coull's interval, which stays honest near 0 and 1."""
        tries = self.tries + _Z**2
        share = (self.hits + _Z**2 / 2) / tries
        return _Z * sqrt(share * (1 - share) / tries)

    @property
    def opposite(self) -> "Rate":
        return Rate(self.tries - self.hits, self.tries)

    def is_clearly_above(self, other: "Rate") -> bool:
        return self.share - other.share > hypot(self.margin, other.margin)
