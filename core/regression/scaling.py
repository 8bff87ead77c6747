"""Standardising: (x - center) * factor, where factor is 1 / SD, or 0 to leave a column out."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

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
        """Each column's mean and population SD. A constant column is left out; one that overflows gets NaN."""
        # Sums are taken about the first row, so that a large offset cannot swamp the variance.
        origin = X[0].astype(float)
        sums, squares = np.zeros(X.shape[1]), np.zeros(X.shape[1])
        for rows in row_blocks(*X.shape):
            shifted = np.subtract(X[rows], origin, order=_layout(X))
            weighted = shifted if counts is None else shifted * counts[rows, None]
            sums += np.einsum("ij->j", weighted)
            squares += np.einsum("ij,ij->j", weighted, shifted)
        total = len(X) if counts is None else counts.sum()
        shift = sums / total
        center, sd = origin + shift, np.sqrt(np.abs(squares / total - shift * shift))
        sd[np.isinf(sd)] = np.nan
        sd[sd <= ROUNDING * np.abs(center)] = np.inf
        return cls(center, 1.0 / sd)

    def design(self, X: Array) -> Array:
        """A column of ones for the intercept, then the scaled columns."""
        design = np.empty((len(X), X.shape[1] + 1), order=_layout(X))
        design[:, 0] = 1.0
        for rows in row_blocks(*X.shape):
            centered = np.subtract(X[rows], self.center, out=design[rows, 1:], order=_layout(X))
            centered *= self.factor
        return design

    def penalty(self, on_slopes: float | Array) -> Array:
        """None on the intercept. A column that is left out gets 1, which holds its weight at 0 in every solver."""
        return np.concatenate(([0.0], np.where(self.factor > 0, on_slopes, 1.0)))

    def without(self, columns: Iterable[int]) -> "Scaling":
        factor = self.factor.copy()
        factor[list(columns)] = 0.0
        return Scaling(self.center, factor)

    def unscaled(self) -> "Scaling":
        """The same columns, left in their own units."""
        return Scaling(np.zeros_like(self.center), (self.factor > 0).astype(float))

    @cached_property
    def is_far_from_zero(self) -> bool:
        """Whether some column, a timestamp say, must be centred before it is multiplied, to keep its digits."""
        return bool((np.abs(self.center) * self.factor > 1e4).any())

    def natural(self, weights: Array) -> Array:
        """Weights of the scaled columns (the intercept first) in the columns' own units."""
        slopes = weights[1:] * self.factor
        return np.concatenate(([weights[0] - self.center @ slopes], slopes))

    def natural_matrix(self) -> Array:
        """`natural` as a matrix, for carrying a covariance or a contrast across."""
        matrix = np.diag(np.concatenate(([1.0], self.factor)))
        matrix[0, 1:] = -self.center * self.factor
        return matrix

    def standardized(self, natural: Array) -> Array:
        """The inverse of `natural`."""
        slopes = np.divide(natural[1:], self.factor, out=np.zeros_like(self.factor), where=self.factor > 0)
        return np.concatenate(([natural[0] + self.center @ natural[1:]], slopes))


def _layout(X: Array) -> Literal["C", "F"]:
    """Work is fastest down contiguous columns, but wide rows are not worth turning round."""
    return "C" if X.shape[1] >= 16 and X.flags.c_contiguous else "F"
