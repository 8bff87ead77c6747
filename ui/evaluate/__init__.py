"""The Evaluate page, and its results for other pages."""

from logitlab.ui.evaluate.judging import case_control
from logitlab.ui.evaluate.page import draw
from logitlab.ui.evaluate.results import (
    assess,
    current_model,
    matching_path,
    recalibrated_model,
    recalibrations,
    refitting,
)

__all__ = [
    "assess",
    "case_control",
    "current_model",
    "draw",
    "matching_path",
    "recalibrated_model",
    "recalibrations",
    "refitting",
]
