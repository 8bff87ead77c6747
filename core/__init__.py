"""Logistic regression in NumPy. To see how it works, read logistic.py, objective.py, descent.py and newton.py."""

from logitlab.core.errors import FitWarning, InputError
from logitlab.core.message import Message
from logitlab.core.model.effects import odds_ratios
from logitlab.core.model.fitting import fit
from logitlab.core.model.inference import nonlinearity_test, predictor_tests, profile_intervals
from logitlab.core.model.model import Model
from logitlab.core.model.recipe import Recipe
from logitlab.core.regression.estimator import LogisticRegression
from logitlab.core.table.cohort import split
from logitlab.core.teaching import synthetic
from logitlab.core.validation.evaluation import evaluate
from logitlab.core.validation.internal import bootstrap, cross_validate
from logitlab.core.validation.recalibration import recalibrate
from logitlab.core.validation.sample_size import minimum_sample_size

__all__ = [
    "FitWarning",
    "InputError",
    "LogisticRegression",
    "Message",
    "Model",
    "Recipe",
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
