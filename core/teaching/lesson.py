"""A problem small enough to draw, and traces of the real solvers on it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.regression import (
    Newton,
    Objective,
    Regression,
    Settings,
    descent_steps,
    objective_of,
    regress,
    row_losses,
    sigmoid,
    signs_of,
    steepest_safe_rate,
)

TRACE_OF_L2 = 1e-3
LEAST_REACH = 8.0
RECENT_STEPS = 20


class Path(NamedTuple):
    iterations: Array
    weights: Array  # (points, terms)
    losses: Array

    def rises(self, last: int | None = None) -> int:
        """How many of its steps, or of its `last` few, raised the loss by enough to be seen on a chart."""
        changes = np.diff(self.losses)[-last if last else 0 :]
        return int(np.count_nonzero(changes > 1e-3 * self.losses.max()))

    @property
    def zigzags(self) -> bool:
        """Whether the loss is still going up and down at the end."""
        return self.rises(RECENT_STEPS) >= 2

    @property
    def lengths(self) -> Array:
        """Of the weights, without the bias."""
        return np.linalg.norm(self.weights[:, 1:], axis=1)

    def loss_after(self, passes: float) -> float:
        """A solver that has converged stays where it ended."""
        return float(np.interp(passes, self.iterations, self.losses))


class Update(NamedTuple):
    """One step of batch descent, with its working."""

    logits: Array
    risks: Array
    residuals: Array
    gradient: Array
    by_differences: Array
    after: Array
    loss_before: float
    loss_after: float

    @property
    def disagreement(self) -> float:
        return float(np.abs(self.gradient - self.by_differences).max())


class Tangents(NamedTuple):
    """The loss and its slope as the first term's weight alone changes."""

    weights: Array
    losses: Array
    slopes: Array


@dataclass(frozen=True, eq=False)
class Lesson:
    X: Array
    y: Array
    objective: Objective
    titles: tuple[str, ...] = ()  # of the columns
    outcome: str = ""

    @classmethod
    def of(cls, X: Array, y: Array, l2: float = 0.0, titles: tuple[str, ...] = (), outcome: str = "") -> "Lesson":
        return cls(X, y, objective_of(X, y, l2), titles, outcome)

    def with_first_term(self) -> "Lesson":
        return Lesson.of(self.X[:, :1], self.y, titles=self.titles[:1], outcome=self.outcome)

    def in_own_units(self) -> "Lesson":
        return replace(self, objective=objective_of(self.X, self.y, scaling=self.objective.scaling.unscaled()))

    @property
    def design(self) -> Array:
        """(rows, terms): a column of ones for the bias, then the standardised columns."""
        return np.asarray(self.objective.X)

    @cached_property
    def _regression(self) -> Regression:
        return regress(self.X, self.y, covariance=False)

    @property
    def is_separated(self) -> bool:
        """Then larger weights always have a lower loss, and there is no optimum."""
        return self._regression.separated

    @cached_property
    def fitted(self) -> Array:
        """The optimum. Where there is none, a trace of L2 keeps the weights finite."""
        if self.is_separated:
            return nearly_unpenalised(self.X, self.y, TRACE_OF_L2)
        return self.objective.scaling.standardized(self._regression.weights)

    @property
    def least_loss(self) -> float | None:
        return None if self.is_separated else self.objective.loss(self.fitted)

    @property
    def logits(self) -> Array:
        return self.design @ self.fitted

    @property
    def wrong_start(self) -> Array:
        """Plainly wrong, so that there is something to learn: the first weight has the wrong sign."""
        return np.array([0.5, -math.copysign(1.0, self.fitted[1]), 1.0][: len(self.fitted)])

    def reach(self, weights: Array) -> float:
        """A round bound, either side of zero, that holds these weights and the fitted ones."""
        largest = max(np.abs(weights).max(), 1.2 * np.abs(self.fitted).max())
        return LEAST_REACH * math.ceil(max(largest, LEAST_REACH) / LEAST_REACH)

    def steepest_safe_rate(self) -> float:
        """Above 2 / the greatest curvature at the optimum, descent cannot settle there."""
        return steepest_safe_rate(self.objective, self.fitted)

    def accuracy(self, weights: Array) -> float:
        return float(((self.design @ weights >= 0) == self.y).mean())

    @np.errstate(over="ignore")
    def update(self, weights: Array, rate: float) -> Update:
        loss, nudge = self.objective.loss, 1e-5
        gradient, logits = self.objective.gradient(weights), self.design @ weights
        differences = [
            (loss(weights + step) - loss(weights - step)) / (2 * nudge) for step in nudge * np.eye(len(weights))
        ]
        risks, after = sigmoid(logits), weights - rate * gradient
        return Update(logits, risks, risks - self.y, gradient, np.array(differences), after, loss(weights), loss(after))

    @np.errstate(over="ignore")
    def tangents(self, start: Array) -> Tangents:
        """From the weight at `start` to well across zero, with the other weights held."""
        points = np.tile(start, (25, 1))
        points[:, 1] = np.linspace(1, -5, 25) * start[1]
        losses = [self.objective.loss(point) for point in points]
        slopes = [self.objective.gradient(point)[1] for point in points]
        return Tangents(points[:, 1], np.array(losses), np.array(slopes))

    @np.errstate(over="ignore")
    def path(self, settings: Settings, start: Array, passes: int, points_per_pass: int = 1) -> Path:
        steps: Iterator[tuple[Array, object]]
        if settings.solver == "newton":
            newton = Newton(self.objective, tol=1e-12)
            steps, per_pass = newton.steps(newton.derivatives(start)), 1
        else:
            steps, per_pass = descent_steps(self.objective, settings, start)
        visited = np.array([start, *(weights for weights, _ in islice(steps, passes * per_pass))])
        kept = np.unique(np.linspace(0, len(visited) - 1, passes * points_per_pass + 1).round().astype(int))
        return Path(kept / per_pass, visited[kept], self.losses(visited[kept]))

    def descent(self, rate: float, steps: int, start: Array | None = None) -> Path:
        """Batch gradient descent, from zero unless told otherwise."""
        start = np.zeros(self.X.shape[1] + 1) if start is None else start
        return self.path(Settings("batch", learning_rate=rate), start, steps)

    def losses(self, weights: Array) -> Array:
        """The loss at many weights at once, which lie along the last axis."""
        entropies = row_losses(weights @ self.design.T * signs_of(self.y)).mean(axis=-1)
        return entropies + weights**2 @ self.objective.penalty / 2


def nearly_unpenalised(X: Array, y: Array, trace: float) -> Array:
    """Standardised weights, which a trace of L2 keeps finite even if the rows are separated."""
    objective = objective_of(X, y, trace)
    return Newton(objective, tol=1e-10).minimize(objective.null_weights())


def representative_rows(y: Array, most: int) -> Array:
    """Evenly spaced rows of each class, in the classes' proportions but never without one of them."""
    classes = [np.flatnonzero(y), np.flatnonzero(~y)]
    sizes = [min(len(rows), max(5, round(most * len(rows) / len(y)))) for rows in classes]
    return np.sort(
        np.concatenate([rows[np.arange(size) * len(rows) // size] for rows, size in zip(classes, sizes, strict=True)])
    )
