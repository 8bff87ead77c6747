"""Who is in the data: a paper's first table, for any groups of rows."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.table import group_tests
from logitlab.core.table.answers import natural_order
from logitlab.core.table.columns import MOST_LEVELS, SMALLEST_GROUP, Column, Labels, as_labels, is_missing

SKEWED = 1.0


class Summary(NamedTuple):
    """One column in one group. With too few values to show, the figures are NaN and there are no counts."""

    known: int
    missing: int
    mean: float = math.nan
    sd: float = math.nan
    quartiles: tuple[float, ...] = (math.nan,) * 3
    counts: tuple[int, ...] = ()  # for each level


class Characteristic(NamedTuple):
    column: str
    levels: tuple[str, ...]  # none for a number
    is_skewed: bool  # whether the median describes it better than the mean
    overall: Summary
    groups: dict[str, Summary]
    differences: dict[str, float]  # each later group's standardised difference from the first
    test: str
    p: float


def characteristics(groups: Mapping[str, Mapping[str, Column]]) -> list[Characteristic]:
    """For each column of the first group. A later group that lacks it has it missing."""
    rows = []
    for name, first in next(iter(groups.values())).items():
        parts = {group: columns[name] for group, columns in groups.items() if name in columns}
        parts = {group: part for group, part in parts.items() if isinstance(part, Labels) == isinstance(first, Labels)}
        if not isinstance(first, Labels) and _has_two_values(np.concatenate([*parts.values()])):
            parts = {group: as_labels(part) for group, part in parts.items()}
        row = _characteristic(name, parts)
        absent = {group: Summary(0, len(next(iter(columns.values()), ()))) for group, columns in groups.items()}
        rows.append(row._replace(groups=absent | row.groups))
    return rows


def grouped(columns: Mapping[str, Column], members: Mapping[str, Array]) -> dict[str, dict[str, Column]]:
    """The columns cut into groups of rows, as `characteristics` takes them."""
    return {group: {name: column[rows] for name, column in columns.items()} for group, rows in members.items()}


def as_shown(column: Column) -> Column:
    """A number with two values reads better as counts than as quartiles."""
    return as_labels(column) if not isinstance(column, Labels) and _has_two_values(column) else column


def _has_two_values(values: Array) -> bool:
    known = values[~np.isnan(values)]
    return bool(len(known) and ((known == known.min()) | (known == known.max())).all())


def _characteristic(name: str, parts: Mapping[str, Column]) -> Characteristic:
    missing = [int(is_missing(part).sum()) for part in parts.values()]
    labelled = [part for part in parts.values() if isinstance(part, Labels)]
    levels: tuple[str, ...] = ()
    is_skewed = False
    if labelled:
        tallies = [part.counts() for part in labelled]
        seen = dict.fromkeys(
            level for part in labelled for level in part.levels if any(level in each for each in tallies)
        )
        levels = tuple(seen if labelled[0].is_ordered else natural_order(seen))[:MOST_LEVELS]
        samples = [np.array([tally.get(level, 0) for level in levels], dtype=int) for tally in tallies]
        overall = _counted(np.sum(samples, axis=0), sum(missing))
        summaries = list(map(_counted, samples, missing))
    else:
        samples = [np.asarray(part)[~is_missing(part)] for part in parts.values()]
        everyone = np.concatenate(samples)
        overall = _measured(everyone, sum(missing))
        summaries = list(map(_measured, samples, missing))
        is_skewed = overall.sd > 0 and abs(float(np.mean(((everyone - overall.mean) / overall.sd) ** 3))) > SKEWED
    groups = dict(zip(parts, summaries, strict=True))
    differences = {group: _standardised_difference(summaries[0], groups[group]) for group in list(groups)[1:]}
    shown = [sample for sample, summary in zip(samples, summaries, strict=True) if summary.known >= SMALLEST_GROUP]
    return Characteristic(name, levels, is_skewed, overall, groups, differences, *_test(shown, bool(levels), is_skewed))


def _counted(counts: Array, missing: int) -> Summary:
    known = int(counts.sum())
    return Summary(known, missing, counts=tuple(counts.tolist()) if known >= SMALLEST_GROUP else ())


def _measured(values: Array, missing: int) -> Summary:
    if len(values) < SMALLEST_GROUP:
        return Summary(len(values), missing)
    quartiles = tuple(np.quantile(values, [0.25, 0.5, 0.75]).tolist())
    return Summary(len(values), missing, float(values.mean()), float(values.std(ddof=1)), quartiles)


def _standardised_difference(first: Summary, second: Summary) -> float:
    """In units of the two groups' average spread. Over several levels it is Yang and Dalton's, and has no sign."""
    if min(first.known, second.known) < SMALLEST_GROUP:
        return math.nan
    if not first.counts:
        spread = math.sqrt((first.sd**2 + second.sd**2) / 2)
        return (second.mean - first.mean) / spread if spread else math.nan
    shares = [np.array(each.counts[1:]) / each.known for each in (first, second)]
    covariance = sum(np.diag(each) - np.outer(each, each) for each in shares) / 2
    change = shares[1] - shares[0]
    if not np.any(covariance):
        return math.nan if change.any() else 0.0
    size = math.sqrt(max(change @ np.linalg.pinv(covariance) @ change, 0.0))
    return math.copysign(size, change[0]) if len(change) == 1 else size


def _test(samples: Sequence[Array], is_category: bool, is_skewed: bool) -> tuple[str, float]:
    if len(samples) < 2:
        return "", math.nan
    if is_category:
        return group_tests.of_counts(np.array(samples))
    return group_tests.of_ranks(samples) if is_skewed else group_tests.of_means(samples)
