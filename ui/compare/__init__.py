"""The Compare page."""

from logitlab.ui.compare.page import draw

__all__ = ["draw"]
