"""From arrays to coefficients. To see how it works, read logistic.py, objective.py, descent.py and newton.py."""

from logitlab.core.regression.descent import descent_steps, steepest_safe_rate
from logitlab.core.regression.estimator import LogisticRegression
from logitlab.core.regression.extremes import robust_scaling
from logitlab.core.regression.findings import FEWEST_EVENTS, few_events
from logitlab.core.regression.fitting import Regression, regress
from logitlab.core.regression.history import History, Watcher
from logitlab.core.regression.likelihood import Likelihood
from logitlab.core.regression.logistic import (
    cross_entropy,
    log_odds,
    null_loss,
    residuals_of,
    row_losses,
    sigmoid,
    signs_of,
    variances_of,
)
from logitlab.core.regression.newton import Newton
from logitlab.core.regression.objective import Objective, objective_of
from logitlab.core.regression.offset import intercept_shift
from logitlab.core.regression.penalties import PenalisedFit, Tuning, penalised_fit
from logitlab.core.regression.redundancy import is_full_rank
from logitlab.core.regression.scaling import Scaling
from logitlab.core.regression.settings import SOLVER_DEFAULTS, Settings, require_number

__all__ = [
    "FEWEST_EVENTS",
    "SOLVER_DEFAULTS",
    "History",
    "Likelihood",
    "LogisticRegression",
    "Newton",
    "Objective",
    "PenalisedFit",
    "Regression",
    "Scaling",
    "Settings",
    "Tuning",
    "Watcher",
    "cross_entropy",
    "descent_steps",
    "few_events",
    "intercept_shift",
    "is_full_rank",
    "log_odds",
    "null_loss",
    "objective_of",
    "penalised_fit",
    "regress",
    "require_number",
    "residuals_of",
    "robust_scaling",
    "row_losses",
    "sigmoid",
    "signs_of",
    "steepest_safe_rate",
    "variances_of",
]
