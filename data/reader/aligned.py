"""Text whose cells are separated by spaces, where only its position shows that a cell is blank."""

import io
import re
from collections import Counter
from collections.abc import Iterator

from logitlab.data.reader.numerals import is_number

WORD = re.compile(r'"(?:[^"]|"")*"|[^ \r\n]+')
SAMPLE_LINES = 200
Span = tuple[int, int]


def spaced_records(utf8: bytes, sample: str) -> Iterator[list[str]]:
    spans = _column_spans(sample.splitlines()[:SAMPLE_LINES])
    for line in io.TextIOWrapper(io.BytesIO(utf8), encoding="utf-8"):
        cells = list(map(_unquoted, WORD.findall(line))) if '"' in line else list(filter(None, line.strip().split(" ")))
        yield (cells and len(cells) != len(spans) and _placed(line, spans)) or cells


def _column_spans(lines: list[str]) -> list[Span]:
    """Where each column starts and ends in the usual lines. None at all unless those are padded to line up."""
    lines = [line for line in lines if any(map(is_number, line.split()))]
    rows = [[word.span() for word in WORD.finditer(line)] for line in lines]
    if not any("  " in line for line in lines):
        return []
    counts = Counter(map(len, rows))
    width = max(counts, key=lambda count: (counts[count] > 1, count))
    columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
    if not all(min(len(set(edges)) for edges in zip(*column, strict=True)) == 1 for column in columns):
        return []
    return [(min(start for start, _ in column), max(end for _, end in column)) for column in columns]


def _placed(line: str, spans: list[Span]) -> list[str] | None:
    """Each word under its column, or None if any is under two, or under none."""
    cells = [""] * len(spans)
    for word in WORD.finditer(line):
        under = [column for column, (start, end) in enumerate(spans) if word.start() < end and start < word.end()]
        if len(under) != 1 or cells[under[0]]:
            return None
        cells[under[0]] = _unquoted(word[0])
    return cells


def _unquoted(word: str) -> str:
    return word[1:-1].replace('""', '"') if len(word) > 1 and word[0] == word[-1] == '"' else word
