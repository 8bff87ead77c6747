"""Questions about one patient: what makes up the risk, and what would change it."""

from typing import NamedTuple

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.distributions import Estimate
from logitlab.core.model.model import Model, Patient, coded
from logitlab.core.model.predictors import Category, Numeric, Predictor
from logitlab.core.regression.logistic import log_odds, sigmoid
from logitlab.core.validation.calibration import Curve


class RiskMap(NamedTuple):
    x: Array
    y: Array
    risk: Array  # (y, x)


def contributions(model: Model, patient: Patient) -> dict[str, float]:
    """How far each predictor moves the logit from the typical person's, which is `model.weights[0]`."""
    shares = model.weights * _terms(model, patient)
    return {predictor.name: float(shares[places].sum()) for predictor, places in model.places()}


def by_importance(model: Model) -> list[Predictor]:
    """Those that move a typical person's logit most come first. A measurement is judged between its quartiles."""

    def reach(predictor: Predictor) -> float:
        values = grid(predictor, model.typical, 2)
        if isinstance(predictor, Numeric) and not predictor.is_binary:
            values = np.array(predictor.quartiles)
        return float(np.ptp(model.suppose({**model.typical, predictor.name: values}).logit))

    return sorted(model.predictors, key=reach, reverse=True)


def grid(predictor: Predictor, patient: Patient, points: int) -> Array:
    """Every level, or the range that the model has seen, stretched to include the patient."""
    if isinstance(predictor, Category):
        return np.array(predictor.levels, dtype=object)
    value = patient[predictor.name]
    low, high = min(predictor.low, value), max(predictor.high, value)
    return np.unique([low, high]) if predictor.is_binary else np.linspace(low, high, points)


def curve(model: Model, patient: Patient, predictor: Predictor) -> Curve:
    """The risk as one predictor varies and the others stay as they are."""
    values = grid(predictor, patient, 80)
    scores = model.suppose({**patient, predictor.name: values})
    return Curve(values, scores.risk, scores.lower, scores.upper)


def risk_map(model: Model, patient: Patient, across: Predictor, up: Predictor, points: int = 50) -> RiskMap:
    x, y = grid(across, patient, points), grid(up, patient, points)
    scores = model.suppose({**patient, across.name: np.tile(x, len(y)), up.name: np.repeat(y, len(x))})
    return RiskMap(x, y, scores.risk.reshape(len(y), len(x)))


def crossings(model: Model, patient: Patient, predictor: Numeric, threshold: float) -> list[tuple[float, bool]]:
    """Each value in the range seen at which the risk equals the threshold, and whether it is rising there."""

    def excess(values: Array) -> Array:
        return model.suppose({**patient, predictor.name: values}).logit - log_odds(threshold)

    values = np.linspace(predictor.low, predictor.high, 1000)
    is_above = excess(values) >= 0
    found = []
    for place in np.flatnonzero(is_above[1:] != is_above[:-1]):
        fine, direction = np.linspace(values[place], values[place + 1], 200), -1 if is_above[place] else 1
        found.append((float(np.interp(0.0, direction * excess(fine), fine)), direction > 0))
    return found


def risk_difference(model: Model, patient: Patient, baseline: Patient) -> Estimate:
    """The two risks share their coefficients, so the delta method is applied to their difference as a whole."""
    terms = np.array([_terms(model, patient), _terms(model, baseline)])
    risks = sigmoid(terms @ model.weights)
    slopes = (risks * (1 - risks))[:, None] * terms
    return Estimate(float(risks[0] - risks[1]), float(model.standard_errors((slopes[0] - slopes[1])[:, None])[0]))


def _terms(model: Model, patient: Patient) -> Array:
    return model.design(coded(model.predictors, patient))[:, 0]
