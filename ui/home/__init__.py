"""The Home page."""

from logitlab.ui.home.page import draw

__all__ = ["draw"]
