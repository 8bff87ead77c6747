"""Newton's method: step to the bottom of the parabola that matches the loss's slope and curvature.

This file is the whole method. bfgs.py, firth.py and extremes.py each replace some of its named steps, and
start.py gives it a better first point on large data.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Protocol

import numpy as np

from logitlab.core.arrays import Array

# A step that moves the logits by more than this, root mean square, leaves the old curvature behind.
LONG_STEP = 0.5
LOSS_ROUNDING = 1e-13


class Differentiable(Protocol):
    n: float

    def loss(self, weights: Array) -> float: ...
    def gradient(self, weights: Array) -> Array: ...
    def derivatives(self, weights: Array) -> tuple[Array, Array]: ...
    def hessian_root(self, weights: Array) -> Array: ...
    def logits(self, weights: Array) -> Array: ...


@dataclass(eq=False, slots=True)
class Point:
    weights: Array
    gradient: Array
    hessian: Array


@dataclass(frozen=True, eq=False)
class Newton:
    objective: Differentiable
    tol: float = 1e-7  # how far from the optimum a weight may end

    def steps(self, point: Point) -> Iterator[tuple[Array, bool]]:
        """Yield the weights after each step w <- w - hessian^-1 gradient, and whether they have converged."""
        while True:
            step = self.solve(point)
            if self.has_converged(point, step):
                yield point.weights + step, True
                return
            point = self.line_search(point, step)
            yield point.weights, False

    def derivatives(self, weights: Array) -> Point:
        return Point(weights, *self.objective.derivatives(weights))

    def solve(self, point: Point) -> Array:
        """The step at whose end the parabola is level: hessian @ step = -gradient."""
        gradient, hessian = point.gradient, point.hessian
        try:
            step = np.linalg.solve(hessian, -gradient)
            if -math.inf < step.dot(gradient) < 0:
                return step
        except np.linalg.LinAlgError:
            pass
        # Rows far out on the sigmoid have no curvature left. A trace of it still points the way downhill.
        trace = (1e-12 * hessian.trace() + 1e-30) * np.eye(len(hessian))
        return np.linalg.solve(hessian + trace, -gradient)

    def has_converged(self, point: Point, step: Array) -> bool:
        """Near the optimum, the error left after a step is about the square of that step."""
        return step_length(point, step) ** 2 < self.tol / 10

    def line_search(self, point: Point, step: Array) -> Point:
        """Take the whole step if that lowers the loss, and a part of it if not."""
        end = self.move(point, step)
        # The slope at the end nearly always settles it, which saves computing the loss: a convex loss that is
        # still falling there has fallen all the way, and over a short step it is a parabola.
        allowed_slope = 0.0 if is_long(point, step) else -0.5 * point.gradient.dot(step)
        if end.gradient.dot(step) <= allowed_slope:
            return end
        shorter = self.halve(point.weights, step)
        return end if shorter is step else self.move(point, shorter)

    def move(self, point: Point, step: Array) -> Point:
        return self.derivatives(point.weights + step)

    def halve(self, weights: Array, step: Array) -> Array:
        """The step, if it lowers the loss. Otherwise the best of its half, its quarter and so on."""
        ceiling = self.objective.loss(weights) + LOSS_ROUNDING
        loss = self.objective.loss(weights + step)
        if loss <= ceiling:
            return step
        for _ in range(150):
            halved = self.objective.loss(weights + step / 2)
            if loss <= ceiling and not halved < loss:
                break
            step, loss = step / 2, halved
        return step

    def logit_change(self, weights: Array, step: Array, floor: float) -> float:
        """The most that the step changes any row's logit, as a share of that logit's size plus `floor`."""
        before, after = self.objective.logits(weights), self.objective.logits(weights + step)
        return float((np.abs(after - before) / (np.abs(before) + floor)).max())

    @np.errstate(over="ignore")
    def minimize(self, start: Array) -> Array:
        return self.finish(self.derivatives(start))

    def finish(self, point: Point) -> Array:
        """Where the steps from this point end up."""
        *_, (weights, _) = islice(self.steps(point), 200)
        return weights


def step_length(point: Point, step: Array) -> float:
    """The largest change in a weight, or the change that the gradient implies at an ordinary curvature if more.

    One extreme row can add so much curvature that every step is tiny, however far away the optimum is.
    """
    ordinary_curvature = len(step) * point.hessian[0, 0] + 1e-300
    return max(_largest(step), _largest(point.gradient) / ordinary_curvature)


def is_long(point: Point, step: Array) -> bool:
    return -point.gradient.dot(step) > LONG_STEP**2 * point.hessian[0, 0]


def _largest(vector: Array) -> float:
    return max(map(abs, vector.tolist()))
