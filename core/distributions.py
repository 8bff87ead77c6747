"""The few tail probabilities and intervals that inference needs."""

import math
from statistics import NormalDist
from typing import NamedTuple

Z95 = NormalDist().inv_cdf(0.975)

Interval = tuple[float, float]


class Estimate(NamedTuple):
    value: float
    se: float

    @property
    def interval(self) -> Interval:
        return self.value - Z95 * self.se, self.value + Z95 * self.se


class ChiSquare(NamedTuple):
    chi2: float
    df: int
    p: float

    @classmethod
    def test(cls, chi2: float, df: int) -> "ChiSquare":
        """For whole degrees of freedom the tail is a finite sum, added in logs so that it cannot overflow."""
        if chi2 <= 0 or df == 0:
            return cls(0.0, df, 1.0)
        half, offset = chi2 / 2, df % 2 / 2
        powers = (offset + step for step in range(df // 2))
        series = sum(math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
        return cls(chi2, df, min(1.0, series + (math.erfc(math.sqrt(half)) if offset else 0.0)))


def two_sided_p(z: float) -> float:
    return math.erfc(abs(z) / math.sqrt(2))


class Proportion(NamedTuple):
    hits: int
    total: int

    @property
    def value(self) -> float | None:
        return self.hits / self.total if self.total else None

    @property
    def interval(self) -> Interval:
        """Wilson's, which stays inside 0 to 1 and is sound for small counts."""
        widened = self.total + Z95**2
        middle = (self.hits + Z95**2 / 2) / widened
        half = Z95 * math.sqrt(self.hits * (self.total - self.hits) / max(self.total, 1) + Z95**2 / 4) / widened
        return max(0.0, middle - half), min(1.0, middle + half)
