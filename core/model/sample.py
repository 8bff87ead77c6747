"""A table seen through a model: the rows that have an outcome and can be scored."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.errors import InputError
from logitlab.core.model.model import Model
from logitlab.core.model.screening import Screened, per_row, screen
from logitlab.core.regression.firth import FirthObjective
from logitlab.core.regression.logistic import cross_entropy
from logitlab.core.regression.objective import Objective
from logitlab.core.regression.scaling import Scaling
from logitlab.core.table.cohort import Flow
from logitlab.core.table.columns import Table, as_labels, as_list, match, pick_columns
from logitlab.core.table.filters import passing


@dataclass(frozen=True, eq=False)
class Sample:
    model: Model
    values: list[Array]  # for each predictor, as its `expand` takes them
    y: Array
    used: Array  # for each row of the table, whether it is here
    flow: Flow
    refusals: tuple[str, ...]

    @classmethod
    def of(cls, model: Model, table: Table, event: Any = None) -> "Sample":
        """`event` says which outcome values count, where the table codes them differently from the model."""
        names = [model.outcome.name, *(predictor.name for predictor in model.predictors)]
        outcome, *columns = pick_columns(table, names)
        # A second file may have been cut to the eligible rows already, and so lack a filter's column.
        filters = [rule for rule in model.filters if match(rule.name, list(table.keys())) is not None]
        eligible = passing(filters, pick_columns(table, [rule.name for rule in filters]), len(outcome))
        labels = as_labels(outcome, model.outcome.missing)
        screened = [screen(*pair) for pair in zip(model.predictors, columns, strict=True)]
        gaps = [labels.codes < 0, *(column.missing for column in screened)]
        problems = [remark for column in screened for remark in column.problems]
        used = eligible & ~gaps[0]
        for remark in problems:
            used &= ~remark.rows
        if not used.any():
            reason = next(filter(None, per_row(problems, len(used))[eligible]), "none is eligible and has an outcome")
            raise InputError(f"No row can be used: {reason}.")
        rows = slice(None) if used.all() else used
        y = model.outcome.events_in(labels[rows]) if event is None else labels[rows].is_in(as_list(event))
        missing = {name: int(np.count_nonzero(gap & eligible)) for name, gap in zip(names, gaps, strict=True)}
        flow = Flow(len(used), int(eligible.sum()), len(y), int(y.sum()), missing)
        return cls(model, [column.values[rows] for column in screened], y, used, flow, _refusals(screened, eligible))

    @classmethod
    def training(cls, model: Model, table: Table) -> "Sample":
        """For the methods that refit the model, which mean nothing on other rows."""
        if model.method == "recalibrated":
            raise InputError("A recalibrated model cannot be refitted. Evaluate it on further data instead.")
        if not model.converged:
            raise InputError("The model has not converged. Fit it to convergence first.")
        sample = cls.of(model, table)
        if (sample.flow.used, sample.flow.events) != (model.flow.used, model.flow.events):
            raise InputError(
                f"This needs the rows that the model was fitted on: {model.flow.used:,} with "
                f"{model.flow.events:,} events. This table has {sample.flow.used:,} with "
                f"{sample.flow.events:,}."
            )
        fit = -len(sample.y) * cross_entropy(sample.logits(), sample.y)
        if not math.isclose(fit, model.log_likelihood, rel_tol=1e-6, abs_tol=1e-6):
            raise InputError("This needs the rows that the model was fitted on. This table's values are different.")
        return sample

    @cached_property
    def design(self) -> Array:
        return self.model.design(self.values)

    @property
    def X(self) -> Array:
        return self.design[1:].T

    def logits(self) -> Array:
        return self.model.logits(self.values)

    @cached_property
    def objective(self) -> Objective:
        """What the model minimised, on these rows, standardised."""
        scaling = Scaling.of(self.X).without(place - 1 for place in self.model.dropped)
        objective = Objective(self.X, self.y, None, scaling, scaling.penalty(self.model.l2, self.model.standardize))
        return FirthObjective.of(objective) if self.model.method == "firth" else objective

    @property
    def standardized_weights(self) -> Array:
        return self.objective.scaling.standardized(self.model.weights)


def _refusals(screened: list[Screened], eligible: Array) -> tuple[str, ...]:
    """Each kind of problem other than a missing value, by its first example."""
    refusals = []
    for column in screened:
        for rows, text in column.problems:
            if rows is not column.missing and (count := np.count_nonzero(rows & eligible)):
                refusals.append(
                    f"{count:,} row{'s' * int(count > 1)} where {text if isinstance(text, str) else text[0]}"
                )
    return tuple(refusals)
