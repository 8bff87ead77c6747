"""A predictor's distribution with and without the event. Its size does not grow with the rows."""

from typing import NamedTuple

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.table.characteristics import as_shown
from logitlab.core.table.cohort import Cohort
from logitlab.core.table.columns import Labels, is_missing


class Distribution(NamedTuple):
    places: Array  # the middles of bins, or the levels
    others: Array  # the share of the rows without the event at each place
    events: Array


def distribution(cohort: Cohort, name: str) -> Distribution:
    bins = min(40, 8 + min(cohort.flow.events, cohort.flow.used - cohort.flow.events) // 20)
    is_known = ~is_missing(cohort.columns[name])
    column, y = as_shown(cohort.columns[name][is_known]), cohort.y[is_known]
    groups = ~y, y
    if not len(column):
        return Distribution(np.empty(0), np.empty(0), np.empty(0))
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
    return Distribution(places, *(each / max(each.sum(), 1) for each in counts))
