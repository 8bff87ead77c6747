"""Find the row of column names: the first full row of words that break the patterns of the rows below."""

import re
from collections.abc import Collection

from logitlab.data.reader.grid import Grid
from logitlab.data.reader.numerals import is_number, rough_value
from logitlab.data.reader.options import FileError
from logitlab.data.reader.patterns import Pattern, Row, is_vouched_for, over_numbers, patterns_of
from logitlab.data.reader.units import is_unit

HEAD_ROWS = 100
REMARK = re.compile(r"#|```|sep=|.*:$")
DATE = re.compile(r"[0-9]+[-/.][0-9]+[-/.][0-9]+")


class Head:
    """The first rows that are not empty."""

    def __init__(self, grid: Grid, missing: Collection[str]) -> None:
        self.rows = grid[:HEAD_ROWS].rows()
        self.row_numbers = grid.row_numbers[:HEAD_ROWS].tolist()
        self.missing = {"", *missing}
        self.patterns = self.below(0)

    def below(self, position: int) -> list[Pattern]:
        """The patterns of the rows under a row, less any that repeat it, as a header does on each page."""
        row, rows = self.rows[position], self.rows[position + 1 :]
        if any(is_number(cell) for other in rows for cell in other):
            rows = [other for other in rows if other != row]
        return patterns_of(rows or [[""] * len(row)], self.missing)

    def words(self, cells: Row) -> list[str]:
        return [cell for cell in cells if cell not in self.missing and not is_number(cell)]

    def find_header(self) -> int | None:
        """The position of the row of column names, or None if the data start without one."""
        best, data_rows = self._first_wide_row(), 0
        for position in range(best + 1, len(self.rows) - 1):
            if self._outranks(position, best):
                best = position
            measured = over_numbers(self.rows[position], self.patterns)
            data_rows += any(measured) and not self.words(measured)
            if data_rows > 10:
                break
        return best if self._holds_names(best) else None

    def first_patient(self) -> int:
        """Where the data start in a file with no header: a number marks a patient, however empty the row."""
        wide = self._first_wide_row()
        for position, row in enumerate(self.rows[:wide]):
            if any(map(is_number, row)) and not self.words(over_numbers(row, self.patterns)):
                return position
        return wide

    def names_units(self, row: Row) -> bool:
        words = self.words(over_numbers(row, self.patterns))
        return 2 * sum(is_unit(word) or word[0] in "([" for word in words) >= len(words) > 0

    def _first_wide_row(self) -> int:
        """Titles and export details fill few cells; the table fills over half as many as its fullest row."""
        filled = [sum(map(bool, row)) for row in self.rows]
        fullest = max(filled[:30])
        # R and pandas leave the name of the first column blank, which in two columns is half of them.
        lacks_first = [fullest == len(row) == 2 and not row[0] for row in self.rows]
        return next(position for position, count in enumerate(filled) if 2 * count > fullest or lacks_first[position])

    def _outranks(self, position: int, best: int) -> bool:
        """Whether a row is a likelier header than `best` above it, which is then a remark or group names."""
        row, above = self.rows[position], self.rows[best]
        measured = over_numbers(row, self.patterns)
        could_be_names = (
            row != above
            and not any(map(is_number, row))
            and self.words(measured[1:]) == measured[1:]  # the first column may have no name
            and (self.words(measured) if measured else is_remark(above))
        )
        if not could_be_names or (position == best + 1 and not is_remark(above) and self.names_units(row)):
            return False
        names, names_above = (len(set(self.words(cells))) for cells in (row, above))
        set_apart = self.row_numbers[position] > self.row_numbers[position - 1] + 1 and position <= best + 2
        has_more = names > names_above or (names == names_above and (is_remark(above) or set_apart))
        return has_more and not is_vouched_for(row, self.below(position), codes=False)

    def _holds_names(self, position: int) -> bool:
        row, patterns = self.rows[position], self.below(position)
        cells = [(cell, pattern) for cell, pattern in zip(row, patterns, strict=True) if cell]
        values = [rough_value(cell) for cell in row if is_number(cell)]
        if not values:
            return not all(pattern.vouches_for(cell, codes=False) for cell, pattern in cells)
        # Some names are numbers, such as years or positions.
        odd_words = sum(pattern.is_name(cell) for cell, pattern in cells)
        counts_up = len(values) > 1 and values == [values[0] + step for step in range(len(values))]
        if counts_up and (odd_words or (len(values) > 2 and values[0] == 0)):
            return True
        typical = sum(pattern.could_hold(cell) for cell, pattern in cells)
        like_data = is_vouched_for(row, patterns, codes=False) or 2 * typical > len(values)
        ascends = len(values) > 1 and len(self.rows) > 5 and values == sorted(set(values))
        like_names = odd_words > 0 or (ascends and not typical)
        if like_names and like_data and odd_words < len(values):
            raise FileError(
                f"Row {self.row_numbers[position]} could be column names or a patient. "
                "Set the header row, or 0 if the file has no header.",
                "header_row",
            )
        return like_names


def is_remark(row: Row) -> bool:
    return bool(REMARK.match(next(filter(None, row)))) or any(map(DATE.match, row))
