"""Where a column of numbers lies, read from one sort."""

import math
from typing import NamedTuple

import numpy as np

from logitlab.core.arrays import Array

# Quartiles are rounded anyway, so on large data they come from evenly spaced rows.
ROWS_SORTED = 20_000
TAIL = 20


class Spread(NamedTuple):
    sample: Array  # sorted
    with_tails: Array  # the same, with every row that lies beyond its outermost values

    @classmethod
    def of(cls, values: Array) -> "Spread":
        """NaN is left out."""
        sample = np.sort(values[:: len(values) // ROWS_SORTED | 1])
        is_whole = len(sample) == len(values)
        if math.isnan(sample.item(-1)):
            return cls.of(values[~np.isnan(values)])
        if is_whole:
            return cls(sample, sample)
        low, high = sample[TAIL], sample[-1 - TAIL]
        middle = sample[(sample >= low) & (sample <= high)]
        return cls(sample, np.concatenate((np.sort(values[values < low]), middle, np.sort(values[values > high]))))

    def at(self, *shares: float) -> list[float]:
        return [self.sample.item(int(share * len(self.sample))) for share in shares]

    def distinct(self) -> Array:
        values = self.with_tails
        return values[np.concatenate(([True], values[1:] != values[:-1]))]
