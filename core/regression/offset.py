"""A fit of the intercept alone, with given logits as an offset."""

import math

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.distributions import Estimate
from logitlab.core.regression.logistic import log_odds, sigmoid

MOST_STEPS = 200


def intercept_shift(logits: Array, y: Array) -> Estimate:
    """The shift in every logit that would make the average risk right: calibration-in-the-large.

    Newton's method in one dimension, kept inside a bracket, since far-out logits leave it no curvature.
    """
    events = int(np.count_nonzero(y))
    target = float(log_odds(events / len(y)))
    low, high = target - float(logits.max()), target - float(logits.min())
    shift = min(max(0.0, low), high)
    for _ in range(MOST_STEPS):
        risks = sigmoid(logits + shift)
        excess, information = float(risks.sum()) - events, float(risks @ (1.0 - risks))
        step = -excess / information if information else math.inf
        if abs(step) < 1e-7 or not excess:
            break
        low, high = (low, shift) if excess > 0 else (shift, high)
        shift = shift + step if low < shift + step < high else (low + high) / 2
    if abs(step) < 1e-7:
        shift += step
    return Estimate(shift, information**-0.5 if information else math.nan)
