"""Columns of a table, whatever holds them, as either numbers or labels."""

import math
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.errors import InputError
from logitlab.core.wording import quoted

# Any mapping of column name to array, which a DataFrame is.
Table = Any


@dataclass(frozen=True, eq=False)
class Labels:
    """A column as its distinct texts and a code for each row. Code -1 is missing."""

    codes: Array
    levels: tuple[str, ...]
    is_ordered: bool = False  # whether the order of `levels` is the user's own

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Any) -> "Labels":
        return Labels(self.codes[rows], self.levels, self.is_ordered)

    def counts(self) -> dict[str, int]:
        """The levels that occur, numbers in numeric order and then words alphabetically."""
        tally = np.bincount(self.codes + 1, minlength=len(self.levels) + 1)[1:]
        present = {level: int(count) for level, count in zip(self.levels, tally, strict=True) if count}
        return {level: present[level] for level in (present if self.is_ordered else sorted(present, key=_sort_key))}

    def per_row(self, per_level: list[Any], missing: Any) -> Array:
        return np.array([*per_level, missing])[self.codes]

    def is_in(self, values: Iterable[Any]) -> Array:
        keys = {key_of(value) for value in values}
        return self.per_row([key_of(level) in keys for level in self.levels], False)


Column = Array | Labels


def text_of(value: Any) -> str:
    """How a cell is written as a label: 1.0 as "1", and a missing value as nothing."""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, float | np.floating):
        return "" if math.isnan(value) else str(value + 0.0).removesuffix(".0")
    return "" if value is None or str(value) in ("<NA>", "NaT") else str(value)


def key_of(value: Any) -> str:
    """What a name or label is matched by: case, spacing and the way a number is written do not count."""
    key = " ".join(unicodedata.normalize("NFKC", text_of(value)).replace("_", " ").split()).casefold()
    number = _number(key)
    return text_of(number) if abs(number) < 1e15 else key


def match(wanted: str, among: Collection[Any]) -> Any:
    """The one item of `among` that is `wanted`, exactly or else by its key, or None."""
    if wanted in among:
        return wanted
    key = key_of(wanted)
    alike = [item for item in among if key_of(item) == key]
    return alike[0] if len(alike) == 1 else None


def pick_columns(table: Table, names: list[str]) -> list[Any]:
    if not hasattr(table, "keys"):
        raise InputError("The table must be a DataFrame or a dict of columns.")
    available = list(table.keys())
    found = [match(name, available) for name in names]
    if absent := [name for name, column in zip(names, found, strict=True) if column is None]:
        raise InputError(f"The table has no column {quoted(absent)}. It has {quoted(available)}.")
    columns = [table[name] for name in found]
    columns = [
        column if getattr(column, "ndim", 0) or isinstance(column, Labels) else _array(column) for column in columns
    ]
    for name, column in zip(names, columns, strict=True):
        if getattr(column, "ndim", 1) != 1:
            raise InputError(f"“{name}” must be a single column, and the only one of that name.")
        if len(column) != len(columns[0]):
            raise InputError(f"“{name}” has {len(column):,} rows, but “{names[0]}” has {len(columns[0]):,}.")
    return columns


def holds_numbers(column: Any) -> bool:
    return getattr(getattr(column, "dtype", None), "kind", "O") in "fiu"


def as_labels(column: Any, missing: Collection[Any] = ()) -> Labels:
    """`missing` lists further values that stand for no value."""
    codes, distinct = _factorize(column)
    blank = {key_of(code) for code in missing}
    texts = [text_of(value) for value in distinct]
    if blank:
        texts = ["" if key_of(text) in blank else text for text in texts]
    position = {text: index for index, text in enumerate(dict.fromkeys(filter(None, texts)))}
    recoded = np.array([*(position.get(text, -1) for text in texts), -1], dtype=np.int32)
    return Labels(recoded[codes], tuple(position), hasattr(getattr(column, "dtype", None), "categories"))


def renamed(labels: Labels, aliases: Iterable[tuple[str, str]], missing: Collection[Any] = ()) -> Labels:
    """With each value that has an alias under that name. Values with one name become one level."""
    names = dict(aliases)
    if not names:
        return labels
    levels = tuple(names.get(match(level, names), level) for level in labels.levels)
    return as_labels(Labels(labels.codes, levels), missing)


def as_numbers(column: Any, missing: Collection[Any] = ()) -> tuple[Array, Labels | None]:
    """The numbers, NaN where there is none, and the cells that hold other text, if there are any."""
    if holds_numbers(column):
        values = np.asarray(column, dtype=float)
        if missing:
            codes = np.array([_number(text_of(code)) for code in missing])
            codes = codes.astype(np.float32) if column.dtype == np.float32 else codes
            values = np.where(np.isin(values, codes), np.nan, values)
        return values, None
    labels = as_labels(column, missing)
    values = labels.per_row([_number(level) for level in labels.levels], np.nan)
    stray = np.where(np.isnan(values), labels.codes, -1)
    return values, Labels(stray, labels.levels) if (stray >= 0).any() else None


def first_stray(strays: Labels) -> str:
    rows = np.flatnonzero(strays.codes >= 0)
    count = f"{len(rows):,} such cell{'s' * (len(rows) > 1)} in all"
    return f"row {rows[0]} (counting from 0) holds “{strays.levels[strays.codes[rows[0]]]}” ({count})"


def require_present(name: str, values: Iterable[Any], levels: Collection[str]) -> None:
    """A word that no row has is a slip of the keyboard. A number may just be a grade that nobody reached."""
    keys = {key_of(level) for level in levels}
    if absent := [
        text_of(value) for value in values if key_of(value) not in keys and math.isnan(_number(key_of(value)))
    ]:
        raise InputError(f"No row has {quoted(absent)} in “{name}”. It has {quoted(list(levels))}.")


def as_list(values: Any) -> list[Any]:
    """A lone value where a list of them is expected."""
    return list(values) if isinstance(values, Collection) and not isinstance(values, str) else [values]


def is_missing(column: Column) -> Array:
    return column.codes < 0 if isinstance(column, Labels) else np.isnan(column)


def _array(cells: Any) -> Array:
    """A list or a single value. Mixed cells stay as they are, where NumPy would write NaN as text."""
    array = np.atleast_1d(np.asarray(cells))
    return array if array.dtype.kind in "fiub" else np.atleast_1d(np.asarray(cells, dtype=object))


def _factorize(column: Any) -> tuple[Array, Iterable[Any]]:
    if isinstance(column, Labels):
        return column.codes, column.levels
    if hasattr(column, "factorize"):
        codes, distinct = column.factorize(sort=hasattr(column.dtype, "categories"))
        return codes, distinct.tolist()
    if column.dtype.kind in "iub" and len(column) and int(column.max()) - (low := int(column.min())) <= 1:
        # An outcome of 0 and 1 is by far the commonest case, and needs no sorting.
        return (column != low).view(np.int8), np.array([low, int(column.max())]).astype(column.dtype).tolist()
    if column.dtype.kind in "fiub":
        distinct = np.unique(column)
        return np.searchsorted(distinct, column), distinct.tolist()
    cells = column.tolist()
    position = {cell: index for index, cell in enumerate(dict.fromkeys(cells))}
    return np.fromiter(map(position.__getitem__, cells), np.intp, len(cells)), position


def _number(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        return math.nan
    # Python also reads "inf" and "1_000", which a person did not mean as measurements.
    return number if math.isfinite(number) and "_" not in text else math.nan


def _sort_key(level: str) -> tuple[float, str, str]:
    number = _number(level)
    return math.inf if math.isnan(number) else number, level.casefold(), level
