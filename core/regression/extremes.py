"""Fitting when a few cells are vastly larger than the rest of their column, such as 9999999 for "missing".

Such a cell takes over the column's SD and the Hessian, so that the other rows round away: columns look
redundant, steps look finished and the outcome looks separated. Here the columns are scaled by their ordinary
values, the Hessian is never formed, and progress is judged on the logits, which do not depend on any scaling.
"""

import math
from dataclasses import dataclass

import numpy as np

from logitlab.core.arrays import Array, row_blocks
from logitlab.core.errors import InputError
from logitlab.core.regression.newton import Newton, Point
from logitlab.core.regression.objective import Objective, weigh_rows
from logitlab.core.regression.scaling import Scaling

# How many times further from its column's median than is ordinary there a cell may be, before it can fool the
# search for redundancy and separation, and before even a fit that is known to exist needs the steps of this file.
SUSPECT, EXTREME = 500.0, 1e5
# An extreme row's logit is a difference of huge products, so it may never be known better than this.
LOGIT_ROUNDING = 1e-3


def robust_scaling(X: Array, standard: Scaling, beyond: float = EXTREME) -> Scaling | None:
    """A scaling by each column's ordinary values if some cell lies beyond this many of them, and otherwise None."""
    center, factor = standard.center.copy(), standard.factor.copy()
    for column in np.flatnonzero(factor):
        center[column], spread = _median_and_spread(X[:, column])
        factor[column] = 1.0 / spread
    for rows in row_blocks(*X.shape):
        distances = X[rows] - center
        distances *= factor
        if max(distances.max(initial=0.0), -distances.min(initial=0.0)) > beyond:
            return Scaling(center, factor)
    return None


def unreachable(X: Array, scaling: Scaling, names: list[str]) -> InputError:
    sizes = np.abs(X - scaling.center) * scaling.factor
    row, column = np.unravel_index(sizes.argmax(), sizes.shape)
    return InputError(
        f"Column “{names[column]}” has {X[row, column]:.12g} in row {row}, counting from 0 among the rows fitted. "
        "That is so far from its other values that the best fit cannot be computed. Correct it, or make it missing."
    )


def qr_root(rows: Array) -> Array:
    """The triangular R for which R'R = rows' rows."""
    return np.asarray(np.linalg.qr(rows, mode="r"))


class WithExtremes(Objective):
    def __init__(self, plain: Objective) -> None:
        super().__init__(plain.X, plain.y, plain.counts, plain.penalty, plain.scaling)

    def root(self, per_row: Array) -> Array:
        """From a QR decomposition of the rows. Forming X'X would square their range, and lose twice the digits."""
        root = np.diag(np.sqrt(self.penalty + 1e-30))
        for rows in row_blocks(len(self.y), len(self.penalty)):
            weighted = weigh_rows(np.asarray(self.X[rows]), per_row[rows] / self.n)
            root = qr_root(np.vstack([weighted, root]))
        return root

    def can_resolve(self, weights: Array) -> bool:
        """Whether floats can hold these weights finely enough to fix every row's logit."""
        rounding = np.concatenate([np.abs(block.X) @ np.spacing(np.abs(weights)) for block in self.blocks])
        return bool((rounding < 10 * LOGIT_ROUNDING * (1.0 + np.abs(self.logits(weights)))).all())

    def levelled(self) -> Objective:
        """Each row shrunk to an ordinary size. That changes the fit, but not what is redundant or separated."""
        X = np.asarray(self.X)
        X = X / np.abs(X).max(axis=1, keepdims=True)
        sizes = np.sqrt(np.mean(X * X, axis=0))
        X /= np.where(sizes > 0, sizes, 1.0)
        return Objective(X, self.y, None, self.penalty, self.scaling)


@dataclass(eq=False, slots=True)
class Factored(Point):
    root: Array  # R, where R'R is the Hessian
    last_change: float = math.inf


class GuardedNewton(Newton):
    def derivatives(self, weights: Array) -> Factored:
        root = self.objective.hessian_root(weights)
        return Factored(weights, self.objective.gradient(weights), root.T @ root, root)

    def solve(self, point: Point) -> Array:
        assert isinstance(point, Factored)
        inverse_root = np.linalg.inv(point.root)
        return inverse_root @ (-point.gradient @ inverse_root)

    def has_converged(self, point: Point, step: Array) -> bool:
        assert isinstance(point, Factored)
        change = self.logit_change(point.weights, step, floor=1.0)
        return change < self.tol or 0.9 * point.last_change < change < LOGIT_ROUNDING

    def line_search(self, point: Point, step: Array) -> Point:
        change = self.logit_change(point.weights, step, floor=1.0)
        if change > 10 * LOGIT_ROUNDING:
            step = step * self._lowest_share(point, step)
        end = self.derivatives(point.weights + step)
        end.last_change = change
        return end

    def _lowest_share(self, point: Point, step: Array) -> float:
        """The multiple of the step at which the loss levels out, by bisection.

        An extreme row makes a step far too short while it has curvature, and is an unseen wall once it has none.
        """
        level = -0.1 * (point.gradient @ step)
        ceiling = self.objective.loss(point.weights) + LOGIT_ROUNDING / self.objective.n
        short, share, long = 0.0, 1.0, math.inf
        for _ in range(200):
            weights = point.weights + share * step
            slope = self.objective.gradient(weights) @ step if self.objective.loss(weights) <= ceiling else math.inf
            if abs(slope) <= level:
                return share
            short, long = (share, long) if slope < 0 else (short, share)
            share = min(4 * share, (short + long) / 2)
            if not short < share < long:
                break
        return short


def _median_and_spread(values: Array) -> tuple[float, float]:
    """The spread is the usual distance from the median, among the values that are not at it."""
    for probe in (values[:: len(values) // 500 | 1], values):
        median = float(_middle(np.sort(probe)))
        distances = np.sort(np.abs(probe[probe != median] - median))
        if len(distances) >= 10:
            break
    # A code that fills most of those rows counts only once among the distinct distances.
    distinct = distances[np.diff(distances, prepend=0.0) > 0]
    return median, float(min(_middle(distances), _middle(distinct)))


def _middle(ordered: Array) -> float:
    return ordered[(len(ordered) - 1) // 2]
