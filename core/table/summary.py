"""Who is in the data: characteristics and distributions by outcome. Their size does not grow with the rows."""

from typing import NamedTuple

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.table.cohort import Cohort
from logitlab.core.table.columns import Column, Labels, as_labels


class Characteristic(NamedTuple):
    column: str
    level: str | None  # None for a number
    # For all rows, those without the event and those with it: quartiles, or a count and its share.
    groups: list[tuple[float, ...]]


class Distribution(NamedTuple):
    places: Array  # the middles of bins, or the levels
    others: Array  # the share of the rows without the event at each place
    events: Array


def characteristics(cohort: Cohort) -> list[Characteristic]:
    rows = []
    for name, column in cohort.columns.items():
        column = _as_shown(column)
        if isinstance(column, Labels):
            tallies = [part.counts() for part in (column, column[~cohort.y], column[cohort.y])]
            for level in tallies[0]:
                shares = [(each.get(level, 0), each.get(level, 0) / sum(each.values())) for each in tallies]
                rows.append(Characteristic(name, level, [*shares]))
        else:
            parts = (column, column[~cohort.y], column[cohort.y])
            rows.append(
                Characteristic(name, None, [tuple(np.quantile(part, [0.25, 0.5, 0.75]).tolist()) for part in parts])
            )
    return rows


def distribution(cohort: Cohort, name: str) -> Distribution:
    bins = min(40, 8 + min(cohort.flow.events, cohort.flow.used - cohort.flow.events) // 20)
    column, groups = _as_shown(cohort.columns[name]), (~cohort.y, cohort.y)
    if isinstance(column, Labels):
        places = np.array([*column.counts()], dtype=object)
        tallies = [column[group].counts() for group in groups]
        counts = [np.array([tally.get(level, 0) for level in places]) for tally in tallies]
    else:
        low, high = column.min(), column.max()
        width = (high - low) / bins or 1.0
        if (column == np.round(column)).all():
            # Bins that held different numbers of whole values would draw a comb, or a dip at the end.
            values, least = high - low + 1, np.ceil(width)
            low, width = low - 0.5, min(least + np.arange(3), key=lambda size: -values % size / size)
        else:
            width *= 1 + 1e-9  # keeps the largest value in the last bin
        positions = ((column - low) / width).astype(int)
        places = low + width * (np.arange(positions.max() + 1) + 0.5)
        counts = [np.bincount(positions[group], minlength=len(places)) for group in groups]
    return Distribution(places, counts[0] / counts[0].sum(), counts[1] / counts[1].sum())


def _as_shown(column: Column) -> Column:
    """A number with two values reads better as counts than as quartiles."""
    if isinstance(column, Labels) or not ((column == column.min()) | (column == column.max())).all():
        return column
    return as_labels(column)
