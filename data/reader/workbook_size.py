"""Measure a zipped workbook before it is opened: a few kilobytes can unfold into gigabytes."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator

from logitlab.data.reader.limits import MAX_UNPACKED_BYTES, MEGABYTE, check_rectangle
from logitlab.data.reader.memory import BYTES_PER_PARSED_CELL, check_memory, memory_needed
from logitlab.data.reader.options import FileError

ZIP_SIGNATURE = b"PK\x03\x04"
# A cell that closes itself has only formatting, and takes no room.
XLSX_CELL = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]+)([0-9]+)["'][^>]*(?<!/)>""")
XLSX_MERGE = re.compile(rb"""mergeCell ref=["']([A-Z]+)([0-9]+):([A-Z]+)([0-9]+)""")
ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(?=[\s/>])([^>]*)>")
ODS_REPEAT = re.compile(rb"""-repeated\s*=\s*["']([0-9]+)""")


def check_archive(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = archive.infolist()
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            raise FileError(
                f"The workbook unpacks to more than the limit of {MAX_UNPACKED_BYTES // MEGABYTE} MB. "
                "Save the sheet you need as CSV."
            )
        if "xl/workbook.bin" in archive.namelist():
            raise FileError("Binary workbooks (.xlsb) are not read. Save the data as .xlsx or CSV.")
        spans = [
            (_check_ods if member.filename == "content.xml" else _check_xlsx)(blocks_of(archive, member))
            for member in members
        ]
        texts = sum(member.file_size for member in members if "sharedstrings" in member.filename.lower())
        check_memory(BYTES_PER_PARSED_CELL * max(spans, default=0) + memory_needed(0, texts))


def count_cells(content: bytes) -> int:
    """How many cells an .xlsx workbook lists in all its sheets, with those that are only formatted or merged."""
    if not content.startswith(ZIP_SIGNATURE):
        return 0
    count = 0
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for member in archive.infolist():
            for block in blocks_of(archive, member):
                count += block.count(b"<c ") + block.count(b":c ")
                for left, top, right, bottom in XLSX_MERGE.findall(block):
                    count += (_column_number(right) - _column_number(left) + 1) * (int(bottom) - int(top) + 1)
    return count


def blocks_of(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """A member's bytes in blocks that end between tags, and between rows if they can."""
    with archive.open(member) as stream:
        rest = b""
        while block := stream.read(MEGABYTE):
            whole, bracket, tail = block.rpartition(b"row>" if b"row>" in block else b">")
            yield rest + whole + bracket if bracket else b""
            rest = tail if bracket else (rest + tail)[-MEGABYTE:]
        yield rest


def _check_xlsx(blocks: Iterable[bytes]) -> int:
    """How many cells a sheet spans, if that is within the limit."""
    height = width = 1
    for block in blocks:
        if cells := XLSX_CELL.findall(block):
            letters, rows = zip(*cells, strict=True)
            width = max(width, *map(_column_number, set(letters)))
            height = max(height, *map(int, set(rows)))
            check_rectangle(height, width)
    return height * width


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters.upper()[::-1]))


def _check_ods(blocks: Iterable[bytes]) -> int:
    """How many cells the sheets span, if each is within the limit. They are all loaded at once."""
    row = column = width = 0
    spans = [0]
    for block in blocks:
        for tag, attributes in ODS_TAG.findall(block):
            repeated = ODS_REPEAT.search(attributes)
            count = int(repeated[1]) if repeated else 1
            if tag == b"table":
                row = width = 0
                spans.append(0)
            elif tag == b"table-row":
                row, column = row + count, 0
            else:
                column += count
                if b"value" in attributes:
                    width = max(width, column)
                    check_rectangle(row, width)
                    spans[-1] = row * width
    return sum(spans)
