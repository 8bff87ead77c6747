"""Whether predicted risks can be taken at face value."""

from typing import NamedTuple

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.distributions import Z95, Estimate, Proportion
from logitlab.core.errors import InputError
from logitlab.core.model.fitting import estimates
from logitlab.core.model.predictors import KNOT_QUANTILES, spline_knots, spline_terms
from logitlab.core.regression.inputs import default_names
from logitlab.core.regression.logistic import log_odds, sigmoid
from logitlab.core.regression.newton import minimize
from logitlab.core.regression.objective import Objective
from logitlab.core.regression.scaling import Scaling
from logitlab.core.regression.settings import Settings
from logitlab.core.regression.solve import solve

# With fewer events than this, a curve with four knots follows noise.
EVENTS_FOR_FOUR_KNOTS = 50
FEWEST_RISKS_FOR_A_CURVE = 10


class Curve(NamedTuple):
    x: Array
    y: Array
    lower: Array
    upper: Array


def in_the_large(logits: Array, y: Array) -> Estimate:
    """The shift in every logit that would make the average risk right."""
    objective = Objective(logits[:, None], y, None, Scaling(np.zeros(1), np.ones(1)), copy=False)
    average = np.clip(sigmoid(logits).mean(), 1e-12, 1 - 1e-12)
    start = np.array([log_odds(y.mean()) - log_odds(average), 1.0])
    weights, _ = minimize(objective, start, along=np.array([[1.0], [0.0]]))
    information = objective.n * objective.derivatives(weights)[1][0, 0]
    return Estimate(float(weights[0]), float(information**-0.5) if information else np.nan)


def intercept_and_slope(logits: Array, y: Array) -> tuple[Estimate, Estimate] | None:
    """From one fit of the outcome on the logit. None if the logits are all equal or separate the outcome."""
    weights, covariance, is_sound = _regress(logits[:, None], y)
    intercept, slope = (Estimate(float(weights[term]), float(covariance[term, term] ** 0.5)) for term in (0, 1))
    return (intercept, slope) if is_sound else None


def smooth_curve(logits: Array, y: Array) -> Curve:
    """Observed against predicted risk, from a spline in the logit; or at each risk, where there are few."""
    distinct = np.unique(logits[:: len(logits) // 50_000 | 1])
    if len(distinct) < FEWEST_RISKS_FOR_A_CURVE:
        groups = [Proportion(int(y[rows].sum()), int(rows.sum())) for rows in (logits == each for each in distinct)]
        lower, upper = np.array([group.interval for group in groups]).T
        return Curve(sigmoid(distinct), np.array([group.value for group in groups]), lower, upper)
    has_enough = min(y.sum(), (~y).sum()) >= EVENTS_FOR_FOUR_KNOTS
    try:
        knots = spline_knots("logit", logits, KNOT_QUANTILES if has_enough else (0.1, 0.5, 0.9))
    except InputError:
        knots = ()
    weights, covariance, _ = _regress(np.array([logits, *spline_terms(logits, knots)]).T, y)
    lowest, highest = np.clip(sigmoid(np.quantile(logits, [0.005, 0.995])), 1e-4, 1 - 1e-4)
    risks = np.linspace(lowest, highest, 100)
    grid = log_odds(risks)
    design = np.array([np.ones_like(grid), grid, *spline_terms(grid, knots)])
    fitted, se = weights @ design, np.sqrt(np.abs(np.einsum("ij,ij->j", covariance @ design, design)))
    return Curve(risks, sigmoid(fitted), sigmoid(fitted - Z95 * se), sigmoid(fitted + Z95 * se))


def _regress(X: Array, y: Array) -> tuple[Array, Array, bool]:
    solution = solve(X, y, None, Settings(), default_names(X.shape[1]))
    weights, covariance = estimates(solution, Settings())
    if covariance is None:
        return weights, np.full((len(weights), len(weights)), np.nan), False
    return weights, covariance, not (solution.separation or solution.redundant)
