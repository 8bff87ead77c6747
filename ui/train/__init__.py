"""The Train page."""

from logitlab.ui.train.page import draw

__all__ = ["draw"]
