"""The Report page."""

from logitlab.ui.report.page import draw

__all__ = ["draw"]
