"""What a sheet's merged cells and hidden rows mean for its table."""

from dataclasses import replace

import numpy as np

from logitlab.data.reader.grid import Grid
from logitlab.data.reader.log import Log, named_rows
from logitlab.data.reader.options import FileError, ReadOptions


def fill_merged(body: Grid, options: ReadOptions, log: Log) -> Grid:
    """A cell merged downwards gives its value to each row that it covers."""
    sources: dict[int, np.ndarray] = {}
    for sheet_column, top, bottom in body.merged if options.fill_merged else ():
        column = sheet_column - body.first_column
        first, end = np.searchsorted(body.row_numbers, [top, bottom + 1])
        if end > first + 1 and body.row_numbers[first] == top and 0 <= column < len(body.columns):
            if column not in sources:
                sources[column] = np.arange(len(body))
            sources[column][first:end] = first
    if not sources:
        return body
    filled = np.any([source != np.arange(len(body)) for source in sources.values()], axis=0)
    log.tell(f"Merged cells give their value to every row they cover: {named_rows(body.row_numbers[filled])}.")
    columns = [cells.take(sources[column]) if column in sources else cells for column, cells in enumerate(body.columns)]
    return replace(body, columns=columns)


def without_hidden(body: Grid, options: ReadOptions, log: Log) -> Grid:
    """Hidden rows are patients unless the user says otherwise, since a filter is often left on by chance."""
    if not body.hidden_rows or options.drop_hidden is False:
        return body
    hidden = np.intersect1d(body.row_numbers, body.hidden_rows).tolist()
    if not hidden:
        return body
    if options.drop_hidden is None:
        text = f"The sheet has hidden rows, which are read like the others: {named_rows(hidden)}."
        log.ask(text, "drop_hidden", True, "Leave out hidden rows")
        return body
    if len(hidden) == len(body):
        raise FileError("Every row of the table is hidden.", "drop_hidden")
    log.tell(f"Left out {named_rows(hidden)}: hidden in the sheet.")
    return body.without_rows(hidden)
