"""The plain method, proximal gradient descent: step down the gradient of the loss, then shrink towards zero.

    coefficients = shrink(coefficients - step * gradient)

It needs no Hessian, so it is also the fast method when there are many terms. Two ideas lengthen its steps,
`spectral_step` and common_factor.py, and a step that proves too long is taken again shorter.
"""

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.regression.penalties.batch import Batch, loss_change
from logitlab.core.regression.penalties.common_factor import CommonFactor
from logitlab.core.regression.penalties.penalty import TINY, Penalty

FIRST_STEP = 4.0
# Long steps pay off even if the objective sometimes rises, so a move may give back this share of the recent gains.
FORGIVEN = 0.9
ROUNDING = 1e-14


def proximal_descent(
    batch: Batch, penalty: Penalty, coefficients: Array, factor: CommonFactor, tolerance: float, iterations: int
) -> tuple[Array, bool]:
    """The coefficients reached, and whether every fit met its optimality conditions to within `tolerance`."""
    gradient = batch.gradient(coefficients)
    step = np.full((len(coefficients), 1), FIRST_STEP)
    cost, gains = penalty.value(coefficients), np.zeros(len(coefficients))
    for iteration in range(iterations):
        downhill = coefficients - step * gradient
        proposal = penalty.shrink(downhill, step)
        move, active = proposal - coefficients, proposal != 0
        unsettled = np.abs(move).max(axis=1) > tolerance * step[:, 0]
        if not unsettled.any():
            return coefficients, True

        proposal = factor.shrink(penalty, downhill, step, proposal, move)
        new_gradient, new_cost = batch.gradient(proposal), penalty.value(proposal)
        move = proposal - coefficients
        new_step = spectral_step(move, new_gradient - gradient, active, factor, long=iteration % 2 == 0)
        new_gains = gains - loss_change(gradient, new_gradient, move) - (new_cost - cost)

        # A fit stays where it is if it has settled, or if its step was too long.
        stays = ~unsettled | (new_gains < -ROUNDING)
        if stays.any():
            proposal[stays], new_gradient[stays] = coefficients[stays], gradient[stays]
            new_cost[stays], new_gains[stays] = cost[stays], gains[stays]
            new_step[stays] = np.where(unsettled[:, None], np.minimum(new_step, step / 2), step)[stays]
        coefficients, gradient, cost, step, gains = proposal, new_gradient, new_cost, new_step, FORGIVEN * new_gains
    return coefficients, False


def spectral_step(move: Array, change: Array, active: Array, factor: CommonFactor, long: bool) -> Array:
    """Barzilai and Borwein's step: one over the curvature that the last move met, judged by the `change` in the
    gradient. Their long and short estimates take turns."""
    bend = np.abs(np.vecdot(move, change)) + TINY
    if long:
        step = (np.vecdot(move, move) + (move @ factor.loadings) ** 2) / bend
    else:
        change = change * active
        square = np.vecdot(change, change) - (change @ factor.loadings) ** 2 / factor.stiffness(active)
        step = bend / (np.abs(square) + TINY)
    return np.minimum(np.maximum(step, 1e-3), 1e5)[:, None]
