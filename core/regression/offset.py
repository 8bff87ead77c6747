"""A fit of the intercept alone, with given logits as an offset."""

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.distributions import Estimate
from logitlab.core.regression.logistic import log_odds, sigmoid
from logitlab.core.regression.newton import minimize
from logitlab.core.regression.objective import Objective
from logitlab.core.regression.scaling import Scaling


def intercept_shift(logits: Array, y: Array) -> Estimate:
    """The shift in every logit that would make the average risk right."""
    objective = Objective(logits[:, None], y, None, Scaling(np.zeros(1), np.ones(1)), copy=False)
    average = np.clip(sigmoid(logits).mean(), 1e-12, 1 - 1e-12)
    start = np.array([log_odds(y.mean()) - log_odds(average), 1.0])
    weights, _ = minimize(objective, start, along=np.array([[1.0], [0.0]]))
    information = objective.n * objective.derivatives(weights)[1][0, 0]
    return Estimate(float(weights[0]), float(information**-0.5) if information else np.nan)
