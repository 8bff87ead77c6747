"""Inference by refitting round an optimum: profile-likelihood limits and likelihood-ratio tests."""

import math
from collections.abc import Iterable

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.distributions import Z95
from logitlab.core.regression.bfgs import Approximate, QuasiNewton
from logitlab.core.regression.extremes import WithExtremes, robust_scaling
from logitlab.core.regression.firth import Firth
from logitlab.core.regression.newton import Differentiable
from logitlab.core.regression.newton_run import method_for
from logitlab.core.regression.objective import Objective, objective_of
from logitlab.core.regression.profile_losses import Surface
from logitlab.core.regression.restricted import Restricted
from logitlab.core.regression.scaling import Scaling

# A test needs only the loss, whose error is the square of the weights'.
TEST_TOLERANCE = 1e-5


class Likelihood:
    """The likelihood of a fitted model, penalised if it is Firth's. Weights and contrasts are in the units of X."""

    def __init__(self, X: Array, y: Array, weights: Array, dropped: Iterable[int] = (), firth: bool = False) -> None:
        standard = Scaling.of(X).without(index - 1 for index in dropped)
        robust = robust_scaling(X, standard)
        scaling = robust or standard
        plain = objective_of(X, y, scaling=scaling)
        self._rows = WithExtremes(plain) if robust else plain
        self._is_firth = firth
        self._objective: Objective | Firth = Firth(self._rows) if firth else self._rows
        with np.errstate(all="ignore"):
            self._optimum = self._minimize(self._objective, scaling.standardized(weights))
            self._least = self._objective.loss(self._optimum)
            self._root = self._objective.hessian_root(self._optimum)
            # The optimum plus `spread @ u` is about |u| standard errors away, whichever way u points.
            self._spread = np.linalg.inv(self._root) / math.sqrt(len(y))

    def limits(self, contrasts: Array) -> tuple[Array, Array]:
        """95% limits for each row of contrasts: where holding it and refitting the rest costs 1.92."""
        contrasts = self._scaled(contrasts)
        # A lower limit is minus the upper limit of minus the contrast.
        both = np.concatenate([-contrasts, contrasts])
        varies = both.any(axis=1)
        upper = np.where(varies, np.nan, 0.0)
        with np.errstate(all="ignore"):
            upper[varies] = Surface(self._objective, self._optimum, self._spread).upper_limits(both[varies])
            for index in np.flatnonzero(np.isnan(upper)):
                upper[index] = self._upper_limit(both[index])
        return 0.0 - upper[: len(contrasts)], upper[len(contrasts) :]

    def chi2(self, indices: Iterable[int]) -> float:
        """The likelihood ratio for holding these weights at zero."""
        return self._chi2(np.eye(len(self._optimum))[sorted(set(indices))])

    def chi2_of(self, contrast: Array) -> float:
        """The likelihood ratio for holding contrast @ weights at zero."""
        return self._chi2(np.asarray(contrast, dtype=float)[None, :])

    def _scaled(self, contrasts: Array) -> Array:
        return contrasts @ self._rows.scaling.natural_matrix()

    def _chi2(self, contrasts: Array) -> float:
        held = self._scaled(contrasts)
        held = held[held.any(axis=1)]
        if not len(held):
            return 0.0
        restricted = Restricted(self._objective, held, np.zeros(len(self._optimum)))
        with np.errstate(all="ignore"):
            weights = restricted.weights(self._under_hypothesis(restricted, held))
            return max(0.0, self._deviance(weights))

    def _under_hypothesis(self, restricted: Restricted, held: Array) -> Array:
        """The best free weights. Wald's parabola gives the start, and its Hessian steers if it proves about right."""
        position = -np.linalg.lstsq(held @ self._spread, held @ self._optimum)[0]
        start = (self._optimum + self._spread @ position)[restricted.free]
        if not start.size:
            return start
        method = method_for(self._rows, restricted, self._is_firth, TEST_TOLERANCE)
        if self._deviance(restricted.weights(start)) < 2 * (position @ position) and isinstance(method, QuasiNewton):
            root = self._root @ restricted.basis
            return method.finish(Approximate(start, restricted.gradient(start), root.T @ root))
        others = self._optimum[restricted.free], self._rows.null_weights()[restricted.free], np.zeros(len(start))
        return method.minimize(min(start, *others, key=restricted.loss))

    def _upper_limit(self, contrast: Array) -> float:
        """The slow and sure way: solve sqrt(deviance) = 1.96 for the distance from the optimum, in standard errors.

        The left side is nearly the distance itself, so Newton's method needs a few steps, inside a bracket.
        """
        whitened = contrast @ self._spread
        outward = self._spread @ whitened / np.linalg.norm(whitened)
        weights, reached, distance, near, far = self._optimum, 0.0, Z95, 0.0, math.inf
        for _ in range(100):
            start = weights + (distance - reached) * outward
            # Firth's penalty cannot be computed where a term has lost all its curvature.
            if not math.isfinite(self._objective.loss(start)):
                distance = (reached + distance) / 2
                continue
            weights = self._refit(start, contrast[None, :])
            root = math.sqrt(max(self._deviance(weights), 0.0))
            near, far = (distance, far) if root < Z95 else (near, distance)
            if abs(root - Z95) < 1e-8 or far - near < 1e-9 * near:
                break
            slope = self._objective.n * float(self._objective.gradient(weights) @ outward) if root < math.inf else 0.0
            reached, distance = distance, distance + (Z95 - root) * root / slope if slope > 0 else math.inf
            if not near < distance < min(far, 3 * reached):
                distance = (near + min(far, 3 * reached)) / 2
        return float(contrast @ weights)

    def _deviance(self, weights: Array) -> float:
        return 2 * self._objective.n * (self._objective.loss(weights) - self._least)

    def _refit(self, start: Array, held: Array) -> Array:
        """The best weights for which `held @ weights` is as it is at `start`."""
        restricted = Restricted(self._objective, held, start)
        if not restricted.free.size:
            return start
        return restricted.weights(self._minimize(restricted, start[restricted.free]))

    def _minimize(self, target: Differentiable, start: Array) -> Array:
        return method_for(self._rows, target, self._is_firth, tol=1e-8).minimize(start)
