"""Newton's method: step to the bottom of the parabola that matches the loss's slope and curvature."""

import math
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.regression.objective import Objective

# Up to this many multiplications, a fresh Hessian costs less than the bookkeeping to avoid one.
CHEAP_HESSIAN = 500_000
# A step that moves the logits by more than this, root mean square, leaves the old curvature behind.
LONG_STEP = 0.5
LOSS_ROUNDING = 1e-13


class Point(NamedTuple):
    weights: Array
    gradient: Array
    hessian: Array  # exact, or good enough to steer by
    is_rough: bool = False  # whether the gradient is the rough one, on which no run may end

    @classmethod
    def at(cls, objective: Objective, weights: Array) -> "Point":
        return cls(weights, *objective.derivatives(weights))


Move = Callable[[Objective, Point, Array], Point]


def newton(
    objective: Objective, point: Point, tol: float, along: Array | None = None, exact: bool = False
) -> Iterator[tuple[Array, bool]]:
    """Yield the weights after each step w <- w - hessian^-1 gradient, and whether they have converged.

    The Hessian only steers: the answer is where the exact gradient is zero. So unless `exact` is set, a
    costly Hessian is corrected from the change in gradient (BFGS) for as long as the steps shrink quickly.
    `along` confines the steps to the span of its columns.
    """
    exact = exact or (objective.is_convex and len(objective.y) * objective.n_terms**2 <= CHEAP_HESSIAN)
    previous_size, previous_shrinkage, corrections = 0.0, 1.0, 0
    while True:
        step = _newton_step(point, along)
        target = point.weights + step
        size = _largest(step) / max(1.0, _largest(target) / 100)
        shrinkage = min(size / previous_size, 1.0) if previous_size else 1.0
        # Steps shrink at least geometrically near the optimum, so the next one would be size * shrinkage.
        # A corrected Hessian is uneven, so one good step is not trusted.
        remaining = size * (shrinkage if exact else max(shrinkage, previous_shrinkage))
        has_arrived = remaining < tol and size < (10_000 if exact else 300) * tol and not point.is_rough
        # Firth's gradient can be too noisy for that, so it also ends on a step of no statistical size.
        if has_arrived or (not objective.is_convex and shrinkage > 0.9 and _in_errors(objective, point, step) < 1e-4):
            yield target, True
            return
        is_long = -point.gradient.dot(step) > LONG_STEP**2 * point.hessian[0, 0]
        if exact or is_long or (shrinkage > 0.5 and corrections >= _patience(objective)):
            move, corrections = _fresh, 0
        else:
            is_far = objective.is_convex and size * shrinkage**2 > 10 * tol
            move, corrections = _roughly_corrected if is_far else _corrected, corrections + 1
        point = _line_search(objective, point, step, move, is_long)
        previous_size, previous_shrinkage = size, shrinkage
        yield point.weights, False


def minimize(objective: Objective, start: Array, along: Array | None = None, tol: float = 1e-8) -> tuple[Array, bool]:
    """Where `newton` ends up, and whether it converged."""
    last = start, False
    for last in islice(newton(objective, Point.at(objective, start), tol, along), 200):  # noqa: B007
        pass
    return last


def _largest(vector: Array) -> float:
    return max(map(abs, vector.tolist()))


def _in_errors(objective: Objective, point: Point, step: Array) -> float:
    """The length of a Newton step in standard errors."""
    return math.sqrt(objective.n * abs(point.gradient.dot(step)))


def _patience(objective: Objective) -> int:
    """Corrections to try before starting afresh. Firth's fresh Hessian is itself only an approximation."""
    return 2 if objective.is_convex else 20


def _newton_step(point: Point, along: Array | None) -> Array:
    gradient, hessian = point.gradient, point.hessian
    if along is not None:
        gradient, hessian = gradient @ along, along.T @ hessian @ along
    try:
        step = np.linalg.solve(hessian, -gradient)
    except np.linalg.LinAlgError:
        step = gradient
    if not -math.inf < step.dot(gradient) < 0:
        # Rows far out on the sigmoid have no curvature left. A trace of it still points the way downhill.
        step = np.linalg.solve(hessian + (1e-12 * hessian.trace() + 1e-30) * np.eye(len(hessian)), -gradient)
    return step if along is None else along @ step


def _line_search(objective: Objective, old: Point, step: Array, move: Move, is_long: bool) -> Point:
    """Take the step, halving it until the loss does not rise."""
    if not objective.is_convex and _in_errors(objective, old, step) > 0.03:
        step = _shortened(objective, old.weights, _restrained(objective, old.weights, step))
    new = move(objective, old, step)
    # The slope at the far end is free and nearly always settles it, which saves a logarithm per row:
    # a convex loss still falling there has fallen all the way, and over a short step it is a parabola.
    slope = new.gradient.dot(step)
    if objective.is_convex and not slope <= (0.0 if is_long else -0.5 * old.gradient.dot(step)):
        shorter = _shortened(objective, old.weights, step)
        if shorter is not step:
            return move(objective, old, shorter)
    return new


def _restrained(objective: Objective, weights: Array, step: Array) -> Array:
    """Firth's penalty cannot be computed once a term's rows have lost their curvature, so none may leap there."""
    before, change = np.abs(objective.margins(weights)), np.abs(objective.margins(step))
    return step / max(1.0, float((change / (4.0 + before)).max()))


def _shortened(objective: Objective, weights: Array, step: Array) -> Array:
    """The step, if it lowers the loss. Otherwise the best of its half, its quarter and so on."""
    ceiling, loss = objective.loss(weights) + LOSS_ROUNDING, objective.loss(weights + step)
    if loss <= ceiling:
        return step
    for _ in range(150):
        halved = objective.loss(weights + step / 2)
        if loss <= ceiling and not halved < loss:
            break
        step, loss = step / 2, halved
    return step


def _fresh(objective: Objective, old: Point, step: Array) -> Point:
    return Point.at(objective, old.weights + step)


def _corrected(objective: Objective, old: Point, step: Array, rough: bool = False) -> Point:
    weights = old.weights + step
    gradient = objective.rough_gradient(weights) if rough else objective.gradient(weights)
    return Point(weights, gradient, _bfgs(old.hessian, step, gradient - old.gradient), rough)


def _roughly_corrected(objective: Objective, old: Point, step: Array) -> Point:
    return _corrected(objective, old, step, rough=True)


def _bfgs(hessian: Array, step: Array, change: Array) -> Array:
    """Swap the change in gradient that the Hessian expected over this step for the change that was seen."""
    expected = hessian @ step
    seen_curvature, expected_curvature = change @ step, expected @ step
    if not (seen_curvature > 0 and expected_curvature > 0):
        return hessian
    return hessian + change[:, None] * (change / seen_curvature) - expected[:, None] * (expected / expected_curvature)
