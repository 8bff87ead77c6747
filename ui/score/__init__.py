"""The Score page."""

from logitlab.ui.score.page import draw

__all__ = ["draw"]
