"""Separation: a direction in which the weights can grow for ever while no row's loss rises.

It is declared only on proof, by exhibiting that direction, so a strong but finite effect is never taken for it.
"""

from itertools import islice
from typing import NamedTuple

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.regression.newton import Newton
from logitlab.core.regression.objective import Objective
from logitlab.core.regression.redundancy import SINGULAR, is_full_rank

# Newton adds about 1 to a separated row's signed logit at each step, and most finite fits are done by this step.
FIRST_CHECK = 8
# By this step only rows whose loss has underflowed can be in the way: separation, as far as floats can tell.
STUCK = 50
# A row with a signed logit above this may be on its way to infinity; the others are on the dividing line.
SURE_LOGIT = 5.0
MOST_COLUMNS_TO_PRUNE = 12


class Separation(NamedTuple):
    objective: Objective
    direction: Array

    def columns(self, X: Array) -> tuple[list[int], list[int]]:
        """The columns of X that each separate alone, and a small set of the others that do so together."""
        varying = np.flatnonzero(self.objective.scaling.factor).tolist()
        alone = [column for column in varying if _separates_alone(X[:, column], self.objective.y)]
        others = [column for column in varying if column not in alone]
        rest = search(_narrowed(self.objective, others)) if alone else self
        if rest is None:
            return alone, []
        sizes = np.abs(rest.direction[1:] if alone else rest.direction[1:][others])
        ranked = [others[index] for index in np.argsort(-sizes) if sizes[index] > 1e-6 * sizes.max()]
        return alone, _fewest_columns(self.objective, ranked)


def is_well_determined(objective: Objective, weights: Array, every_row: bool = False) -> bool:
    """Whether a few unsure rows already pin down every direction, as they nearly always do.

    Then nothing is separated, and no column's ordinary values have been flattened by an extreme one.
    """
    stride = 1 if every_row else len(objective.y) // (100 + 5 * len(weights)) | 1
    few = objective.rows.take(slice(None, None, stride))
    X = np.asarray(few.X)
    # Where events are rare, most rows look sure without being separated.
    sure_logit = SURE_LOGIT + abs(objective.null_logit)
    unsure = X.T * (few.signs * (X @ weights) < sure_logit)
    return is_full_rank(unsure.dot(X) / len(X) + objective.penalty_matrix, least=1e-5)


def check(objective: Objective, weights: Array, iteration: int, is_last: bool) -> Separation | None:
    """After a Newton step. The last is always checked: one long step can leave no gradient to go on."""
    if (iteration < FIRST_CHECK and not is_last) or is_well_determined(objective, weights):
        return None
    is_stuck = iteration >= STUCK or (is_last and not is_full_rank(objective.derivatives(weights)[1], SINGULAR))
    direction = _separating_direction(objective, weights, is_stuck)
    return None if direction is None else Separation(objective, direction)


def search(objective: Objective) -> Separation | None:
    """Run Newton's method only to see whether it runs away."""
    method = Newton(objective)
    steps = method.steps(method.derivatives(np.zeros(len(objective.penalty))))
    for iteration, (weights, converged) in enumerate(islice(steps, STUCK + 10), 1):
        if separation := check(objective, weights, iteration, converged):
            return separation
    return None


def _separating_direction(objective: Objective, weights: Array, is_stuck: bool) -> Array | None:
    """The part of `weights` that leaves the unsure rows alone, if it moves no other row the wrong way."""
    signs = objective.rows.signs
    pinned = signs * objective.logits(weights) < SURE_LOGIT
    for _ in weights:
        spreads, axes = np.linalg.eigh(objective.gram(pinned * 1.0))
        free = axes[:, spreads <= 1e-13 * spreads[-1]]
        direction = free @ (weights @ free)
        gains = signs * objective.logits(direction)
        if not gains.max() > 1.0:
            break
        harmed = gains < -1e-9
        if is_stuck or not harmed.any():
            return direction
        # A row that this direction harms is on the dividing line too, however sure it looked.
        pinned |= harmed
    return None


def _separates_alone(values: Array, y: Array) -> bool:
    """Whether every event lies on one side of some value and every other row on the other."""
    events, others = values[y], values[~y]
    return bool(events.min() >= others.max() or events.max() <= others.min())


def _fewest_columns(objective: Objective, ranked: list[int]) -> list[int]:
    """Add columns, in this order, until they separate; then drop those not needed."""
    count = 2
    while count < len(ranked) and not search(_narrowed(objective, ranked[:count])):
        count *= 2
    needed = ranked[:count]
    if len(needed) <= MOST_COLUMNS_TO_PRUNE:
        for column in needed[::-1]:
            rest = [other for other in needed if other != column]
            if len(rest) > 1 and search(_narrowed(objective, rest)):
                needed = rest
    return sorted(needed)


def _narrowed(objective: Objective, columns: list[int]) -> Objective:
    terms = [0, *(column + 1 for column in columns)]
    X = np.concatenate([np.asarray(block.X).T[terms] for block in objective.blocks], axis=1).T
    return Objective(X, objective.y, objective.counts, np.zeros(len(terms)), objective.scaling)
