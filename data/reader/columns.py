"""Turn a column of text cells into numbers or labels.

A column is first surveyed and later converted, because a cell such as 1,234 can only be read once every
column has been searched for clues to the decimal mark.
"""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from logitlab.data.reader.grid import trim
from logitlab.data.reader.labels import merge_labels
from logitlab.data.reader.numerals import (
    OTHER_MARK,
    PATTERNS,
    is_number,
    matches,
    plain,
    possible_marks,
    rough_value,
    to_ascii,
)
from logitlab.data.reader.options import DASHES, MISSING_TEXTS, ReadOptions

STRAYS_SHOWN = 5
EXACT_INTEGERS = 2**53


@dataclass(frozen=True)
class Stray:
    """Text in a column of numbers: how many cells, and the first few as (row in the file, text)."""

    count: int
    cells: tuple[tuple[int, str], ...]
    message: str


@dataclass
class Column:
    """What a survey found. Plain numbers need no second step, so their values are here already."""

    name: str
    values: pd.Series | None = None
    marks: set[str] = field(default_factory=set)  # the decimal marks that its own cells prove
    undecided: tuple[int, str] | None = None  # the first cell, with its row, whose value depends on the mark
    missing_seen: list[str] = field(default_factory=list)
    decisions: list[str] = field(default_factory=list)
    stray: Stray | None = None

    def convert(self, mark: str) -> pd.Series:
        """The values, with `mark` as the decimal mark of cells that allow either."""
        assert self.values is not None
        return self.values


def text_series(cells: pa.Array | pa.ChunkedArray) -> pd.Series:
    return pd.Series(pd.array(cells, dtype="str"))


def survey(
    name: str, cells: pa.ChunkedArray, stored: pa.Array | None, rows: NDArray[np.int64], options: ReadOptions
) -> Column:
    if not pa.types.is_string(cells.type):
        return _typed(name, cells, options)
    simple = _plain_numbers(name, cells, options) if stored is None or not len(stored) else None
    return simple or GeneralColumn(name, cells, stored, rows, options)


def _typed(name: str, cells: pa.ChunkedArray, options: ReadOptions) -> Column:
    """A statistical file's numbers or value labels, which leave nothing to work out."""
    if pa.types.is_dictionary(cells.type):
        labels = cells.cast(pa.string())
        chosen = pa.array(set(options.missing_texts) - set(MISSING_TEXTS), pa.string())
        return Column(name, text_series(pc.if_else(pc.is_in(labels, chosen), None, labels)))
    values = cells.to_numpy()
    seen = [text for text in options.missing_texts if is_number(text) and rough_value(text) in values]
    absent = np.isin(values, [rough_value(text) for text in seen])
    return Column(name, _number_series(np.where(absent, np.nan, values)), missing_seen=seen)


def _plain_numbers(name: str, cells: pa.ChunkedArray, options: ReadOptions) -> Column | None:
    """The quick way, for a column of bare numbers whose first cells settle the decimal mark."""
    missing = ("", *options.missing_texts)
    first = [possible_marks(cell) for cell in cells[:20].to_pylist() if cell not in missing]
    marks = {found[0] for found in first if len(found) == 1}
    if not all(first) or len(marks | {options.decimal} - {None}) > 1:
        return None
    seen = []
    # Looking for missing values costs more than the cast, so a column that starts without any skips it.
    looks_complete = not any(map(is_number, options.missing or ())) and _cast(cells[:1000], marks) is not None
    numbers = _cast(cells, marks) if looks_complete else None
    if numbers is None:
        absent = pc.is_in(cells, pa.array(missing))
        seen = cells.filter(absent).unique().to_pylist()
        numbers = _cast(pc.if_else(absent, pa.scalar(None, pa.string()), cells), marks)
    if numbers is None:
        return None
    values = numbers.to_numpy()
    if values.dtype.kind == "f" and np.count_nonzero(abs(values) < EXACT_INTEGERS) + numbers.null_count < len(values):
        return None  # infinities, and long identifiers that a float would round
    return Column(name, _number_series(values), marks, missing_seen=seen)


def _cast(cells: pa.ChunkedArray, marks: set[str]) -> pa.ChunkedArray | None:
    """The cells as numbers, or None if any is text or has a mark other than the one expected."""
    try:
        if marks == {","}:
            if pc.any(pc.match_substring(cells, ".")).as_py():
                return None
            cells = pc.replace_substring(cells, ",", ".")
        return cells.cast(pa.float64() if marks else pa.int64())
    except pa.ArrowInvalid:
        return None


def _number_series(values: np.ndarray) -> pd.Series:
    """Whole numbers are int64 however they were written, so that 12.0 and 12 give the same table."""
    if values.dtype.kind == "f":
        whole = all(np.array_equal(part, np.rint(part)) for part in (values[:100], values))
        if whole and abs(values).max() < EXACT_INTEGERS:
            values = values.astype(np.int64)
    return pd.Series(np.require(values, requirements="W"), copy=False)


class GeneralColumn(Column):
    """Any column. The work is done once per distinct text, and `codes` spreads it over the rows."""

    def __init__(
        self,
        name: str,
        cells: pa.ChunkedArray,
        stored: pa.Array | None,
        rows: NDArray[np.int64],
        options: ReadOptions,
    ) -> None:
        super().__init__(name)
        encoded = cells.dictionary_encode().combine_chunks()
        self.texts, self.codes = encoded.dictionary, encoded.indices.to_numpy()
        self.counts = np.bincount(self.codes)
        self.rows, self.options = rows, options
        self.trimmed = trim(self.texts)
        self.absent = self._find_missing()
        self.missing_seen = self.trimmed.filter(self.absent).to_pylist()

        self.numerals = to_ascii(self.trimmed)
        is_stored = np.zeros(len(self.texts), bool) if stored is None else _among(self.texts, stored)
        self.reads = {
            mark: matches(self.numerals, pattern) & ~self.absent & (options.decimal in (None, mark))
            for mark, pattern in PATTERNS.items()
        }
        self.reads = {".": self.reads["."] | is_stored & ~self.absent, ",": self.reads[","] & ~is_stored}
        self.is_number = self.reads["."] | self.reads[","]
        self.is_numeric = 2 * self.counts[self.is_number].sum() >= self.counts[~self.absent].sum()
        if self.is_numeric:
            marked = matches(self.numerals, "[.,]") & ~is_stored
            only = {mark: marked & self.reads[mark] & ~self.reads[OTHER_MARK[mark]] for mark in PATTERNS}
            self.marks = {mark for mark in PATTERNS if only[mark].any()}
            self.undecided = next(iter(self._cells(marked & self.reads["."] & self.reads[","])), None)

    def _find_missing(self) -> NDArray[np.bool_]:
        missing = {"", *self.options.missing_texts}
        if pc.any(pc.starts_with(self.trimmed, "+")).as_py() and matches(self.trimmed, r"^\+[^0-9]*$").any():
            missing -= set(DASHES)  # beside "+", a dash is a negative result
        return _among(self.trimmed, pa.array(missing))

    def _cells(self, chosen: NDArray[np.bool_]) -> tuple[tuple[int, str], ...]:
        """The first few cells that hold one of the chosen texts, with their rows."""
        if not chosen.any():
            return ()
        positions = np.flatnonzero(chosen[self.codes])[:STRAYS_SHOWN]
        return tuple((int(self.rows[at]), self.trimmed[self.codes[at]].as_py()) for at in positions)

    def convert(self, mark: str) -> pd.Series:
        if not self.is_numeric:
            return self._spread(self._labels())
        other = OTHER_MARK[mark]
        numbers = plain(self.numerals, mark)
        if (self.is_number & ~self.reads[mark]).any():
            numbers = pc.if_else(self.reads[mark], numbers, plain(self.numerals, other))
        values = pc.if_else(self.is_number, numbers, "nan").cast(pa.float64()).to_numpy()
        readable = np.isfinite(values) & ~self._odd_percentages()
        if (strays := ~readable & ~self.absent).any():
            self._record_strays(strays)
            return self._spread(pc.if_else(readable, numbers, self.texts))
        if (np.abs(values) >= EXACT_INTEGERS).any() and matches(numbers, "^[0-9]+$")[readable].all():
            return self._spread(numbers)  # identifiers that a float would round
        return _number_series(values[self.codes])

    def _odd_percentages(self) -> NDArray[np.bool_]:
        """Percent signs on only some numbers: beside 12%, a bare 0.12 may be on another scale."""
        percent = matches(self.numerals, "%$") & self.is_number
        if percent.any() and np.array_equal(percent, self.is_number):
            self.decisions.append(f'In "{self.name}", percent signs are dropped: 12% is read as 12.')
            return ~self.is_number
        return percent

    def _labels(self) -> pa.Array:
        if not self.options.merge_labels:
            return self.texts
        labels, changes = merge_labels(pc.if_else(self.absent, "", self.texts), self.counts)
        if changes:
            listed = ", ".join(f'"{old}" as "{new}"' for old, new in changes[:3])
            more = f", and {len(changes) - 3:,} more" if len(changes) > 3 else ""
            self.decisions.append(f'In "{self.name}", spellings are merged: {listed}{more}.')
        return labels

    def _record_strays(self, strays: NDArray[np.bool_]) -> None:
        count, cells = int(self.counts[strays].sum()), self._cells(strays)
        row, text = cells[0]
        more = f" ({count:,} such cells in all)" if count > 1 else ""
        message = f'Column "{self.name}" is mostly numbers, but row {row} holds "{text[:60]}"{more}.'
        self.stray = Stray(count, cells, message)

    def _spread(self, texts: pa.Array) -> pd.Series:
        return text_series(pc.if_else(self.absent, None, texts).cast(pa.large_string()).take(self.codes))


def _among(texts: pa.Array, choices: pa.Array) -> NDArray[np.bool_]:
    return pc.is_in(texts, choices).to_numpy(zero_copy_only=False)
