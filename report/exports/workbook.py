"""A report's tables as a workbook, one to a sheet. No cell is ever a formula or a link."""

import io
import re
from functools import cache
from typing import Any

from logitlab.report.blocks import Indented, Table
from logitlab.report.document import Document
from logitlab.report.drawing import printable, width_of

PLAIN_NUMBER = re.compile(r"−?(?:0|[1-9]\d{0,2}(?:,\d{3}){0,3})(?:\.(\d{1,12}))?", re.ASCII)
LONGEST_SHEET_NAME = 31
HEADER_ROW = 2


def to_workbook(document: Document) -> bytes:
    import xlsxwriter

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        style = cache(lambda **options: book.add_format(options))
        for table in document.tables:
            _fill(book.add_worksheet(table.name[:LONGEST_SHEET_NAME]), table, style)
    return file.getvalue()


def _fill(sheet: Any, table: Table, style: Any) -> None:
    sheet.hide_gridlines(2)
    sheet.write_string(0, 0, printable(table.caption), style(bold=True))
    rows = [table.header, *table.rows]
    for index, cells in enumerate(rows):
        rules = {"top": int(not index), "bottom": int(index in (0, len(table.rows))), "bold": not index}
        for column, text in enumerate(cells):
            is_figure = column > 0 and not table.is_prose
            look = rules | {"align": "right" if is_figure else "left", "indent": int(isinstance(text, Indented))}
            if index and is_figure and (number := PLAIN_NUMBER.fullmatch(text)):
                shown = f"#,##0.{'0' * len(number[1])}" if number[1] else "#,##0"
                value = float(text.replace(",", "").replace("−", "-"))
                sheet.write_number(HEADER_ROW + index, column, value, style(**look, num_format=shown))
            else:
                as_text = style(**look, num_format="@", text_wrap=True)
                sheet.write_string(HEADER_ROW + index, column, printable(text), as_text)
    for column, texts in enumerate(zip(*rows, strict=False)):
        sheet.set_column(column, column, min(60, max(map(width_of, texts)) + 4))
    sheet.write_string(HEADER_ROW + len(rows) + 1, 0, printable(table.note))
