"""Gradient descent: on all the rows at each step (batch), on one (stochastic) or on a few (mini-batch)."""

import math
from collections.abc import Iterable, Iterator
from itertools import repeat

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.regression.objective import Objective, Rows, counted
from logitlab.core.regression.settings import Settings

# The weights after a step, and the learning rate that it used.
Step = tuple[Array, float]


def gradient_descent(
    objective: Objective, rate: float, batches: Iterable[Rows | None], weights: Array
) -> Iterator[Step]:
    """Take the step w <- w - rate * gradient(w) for each batch. A batch of None is all the rows."""
    for batch in batches:
        weights = weights - rate * objective.gradient(weights, batch)
        yield weights, rate


def stochastic_descent(
    objective: Objective, rate: float, per_pass: int, seed: int | None, start: Array
) -> Iterator[Step]:
    """Gradient descent on the rows shuffled into `per_pass` batches, pass after pass.

    At a fixed rate the weights would jitter round the optimum for ever, so the rate is halved after any
    pass that raises the loss.
    """
    random = np.random.default_rng(seed)
    loss = objective.loss(start)
    while True:
        for weights, _ in gradient_descent(objective, rate, _shuffled_batches(objective, per_pass, random), start):
            yield weights, rate
        start, previous, loss = weights, loss, objective.loss(weights)
        if loss > previous:
            rate /= 2


def descent_steps(objective: Objective, settings: Settings, start: Array) -> tuple[Iterator[Step], int]:
    """The endless steps of the chosen solver, and how many of them make one pass over the rows."""
    if settings.solver == "batch":
        return gradient_descent(objective, settings.learning_rate, repeat(None), start), 1
    per_pass = math.ceil(len(objective.y) / (1 if settings.solver == "sgd" else settings.batch_size))
    return stochastic_descent(objective, settings.learning_rate, per_pass, settings.random_state, start), per_pass


@np.errstate(over="ignore")
def steepest_safe_rate(objective: Objective, weights: Array) -> float:
    """Above 2 / the greatest curvature at these weights, descent cannot settle there."""
    curvature = float(np.linalg.eigvalsh(objective.derivatives(weights)[1])[-1])
    return 2 / curvature if curvature > 0 else math.inf


def _shuffled_batches(objective: Objective, count: int, random: np.random.Generator) -> Iterator[Rows]:
    """One pass over the rows in random order, in even batches, each counted up to stand for all the rows."""
    rows = len(objective.y)
    X, signs, counts = objective.rows.take(random.permutation(rows))
    X = np.asarray(X)
    counts = counted(np.full(rows, float(count)), counts)
    for index in range(count):
        batch = slice(rows * index // count, rows * (index + 1) // count)
        yield Rows(X[batch], signs[batch], counts[batch])
