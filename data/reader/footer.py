"""Find footnotes and totals under a table."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from logitlab.data.reader.grid import Grid, trim
from logitlab.data.reader.header import Head, Row
from logitlab.data.reader.numerals import PATTERNS, matches, plain, possible_marks, to_ascii
from logitlab.data.reader.options import FileError

TAIL_ROWS = 30
SUMMARY = re.compile(
    r"(grand |sub)?(totals?|totale|totaal|sum|summe|gesamt|suma|mean|average|median|sd"
    r"|std|stdev|min|max|count|итого|всего|合计|合計|总计|總計|합계)\b(?P<rest>.*)",
    re.IGNORECASE,
)
MARKED_NOTE = re.compile(r"[*#†‡`(©]|.*[^0-9][:=]")
ALSO_NAMES = ("min", "max")


def find_footer(body: Grid, head: Head, totals_row: bool | None) -> tuple[list[int], list[int]]:
    """The row numbers of the notes, and of the totals, that end `body`."""
    notes: list[int] = []
    totals: list[int] = []
    tail = body[1:][-TAIL_ROWS:].rows()
    for end, row in zip(range(len(body) - 1, 0, -1), reversed(tail), strict=False):
        number = int(body.row_numbers[end])
        if _is_note(row, body[: end + 1], head):
            notes.insert(0, number)
        elif (totals_row and not totals) or (
            totals_row is not False and _is_total(row, body[: end + 1], head, bool(totals))
        ):
            totals.insert(0, number)
        else:
            break
    return notes, totals


def _is_note(row: Row, body: Grid, head: Head) -> bool:
    """Whether `row`, the last of `body`, is a sentence and not a patient with few values."""
    column, text = next((column, cell) for column, cell in enumerate(row) if cell)
    if not head.is_word(text) or (SUMMARY.fullmatch(text) and any(map(head.is_number, row))):
        return False
    set_apart = body.row_numbers[-1] > body.row_numbers[-2] + 1
    has_phrases = any(" " in cell and cell != text for cell in head.columns[column][1:] if head.is_word(cell))
    is_prose = MARKED_NOTE.match(text) or (text.count(" ") > 1 and (head.numeric[column] or not has_phrases))
    if sum(map(bool, row)) == 1 < len(row):
        is_note = is_prose or set_apart or (head.numeric[column] and " " in text)
    else:
        uneven = body.lengths is not None and body.lengths[-1] != body.lengths[0]
        measured = any(map(head.is_number, head.over_numbers(row))) and not text.endswith(":")
        is_note = is_prose and not measured and (set_apart or uneven or head.numeric[column])
    return bool(is_note) and not _recurs(text, body.columns[column])


def _is_total(row: Row, body: Grid, head: Head, among_totals: bool) -> bool:
    """Whether `row`, the last of `body`, sums up the others. "Total" can also be a kind of operation."""
    words = [(column, cell) for column, cell in enumerate(row) if head.is_word(cell)]
    if not words:
        return "" in row and _count_sums(row, body) >= max(2, 0.7 * sum(map(head.is_number, row)))
    column, label = words[0]
    summary = SUMMARY.fullmatch(label)
    if not summary or _recurs(label, body.columns[column]):
        return False
    if head.numeric[column] or _count_sums(row, body):
        return True
    if label.lower() in ALSO_NAMES:
        labels = trim(body.columns[column][-5:]).to_pylist()
        return len(words) == 1 and (among_totals or any(map(SUMMARY.fullmatch, labels[:-1])))
    if len(words) > 1 or not re.fullmatch(r"\W*|\s*\(.*\):?", summary["rest"]):
        return False
    if head.is_categorical(column, start=1) and "" not in row:
        raise FileError(
            f'Row {body.row_numbers[-1]:,}, "{label}", could be a patient or a summary of the rows above. '
            "Say whether the file has a totals row.",
            "totals_row",
        )
    return True


def _recurs(text: str, cells: pa.ChunkedArray) -> bool:
    return pc.sum(pc.equal(trim(cells), text)).as_py() > 1


def _count_sums(row: Row, body: Grid) -> int:
    """How many cells of `row` are the sum of the cells above them."""
    return sum(
        any(_ends_in_sum(cells, mark) for mark in possible_marks(cell))
        for cell, cells in zip(row, body.columns, strict=True)
    )


def _ends_in_sum(cells: pa.ChunkedArray, mark: str) -> bool:
    # A sum exceeds the sum of its first terms; that settles most long columns without reading them.
    first = _values(pa.chunked_array([*cells[:-1][:200].chunks, *cells[-1:].chunks]), mark)
    if len(first) < 4 or first[-1] <= max(first[:-1].max(), 0.99 * first[:-1].sum()):
        return False
    values = _values(cells, mark)
    return bool(np.isclose(values[:-1].sum(), values[-1], rtol=1e-3))


def _values(cells: pa.ChunkedArray, mark: str) -> np.ndarray:
    texts = to_ascii(trim(cells).combine_chunks())
    return plain(texts.filter(matches(texts, PATTERNS[mark])), mark).cast(pa.float64()).to_numpy()
