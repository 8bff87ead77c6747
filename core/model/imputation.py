"""Completed copies of the development rows. The table's own columns are imputed, and derived ones follow from them."""

from collections.abc import Callable
from dataclasses import replace
from itertools import product

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.errors import InputError
from logitlab.core.model.chained_equations import impute
from logitlab.core.model.development import Development
from logitlab.core.model.predictors import Category, Predictor
from logitlab.core.model.reading import with_derived_values
from logitlab.core.table import raw_columns

Progress = Callable[[float], None]


def completed(
    development: Development, random: np.random.Generator, with_outcome: bool = True, progress: Progress | None = None
) -> list[Development]:
    """One for each imputation, or just these rows if nothing is missing. Rows that will be judged use no outcome."""
    procedure = development.procedure
    if not procedure.imputations:
        return [development]
    inputs = development.inputs
    gaps = [development.gaps(each) for each in inputs]
    if not any(gap.any() for gap in gaps):
        return [development]
    if empty := [each.name for each, gap in zip(inputs, gaps, strict=True) if gap.all()]:
        raise InputError(f"“{empty[0]}” has no value in these rows, so there is nothing to impute it from.")
    donors = impute(
        [_as_imputed(development, each, gap) for each, gap in zip(inputs, gaps, strict=True)],
        [len(each.levels) if isinstance(each, Category) else 0 for each in inputs],
        development.y if with_outcome else None,
        procedure.imputations,
        random,
        interactions=_interacting_inputs(development),
        progress=progress,
    )
    return [_filled(development, gaps, [each[copy] for each in donors]) for copy in range(procedure.imputations)]


def _as_imputed(development: Development, predictor: Predictor, gap: Array) -> Array:
    values = np.where(gap, np.nan, development.values[predictor.name])
    return np.log(values) if predictor.name in development.design.logs else values


def _interacting_inputs(development: Development) -> list[tuple[int, int]]:
    procedure = development.procedure
    index_of = {name: index for index, name in enumerate(procedure.inputs)}
    sides = ([raw_columns([name], procedure.formulas) for name in pair] for pair in procedure.interactions)
    pairs = (sorted((index_of[first], index_of[second])) for each in sides for first, second in product(*each))
    return list(dict.fromkeys((first, second) for first, second in pairs if first != second))


def _filled(development: Development, gaps: list[Array], donors: list[Array]) -> Development:
    inputs, design, values = development.inputs, development.design, dict(development.values)
    for predictor, gap, rows in zip(inputs, gaps, donors, strict=True):
        if len(rows):
            values[predictor.name] = column = values[predictor.name].copy()
            column[gap] = column[rows]
    formulas = {
        name: formula
        for name, formula in development.procedure.formulas.items()
        if set(raw_columns([name], development.procedure.formulas)) <= values.keys()
    }
    if formulas:
        values = with_derived_values(values, inputs, design.predictors, formulas)
    for each in (each for each in design.predictors if each.name in formulas):
        least = -0.5 if isinstance(each, Category) else 0 if each.name in design.logs else -np.inf
        if not (values[each.name] > least).all():
            raise InputError(
                f"The formula for “{each.name}” has no usable value for some imputed rows. Put that column in the "
                "file, so that it is imputed itself."
            )
    return replace(development, values=values)
