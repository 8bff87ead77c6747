"""Gradient descent: on all the rows at each step (batch), on one (stochastic) or on a few (mini-batch)."""

from collections.abc import Iterable, Iterator

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.regression.objective import Objective
from logitlab.core.regression.rows import FoldedRows


def gradient_descent(
    objective: Objective, rate: float, batches: Iterable[FoldedRows | None], weights: Array
) -> Iterator[Array]:
    """Yield the weights after each step w <- w - rate * gradient(w). A batch of None is all the rows."""
    for batch in batches:
        weights = weights - rate * objective.gradient(weights, batch)
        yield weights


def stochastic_descent(
    objective: Objective, rate: float, per_pass: int, seed: int | None, start: Array
) -> Iterator[Array]:
    """Gradient descent on the rows shuffled into `per_pass` batches, pass after pass.

    At a fixed rate the weights would jitter round the optimum for ever, so the rate is halved after any
    pass that fails to lower the loss.
    """
    random = np.random.default_rng(seed)
    loss = objective.loss(start)
    while True:
        for weights in gradient_descent(objective, rate, objective.batches(per_pass, random), start):
            yield weights
        start, previous, loss = weights, loss, objective.loss(weights)
        if loss > previous:
            rate /= 2
