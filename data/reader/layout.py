"""Cut the table out of a grid: its names, its units and the rows that are patients."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow.compute as pc

from logitlab.data.reader.footer import find_footer
from logitlab.data.reader.grid import Grid, is_blank, trim
from logitlab.data.reader.header import Head, Row
from logitlab.data.reader.log import Log
from logitlab.data.reader.options import FileError, ReadOptions


@dataclass(frozen=True)
class Layout:
    names: list[str]
    body: Grid
    options: ReadOptions
    positions: Sequence[int]  # of the table's columns in the grid
    units: dict[str, str] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    has_row_names: bool = False


def find_layout(whole: Grid, options: ReadOptions, every_row: bool, log: Log) -> Layout:
    blank_row = [""] * len(whole.columns)
    grid = whole.without(blank_row)
    if not len(grid):
        if options.sheet is not None:
            raise FileError(f'The sheet "{options.sheet}" is empty.', "sheet")
        raise FileError("The file is empty.")
    decisions = log.decisions
    filled_rows = grid.row_numbers
    grid, header_row = _from_header(grid, options, decisions)
    head = Head(grid, options.missing_texts)
    has_units = head.holds_units(1) and header_row > 0 if options.units_row is None else options.units_row
    header: Row = head.rows[0] if header_row else blank_row
    body = grid[bool(header_row) + has_units :]
    if header_row and any(head.numeric):
        before, body = body.row_numbers, body.without(header)
        if len(body) < len(before):
            _tell(decisions, np.setdiff1d(before, body.row_numbers), "Left out {}: the header again.")
    if not len(body):
        raise FileError("The file has column names but no rows of data under them.")
    units: Row = head.rows[bool(header_row)] if has_units else blank_row
    if has_units and header_row:
        header, units = _join_split_names(header, units)
    if has_units:
        decisions.append(f"Row {head.row_numbers[bool(header_row)]:,} is read as units or names, not as a patient.")

    notes, totals = find_footer(body, head, options.totals_row)
    _tell(decisions, totals, "Left out {}: totals or other summaries.")
    _tell(decisions, notes, "Left out {}: notes under the table.")
    body = body[: len(body) - len(notes) - len(totals)]

    row_names = False
    if grid.lengths is not None:
        width = int(grid.lengths[0] if header_row else np.median(grid.lengths))
        if row_names := bool(header_row) and _has_row_names(body, width):
            header, units = (("", *row[:-1]) for row in (header, units))
            width += 1
            decisions.append("The header is one cell short, so the first column is read as row names.")
        _check_lengths(body, width, header, decisions)

    if every_row and len(whole) > len(filled_rows):
        body = _with_blank_rows(body, whole, filled_rows)
    kept = [position for position, cells in enumerate(body.columns) if header[position] or not is_blank(cells)]
    names = _unique_names([header[position] for position in kept], decisions if header_row else [])
    options = replace(options, header_row=header_row, units_row=has_units, totals_row=bool(totals))
    named = {name: units[at] for name, at in zip(names, kept, strict=True) if units[at] not in head.missing}
    return Layout(names, body.select(kept), options, kept, named, has_row_names=row_names)


def _with_blank_rows(body: Grid, whole: Grid, filled_rows: np.ndarray) -> Grid:
    """The body with the empty rows among its patients, and those after them if nothing else follows."""
    rows, first, last = whole.row_numbers, body.row_numbers[0], body.row_numbers[-1]
    above = filled_rows[filled_rows < first].max(initial=0)
    within = (rows > above) & ((rows < last) | (last == filled_rows[-1]))
    return whole[np.isin(rows, body.row_numbers) | (within & ~np.isin(rows, filled_rows))]


def _from_header(grid: Grid, options: ReadOptions, decisions: list[str]) -> tuple[Grid, int]:
    """The grid from the table's first row on, and the row number of its header (0 for none)."""
    if options.header_row:
        header_row = options.header_row
        start = int(np.searchsorted(grid.row_numbers, header_row))
        if start == len(grid) or grid.row_numbers[start] != header_row:
            raise FileError(f"Row {header_row:,} is empty. Choose another header row.", "header_row")
    else:
        remarks = _leading_remarks(grid)
        head = Head(grid[remarks:], options.missing_texts)
        found = head.find_header() if options.header_row is None else None
        start = remarks + (head.first_filled_row() if found is None else found)
        header_row = 0 if found is None else head.row_numbers[found]
    _tell(decisions, grid.row_numbers[:start], "Skipped {} above the table.")
    if not header_row:
        decisions.append("The file has no header, so the columns are numbered.")
    return grid[start:], header_row


def _leading_remarks(grid: Grid) -> int:
    """How many "# ..." rows open the file, less the last, which may be the header. There can be hundreds."""
    remarks = pc.match_substring_regex(grid.columns[0][:10_000], "^#+ |^##")
    return max(pc.index(remarks, False).as_py() - 1, 0)


def _join_split_names(header: Row, below: Row) -> tuple[Row, Row]:
    """Names and units. Where "BP" spans two cells with "sys" and "dia" below, they are names, not units."""
    names, units = list(header), list(below)
    owner = 0
    for position, name in enumerate(header):
        if name:
            owner = position
        elif below[position].strip("-"):
            for part in (owner, position):
                names[part], units[part] = f"{header[owner]} {below[part]}".strip(), ""
    return names, units


def _has_row_names(body: Grid, width: int) -> bool:
    """Whether the rows start with a name that has no cell in the header, as R's write.table saves them."""
    return bool(
        np.all(body.lengths == width + 1)
        and not body.may_split_numbers
        and pc.all(pc.not_equal(trim(body.columns[width]), "")).as_py()
        and len(body.columns[0].unique()) == len(body)
    )


def _check_lengths(body: Grid, width: int, header: Row, decisions: list[str]) -> None:
    """Refuse rows with values beyond the header, since their cells may have shifted; report short rows."""
    assert body.lengths is not None
    for cells in body.columns[width:]:
        position = pc.index(pc.not_equal(trim(cells), ""), True).as_py()
        if position >= 0:
            raise FileError(
                f"Row {body.row_numbers[position]:,} has more cells than the table's {width:,} columns. "
                "A decimal comma (12,5) or a separator inside a text may have split a cell: put such cells "
                "in quotation marks, or save as .xlsx. Otherwise check the separator and the header row.",
                "separator",
            )
    named = max((position + 1 for position, name in enumerate(header) if name), default=width)
    short = body.row_numbers[body.lengths < named]
    _tell(decisions, short, "Too few cells in {}: the last columns are read as missing.")


def _unique_names(cells: Sequence[str], decisions: list[str]) -> list[str]:
    tidy = [" ".join(unicodedata.normalize("NFC", cell).split()) for cell in cells]
    taken = set(tidy)
    names: dict[str, None] = {}
    for position, given in enumerate(tidy, 1):
        name = stem = given or f"column_{position}"
        copy = 1
        while name in names or (name != given and name in taken):
            copy += 1
            name = f"{stem}_{copy}"
        if not given:
            decisions.append(f'Column {position} has no name and is called "{name}".')
        elif name != given:
            decisions.append(f'The name "{given}" is repeated; column {position} is called "{name}".')
        names[name] = None
    return list(names)


def _tell(decisions: list[str], rows: Sequence[int] | np.ndarray, sentence: str) -> None:
    """Record `sentence` with the first few row numbers filled in, if there are any."""
    if len(rows):
        more = f" and {len(rows) - 3:,} more" if len(rows) > 3 else ""
        listed = ", ".join(str(row) for row in rows[:3])
        decisions.append(sentence.format(f"{'rows' if len(rows) > 1 else 'row'} {listed}{more}"))
