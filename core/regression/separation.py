"""Separation: a direction in which the weights can grow for ever while no row's loss rises.

It is declared only on proof, by exhibiting that direction, so a strong but finite effect is never taken for it.
"""

from itertools import islice
from typing import NamedTuple

import numpy as np

from logitlab.core.arrays import Array, row_blocks
from logitlab.core.regression.newton import Point, newton
from logitlab.core.regression.objective import Objective
from logitlab.core.regression.redundancy import SINGULAR, is_full_rank

# Newton adds about 1 to a separated row's margin at each step, and most finite fits are done by this step.
FIRST_CHECK = 8
# By this step only rows whose loss has underflowed can be in the way: separation, as far as floats can tell.
STUCK = 50
# A row with a margin above this may be on its way to infinity; the others are on the dividing line.
SURE_MARGIN = 5.0
MOST_COLUMNS_TO_PRUNE = 12


def separating_direction(objective: Objective, weights: Array, is_last: bool, is_stuck: bool) -> Array | None:
    """The part of `weights` that leaves the unsure rows alone, if it moves no other row the wrong way."""
    if is_full_rank(_unsure_gram_of_a_few(objective, weights), negligible=1e-6):
        return None
    if is_last and not is_stuck:
        is_stuck = not is_full_rank(objective.derivatives(weights)[1], SINGULAR)
    gram, pinned = np.diag(objective.penalty), objective.margins(weights) < SURE_MARGIN
    for _ in range(objective.n_terms):
        rows = np.flatnonzero(pinned)
        for block in row_blocks(len(rows), objective.n_terms):
            terms = objective.rows(rows[block]).terms
            gram += terms @ terms.T / objective.n
        spreads, axes = np.linalg.eigh(gram)
        free = axes[:, spreads <= 1e-13 * spreads[-1]]
        direction = free @ (weights @ free)
        margins = objective.margins(direction)
        if not margins.max() > 1.0:
            break
        # A row that this direction harms is on the dividing line too, however sure it looked.
        pinned = margins < -1e-9
        if is_stuck or not pinned.any():
            return direction
    return None


def _unsure_gram_of_a_few(objective: Objective, weights: Array) -> Array:
    """Nearly always, a few unsure rows already pin down every direction, and the rest need not be read."""
    few = objective.rows(slice(None, None, len(objective.y) // (40 + 5 * objective.n_terms) | 1))
    unsure = few.terms * (few.margins(weights) < SURE_MARGIN)
    return unsure @ unsure.T + np.diag(objective.penalty)


class Separation(NamedTuple):
    objective: Objective
    direction: Array

    def columns(self) -> tuple[list[int], list[int]]:
        """The columns that each separate alone, and a small set of the others that do so together."""
        alone = _separate_alone(self.objective)
        direction = _search(self.objective.without(alone)) if alone else self.direction
        return alone, [] if direction is None else _fewest_columns(self.objective, direction)


def check(objective: Objective, weights: Array, iteration: int, is_last: bool) -> Separation | None:
    """After a Newton step. The last is always checked: one long step can leave no gradient to go on."""
    if not is_last and iteration < FIRST_CHECK:
        return None
    direction = separating_direction(objective, weights, is_last, is_stuck=iteration >= STUCK)
    return None if direction is None else Separation(objective, direction)


def _separate_alone(objective: Objective) -> list[int]:
    """Columns in which every event lies on one side of some value and every other row on the other."""
    columns = []
    for column in np.flatnonzero(objective.scaling.factor):
        values = objective.X[:, column]
        events, others = values[objective.y], values[~objective.y]
        if events.min() >= others.max() or events.max() <= others.min():
            columns.append(int(column))
    return columns


def _fewest_columns(objective: Objective, direction: Array) -> list[int]:
    """Add columns, the heaviest in `direction` first, until they separate; then drop those not needed."""
    sizes = np.abs(direction[1:])
    ranked = [int(column) for column in np.argsort(-sizes) if sizes[column] > 1e-6 * sizes.max()]

    def separate(columns: list[int]) -> bool:
        others = sorted(set(range(len(sizes))) - set(columns))
        return _search(objective.without(others)) is not None

    count = 2
    while count < len(ranked) and not separate(ranked[:count]):
        count *= 2
    needed = ranked[:count]
    if len(needed) <= MOST_COLUMNS_TO_PRUNE:
        for column in needed[::-1]:
            rest = [other for other in needed if other != column]
            if len(rest) > 1 and separate(rest):
                needed = rest
    return sorted(needed)


def _search(objective: Objective) -> Array | None:
    steps = newton(objective, Point.at(objective, np.zeros(objective.n_terms)), tol=1e-7)
    for iteration, (weights, converged) in enumerate(islice(steps, 60), 1):
        if separation := check(objective, weights, iteration, converged):
            return separation.direction
    return None
