"""A report in each of its formats."""

from logitlab.report.document import Document
from logitlab.report.exports.figures import to_figures
from logitlab.report.exports.web_page import html_of, to_html
from logitlab.report.exports.workbook import to_workbook

__all__ = ["html_of", "to_figures", "to_html", "to_word", "to_workbook"]


def to_word(document: Document) -> bytes:
    from logitlab.report.exports.word import word_file  # python-docx is slow to import

    return word_file(document)
