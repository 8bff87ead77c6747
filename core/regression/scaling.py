"""Standardising: z = (x - center) * factor, where factor is 1 / SD, or 0 to leave a column out."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from logitlab.core.arrays import Array, row_blocks

# A column whose SD is this small beside its mean varies by rounding error alone.
ROUNDING = 4e-16


@dataclass(frozen=True, eq=False)
class Scaling:
    center: Array
    factor: Array

    @classmethod
    def of(cls, X: Array, counts: Array | None = None) -> "Scaling":
        """Each column's mean and population SD. A constant column is left out."""
        # Sums are taken about the first row, so that a large offset cannot swamp the variance.
        origin = X[0].astype(float)
        sums, squares = np.zeros(X.shape[1]), np.zeros(X.shape[1])
        for rows in row_blocks(*X.shape):
            shifted = np.subtract(X[rows].T, origin[:, None], order="C")
            weighted = shifted if counts is None else shifted * counts[rows]
            sums += weighted.sum(axis=1)
            squares += np.vecdot(weighted, shifted)
        total = len(X) if counts is None else counts.sum()
        shift = sums / total
        center, sd = origin + shift, np.sqrt(np.maximum(squares / total - shift * shift, 0.0))
        constant = sd <= ROUNDING * np.abs(center)
        sd[constant] = np.inf
        return cls(center, 1.0 / sd)

    def without(self, columns: Iterable[int]) -> "Scaling":
        factor = self.factor.copy()
        factor[list(columns)] = 0.0
        return Scaling(self.center, factor)

    def unscaled(self) -> "Scaling":
        """The same columns, left in their own units."""
        return Scaling(np.zeros_like(self.center), (self.factor > 0).astype(float))

    def penalty(self, l2: float, standardize: bool) -> float | Array:
        """The L2 strength on standardised weights; a penalty on the natural ones is the same but for 1 / SD²."""
        return l2 if standardize else l2 * self.factor**2

    def is_far_from_zero(self) -> bool:
        """Whether some column, a timestamp say, must be centred before it is multiplied, to keep its digits."""
        return bool((np.abs(self.center) * self.factor > 1e4).any())

    def natural(self, weights: Array) -> Array:
        """Standardised weights (bias first) in the columns' own units."""
        slopes = weights[1:] * self.factor
        return np.concatenate(([weights[0] - self.center @ slopes], slopes))

    def natural_matrix(self) -> Array:
        """`natural` as a matrix, for carrying a covariance across."""
        matrix = np.diag(np.concatenate(([1.0], self.factor)))
        matrix[0, 1:] = -self.center * self.factor
        return matrix

    def standardized(self, natural: Array) -> Array:
        """The inverse of `natural`."""
        slopes = np.divide(natural[1:], self.factor, out=np.zeros_like(self.factor), where=self.factor > 0)
        return np.concatenate(([natural[0] + self.center @ natural[1:]], slopes))
