"""The largest files and tables that are read."""

from logitlab.data.reader.options import FileError

MEGABYTE = 2**20
MAX_BYTES = 200 * MEGABYTE
MAX_UNPACKED_BYTES = 500 * MEGABYTE
MAX_COLUMNS = 2_000
# Empty cells count: a reader lays out the whole rectangle, so one far-away cell can exhaust memory.
MAX_CELLS = 20_000_000


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise FileError(
            f"The file is larger than the limit of {MAX_BYTES // MEGABYTE} MB. Keep only the rows and columns you need."
        )


def check_columns(count: int) -> None:
    if count > MAX_COLUMNS:
        raise FileError(
            f"The table has {count:,} columns; the limit is {MAX_COLUMNS:,}. Keep only the columns you need."
        )


def check_rectangle(rows: int, columns: int, limit: int = MAX_CELLS) -> None:
    if rows * columns > limit:
        raise FileError(
            f"The cells span {rows:,} rows and {columns:,} columns; the limit is {limit:,} cells. "
            "Delete any stray cell far from the table, or save the table alone as CSV."
        )
