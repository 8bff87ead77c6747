"""Small problems cut from the learner's own data, and traces of the real solvers on them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.model import Sample
from logitlab.core.regression import (
    History,
    Newton,
    Objective,
    Settings,
    descent_steps,
    objective_of,
    regress,
    sigmoid,
    steepest_safe_rate,
)

MOST_ROWS = 200


class Path(NamedTuple):
    iterations: Array
    weights: Array  # (points, terms)
    losses: Array


class Update(NamedTuple):
    """One step of batch descent, with its working."""

    logits: Array
    risks: Array
    gradient: Array
    by_differences: Array
    after: Array
    loss_before: float
    loss_after: float


@dataclass(frozen=True, eq=False)
class Lesson:
    X: Array
    y: Array
    objective: Objective

    @classmethod
    def of(cls, X: Array, y: Array, l2: float = 0.0) -> "Lesson":
        return cls(X, y, objective_of(X, y, l2))

    @classmethod
    def from_sample(cls, sample: Sample, places: list[int]) -> "Lesson":
        """The terms at these places, in their own units, for few enough rows to draw each one."""
        rows = representative_rows(sample.y, MOST_ROWS)
        design = sample.model.design.matrix({name: values[rows] for name, values in sample.values.items()}, len(rows))
        return cls.of(design[places].T + sample.model.design.center[np.array(places) - 1], sample.y[rows])

    @property
    def design(self) -> Array:
        """(rows, terms): a column of ones for the bias, then the standardised columns."""
        return np.asarray(self.objective.X)

    def optimum(self) -> Array:
        """A trace of L2 keeps it finite if these few rows are separated."""
        return Newton(objective_of(self.X, self.y, l2=1e-3), tol=1e-10).minimize(self.objective.null_weights())

    def steepest_safe_rate(self) -> float:
        """Above 2 / the greatest curvature at the optimum, descent cannot settle there."""
        return steepest_safe_rate(self.objective, self.optimum())

    def accuracy(self, weights: Array) -> float:
        return float(((self.design @ weights >= 0) == self.y).mean())

    @np.errstate(over="ignore")
    def update(self, weights: Array, rate: float) -> Update:
        loss, nudge = self.objective.loss, 1e-5
        gradient, logits = self.objective.gradient(weights), self.design @ weights
        differences = [
            (loss(weights + step) - loss(weights - step)) / (2 * nudge) for step in nudge * np.eye(len(weights))
        ]
        after = self.path(Settings("batch", learning_rate=rate), weights, passes=1).weights[-1]
        return Update(logits, sigmoid(logits), gradient, np.array(differences), after, loss(weights), loss(after))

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
        return Path(kept / per_pass, visited[kept], np.array([self.objective.loss(each) for each in visited[kept]]))

    def history(self, settings: Settings) -> History:
        return regress(self.X, self.y, settings, covariance=False).history

    def surface(self, biases: Array, slopes: Array) -> Array:
        """The loss over a grid, (slopes, biases), for a lesson of one term."""
        return np.array([[self.objective.loss(np.array([bias, slope])) for bias in biases] for slope in slopes])


def representative_rows(y: Array, most: int) -> Array:
    """Evenly spaced rows of each class, in the classes' proportions but never without one of them."""
    classes = [np.flatnonzero(y), np.flatnonzero(~y)]
    sizes = [min(len(rows), max(5, round(most * len(rows) / len(y)))) for rows in classes]
    return np.sort(
        np.concatenate([rows[np.arange(size) * len(rows) // size] for rows, size in zip(classes, sizes, strict=True)])
    )
