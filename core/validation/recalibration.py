"""Updating a model for a new population without refitting its predictors."""

from dataclasses import replace
from typing import Any

import numpy as np

from logitlab.core.errors import InputError
from logitlab.core.model.model import Model
from logitlab.core.model.sample import Sample
from logitlab.core.regression.objective import Objective
from logitlab.core.regression.scaling import Scaling
from logitlab.core.table.columns import Table, as_labels, as_list, pick_columns
from logitlab.core.table.outcome import Outcome
from logitlab.core.validation.evaluation import Evaluation


def recalibrate(model: Model, table: Table, slope: bool = False, event: Any = None) -> Model:
    """A new model whose logit is a + b * the old logit, fitted to the table. Without `slope`, b is 1."""
    evaluation = Evaluation.of(model, table, event).with_both_classes()
    a, b = evaluation.calibration_in_the_large, 1.0
    if slope:
        if evaluation.recalibration_intercept is None or evaluation.calibration_slope is None:
            raise InputError("The slope has no finite value in these rows. Recalibrate the intercept alone.")
        a, b = evaluation.recalibration_intercept, evaluation.calibration_slope
    intercept = np.eye(len(model.weights))[0]
    weights = a * intercept + b * model.weights
    sample = Sample.of(model, table, event)
    slopes = len(weights) - 1
    objective = Objective(sample.X, sample.y, None, Scaling(np.zeros(slopes), np.ones(slopes)), copy=False)

    covariance = None
    if model.covariance is not None:
        # The new rows settle the refitted directions; the old uncertainty remains in all the others.
        refitted = np.array([intercept, model.weights] if slope else [intercept]).T
        information = objective.derivatives(weights)[1] * objective.n
        new = refitted @ np.linalg.pinv(refitted.T @ information @ refitted) @ refitted.T
        remaining = b * (np.eye(len(weights)) - new @ information)
        covariance = new + remaining @ model.covariance @ remaining.T
        covariance = (covariance + covariance.T) / 2
    note = (
        f"Recalibrated on {evaluation.rows:,} further rows: new logit = {a:.4f} + {b:.4f} × old logit. "
        f"The predictors' effects come from {model.rows_used:,} earlier rows."
    )
    if evaluation.refusals:
        note += (
            f" {sample.flow.eligible - sample.flow.used:,} rows were left out, some for values that cannot be scored."
        )
    outcome = model.outcome
    if event is not None:
        labels = as_labels(pick_columns(table, [outcome.name])[0], outcome.missing)[sample.used]
        outcome = Outcome.of(outcome.name, labels, as_list(event), outcome.label, outcome.missing)
    return replace(
        model,
        outcome=outcome,
        weights=weights,
        covariance=covariance,
        method="recalibrated",
        log_likelihood=-objective.n * objective.cross_entropy(weights),
        flow=sample.flow,
        notes=(*model.notes, note),
        title=model.title and f"{model.title} (recalibrated)",
        about="",
    )
