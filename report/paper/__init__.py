"""A paper, written from what was done: its Methods, Results, tables, figures, code and checklist."""

from logitlab.report.paper.assembly import assemble, offered_parts
from logitlab.report.paper.parts import LEFT_OUT_UNLESS_ASKED, Options
from logitlab.report.paper.writing import report_of, write_report

__all__ = ["LEFT_OUT_UNLESS_ASKED", "Options", "assemble", "offered_parts", "report_of", "write_report"]
