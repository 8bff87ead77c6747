"""Where Newton's method starts: scaled columns, no redundant ones, and on large data a fit to a sample."""

from typing import NamedTuple

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.errors import InputError
from logitlab.core.regression.logistic import log_odds
from logitlab.core.regression.newton import Point, minimize
from logitlab.core.regression.objective import Objective
from logitlab.core.regression.redundancy import is_full_rank, redundant_columns
from logitlab.core.regression.rows import counted
from logitlab.core.regression.scaling import Scaling
from logitlab.core.regression.settings import Settings

# Keeps the sample's fit finite even if the sample is separated, and is too weak to matter otherwise.
SAMPLE_L2 = 0.05
LARGEST_COPY = 4_000_000


class Opening(NamedTuple):
    objective: Objective
    point: Point
    redundant: dict[int, list[int]]  # column -> the columns it repeats; none for a constant


class Subsample(NamedTuple):
    X: Array
    y: Array
    counts: Array


class NotFiniteError(InputError):
    """Some sum over X is not finite. Finding that out is free; the caller looks for the cell."""


def open_problem(X: Array, y: Array, counts: Array | None, settings: Settings) -> Opening:
    sample = _sample(X, y, counts)
    # Without a penalty Newton's answer does not depend on the scaling, so the sample's is good enough.
    is_scale_free = settings.solver == "newton" and not settings.l2
    scaling = Scaling.of(sample.X, sample.counts) if sample and is_scale_free else None
    if scaling is None or not scaling.factor.all():
        scaling = Scaling.of(X, counts)
    _require_finite(scaling.center @ scaling.factor)

    copy = settings.solver != "newton" or (sample is None and X.size <= LARGEST_COPY)
    objective = Objective(X, y, counts, scaling, scaling.penalty(settings.l2, settings.standardize), copy)
    point = _start(objective, sample)
    _require_finite(point.gradient.sum())

    redundant: dict[int, list[int]] = {int(column): [] for column in (scaling.factor == 0).nonzero()[0]}
    # A penalty shares the weight among columns that repeat each other, so then all of them stay.
    if not settings.l2 and (repeats := redundant_columns(point.hessian)):
        objective, redundant = objective.without([*repeats]), redundant | repeats
        point = _start(objective, sample)
    return Opening(objective, point, redundant)


def average_risk(objective: Objective) -> Array:
    """The weights that give every row the overall rate of the event."""
    weights = np.zeros(objective.n_terms)
    weights[0] = log_odds(counted(objective.y, objective.counts).sum() / objective.n)
    return weights


def _require_finite(number: float | Array) -> None:
    if not np.isfinite(number):
        raise NotFiniteError


def _sample(X: Array, y: Array, counts: Array | None) -> Subsample | None:
    """Evenly spaced rows of each class, with the counts that make them stand for all; None on small data.

    Sampling the classes apart keeps enough events when they are rare or the rows are sorted by outcome.
    """
    size = max(len(y) // 24, 80 * X.shape[1], 1200)
    if len(y) < max(4 * size, 8000):
        return None
    classes = [y.nonzero()[0], (~y).nonzero()[0]]
    # An odd stride does not fall into step with rows that alternate.
    picks = [rows[:: (2 * len(rows) // size) | 1] for rows in classes]
    shares = [np.full(len(pick), len(rows) / len(pick)) for rows, pick in zip(classes, picks, strict=True)]
    rows = np.concatenate(picks)
    return Subsample(
        X.take(rows, axis=0) if X.flags.c_contiguous else X[rows],
        y[rows],
        counted(np.concatenate(shares), None if counts is None else counts[rows]),
    )


def _start(objective: Objective, sample: Subsample | None) -> Point:
    """With a sample: its optimum and its Hessian, and the gradient of all the rows there."""
    if sample is None:
        return Point.at(objective, average_risk(objective))
    small = Objective(*sample, objective.scaling, objective.l2 + SAMPLE_L2 * objective.n / len(sample.y))
    weights, _ = minimize(small, average_risk(small), tol=1e-2)
    hessian = small.derivatives(weights)[1] + np.diag(objective.penalty - small.penalty)
    # A sample can miss a rare level. Only all the rows can say whether a column is really redundant.
    if not is_full_rank(hessian, negligible=1e-6):
        return Point.at(objective, weights)
    return Point(weights, objective.rough_gradient(weights), hessian, is_rough=True)
