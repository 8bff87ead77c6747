"""Rubin's rules: one answer from the fits to several imputations."""

from dataclasses import dataclass

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.distributions import ChiSquare, f_tail


@dataclass(frozen=True, eq=False)
class Pooling:
    """With the total covariance, this is all that intervals and tests need."""

    imputations: int
    complete_df: float  # rows less coefficients
    within: Array  # the fits' mean covariance

    def shares(self, contrasts: Array, total: Array) -> Array:
        """Of each contrast's variance, the share that is due to the missing values."""
        within, whole = (np.einsum("ij,ij->i", contrasts @ each, contrasts) for each in (self.within, total))
        return np.clip(1 - within / np.where(whole > 0, whole, 1.0), 1e-12, 1 - 1e-12)

    def degrees_of_freedom(self, shares: Array) -> Array:
        """Barnard and Rubin's, which never exceed those of complete data."""
        observed = (self.complete_df + 1) / (self.complete_df + 3) * self.complete_df * (1 - shares)
        return 1 / (shares**2 / (self.imputations - 1) + 1 / observed)

    def missing_information(self, shares: Array) -> Array:
        return shares + (1 - shares) * 2 / (self.degrees_of_freedom(shares) + 3)

    def test(self, weights: Array, total: Array, columns: list[int]) -> ChiSquare:
        """That these weights are all zero: Li, Raghunathan and Rubin's F. `chi2` is F times its degrees of freedom."""
        size, chosen = len(columns), np.ix_(columns, columns)
        within = self.within[chosen]
        increase = max(float(np.trace(np.linalg.solve(within, total[chosen]))) / size - 1, 1e-12)
        chi2 = float(weights[columns] @ np.linalg.solve(within, weights[columns])) / (1 + increase)
        draws = size * (self.imputations - 1)
        if size == 1:
            df = float(self.degrees_of_freedom(np.array(increase / (1 + increase))))  # as the coefficient's own p has
        elif draws > 4:
            df = min(4 + (draws - 4) * (1 + (1 - 2 / draws) / increase) ** 2, self.complete_df)
        else:
            df = min(draws * (1 + 1 / size) * (1 + 1 / increase) ** 2 / 2, self.complete_df)
        return ChiSquare(chi2, size, f_tail(chi2 / size, size, df))


def pool(weights: Array, covariances: Array, complete_df: float) -> tuple[Array, Array, Pooling]:
    """From (imputations, terms) and (imputations, terms, terms): the pooled weights and their total covariance."""
    count, mean = len(weights), weights.mean(axis=0)
    between = (weights - mean).T @ (weights - mean) / (count - 1)
    within = covariances.mean(axis=0)
    return mean, within + (1 + 1 / count) * between, Pooling(count, max(complete_df, 1.0), within)
