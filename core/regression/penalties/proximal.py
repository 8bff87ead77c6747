"""The plain method, proximal gradient descent: step down the gradient of the loss, then shrink towards zero.

It needs no Hessian, so it is also the fast method when there are many terms.
"""

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.regression.penalties.batch import Batch
from logitlab.core.regression.penalties.penalty import TINY, Penalty

FIRST_STEP = 2.0
# Far from the optimum the curvature changes along a step, so no coefficient is sent further than this.
LONGEST_MOVE = 0.5


def proximal_descent(
    batch: Batch, penalty: Penalty, coefficients: Array, tolerance: float, iterations: int
) -> tuple[Array, bool]:
    """The coefficients reached, and whether every fit met its optimality conditions to within `tolerance`."""
    gradient = batch.gradient(coefficients)
    step = np.full((len(coefficients), 1), FIRST_STEP)
    settled = np.zeros(len(coefficients), dtype=bool)
    for iteration in range(iterations):
        move = penalty.shrink(coefficients - step * gradient, step) - coefficients
        distance = np.abs(move).max(axis=1, keepdims=True)
        settled |= (distance <= tolerance * step)[:, 0]
        if settled.all():
            return coefficients, True
        move *= LONGEST_MOVE / np.maximum(distance, LONGEST_MOVE)
        move[settled] = 0.0
        coefficients = coefficients + move
        previous, gradient = gradient, batch.gradient(coefficients)
        step = spectral_step(move, gradient - previous, long=iteration % 2 == 0)
    return coefficients, False


def spectral_step(move: Array, change: Array, long: bool) -> Array:
    """Barzilai and Borwein's step: one over the curvature that the last move met. Their two estimates take turns."""
    change = change * (move != 0)
    bend = np.abs(np.einsum("ij,ij->i", move, change)) + TINY
    step = np.einsum("ij,ij->i", move, move) / bend if long else bend / (np.einsum("ij,ij->i", change, change) + TINY)
    return step.clip(1e-3, 1e5)[:, None]
