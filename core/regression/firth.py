"""Firth's penalty, which gives finite, nearly unbiased estimates even when the data are separated.

    loss     = cross-entropy - log det(H) / 2n
    gradient = X'(p - y + h (p - 1/2)) / n,   where h = p (1 - p) x'(nH)^-1 x is a row's leverage

H is the Hessian of the cross-entropy. The gradient is that of data in which each row has gained h / 2 of an event
and h / 2 of a non-event. The Hessian of those data stands in for this loss's own, which costs far more.
"""

import math

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.regression.bfgs import Approximate, QuasiNewton
from logitlab.core.regression.logistic import residuals_of, variances_of
from logitlab.core.regression.newton import Point
from logitlab.core.regression.objective import Objective, counted


class Firth:
    def __init__(self, unpenalised: Objective) -> None:
        self.unpenalised, self.n, self.logits = unpenalised, unpenalised.n, unpenalised.logits
        self._last_root = np.empty(0), np.empty(0)

    def loss(self, weights: Array) -> float:
        try:
            half_log_determinant = float(np.log(np.abs(self._root(weights).diagonal())).sum())
        except np.linalg.LinAlgError:
            return math.inf
        return self.unpenalised.loss(weights) - half_log_determinant / self.n

    def gradient(self, weights: Array) -> Array:
        return self.gradient_and_leverages(weights)[0]

    def derivatives(self, weights: Array) -> tuple[Array, Array]:
        gradient, leverages = self.gradient_and_leverages(weights)
        return gradient, self.unpenalised.gram(self.unpenalised.curvatures(weights) * (1.0 + leverages))

    def hessian_root(self, weights: Array) -> Array:
        _, leverages = self.gradient_and_leverages(weights)
        return self.unpenalised.root(self.unpenalised.curvatures(weights) * (1.0 + leverages))

    def gradient_and_leverages(self, weights: Array) -> tuple[Array, Array]:
        inverse_root = np.linalg.inv(self._root(weights))
        gradient, leverages = self.unpenalised.penalty * weights, []
        for block, signs, counts in self.unpenalised.blocks:
            X = np.asarray(block)
            residuals = residuals_of(X @ weights, signs)
            whitened = inverse_root.T @ X.T
            leverages.append(variances_of(residuals) * np.einsum("ij,ij->j", whitened, whitened) / self.n)
            gradient += X.T @ counted(penalised_residuals(residuals, signs, leverages[-1]), counts) / self.n
        return gradient, np.concatenate(leverages)

    def _root(self, weights: Array) -> Array:
        """Of H. It is kept because the loss and the gradient are usually wanted at the same weights."""
        if not np.array_equal(weights, self._last_root[0]):
            self._last_root = weights.copy(), self.unpenalised.hessian_root(weights)
        return self._last_root[1]


def penalised_residuals(residuals: Array, signs: Array, leverages: Array) -> Array:
    """p - y + h (p - 1/2)."""
    return residuals + leverages * (residuals + signs / 2)


class FirthNewton(QuasiNewton):
    """Firth's loss is not convex and its Hessian is a stand-in, so less can be taken on trust."""

    patience = 20

    def derivatives(self, weights: Array) -> Point:
        return Approximate(weights, *self.objective.derivatives(weights))

    def has_converged(self, point: Point, step: Array) -> bool:
        """The gradient can be too noisy for the usual test. Steps that stall at no statistical size end it too."""
        has_stalled = isinstance(point, Approximate) and 0 < 0.9 * point.last_length < np.abs(step).max()
        return super().has_converged(point, step) or (has_stalled and self._in_errors(point, step) < 1e-4)

    def line_search(self, point: Point, step: Array) -> Point:
        # A step can be short in standard errors and still end where the penalty cannot be computed.
        if self._in_errors(point, step) > 0.03 or not math.isfinite(self.objective.loss(point.weights + step)):
            step = self.halve(point.weights, self._restrained(point.weights, step))
        return self.move(point, step)

    def _in_errors(self, point: Point, step: Array) -> float:
        """The length of a step in standard errors."""
        return math.sqrt(self.objective.n * abs(point.gradient @ step))

    def _restrained(self, weights: Array, step: Array) -> Array:
        """The penalty cannot be computed once a term's rows have lost their curvature, so none may leap there."""
        return step / max(1.0, self.logit_change(weights, step, floor=4.0))
