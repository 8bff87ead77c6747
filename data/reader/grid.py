"""A file's cells as text: what a text file and a workbook both become."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice, zip_longest
from operator import itemgetter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from logitlab.data.reader.limits import MAX_BYTES, check_columns, check_rectangle

PADDING = " \t\r\n\0\x1a\u00a0\u2009\u202f\u200b\u3000\ufeff"
ROWS_PER_BATCH = 2_000


@dataclass(frozen=True)
class Grid:
    columns: list[pa.ChunkedArray]
    row_numbers: NDArray[np.int64]  # as a spreadsheet would show them
    # In a text file whose rows differ in length, how many cells each had before it was padded.
    lengths: NDArray[np.int64] | None = None
    # In a workbook, each column's cells that were stored as numbers: no decimal mark applies to them.
    stored_numbers: list[pa.Array] | None = None
    # In comma-separated text, whether a surplus cell could be the half of an unquoted 12,5.
    may_split_numbers: bool = False
    first_column: int = 0  # in a workbook, how many empty columns stand to the left
    merged: Sequence[tuple[int, int, int]] = ()  # cells merged downwards: (column, first row, last row)
    hidden_rows: Sequence[int] = ()

    def __len__(self) -> int:
        return len(self.row_numbers)

    def __getitem__(self, rows: slice | NDArray[np.bool_]) -> "Grid":
        columns = [cells[rows] if isinstance(rows, slice) else cells.filter(rows) for cells in self.columns]
        lengths = None if self.lengths is None else self.lengths[rows]
        return replace(self, columns=columns, row_numbers=self.row_numbers[rows], lengths=lengths)

    def select(self, positions: Sequence[int]) -> "Grid":
        stored = self.stored_numbers and [self.stored_numbers[position] for position in positions]
        return replace(self, columns=[self.columns[position] for position in positions], stored_numbers=stored)

    def rows(self) -> list[tuple[str, ...]]:
        """The trimmed cells row by row; meant for a few rows."""
        return list(zip(*(trim(cells).to_pylist() for cells in self.columns), strict=True))

    def without_rows(self, numbers: Sequence[int]) -> "Grid":
        if not numbers:
            return self
        keep = ~np.isin(self.row_numbers, numbers)
        count = int(keep.sum())
        return self[:count] if keep[:count].all() else self[keep]  # a slice copies nothing

    def without(self, row: Sequence[str]) -> "Grid":
        """The rows that differ from `row`, padding aside."""
        same = None
        for cells, text in zip(self.columns, row, strict=True):
            candidates = cells if same is None else cells.take(same)
            equal = np.flatnonzero(np.concatenate([_equals(part, text) for part in candidates.chunks or [cells]]))
            same = equal if same is None else same[equal]
            if not len(same):
                return self
        keep = np.ones(len(self), dtype=bool)
        keep[same] = False
        return self[keep]


def trim(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.utf8_trim(cells, PADDING)


def _equals(cells: pa.Array, text: str) -> NDArray[np.bool_]:
    return pc.equal(trim(cells), text).to_numpy(zero_copy_only=False)


def is_blank(cells: pa.ChunkedArray) -> bool:
    return not any(pc.any(pc.not_equal(trim(part), "")).as_py() for part in (cells[:1], cells))


def grid_from_rows(rows: Iterable[Sequence[str]]) -> Grid:
    """Pack rows of any length into columns, a batch at a time so that few Python strings are alive."""
    chunks: list[list[pa.Array]] = []
    numbers, lengths = array("q"), array("q")
    numbered = filter(itemgetter(1), enumerate(rows, 1))
    while taken := list(islice(numbered, ROWS_PER_BATCH)):
        batch = [row for _, row in taken]
        width = max(len(chunks), *map(len, batch))
        check_columns(width)
        check_rectangle(len(numbers) + len(batch), width, MAX_BYTES // 2)
        chunks += [[pa.repeat("", len(numbers))] for _ in range(width - len(chunks))]
        for column, cells in zip_longest(chunks, zip_longest(*batch, fillvalue="")):
            column.append(pa.array(cells or [""] * len(batch), pa.string()))
        numbers.extend(map(itemgetter(0), taken))
        lengths.extend(map(len, batch))
    return Grid([pa.chunked_array(column) for column in chunks], np.array(numbers), np.array(lengths))
