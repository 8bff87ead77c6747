"""Results as text, tables and charts, and the documents made of them."""

from logitlab.report.calculator import write_calculator

__all__ = ["write_calculator"]
