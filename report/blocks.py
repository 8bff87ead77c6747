"""The pieces that results are made of. All their text is plain, and is escaped where it is shown."""

from collections.abc import Sequence
from html import escape
from typing import Any, NamedTuple

Figure = dict[str, Any]


class Text(NamedTuple):
    text: str
    tone: str = "plain"  # or "heading", "note", "warning", "code"


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def to_html(self) -> str:
        head = "".join(f'<th scope="col">{escape(title)}</th>' for title in self.header)
        body = "".join(
            f'<tr><th scope="row">{escape(first)}</th>{"".join(f"<td>{escape(cell)}</td>" for cell in rest)}</tr>'
            for first, *rest in self.rows
        )
        table = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
        return f'<div class="ll-table" tabindex="0">{table}</div>'


class Chart(NamedTuple):
    figure: Figure
    alt: str


class SideBySide(NamedTuple):
    left: Sequence["Block"]
    right: Sequence["Block"]


Block = Text | Table | Chart | SideBySide

TABLE_STYLE = """
.ll-table { overflow: auto; max-height: 42rem; max-width: 56rem; }
.ll-table table { border-collapse: collapse; width: 100%; font-size: .9rem; font-variant-numeric: tabular-nums; }
.ll-table th, .ll-table td { padding: .3rem .55rem; text-align: right; border-bottom: 1px solid #8884; }
.ll-table thead th { font-weight: 600; border-bottom-color: #888; vertical-align: bottom; }
.ll-table tr > :first-child { text-align: left; padding-left: 0; min-width: 6rem; overflow-wrap: anywhere; }
.ll-table tbody th { font-weight: 400; }
"""
