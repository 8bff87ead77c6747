"""Lists and counts as a sentence has them."""

from collections.abc import Iterable


def listed(items: Iterable[str], most: int = 8) -> str:
    """Join items as a sentence would, cutting a long list short."""
    items = list(items)
    if len(items) > most:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def quoted(names: Iterable[str]) -> str:
    return listed(f"“{name}”" for name in names)


def plural(how_many: int, one: str, many: str = "") -> str:
    """ "1 row", "2,000 rows". `many` is for a noun that does not just take an s."""
    return f"{how_many:,} {one if how_many == 1 else many or one + 's'}"


def named_row(row: int, in_file: bool = False) -> str:
    """`in_file` is for a row's number in a spreadsheet, where otherwise it is its index in a table."""
    return f"row {row}" if in_file else f"row {row} (counting from 0)"
