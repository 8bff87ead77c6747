"""Which values a model may score: what is missing, unknown, or too far from anything it has seen."""

from typing import Any, NamedTuple

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.model.predictors import Category, Numeric, Predictor
from logitlab.core.table.columns import Labels, as_labels, as_numbers, holds_numbers, renamed
from logitlab.core.wording import listed


class Remark(NamedTuple):
    rows: Array  # of bool
    text: str | Array  # for all of those rows, or for each


class Screened(NamedTuple):
    values: Array  # ready for the predictor's `expand`
    missing: Array
    problems: list[Remark]  # rows that cannot be scored
    cautions: list[Remark]  # rows scored beyond the range that the model has seen


def screen(predictor: Predictor, column: Any) -> Screened:
    screened = _category(predictor, column) if isinstance(predictor, Category) else _numeric(predictor, column)
    if screened.missing.any():
        screened.problems.append(Remark(screened.missing, f"{predictor.title} is missing"))
    return screened


def per_row(remarks: list[Remark], rows: int) -> Array:
    texts = np.empty(rows, dtype=object)
    texts.fill("")
    for where, text in remarks:
        before = texts[where]
        texts[where] = np.where(before == "", "", before + "; ") + text
    return texts


def plausible_range(predictor: Numeric) -> tuple[float, float]:
    """Twice the observed width either side, except where that would reach values that cannot be real."""
    low, high, (first, median, third) = predictor.low, predictor.high, predictor.quartiles
    if low == high:
        return -np.inf, np.inf
    if predictor.is_binary:
        return low, high
    floor = low - 2 * (high - low)
    if low > 0 and median > 6 * (median - first) > 0:
        floor = max(floor, low / 2)  # as for glucose or BMI, values sit far from zero
    elif low >= 0 and third > first:
        floor = max(floor, min(0.0, low - (third - first) / 2))  # as for age, they are never negative
    return floor, high + 2 * (high - low)


def _category(predictor: Category, column: Any) -> Screened:
    labels = renamed(as_labels(column, predictor.missing), predictor.aliases, predictor.missing)
    positions, missing = predictor.positions(labels), labels.codes < 0
    unknown = (positions < 0) & ~missing
    complaint = f"is not one of {listed(list(predictor.levels))}"
    problems = [_quoting(predictor, labels, unknown, complaint)] if unknown.any() else []
    return Screened(positions, missing, problems, [])


def _numeric(predictor: Numeric, column: Any) -> Screened:
    if predictor.is_binary and not holds_numbers(column):
        column = renamed(as_labels(column), [("true", "1"), ("false", "0")])
    values, strays = as_numbers(column, predictor.missing)
    screened = Screened(values, np.isnan(values), [], [])
    if strays is not None:
        is_stray = strays.codes >= 0
        screened.missing[is_stray] = False
        screened.problems.append(_quoting(predictor, strays, is_stray, "is not a number"))
    outside = (values < predictor.low) | (values > predictor.high)
    if outside.any():
        problems, cautions = _beyond_range(predictor, values[outside])
        screened.problems.extend(_among(outside, remark) for remark in problems)
        screened.cautions.extend(_among(outside, remark) for remark in cautions)
    return screened


def _beyond_range(predictor: Numeric, values: Array) -> tuple[list[Remark], list[Remark]]:
    """Problems and cautions, for values that all lie outside the range that the model has seen."""
    seen = f"what the model has seen ({predictor.show(predictor.low)} to {predictor.show(predictor.high)})"
    floor, ceiling = plausible_range(predictor)
    wild = (values < floor) | (values > ceiling) | np.isinf(values)
    # Units close in size can be told apart only well outside the range.
    well_outside = (values < predictor.low / 1.3) | (values > predictor.high * 1.3)
    problems, unexplained = [], np.ones(len(values), dtype=bool)
    for unit, size in list(predictor.conversions.items())[1:]:
        with np.errstate(over="ignore"):
            converted = values * size
        fits = (converted >= predictor.low) & (converted <= predictor.high)
        clearly = well_outside | (max(size, 1 / size) > 10)
        mistaken = unexplained & ((clearly & fits) | (wild & (converted >= floor) & (converted <= ceiling)))
        own = next(iter(predictor.conversions))
        problems.append(Remark(mistaken, f"{predictor.title} is far outside {seen}: it looks like {unit}, not {own}"))
        unexplained &= ~mistaken
    cause = "check its unit, and whether it is a typing error or a code for a missing value"
    problems.append(Remark(unexplained & wild, f"{predictor.title} is far outside {seen}: {cause}"))
    return problems, [Remark(unexplained & ~wild, f"{predictor.title} is outside {seen}")]


def _among(subset: Array, remark: Remark) -> Remark:
    """A remark on the rows of a subset, as one on all rows."""
    rows = subset.copy()
    rows[subset] = remark.rows
    return Remark(rows, remark.text)


def _quoting(predictor: Predictor, labels: Labels, rows: Array, complaint: str) -> Remark:
    cells = np.array(labels.levels, dtype=object)[labels.codes[rows]]
    return Remark(rows, f"{predictor.title} “" + cells + f"” {complaint}")
