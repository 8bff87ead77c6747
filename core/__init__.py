"""Logistic regression in NumPy. To see how it works, read logistic.py, objective.py, descent.py and newton.py."""

from . import synthetic
from .cohort import split
from .effects import odds_ratios
from .errors import FitWarning, InputError
from .estimator import LogisticRegression
from .evaluation import evaluate
from .fitting import fit
from .inference import nonlinearity_test, predictor_tests, profile_intervals
from .model import Model
from .recalibration import recalibrate
from .sample_size import minimum_sample_size
from .validation import bootstrap, cross_validate

__all__ = [
    "FitWarning",
    "InputError",
    "LogisticRegression",
    "Model",
    "bootstrap",
    "cross_validate",
    "evaluate",
    "fit",
    "minimum_sample_size",
    "nonlinearity_test",
    "odds_ratios",
    "predictor_tests",
    "profile_intervals",
    "recalibrate",
    "split",
    "synthetic",
]
