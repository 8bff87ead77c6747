"""Results as text, tables and charts, and the documents made of them."""

from logitlab.report.calculator import write_calculator
from logitlab.report.paper import report_of, write_report

__all__ = ["report_of", "write_calculator", "write_report"]
