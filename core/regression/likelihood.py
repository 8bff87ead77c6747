"""Inference by refitting round an optimum: profile-likelihood limits and likelihood-ratio tests."""

import math
from collections.abc import Iterable

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.distributions import Z95
from logitlab.core.regression.firth import FirthObjective
from logitlab.core.regression.newton import minimize
from logitlab.core.regression.objective import Objective
from logitlab.core.regression.opening import average_risk
from logitlab.core.regression.scaling import Scaling


class Likelihood:
    """The likelihood of a fitted model, penalised if it is Firth's. Weights and contrasts are in the units of X."""

    def __init__(self, X: Array, y: Array, weights: Array, dropped: Iterable[int] = (), firth: bool = False) -> None:
        scaling = Scaling.of(X).without(index - 1 for index in dropped)
        self.objective = (FirthObjective if firth else Objective)(X, y, None, scaling)
        self.optimum = minimize(self.objective, scaling.standardized(weights))[0]

    def limits(self, contrasts: Array) -> tuple[Array, Array]:
        """95% limits for each row of contrasts: where holding it and refitting the rest costs 1.92."""
        covariance = np.linalg.inv(self.objective.derivatives(self.optimum)[1]) / self.objective.n
        contrasts = contrasts @ self.objective.scaling.natural_matrix()
        lower, upper = (
            np.array([_limit(self.objective, self.optimum, covariance, c, side) if c.any() else 0.0 for c in contrasts])
            for side in (-1, 1)
        )
        return lower, upper

    def chi2(self, indices: Iterable[int]) -> float:
        """The likelihood ratio for holding these weights at zero."""
        return self._chi2(np.eye(len(self.optimum))[list(indices)])

    def chi2_of(self, contrast: Array) -> float:
        """The likelihood ratio for holding contrast @ weights at zero."""
        return self._chi2(np.asarray(contrast, dtype=float)[None, :])

    def _chi2(self, contrasts: Array) -> float:
        objective = self.objective
        held = contrasts @ objective.scaling.natural_matrix()
        held = held[held.any(axis=1)]
        if not len(held):
            return 0.0
        along = np.linalg.qr(held.T, mode="complete")[0][:, len(held) :]
        without = along @ (average_risk(objective) @ along)
        if along.size:
            without, _ = minimize(objective, without, along)
        return max(0.0, 2 * objective.n * (objective.loss(without) - objective.loss(self.optimum)))


def _limit(objective: Objective, optimum: Array, covariance: Array, contrast: Array, side: int) -> float:
    """Solve sqrt(2 * lost log-likelihood) = 1.96 for the distance from the optimum, in standard errors.

    The left side is nearly the distance itself, so Newton's method needs a few steps, inside a bracket.
    """
    outward = side * covariance @ contrast / math.sqrt(contrast @ covariance @ contrast)
    along = np.linalg.svd(contrast[None, :])[2][1:].T
    least = objective.loss(optimum)
    weights, reached, distance, near, far = optimum, 0.0, Z95, 0.0, math.inf
    for _ in range(60):
        weights, _ = minimize(objective, weights + (distance - reached) * outward, along)
        root = math.sqrt(2 * objective.n * max(objective.loss(weights) - least, 0.0))
        if abs(root - Z95) < 1e-9:
            break
        near, far = (distance, far) if root < Z95 else (near, distance)
        slope = objective.n * float(objective.gradient(weights) @ outward)
        reached, distance = distance, distance + (Z95 - root) * root / slope if slope > 0 else math.inf
        if not near < distance < min(far, 3 * reached):
            distance = (near + min(far, 3 * reached)) / 2
    return float(contrast @ weights)
