"""Inference that refits the model: profile-likelihood intervals and likelihood-ratio tests."""

import math
from collections.abc import Iterable

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.distributions import Z95, ChiSquare
from logitlab.core.errors import InputError
from logitlab.core.model.model import Model
from logitlab.core.model.sample import Sample
from logitlab.core.regression.newton import minimize
from logitlab.core.regression.objective import Objective
from logitlab.core.regression.opening import average_risk
from logitlab.core.table.columns import Table


def profile_intervals(model: Model, table: Table) -> dict[str, Array]:
    """95% limits for each coefficient: where holding it and refitting the rest costs 1.92 in log-likelihood."""
    objective, optimum = _optimum(model, table)
    covariance = np.linalg.inv(objective.derivatives(optimum)[1]) / objective.n
    contrasts = (model.in_natural_units() @ objective.scaling.natural_matrix())[model.kept]
    lower, upper = (
        np.array([_limit(objective, optimum, covariance, contrast, side) for contrast in contrasts]) for side in (-1, 1)
    )
    return {"term": model.coefficients()["term"], "lower": lower, "upper": upper}


def predictor_tests(model: Model, table: Table) -> dict[str, ChiSquare]:
    """One test for each predictor, of all its terms together."""
    problem = _optimum(model, table)
    return {predictor.name: _test(model, *problem, places) for predictor, places in model.places()}


def nonlinearity_test(model: Model, table: Table, predictor: str | None = None) -> ChiSquare:
    """The curved terms of one spline, or of all of them, against a straight line."""
    curved = [
        place
        for each, places in model.places()
        if getattr(each, "knots", ()) and predictor in (None, each.name)
        for place in places[1:]
    ]
    if not curved:
        raise InputError(f"“{predictor}” is not a spline." if predictor else "The model has no spline.")
    return _test(model, *_optimum(model, table), curved)


def _optimum(model: Model, table: Table) -> tuple[Objective, Array]:
    if model.l2:
        raise InputError("Intervals and tests do not apply to a fit with an L2 penalty.")
    sample = Sample.training(model, table)
    if model.covariance is None:
        raise InputError("This model has no standard errors, so it has no intervals or tests.")
    return sample.objective, minimize(sample.objective, sample.standardized_weights)[0]


def _test(model: Model, objective: Objective, optimum: Array, places: Iterable[int]) -> ChiSquare:
    held = [place for place in places if place not in model.dropped]
    along = np.delete(np.eye(objective.n_terms), held, axis=1)
    without, _ = minimize(objective, average_risk(objective), along)
    return ChiSquare.test(2 * objective.n * (objective.loss(without) - objective.loss(optimum)), len(held))


def _limit(objective: Objective, optimum: Array, covariance: Array, contrast: Array, side: int) -> float:
    """Solve sqrt(2 * lost log-likelihood) = 1.96 for the distance from the optimum, in standard errors.

    The left side is nearly the distance itself, so Newton's method needs a few steps, inside a bracket.
    """
    outward = side * covariance @ contrast / math.sqrt(contrast @ covariance @ contrast)
    along = np.linalg.svd(contrast[None, :])[2][1:].T
    least = objective.loss(optimum)
    weights, reached, distance, near, far = optimum, 0.0, Z95, 0.0, math.inf
    for _ in range(60):
        weights, _ = minimize(objective, weights + (distance - reached) * outward, along)
        root = math.sqrt(2 * objective.n * max(objective.loss(weights) - least, 0.0))
        if abs(root - Z95) < 1e-9:
            break
        near, far = (distance, far) if root < Z95 else (near, distance)
        slope = objective.n * float(objective.gradient(weights) @ outward)
        reached, distance = distance, distance + (Z95 - root) * root / slope if slope > 0 else math.inf
        if not near < distance < min(far, 3 * reached):
            distance = (near + min(far, 3 * reached)) / 2
    return float(contrast @ weights)
