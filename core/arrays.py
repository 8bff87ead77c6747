"""The array type, and the row blocks that every pass over large data works in."""

from collections.abc import Iterator
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]

BLOCK_CELLS = 1 << 18


def row_blocks(rows: int, columns: int) -> Iterator[slice]:
    """Slices of about two megabytes, so that a block is still in the cache for the next operation on it."""
    size = max(BLOCK_CELLS // (columns + 4), 1024)
    return (slice(start, start + size) for start in range(0, rows, size))
