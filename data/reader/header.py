"""Find the column names, and a row of units, among a file's first rows."""

import re
from collections.abc import Sequence
from functools import cache

from logitlab.data.reader.grid import Grid
from logitlab.data.reader.numerals import is_number, rough_value
from logitlab.data.reader.options import DASHES, FileError

HEAD_ROWS = 100
REMARK = re.compile(r"#|```|sep=|.*:$")
DATE = re.compile(r"[0-9]+[-/.][0-9]+[-/.][0-9]+")
CENSORED = re.compile("[<>≤≥]")
UNIT = re.compile(
    r"[(\[].*[)\]]|.*[^\W\d][^/]*/.+|0/1|.*[0-9] ?= ?\w.*|%|‰|°.?|[kmµμunpcdf]?(g|l|m|s|mol|pa|m2|m²)"
    r"|mm ?hg|bpm|i?u|lbs?|in|ft|kcal|y|yrs?|years?|months?|weeks?|days?|h|hours?|min|units?|points?|score",
    re.IGNORECASE,
)

Row = Sequence[str]


class Head:
    """The first rows that are not empty, and what each column mostly holds."""

    def __init__(self, grid: Grid, missing: Sequence[str]) -> None:
        self.rows = grid[:HEAD_ROWS].rows()
        self.row_numbers = grid.row_numbers[:HEAD_ROWS].tolist()
        self.missing = {"", *missing}
        self.is_number = cache(is_number)
        self.columns = list(zip(*self.rows, strict=True))
        self.numeric = [self._is_numeric(cells) for cells in self.columns]

    def _is_numeric(self, cells: Sequence[str]) -> bool:
        # The later half, because a short file can have as many rows above the data as in it.
        present = [cell for cell in cells[1:] if cell not in self.missing]
        later = present[len(present) // 2 :][:20]
        return 2 * sum(map(self.is_number, later)) >= len(later) > 0

    def is_word(self, cell: str) -> bool:
        return cell not in self.missing and not self.is_number(cell)

    def over_numbers(self, row: Row) -> list[str]:
        """The cells of `row` that stand in columns of numbers."""
        return [cell for cell, numeric in zip(row, self.numeric, strict=True) if numeric]

    def is_categorical(self, column: int, start: int = 0) -> bool:
        labels = [cell for cell in self.columns[column][start:] if self.is_word(cell)]
        return not self.numeric[column] and 2 * len(set(labels)) <= len(labels) and bool(labels)

    def find_header(self) -> int | None:
        """The position of the row of column names, or None if the data start without one."""
        start = self.first_wide_row()
        best, data_rows = start, 0
        for position in range(start + 1, len(self.rows) - 1):
            if self._outranks(position, best):
                best = position
            over_numbers = self.over_numbers(self.rows[position])
            data_rows += bool(over_numbers) and not any(map(self.is_word, over_numbers)) and any(over_numbers)
            if data_rows > 10:
                break
        return best if self._holds_names(best) else None

    def first_wide_row(self) -> int:
        """Titles and export details fill few cells; the table fills over half as many as its fullest row."""
        filled = [sum(map(bool, row)) for row in self.rows]
        fullest = max(filled[:30])
        # R and pandas leave the name of the first column blank, which in two columns is half of them.
        return next(
            position
            for position, count in enumerate(filled)
            if 2 * count > fullest or (fullest == 2 and self._names_second_column(position))
        )

    def first_filled_row(self) -> int:
        """Where the data start in a file with no header: a number marks a patient, however empty the row."""
        wide = self.first_wide_row()
        above = (position for position in range(wide) if any(map(self.is_number, self.rows[position])))
        return next(
            (position for position in above if not any(map(self.is_word, self.over_numbers(self.rows[position])))),
            wide,
        )

    def _names_second_column(self, position: int) -> bool:
        row = self.rows[position]
        return len(row) == 2 and not row[0]

    def _outranks(self, position: int, best: int) -> bool:
        """Whether a row is a likelier header than `best` above it, which is then a remark or group names."""
        row, above = self.rows[position], self.rows[best]
        is_remark = bool(REMARK.match(next(filter(None, above)))) or any(map(DATE.match, above))
        over_numbers = self.over_numbers(row)
        could_be_names = (
            not any(map(self.is_number, row))
            and all(map(self.is_word, over_numbers[1:]))  # the first column may have no name
            and (any(map(self.is_word, over_numbers)) if over_numbers else is_remark)
            and not any(map(CENSORED.match, over_numbers))
            and row != above
            and not self._recurring(position)
        )
        if not could_be_names or (position == best + 1 and not is_remark and self._names_units(row)):
            return False
        names, names_above = (len(set(filter(self.is_word, cells))) for cells in (row, above))
        set_apart = self.row_numbers[position] > self.row_numbers[position - 1] + 1 and position <= best + 2
        return names > names_above or (names == names_above and (is_remark or set_apart))

    def _recurring(self, position: int) -> list[str]:
        """The words of a row that come again lower in their column, as a patient's values do."""
        row = self.rows[position]
        below = [other for other in self.rows[position + 1 :] if other != row or not any(self.numeric)]
        return [
            cell
            for column, cell in enumerate(row)
            if self.is_word(cell) and any(other[column] == cell for other in below)
        ]

    def _holds_names(self, position: int) -> bool:
        row = self.rows[position]
        numbers = {column: rough_value(cell) for column, cell in enumerate(row) if self.is_number(cell)}
        recurring = self._recurring(position)
        if not numbers:
            return any(map(self.is_word, self.over_numbers(row))) or len(recurring) < sum(map(bool, row))
        values = list(numbers.values())
        odd_words = sum(self._is_odd_word(position, column) for column in range(len(row)))
        counts_up = len(values) > 1 and values == [values[0] + step for step in range(len(values))]
        if counts_up and (odd_words or (len(values) > 2 and values[0] == 0)):
            return True
        typical = sum(self._is_typical(value, column, position) for column, value in numbers.items())
        like_data = bool(recurring) or 2 * typical > len(values)
        like_names = odd_words > 0 or (
            not typical and len(values) > 1 and len(self.rows) > 5 and values == sorted(set(values))
        )
        if like_names and like_data and odd_words < len(values):
            raise FileError(
                f"Row {self.row_numbers[position]} could be column names or a patient. "
                "Set the header row, or 0 if the file has no header.",
                "header_row",
            )
        return like_names

    def _is_odd_word(self, position: int, column: int) -> bool:
        """Whether a cell is a word unlike those below it: over numbers, categories or codes like P001."""
        cell = self.rows[position][column]
        below = [other for other in self.columns[column][position + 1 :] if other not in self.missing]
        if not self.is_word(cell) or cell in below or not below or CENSORED.match(cell):
            return False
        over_codes = all(re.search("[0-9]", other) for other in below) and not re.search("[0-9]", cell)
        return self.numeric[column] or over_codes or self.is_categorical(column, position + 1)

    def _is_typical(self, value: float, column: int, position: int) -> bool:
        below = [rough_value(cell) for cell in self.columns[column][position + 1 :] if self.is_number(cell)]
        if not below:
            return False
        spread = max(below) - min(below)
        return min(below) - spread <= value <= max(below) + spread

    def holds_units(self, position: int) -> bool:
        """Whether the row under the header gives units or more of the names, not a first patient."""
        if position + 1 >= len(self.rows) or any(map(self.is_number, self.rows[position])):
            return False
        row = self.rows[position]
        if set(row) <= {"", *DASHES}:
            return not any(cell in DASHES for other in self.rows[position + 1 :] for cell in other)
        if all(re.fullmatch("[-=:+]*", cell) for cell in row):
            return True  # a ruled line
        over_numbers = self.over_numbers(row)
        words = {cell for cell in over_numbers if self.is_word(cell) and not CENSORED.match(cell)}
        describes = len(words) == len(over_numbers) >= 3
        names_above = self.over_numbers(self.rows[position - 1])
        completes_names = any(not name and cell in words for name, cell in zip(names_above, over_numbers, strict=True))
        has_identifier = any(
            re.fullmatch(r"[A-Za-z]+[-_]?[0-9]+", cell) and not UNIT.fullmatch(cell) for cell in row[:1]
        )
        is_patient = has_identifier or self._recurring(position)
        return (self._names_units(row) or describes or completes_names) and not is_patient

    def _names_units(self, row: Row) -> bool:
        words = list(filter(self.is_word, self.over_numbers(row)))
        return 2 * sum(bool(UNIT.fullmatch(word)) for word in words) >= len(words) > 0
