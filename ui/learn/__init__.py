"""The Learn page."""

from logitlab.ui.learn.page import draw

__all__ = ["draw"]
