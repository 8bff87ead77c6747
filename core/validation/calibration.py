"""Whether predicted risks can be taken at face value."""

from typing import NamedTuple

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.distributions import Z95, ChiSquare, Estimate, Proportion
from logitlab.core.errors import InputError
from logitlab.core.model import Curve, curved_columns, sandwich, spline_knots
from logitlab.core.regression import intercept_shift, log_odds, regress, sigmoid

# With fewer events than this, a curve with four knots follows noise.
EVENTS_FOR_FOUR_KNOTS = 50
FEWEST_RISKS_FOR_A_CURVE = 10


class Smooth(NamedTuple):
    curve: Curve  # observed against predicted risk
    bend: ChiSquare | None  # whether it departs from a straight line in the logit, which a slope cannot show


def in_the_large(logits: Array, y: Array, clusters: Array | None = None) -> Estimate:
    """The shift in every logit that would make the average risk right."""
    shift = intercept_shift(logits, y)
    if clusters is None:
        return shift
    residuals = sigmoid(logits + shift.value) - y
    return Estimate(
        shift.value, float(sandwich(np.array([[shift.se**2]]), np.ones((1, len(y))), residuals, clusters)[0, 0] ** 0.5)
    )


def intercept_and_slope(logits: Array, y: Array, clusters: Array | None = None) -> tuple[Estimate, Estimate] | None:
    """From one fit of the outcome on the logit. None if the logits are all equal or separate the outcome."""
    weights, covariance, is_sound = _regress([logits], y, clusters)
    intercept, slope = (Estimate(float(weights[term]), float(covariance[term, term] ** 0.5)) for term in (0, 1))
    return (intercept, slope) if is_sound else None


def smooth(logits: Array, y: Array, clusters: Array | None = None, shift: float = 0.0) -> Smooth:
    """From a spline in the logit; or at each risk, where there are few.

    `shift` is how far the rows' log-odds lie above those of the population that the risks are for.
    """
    distinct = np.unique(logits[:: len(logits) // 50_000 | 1])
    if len(distinct) < FEWEST_RISKS_FOR_A_CURVE:
        groups = [Proportion(int(y[rows].sum()), int(rows.sum())) for rows in (logits == each for each in distinct)]
        shares = np.array([(group.value, *group.interval) for group in groups]).T
        return Smooth(Curve(sigmoid(distinct), *(shares / (shares + (1 - shares) * np.exp(shift)))), None)
    events = np.count_nonzero(y)
    try:
        knots = spline_knots("logit", logits, 4 if min(events, len(y) - events) >= EVENTS_FOR_FOUR_KNOTS else 3)
    except InputError:
        knots = ()

    def columns(values: Array) -> list[Array]:
        return [values, *(curved_columns(values, knots) if knots else ())]

    weights, covariance, is_sound = _regress(columns(logits), y, clusters)
    lowest, highest = np.clip(sigmoid(np.quantile(logits, [0.005, 0.995])), 1e-4, 1 - 1e-4)
    risks = np.linspace(lowest, highest, 100)
    matrix = np.array([np.ones_like(risks), *columns(log_odds(risks))])
    fitted, se = weights @ matrix - shift, np.sqrt(np.abs(np.einsum("ij,ij->j", covariance @ matrix, matrix)))
    curve = Curve(risks, sigmoid(fitted), sigmoid(fitted - Z95 * se), sigmoid(fitted + Z95 * se))
    if not (is_sound and knots and np.isfinite(covariance).all()):
        return Smooth(curve, None)
    chi2 = weights[2:] @ np.linalg.pinv(covariance[2:, 2:]) @ weights[2:]
    return Smooth(curve, ChiSquare.test(float(chi2), len(knots) - 2))


def _regress(columns: list[Array], y: Array, clusters: Array | None) -> tuple[Array, Array, bool]:
    matrix = np.array([np.ones(len(y)), *columns]) if clusters is not None else None
    fit = regress(np.array(columns).T, y)
    covariance = fit.covariance
    if covariance is None:
        return fit.weights, np.full((len(fit.weights),) * 2, np.nan), False
    if clusters is not None and matrix is not None:
        covariance = sandwich(covariance, matrix, sigmoid(fit.weights @ matrix) - y, clusters)
    return fit.weights, covariance, not (fit.separated or fit.dropped)
