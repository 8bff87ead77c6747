"""How well a model does."""

from logitlab.core.validation.calibration import FEWEST_RISKS_FOR_A_CURVE, Curve
from logitlab.core.validation.comparison import Comparison, Difference, compare, compared
from logitlab.core.validation.contenders import Learner
from logitlab.core.validation.decisions import Confusion, Decisions, Share
from logitlab.core.validation.evaluation import Evaluation, evaluate
from logitlab.core.validation.internal import (
    Bootstrap,
    CrossValidation,
    bootstrap,
    cross_validate,
    is_fixed,
    on_own_rows,
    suits_bootstrap,
    validate,
)
from logitlab.core.validation.nesting import NestedTest, is_nested, nested_test
from logitlab.core.validation.recalibration import recalibrate
from logitlab.core.validation.sample_size import minimum_sample_size
from logitlab.core.validation.sites import leave_one_out

__all__ = [
    "FEWEST_RISKS_FOR_A_CURVE",
    "Bootstrap",
    "Comparison",
    "Confusion",
    "CrossValidation",
    "Curve",
    "Decisions",
    "Difference",
    "Evaluation",
    "Learner",
    "NestedTest",
    "Share",
    "bootstrap",
    "compare",
    "compared",
    "cross_validate",
    "evaluate",
    "is_fixed",
    "is_nested",
    "leave_one_out",
    "minimum_sample_size",
    "nested_test",
    "on_own_rows",
    "recalibrate",
    "suits_bootstrap",
    "validate",
]
