"""Holding rows back from a fit."""

import math
from datetime import date
from numbers import Integral
from typing import Any

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.errors import InputError
from logitlab.core.table.columns import Table, as_labels, pick_columns, row_count, take_rows
from logitlab.core.table.dates import as_days
from logitlab.core.table.filters import Filter
from logitlab.core.table.formulas import DATE
from logitlab.core.table.strays import stray_refusal


def split(table: Table, test_share: float, seed: int = 0, cluster: str | None = None) -> tuple[Table, Table]:
    """Training and test rows, each in the table's order. They are scikit-learn's `train_test_split` of the same seed.

    With `cluster`, it is that column's values that are split, so that no patient is on both sides.
    """
    if not 0 <= test_share < 1:
        raise InputError(f"The test share must be at least 0 and below 1, not {test_share}.")
    if not isinstance(seed, Integral) or not 0 <= int(seed) < 2**32:
        raise InputError(f"seed must be a whole number of at least 0, not {seed!r}.")
    labels = as_labels(pick_columns(table, [cluster])[0]) if cluster else None
    units = row_count(table) if labels is None else len(labels.levels)
    is_test = np.zeros(units, dtype=bool)
    is_test[np.random.RandomState(seed).permutation(units)[: math.ceil(units * test_share)]] = True
    return _parts(table, is_test if labels is None else labels.per_row(is_test.tolist(), False))


def hold_out(table: Table, column: str, rule: Any) -> tuple[Table, Table]:
    """Training and test rows, the test rows being those that `rule` would keep: a site, say, or a range of years.

    For a column of dates, `{"min": "2024-01-01"}` holds out that day and those after it. Where the column's
    own dates do not settle their order, the rule does, with `"dates": "day-first"` or `"month-first"`.
    """
    cells = pick_columns(table, [column])[0]
    if first_day := _first_day(rule):
        days, strays = as_days(column, cells, order=rule.get("dates", ""))
        if strays is not None:
            raise stray_refusal(column, strays, DATE)
        is_test = days >= as_days("min", np.array([first_day]))[0]
    else:
        is_test = Filter.of(column, rule).developed_on(cells).passes(cells)
    if is_test.all() or not is_test.any():
        which = "Every" if is_test.any() else "No"
        raise InputError(f"{which} row has {held_out_statement(column, rule)}, so it cannot set test rows apart.")
    return _parts(table, is_test)


def held_out_statement(column: str, rule: Any) -> str:
    return f"{column} on or after {day}" if (day := _first_day(rule)) else Filter.of(column, rule).statement


def _first_day(rule: Any) -> str | None:
    is_from = isinstance(rule, dict) and rule.keys() - {"dates"} == {"min"}
    return str(rule["min"]) if is_from and isinstance(rule["min"], str | date | np.datetime64) else None


def fold_numbers(y: Array, folds: int, random: np.random.Generator, groups: Array | None = None) -> Array:
    """Each row's fold. Each fold gets its share of the events, and a group's rows stay together."""
    if groups is not None:
        _, group_of_row = np.unique(groups, return_inverse=True)
        event_shares = np.bincount(group_of_row, y) / np.bincount(group_of_row)
        return fold_numbers(event_shares, folds, random)[group_of_row]
    shuffled = random.permutation(len(y))
    fold_of_row = np.empty(len(y), dtype=int)
    fold_of_row[shuffled[np.argsort(y[shuffled], kind="stable")]] = np.arange(len(y)) % folds
    return fold_of_row


def _parts(table: Table, is_test: Array) -> tuple[Table, Table]:
    return take_rows(table, ~is_test), take_rows(table, is_test)
