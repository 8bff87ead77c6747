"""The Data page."""

from logitlab.ui.data.page import draw

__all__ = ["draw"]
