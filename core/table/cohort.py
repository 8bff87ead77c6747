"""From a table and a description of the model to the rows that the model will use."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.errors import InputError
from logitlab.core.regression.settings import require_number
from logitlab.core.table.columns import (
    Column,
    Table,
    as_labels,
    as_list,
    as_numbers,
    first_stray,
    is_missing,
    match,
    pick_columns,
    renamed,
    require_present,
    text_of,
)
from logitlab.core.table.filters import Filter, passing
from logitlab.core.table.outcome import Outcome
from logitlab.core.wording import listed, quoted

# A column with this many different numbers is a measurement, however much of it is text such as "<5".
MANY_NUMBERS = 10


@dataclass(frozen=True)
class Description:
    """What to model: the arguments of `fit` other than the estimator's."""

    outcome: str
    predictors: Sequence[str]
    event: Sequence[Any] | None = None
    categories: Mapping[str, Any] = field(default_factory=dict)  # column -> reference level, or None
    splines: Sequence[str] = ()
    rename: Mapping[str, Mapping[Any, str]] = field(default_factory=dict)  # column -> value -> its level
    keep: Mapping[str, Any] = field(default_factory=dict)  # column -> values, or {"min": ..., "max": ...}
    missing: Mapping[str, Collection[Any]] = field(default_factory=dict)  # column -> codes for no value
    labels: Mapping[str, str] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)

    def check(self) -> None:
        names = list(self.predictors)
        if not names:
            raise InputError("Choose at least one predictor.")
        for argument in ("categories", "splines", "rename", "missing"):
            allowed = [*names, self.outcome] if argument == "missing" else names
            if unused := [name for name in getattr(self, argument) if name not in allowed]:
                raise InputError(f"{quoted(unused)} is in {argument} but is not one of the predictors.")

    def codes_for_missing(self, name: str) -> tuple[str, ...]:
        return tuple(text_of(code) for code in as_list(self.missing.get(name, ())))

    def aliases(self, name: str) -> tuple[tuple[str, str], ...]:
        pairs = ((text_of(value), text_of(level)) for value, level in self.rename.get(name, {}).items())
        return tuple(pair for pair in pairs if all(pair))

    def filters(self) -> tuple[Filter, ...]:
        return tuple(Filter.of(name, rule) for name, rule in self.keep.items())


@dataclass(frozen=True)
class Flow:
    """How many rows there were at each step. A row can be missing a value in several columns."""

    in_file: int
    eligible: int
    used: int
    events: int
    missing: dict[str, int]  # by column, among the eligible rows


@dataclass(frozen=True, eq=False)
class Cohort:
    outcome: Outcome
    y: Array
    columns: dict[str, Column]
    flow: Flow


def select(table: Table, description: Description) -> Cohort:
    """The eligible rows that have a value in every column of the model."""
    description.check()
    names, filters = [description.outcome, *description.predictors], description.filters()
    raw = pick_columns(table, [*names, *(rule.name for rule in filters)])
    found = [match(name, list(table.keys())) for name in names]
    if repeated := [name for place, name in enumerate(names) if found[place] in found[:place]]:
        raise InputError(f"{quoted(repeated)} is the outcome or another predictor, so it cannot be used again.")
    for rule, column in zip(filters, raw[len(names) :], strict=True):
        rule.check(column)
    eligible = passing(filters, raw[len(names) :], len(raw[0]))
    outcome_codes = description.codes_for_missing(description.outcome)
    labels = as_labels(raw[0], outcome_codes)
    event = None if description.event is None else as_list(description.event)
    require_present(names[0], event or [], labels.levels)
    columns = {name: typed(name, column, description) for name, column in zip(names[1:], raw[1:], strict=False)}
    used, missing = complete_rows({description.outcome: labels, **columns}, eligible)
    if not used.all():
        labels, columns = labels[used], {name: column[used] for name, column in columns.items()}
    if not len(labels):
        raise InputError(_why_no_rows(filters, eligible, missing))
    outcome = Outcome.of(names[0], labels, event, description.labels.get(names[0], ""), outcome_codes)
    y = labels.is_in(outcome.event)
    return Cohort(outcome, y, columns, Flow(len(used), int(eligible.sum()), len(y), int(y.sum()), missing))


def complete_rows(columns: Mapping[str, Column], eligible: Array) -> tuple[Array, dict[str, int]]:
    used, missing = eligible.copy(), {}
    for name, column in columns.items():
        gaps = is_missing(column) & eligible
        missing[name] = int(np.count_nonzero(gaps))
        used &= ~gaps
    return used, missing


def typed(name: str, column: Any, description: Description) -> Column:
    """Numbers or labels. Text among numbers is refused, since either reading of it could be wrong."""
    codes = description.codes_for_missing(name)
    dtype = getattr(column, "dtype", None)
    if getattr(dtype, "kind", "O") in "Mm":
        raise InputError(f"“{name}” holds dates or times. Turn it into a number, such as an age, first.")
    if name in description.categories or name in description.rename or getattr(dtype, "name", "") == "category":
        return renamed(as_labels(column, codes), description.aliases(name), codes)
    values, strays = as_numbers(column, codes)
    if strays is None:
        if (infinite := np.isinf(values)).any():
            raise InputError(f"Column “{name}” has infinity in row {infinite.argmax()}, counting from 0.")
        return values
    numbers = values[~np.isnan(values)]
    if np.count_nonzero(strays.codes >= 0) > len(numbers) and len(np.unique(numbers)) < MANY_NUMBERS:
        return as_labels(column, codes)
    raise InputError(
        f"“{name}” mixes numbers and text: {first_stray(strays)}. Correct the text, treat it as missing, or make the "
        "column a category."
    )


def split(table: Table, test_share: float, seed: int = 0) -> tuple[Table, Table]:
    """Training and test rows, each in the table's order. The test rows lead a seeded permutation."""
    if not 0 <= test_share < 1:
        raise InputError(f"The test share must be at least 0 and below 1, not {test_share}.")
    require_number("seed", seed, 0, whole=True)
    names = list(table.keys())
    columns = pick_columns(table, names)
    rows = len(columns[0])
    is_test = np.zeros(rows, dtype=bool)
    is_test[np.random.RandomState(seed).permutation(rows)[: round(rows * test_share)]] = True
    if hasattr(table, "iloc"):
        return table[~is_test], table[is_test]
    training, test = (
        {name: column[part] for name, column in zip(names, columns, strict=True)} for part in (~is_test, is_test)
    )
    return training, test


def _why_no_rows(filters: Sequence[Filter], eligible: Array, missing: dict[str, int]) -> str:
    if not eligible.any():
        return f"No row has {listed([rule.statement for rule in filters])}." if filters else "The table has no rows."
    emptiest = sorted((name for name in missing if missing[name]), key=lambda name: -missing[name])
    gaps = listed([f"“{name}” in {missing[name]:,}" for name in emptiest])
    return (
        f"No row has a value in every column of the model. Of {eligible.sum():,} rows, values are missing for {gaps}."
    )
