"""The loss at many positions at once, as profiles.py needs it, in the cheapest way for each kind of fit."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.regression.extremes import WithExtremes
from logitlab.core.regression.firth import Firth, penalised_residuals
from logitlab.core.regression.logistic import residuals_of, row_losses, variances_of
from logitlab.core.regression.objective import Objective
from logitlab.core.regression.profiles import Evaluate, limit_positions

# Positions times rows in one product, and the size of Firth's table of products: both bound the memory.
BLOCK_CELLS = 200_000
MOST_PRODUCTS = 6_000_000
# After a correction that moves a limit by less than this, in standard errors, about its cube is left.
SMALL_CORRECTION = 0.05
MOST_CORRECTIONS = 8

# From weights (positions, terms) to the total loss (positions,) and its gradient (positions, terms).
Totals = Callable[[Array], tuple[Array, Array]]


@dataclass(frozen=True, eq=False)
class Surface:
    """The loss round its optimum. The weights at a position u are optimum + spread @ u, about |u| errors away."""

    objective: Objective | Firth
    optimum: Array
    spread: Array

    def upper_limits(self, contrasts: Array) -> Array:
        """NaN for those that need the slow and sure way."""
        directions = contrasts @ self.spread
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        return np.vecdot(contrasts, self._weights(self._positions(directions)))

    def _positions(self, directions: Array) -> Array:
        if isinstance(self.objective, Objective):
            return limit_positions(self._evaluator(partial(_cross_entropies, self.objective, None)), directions)
        rows = self.objective.unpenalised
        if isinstance(rows, WithExtremes):
            return np.full_like(directions, np.nan)
        if len(rows.y) * len(rows.penalty) ** 2 <= MOST_PRODUCTS:
            return limit_positions(self._evaluator(_stacked_firth(rows)), directions)
        return self._corrected_positions(self.objective, directions)

    def _corrected_positions(self, firth: Firth, directions: Array) -> Array:
        """For a large Firth fit, where each exact loss costs a Hessian.

        With the leverages frozen at the optimum, the loss is as cheap as the plain one and nearly right. The limits
        are found on that, and found again once its error at each has been measured and taken out as a plane.
        """
        _, leverages = firth.gradient_and_leverages(self.optimum)
        frozen = self._evaluator(partial(_cross_entropies, firth.unpenalised, leverages))
        exact = self._evaluator(partial(_one_by_one, firth))
        positions = limit_positions(frozen, directions)
        active = np.flatnonzero(np.isfinite(positions[:, 0]))
        for _ in range(MOST_CORRECTIONS):
            if not len(active):
                break
            before = positions[active]
            positions[active] = limit_positions(_corrected(frozen, exact, before), directions[active])
            active = active[np.linalg.norm(positions[active] - before, axis=1) > SMALL_CORRECTION]
        positions[active] = np.nan
        return positions

    def _weights(self, positions: Array) -> Array:
        return self.optimum + positions @ self.spread.T

    def _evaluator(self, totals: Totals) -> Evaluate:
        least, _ = totals(self.optimum[None, :])

        def evaluate(positions: Array, _: Array) -> tuple[Array, Array]:
            losses, gradients = totals(self._weights(positions))
            return losses - least, gradients @ self.spread

        return evaluate


def _corrected(rough: Evaluate, exact: Evaluate, at: Array) -> Evaluate:
    """`rough`, made to agree with `exact` in height and slope at one position for each limit."""
    every = np.arange(len(at))
    heights, slopes = (right - wrong for right, wrong in zip(exact(at, every), rough(at, every), strict=True))

    def evaluate(positions: Array, which: Array) -> tuple[Array, Array]:
        rises, gradients = rough(positions, which)
        return rises + heights[which] + np.vecdot(slopes[which], positions - at[which]), gradients + slopes[which]

    return evaluate


def _cross_entropies(objective: Objective, leverages: Array | None, weights: Array) -> tuple[Array, Array]:
    """With leverages h, each row also holds h / 2 of an event and h / 2 of a non-event."""
    totals, gradients = np.zeros(len(weights)), np.zeros_like(weights)
    size = max(BLOCK_CELLS // max(weights.shape), 256)
    for rows in (slice(start, start + size) for start in range(0, len(objective.y), size)):
        X, signs = np.asarray(objective.X[rows]), objective.rows.signs[rows]
        logits = weights @ X.T
        losses, residuals = row_losses(logits * signs), residuals_of(logits, signs)
        totals += losses.sum(axis=1)
        if leverages is not None:
            totals += losses @ leverages[rows] + logits @ (leverages[rows] * signs / 2)
            residuals = penalised_residuals(residuals, signs, leverages[rows])
        gradients += residuals @ X
    return totals, gradients


def _stacked_firth(objective: Objective) -> Totals:
    """firth.py's formulas for many weights at once: with each row's x x' at hand, the Hessians are one product."""
    X, signs, terms = np.asarray(objective.X), objective.rows.signs, len(objective.penalty)
    products = (X.T[:, None, :] * X.T).reshape(terms * terms, -1)

    def totals(weights: Array) -> tuple[Array, Array]:
        logits = weights @ X.T
        residuals = residuals_of(logits, signs)
        variances = variances_of(residuals)
        hessians = (variances @ products.T).reshape(-1, terms, terms) + objective.penalty_matrix
        leverages = variances * (np.linalg.inv(hessians).reshape(len(weights), -1) @ products)
        losses = row_losses(logits * signs).sum(axis=1) - np.linalg.slogdet(hessians).logabsdet / 2
        return losses, penalised_residuals(residuals, signs, leverages) @ X

    return totals


def _one_by_one(firth: Firth, weights: Array) -> tuple[Array, Array]:
    losses, gradients = np.full(len(weights), np.nan), np.zeros_like(weights)
    for index, each in enumerate(weights):
        if np.isfinite(loss := firth.loss(each)):
            losses[index], gradients[index] = loss, firth.gradient(each)
    return firth.n * losses, firth.n * gradients
