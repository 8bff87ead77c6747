"""Updating a model for a new population without refitting its predictors."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.errors import InputError
from logitlab.core.messages import NOTE, message, warn
from logitlab.core.model import RECALIBRATED, Model, Sample, outcome_column, sandwich
from logitlab.core.regression import log_odds
from logitlab.core.table import Table, anonymous, as_labels, as_list, text_of
from logitlab.core.validation.evaluation import Evaluation, require_prevalence


@message("recalibrated", NOTE)
def recalibrated(*, rows: int, intercept: float, slope: float | None, earlier_rows: int) -> str:
    """`slope` is None where it was not fitted."""
    origin = f"{earlier_rows:,} earlier rows" if earlier_rows else "a published equation"
    return (
        f"Recalibrated on {rows:,} further rows: new logit = {intercept:.4f} + {1 if slope is None else slope:.4f} × "
        f"old logit. The predictors' effects come from {origin}."
    )


@message("prevalence", NOTE)
def shifted_to_prevalence(*, before: float, after: float) -> str:
    return (
        f"Its risks were shifted from a sample in which {before:.1%} have the event to a population in which "
        f"{100 * after:.3g}% do."
    )


@message("from-firth", NOTE)
def from_firth() -> str:
    return "Its coefficients come from Firth's method. Their intervals and p-values are with the earlier model."


def recalibrate(
    model: Model,
    table: Table = None,
    slope: bool = False,
    event: Any = None,
    *,
    non_event: Any = None,
    prevalence: float | None = None,
) -> Model:
    """A new model whose logit is a + b * the old logit, fitted to the table. Without `slope`, b is 1.

    With `prevalence`, the rows (the model's own, if there is no table) are a case-control sample of such a population.
    """
    require_prevalence(prevalence)
    if table is None and (prevalence is None or slope):
        raise InputError("Recalibrating needs a table, or for the intercept alone, the real prevalence.")
    if model.method == "firth":
        model = model.with_messages([from_firth()])
    if table is not None:
        event, non_event = (each if each is None else [*map(text_of, as_list(each))] for each in (event, non_event))
        sample = Sample.of(model, table, event, non_event)
        warn(sample.messages)
        model = _fitted_to(model, table, sample, slope, event, non_event)
    return model if prevalence is None else _shifted(model, prevalence)


def _fitted_to(model: Model, table: Table, sample: Sample, slope: bool, event: Any, non_event: Any) -> Model:
    evaluation = Evaluation.of_sample(model, table, sample).with_both_classes()
    a, b = evaluation.calibration_in_the_large, 1.0
    if slope:
        if evaluation.recalibration_intercept is None or evaluation.calibration_slope is None:
            raise InputError("The slope has no finite value in these rows. Recalibrate the intercept alone.")
        a, b = evaluation.recalibration_intercept, evaluation.calibration_slope
    weights = b * model.weights
    weights[0] += a
    after = replace(evaluation, logits=a + b * evaluation.logits)
    outcome = model.outcome
    if event is not None:
        labels = as_labels(outcome_column(model, table), outcome.missing)[sample.rows.eligible]
        outcome = outcome.developed_on(labels, event, non_event)[0]
    note = recalibrated(
        rows=after.rows, intercept=round(a, 6), slope=round(b, 6) if slope else None, earlier_rows=model.rows_used
    )
    earlier = (each for each in model.messages if each.code != "prevalence")
    updated = partial(_covariance, model, sample, after, b, slope)
    return replace(
        _as_recalibrated(model, weights),
        outcome=outcome,
        covariance=None if model.covariance is None else updated(model.covariance),
        pooling=model.pooling and replace(model.pooling, within=updated(model.pooling.within)),
        log_likelihood=-after.rows * after.log_loss,
        flow=after.flow,
        population_prevalence=None,
        messages=(*earlier, *(anonymous(each) for each in sample.messages if each.is_warning), note),
        performance=(),
        about="",
    )


def _shifted(model: Model, prevalence: float) -> Model:
    """Sampling by outcome changes the intercept and nothing else."""
    if model.prevalence is None:
        raise InputError("A published equation does not say what share of its rows had the event. Give it a table.")
    weights = model.weights.copy()
    weights[0] += log_odds(prevalence) - log_odds(model.prevalence)
    note = shifted_to_prevalence(before=round(model.events / model.rows_used, 4), after=prevalence)
    earlier = (each for each in model.messages if each.code != "prevalence")
    return replace(_as_recalibrated(model, weights), population_prevalence=prevalence, messages=(*earlier, note))


def _as_recalibrated(model: Model, weights: Array) -> Model:
    title = model.title and f"{model.title.removesuffix(' (recalibrated)')} (recalibrated)"
    return replace(
        model,
        weights=weights,
        method=RECALIBRATED,
        procedure=None,
        profile=None,
        tuning=None,
        title=title,
    )


def _covariance(model: Model, sample: Sample, after: Evaluation, b: float, slope: bool, old: Array) -> Array:
    """The new rows settle the refitted directions; the old uncertainty remains in all the others."""
    identity, matrix, risks = np.eye(len(model.weights)), sample.matrix(), after.risks
    refitted = np.array([identity[0], model.weights] if slope else [identity[0]]).T
    information = (matrix * (risks * (1 - risks))) @ matrix.T
    new = refitted @ np.linalg.pinv(refitted.T @ information @ refitted) @ refitted.T
    remaining = b * (identity - new @ information)
    if after.clusters is not None and after.clusters.any():
        new = sandwich(new, matrix, risks - after.y, after.clusters)
    covariance = new + remaining @ old @ remaining.T
    return (covariance + covariance.T) / 2
