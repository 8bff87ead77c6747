"""Check a row's numbers against the sums, means and other statistics of the columns above it."""

import re
from functools import cache, partial

import numpy as np
import pyarrow as pa

from logitlab.data.reader.grid import Grid, trim
from logitlab.data.reader.numerals import PATTERNS, matches, plain, possible_marks, to_ascii
from logitlab.data.reader.patterns import Row

FEWEST_ROWS = 3
FEW_VALUES = 5
SHARE_MATCHED = 0.7


class Summaries:
    def __init__(self, body: Grid) -> None:
        self.values = cache(partial(_values, body))

    def evidence(self, row: Row, footer_rows: int) -> float | None:
        """How strongly `row` summarises all but the last rows. None unless most of its numbers could."""
        columns = [column for column, cell in enumerate(row) if possible_marks(cell)]
        weights: list[float] = []
        for done, column in enumerate(columns, 1):
            found = (self._weight(row[column], column, mark, footer_rows) for mark in possible_marks(row[column]))
            weights += sorted(weight for weight in found if weight is not None)[-1:]
            if done - len(weights) > (1 - SHARE_MATCHED) * len(columns):
                return None
        return sum(weights)

    @np.errstate(all="ignore")  # for values such as 1e308
    def _weight(self, cell: str, column: int, mark: str, footer_rows: int) -> float | None:
        """None if the cell is no statistic of its column, and the more, the less a patient could have its value."""
        values = self.values(column, mark)[:-footer_rows]
        values = values[np.isfinite(values)]
        if len(values) < FEWEST_ROWS:
            return None if len(values) else 0  # such as a count of the Yes in a column of text
        value = float(plain(to_ascii(pa.array([cell])), mark)[0].as_py())
        decimals = len(re.sub(r"\D", "", cell.partition(mark)[2]))
        rounding = max(0.501 * 10.0**-decimals, 1e-9 * abs(value))
        scale = 100 if cell.endswith("%") and values.max() <= 1 else 1
        computed = [values.sum(), len(values), scale * values.mean(), values.std(), values.std(ddof=1)]
        if abs(value - computed[0]) <= rounding and value > 2 * values.max() > 0:
            return 2
        is_computed = any(abs(value - statistic) <= rounding for statistic in computed if statistic)
        if is_computed and value not in values and (decimals or not values.min() < value < values.max()):
            return 1
        if is_computed or any(abs(value - np.quantile(values, [0, 0.5, 1])) <= rounding):
            return 0.5 if len(set(values[:100])) > FEW_VALUES else 0
        return None


def _values(body: Grid, column: int, mark: str) -> np.ndarray:
    texts = to_ascii(trim(body.columns[column]).combine_chunks())
    is_number = matches(texts, PATTERNS[mark])
    values = np.full(len(texts), np.nan)
    values[is_number] = plain(texts.filter(is_number), mark).cast(pa.float64()).to_numpy()
    return values
