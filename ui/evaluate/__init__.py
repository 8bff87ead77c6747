"""The Evaluate page, and its results for other pages."""

from logitlab.ui.evaluate.page import draw
from logitlab.ui.evaluate.results import assess, current_model, matching_path, recalibrated_model, recalibrations

__all__ = ["assess", "current_model", "draw", "matching_path", "recalibrated_model", "recalibrations"]
