"""The Evaluate page, and its results for other pages."""

from logitlab.ui.evaluate.models import (
    added_model,
    current_model,
    origin_of,
    recalibrated_model,
    recalibrations,
    warnings_of,
)
from logitlab.ui.evaluate.page import draw
from logitlab.ui.evaluate.results import (
    File,
    assess,
    assessment_of,
    file_in,
    matching_path,
    refitting,
    share,
    subject_of,
)

__all__ = [
    "File",
    "added_model",
    "assess",
    "assessment_of",
    "current_model",
    "draw",
    "file_in",
    "matching_path",
    "origin_of",
    "recalibrated_model",
    "recalibrations",
    "refitting",
    "share",
    "subject_of",
    "warnings_of",
]
