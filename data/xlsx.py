"""Write workbooks in memory, with text that stays text."""

import datetime
import io
import math
import zipfile

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell
from openpyxl.drawing.spreadsheet_drawing import SpreadsheetDrawing
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.worksheet.worksheet import Worksheet
from openpyxl.writer.excel import ExcelWriter


def put(sheet: Worksheet, row: int, column: int, value: str | float | datetime.date | None) -> Cell:
    cell = sheet.cell(row, column)
    if isinstance(value, float) and not math.isfinite(value):
        value = None if math.isnan(value) else str(value)
    if not isinstance(value, str):
        cell.value = value
    elif value:
        cell.value = ILLEGAL_CHARACTERS_RE.sub("", value)
        cell.data_type = "s"  # or else "=1+1" is stored as a formula
    return cell


def to_bytes(book: Workbook) -> bytes:
    content = io.BytesIO()
    _MemoryWriter(book, zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED)).save()
    return content.getvalue()


class _MemoryWriter(ExcelWriter):
    """openpyxl's own writer passes each sheet through a temporary file."""

    def write_worksheet(self, ws: Worksheet) -> None:
        ws._drawing = SpreadsheetDrawing()
        ws._drawing.charts, ws._drawing.images = ws._charts, ws._images
        with self._archive.open(ws.path.lstrip("/"), "w") as member:
            writer = WorksheetWriter(ws, member)
            writer.write()
        ws._rels = writer._rels
        self.manifest.append(ws)
