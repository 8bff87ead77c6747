"""Whether groups differ in one column. Each function gives the name of its test and the p-value."""

import math
from collections.abc import Sequence

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.distributions import ChiSquare, f_tail

# With an expected count below this, the chi-square distribution is a poor guide.
FEWEST_EXPECTED = 5


def of_means(samples: Sequence[Array]) -> tuple[str, float]:
    """Welch's analysis of variance, which for two groups is his t-test."""
    name, groups = "Welch's t-test" if len(samples) == 2 else "Welch's analysis of variance", len(samples)
    sizes, means, variances = np.array([(len(each), each.mean(), each.var(ddof=1)) for each in samples]).T
    if not variances.all():
        return of_ranks(samples)
    weights = sizes / variances
    between = weights @ (means - np.average(means, weights=weights)) ** 2 / (groups - 1)
    unevenness = ((1 - weights / weights.sum()) ** 2 / (sizes - 1)).sum() / (groups**2 - 1)
    return name, f_tail(float(between / (1 + 2 * (groups - 2) * unevenness)), groups - 1, float(1 / (3 * unevenness)))


def of_ranks(samples: Sequence[Array]) -> tuple[str, float]:
    name = "Mann-Whitney test" if len(samples) == 2 else "Kruskal-Wallis test"
    distinct, ties = np.unique(np.concatenate(samples), return_counts=True)
    if len(ties) < 2:
        return name, math.nan
    rows = ties.sum()
    ranks = np.cumsum(ties) - (ties - 1) / 2 - (rows + 1) / 2  # of each distinct value, less the mean rank
    variance = ties @ ranks**2 / (rows - 1)
    statistic = sum(ranks[distinct.searchsorted(each)].sum() ** 2 / len(each) for each in samples) / variance
    return name, ChiSquare.test(float(statistic), len(samples) - 1).p


def of_counts(counts: Array) -> tuple[str, float]:
    """`counts` is (groups, levels)."""
    counts = counts[:, counts.any(axis=0)]
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0) / counts.sum())
    if counts.shape == (2, 2) and expected.min() < FEWEST_EXPECTED:
        return "Fisher's exact test", _fisher(counts)
    df = (len(counts) - 1) * (counts.shape[1] - 1)
    return "chi-square test", ChiSquare.test(
        float(((counts - expected) ** 2 / expected).sum()), df
    ).p if df else math.nan


def _fisher(counts: Array) -> float:
    """The chance of the tables with these margins that are no likelier than this one."""
    (first, second), total = counts.sum(axis=1).tolist(), int(counts[:, 0].sum())
    corners = range(max(0, total - second), min(first, total) + 1)
    cells = [(corner, first - corner, total - corner, second - total + corner) for corner in corners]
    logs = np.array([-sum(math.lgamma(cell + 1) for cell in table) for table in cells])
    chances = np.exp(logs - logs.max())
    return float(chances[chances <= chances[corners.index(counts[0, 0])] * (1 + 1e-7)].sum() / chances.sum())
