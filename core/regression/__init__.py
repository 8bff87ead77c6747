"""From arrays to coefficients. To see how it works, read logistic.py, objective.py, descent.py and newton.py."""

from logitlab.core.regression.estimator import LogisticRegression
from logitlab.core.regression.findings import few_events
from logitlab.core.regression.fitting import Regression, regress
from logitlab.core.regression.history import History, Watcher
from logitlab.core.regression.likelihood import Likelihood
from logitlab.core.regression.logistic import cross_entropy, log_odds, null_loss, sigmoid
from logitlab.core.regression.offset import intercept_shift
from logitlab.core.regression.penalties import PenalisedFit, Tuning, penalised_fit
from logitlab.core.regression.settings import SOLVER_DEFAULTS, Settings, require_number

__all__ = [
    "SOLVER_DEFAULTS",
    "History",
    "Likelihood",
    "LogisticRegression",
    "PenalisedFit",
    "Regression",
    "Settings",
    "Tuning",
    "Watcher",
    "cross_entropy",
    "few_events",
    "intercept_shift",
    "log_odds",
    "null_loss",
    "penalised_fit",
    "regress",
    "require_number",
    "sigmoid",
]
