"""The Compare page, and its results for the report."""

from logitlab.ui.compare.page import draw
from logitlab.ui.compare.results import current_comparison
from logitlab.ui.compare.scikit_learn import current_check

__all__ = ["current_check", "current_comparison", "draw"]
