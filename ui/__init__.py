"""The app: a visitor's state, the shell, the widgets that pages share, and one folder a page."""

__all__ = ["shell"]
