"""The Evaluate page."""

from logitlab.ui.evaluate.external import recalibrated
from logitlab.ui.evaluate.judging import assess
from logitlab.ui.evaluate.page import draw

__all__ = ["assess", "draw", "recalibrated"]
