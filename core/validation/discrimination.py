"""The AUC's interval, and the AUC of cross-validated risks."""

import math

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.distributions import Z95, Estimate, Interval, bisect
from logitlab.core.ranking import Ranking

# With fewer rows than this in a class, an interval that runs into 0 or 1 shows that DeLong's has failed.
FEWEST_FOR_DELONG = 10


def auc_interval(auc: Estimate, events: int, others: int) -> Interval:
    """DeLong's, or where that has no width or too few rows, Newcombe's score interval."""
    lower, upper = auc.interval
    if auc.se > 0 and (min(events, others) >= FEWEST_FOR_DELONG or 0 < lower < upper < 1):
        return max(0.0, lower), min(1.0, upper)
    mean_size = (events + others) / 2

    def is_rejected(true: float) -> bool:
        overlap = 1 + (mean_size - 1) * ((1 - true) / (2 - true) + true / (1 + true))
        return abs(auc.value - true) > Z95 * math.sqrt(true * (1 - true) * overlap / (events * others))

    return round(bisect(is_rejected, auc.value, 0.0), 12), round(bisect(is_rejected, auc.value, 1.0), 12)


def standard_error(influence: Array, clusters: Array | None) -> float:
    """Of a figure, from each row's part in its error. A cluster's parts are added before they are squared."""
    totals = influence if clusters is None else np.bincount(clusters, influence)
    return math.sqrt(totals @ totals)


def within_folds(logits: Array, y: Array, folds: Array) -> float | None:
    """The AUC over pairs from one fold. None if some fold has no such pair.

    Pairs across folds would set two models against each other, which pulls a useless model's AUC below one half.
    """
    members = [folds == fold for fold in np.unique(folds)]
    if not all(0 < np.count_nonzero(y[rows]) < np.count_nonzero(rows) for rows in members):
        return None
    rankings = [Ranking.of(logits[rows], y[rows]) for rows in members]
    pairs = [each.events * each.others for each in rankings]
    return float(np.average([each.auc.value for each in rankings], weights=pairs))
