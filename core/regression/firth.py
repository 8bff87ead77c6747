"""Firth's penalty, which gives finite, nearly unbiased estimates even when the data are separated.

    loss     = cross-entropy - log det(H) / 2n
    gradient = -sum (r + h (r - 1/2)) s z / n,   where h = r (1 - r) z' (nH)^-1 z is a row's leverage

H is the Hessian of the cross-entropy. It stands in for this objective's own Hessian, which costs far more.
"""

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.regression.logistic import to_misses
from logitlab.core.regression.objective import Objective
from logitlab.core.regression.rows import FoldedRows


class FirthObjective(Objective):
    is_convex = False

    @classmethod
    def of(cls, objective: Objective) -> "FirthObjective":
        return cls(objective.X, objective.y, objective.counts, objective.scaling, copy=objective.copy)

    def loss(self, weights: Array) -> float:
        sign, log_determinant = np.linalg.slogdet(super().derivatives(weights)[1])
        return super().loss(weights) - float(log_determinant) / (2 * self.n) if sign > 0 else np.inf

    def gradient(self, weights: Array, batch: FoldedRows | None = None) -> Array:
        return self.derivatives(weights)[0]

    def derivatives(self, weights: Array) -> tuple[Array, Array]:
        gradient, hessian = super().derivatives(weights)
        covariance = np.linalg.inv(hessian * self.n)
        for block in self.blocks:
            rows = block.folded()
            misses = to_misses(rows.margins(weights))
            leverage = misses * (1.0 - misses) * np.einsum("ij,ij->j", covariance @ rows.terms, rows.terms)
            gradient -= rows.total(leverage * (misses - 0.5)) / self.n
        return gradient, hessian
