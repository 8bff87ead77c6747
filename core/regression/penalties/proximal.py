"""The plain method, proximal gradient descent: step down the gradient of the loss, then shrink towards zero.

It needs no Hessian, so it is also the fast method when there are many terms. Two ideas lengthen its steps:
`spectral_step` and `CommonFactor`.
"""

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.regression.penalties.batch import Batch
from logitlab.core.regression.penalties.penalty import TINY, Penalty

FIRST_STEP = 4.0
# Far from the optimum the curvature changes along a step, so no coefficient is sent further than this.
LONGEST_MOVE = 0.5


def proximal_descent(
    batch: Batch, penalty: Penalty, coefficients: Array, factor: "CommonFactor", tolerance: float, iterations: int
) -> tuple[Array, bool]:
    """The coefficients reached, and whether every fit met its optimality conditions to within `tolerance`."""
    gradient = batch.gradient(coefficients)
    step = np.full((len(coefficients), 1), FIRST_STEP)
    for iteration in range(iterations):
        downhill = coefficients - step * gradient
        proposal = penalty.shrink(downhill, step)
        move, active = proposal - coefficients, proposal != 0
        distance = np.abs(move).max(axis=1, keepdims=True)
        unsettled = distance > tolerance * step
        if not unsettled.any():
            return coefficients, True

        move = penalty.shrink(downhill - factor.overshoot(move, active), step) - coefficients
        move *= unsettled * LONGEST_MOVE / np.maximum(distance, LONGEST_MOVE)
        coefficients = coefficients + move
        previous, gradient = gradient, batch.gradient(coefficients)
        estimate = spectral_step(move, gradient - previous, active, factor, long=iteration % 2 == 0)
        step = np.where(unsettled, estimate, step)
    return coefficients, False


def spectral_step(move: Array, change: Array, active: Array, factor: "CommonFactor", long: bool) -> Array:
    """Barzilai and Borwein's step: one over the curvature that the last move met, judged by the `change` in the
    gradient. Their long and short estimates take turns."""
    bend = np.abs(np.vecdot(move, change)) + TINY
    if long:
        step = (np.vecdot(move, move) + (move @ factor.loadings) ** 2) / bend
    else:
        change = change * active
        step = bend / (np.vecdot(change, change - factor.overshoot(change, active)) + TINY)
    return np.minimum(np.maximum(step, 1e-3), 1e5)[:, None]


class CommonFactor:
    """When many terms rise and fall together, the loss is far steeper along their first principal component v
    than across it, and that one direction would keep every step short. So moves are measured by I + vv'."""

    def __init__(self, loadings: Array) -> None:
        self.loadings = loadings
        self._squares = loadings**2

    @classmethod
    def of(cls, batch: Batch) -> "CommonFactor":
        """By the power method. A rough answer serves, since it changes the route and not the optimum."""
        whole = batch.first()
        direction = np.random.default_rng(0).standard_normal((1, len(batch.terms)))
        for _ in range(6):
            direction[0, 0] = 0.0
            direction /= np.linalg.norm(direction) + TINY
            direction = whole.mean_products(whole.weights(direction) @ whole.terms)
        return cls(direction[0] / np.sqrt(np.linalg.norm(direction) + TINY))

    def overshoot(self, move: Array, active: Array) -> Array:
        """The part of a move that dividing by I + vv' takes away (Sherman and Morrison), among the active terms."""
        along = (move @ self.loadings) / (1.0 + active @ self._squares)
        return along[:, None] * self.loadings
