"""From a file to a table: bytes -> grid of text -> layout -> typed columns."""

import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO

import pandas as pd
import pyarrow as pa

from logitlab.data.reader.columns import Column, Stray, survey, text_series
from logitlab.data.reader.delimited import read_delimited
from logitlab.data.reader.layout import Layout, find_layout
from logitlab.data.reader.limits import MAX_BYTES, check_bytes
from logitlab.data.reader.options import FileError, ReadOptions
from logitlab.data.reader.workbook import is_workbook, read_workbook

Source = str | Path | bytes | BinaryIO
AUTOMATIC = ReadOptions()


@dataclass(frozen=True)
class Reading:
    """A table, and what was decided in order to read it."""

    table: pd.DataFrame
    options: ReadOptions
    sheets: tuple[str, ...]
    decisions: tuple[str, ...]
    units: dict[str, str]
    strays: dict[str, Stray]


def read_file(source: Source, options: ReadOptions = AUTOMATIC) -> Reading:
    """Read delimited text or a workbook, from a path or from bytes."""
    layout, sheets = _open(source, options)
    body, options = layout.body, layout.options

    def survey_column(name: str, cells: pa.ChunkedArray, stored: pa.Array | None) -> Column:
        return survey(name, cells, stored, body.row_numbers, options)

    # Arrow releases the interpreter's lock, so long columns are read side by side.
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        each = pool.map if len(body) > 50_000 else map
        stored = body.stored_numbers or [None] * len(layout.names)
        columns = list(each(survey_column, layout.names, body.columns, stored))
        proven = set().union(*(column.marks for column in columns))
        marks = [_decimal_mark(column, proven, options) for column in columns]
        values = list(each(lambda column, mark: column.convert(mark), columns, marks))

    used = proven | {mark for column, mark in zip(columns, marks, strict=True) if column.undecided}
    decimal = options.decimal or (None if len(used) > 1 else next(iter(used), "."))
    decisions = [f'Read the sheet "{options.sheet}", one of {len(sheets)}.'] if len(sheets) > 1 else []
    if options.encoding and not options.encoding.startswith("utf"):
        decisions.append(f"The text is read as {options.encoding}. If letters look wrong, choose the encoding.")
    decisions += layout.decisions + _value_decisions(columns, marks, decimal)
    return Reading(
        table=pd.DataFrame(dict(zip(layout.names, values, strict=True)), copy=False),
        options=replace(options, decimal=decimal, missing=options.missing_texts),
        sheets=sheets,
        decisions=tuple(decisions),
        units=layout.units,
        strays={column.name: column.stray for column in columns if column.stray},
    )


def read_table(source: Source, **options: Any) -> pd.DataFrame:
    """The table in a file. Takes the fields of ReadOptions, and warns of text in a column of numbers."""
    reading = read_file(source, ReadOptions(**options))
    for stray in reading.strays.values():
        warnings.warn(stray.message, stacklevel=2)
    return reading.table


def read_cells(source: Source, options: ReadOptions = AUTOMATIC) -> pd.DataFrame:
    """The rows and columns of `read_file`, with every cell as the text that the file holds."""
    layout, _ = _open(source, options)
    return pd.DataFrame(dict(zip(layout.names, map(text_series, layout.body.columns), strict=True)))


def _open(source: Source, options: ReadOptions) -> tuple[Layout, tuple[str, ...]]:
    content = _content(source)
    sheets: tuple[str, ...] = ()
    if is_workbook(content):
        grid, options, sheets = read_workbook(content, options)
    else:
        grid, options = read_delimited(content, options)
    return find_layout(grid, options), sheets


def _content(source: Source) -> bytes:
    if isinstance(source, str | Path):
        try:
            check_bytes(Path(source).stat().st_size)
            with Path(source).open("rb") as file:
                source = file.read(MAX_BYTES + 1)
        except OSError as error:
            raise FileError(f"The file cannot be opened: {error.strerror}.") from None
    elif hasattr(source, "read"):
        source = source.read(MAX_BYTES + 1)
    check_bytes(len(source))
    if not source:
        raise FileError("The file is empty.")
    return bytes(source)


def _decimal_mark(column: Column, proven: set[str], options: ReadOptions) -> str:
    """The mark for cells such as 1,234: from its column, else the other columns, else the separator."""
    if options.decimal or not column.undecided:
        return options.decimal or "."
    clues = column.marks or proven
    if len(clues) == 1:
        return next(iter(clues))
    row, text = column.undecided
    written = "," if "," in text else "."
    usual = "," if options.separator == ";" else "."
    if written == usual and not column.marks:
        return usual
    raise FileError(
        f'In column "{column.name}", row {row}, "{text}" could mean {text.replace(",", ".")} or '
        f"{text.replace(written, '')}. Choose the decimal mark: point or comma.",
        "decimal",
    )


def _value_decisions(columns: list[Column], marks: list[str], decimal: str | None) -> list[str]:
    decisions = []
    if decimal != ".":
        mixed = "Some numbers have a decimal point and others a decimal comma; both are read."
        decisions.append("Numbers are read with a decimal comma." if decimal else mixed)
    if codes := sorted({text for column in columns for text in column.missing_seen} - {""}):
        decisions.append("Read as missing: " + ", ".join(f'"{code}"' for code in codes) + ".")
    for column, mark in zip(columns, marks, strict=True):
        if column.undecided and mark not in column.undecided[1]:
            decisions.append(f'In "{column.name}", the mark in "{column.undecided[1]}" separates thousands.')
        decisions += column.decisions
    return decisions
