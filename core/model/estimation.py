"""From development rows to weights: impute, shrink or select, fit, and pool. Validation repeats exactly this."""

from dataclasses import dataclass, replace

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.errors import InputError
from logitlab.core.messages import NOTE, Message, message
from logitlab.core.model.design import Design
from logitlab.core.model.development import Development
from logitlab.core.model.imputation import Progress, completed
from logitlab.core.model.pooling import Pooling, pool
from logitlab.core.model.procedure import PENALTIES
from logitlab.core.model.sandwich import sandwich
from logitlab.core.regression import Regression, Tuning, Watcher, cross_entropy, penalised_fit, regress, sigmoid
from logitlab.core.table import fold_numbers
from logitlab.core.wording import plural

FEW_CLUSTERS = 20


@message("few-clusters")
def few_clusters(*, clusters: int) -> str:
    return f"There are only {plural(clusters, 'cluster')}, so the clustered errors may be too small."


@message("cluster-in-model")
def cluster_in_model(*, column: str) -> str:
    return (
        f"“{column}” names the clusters and has a coefficient for each, so the errors of those coefficients and of "
        "the intercept are far too small, as are the intervals of risks. Remove it from the predictors."
    )


@message("separated-clusters")
def separated_clusters() -> str:
    return "Firth's intervals treat rows as separate patients, so with clusters no intervals or p-values are given."


@message("shrunken", NOTE)
def shrunken() -> str:
    return "The penalty shrinks the coefficients on purpose, so ordinary intervals and p-values do not apply."


@message("after-selection")
def after_selection() -> str:
    return "These predictors were chosen on the same rows, so their p-values and intervals are optimistic."


@message("nothing-selected")
def nothing_selected() -> str:
    return "At this strength the penalty keeps no predictor, so everyone gets the average risk."


@message("penalty-not-converged")
def penalty_not_converged() -> str:
    return "The penalised fit did not converge. Use a greater strength."


@dataclass(frozen=True, eq=False)
class Estimates:
    design: Design  # without the candidates that were left out
    weights: Array
    method: str
    converged: bool
    iterations: int = 0
    is_separated: bool = False
    covariance: Array | None = None
    dropped: tuple[int, ...] = ()
    log_likelihood: float = 0.0  # the mean over imputations
    pooling: Pooling | None = None
    tuning: Tuning | None = None
    strength: float | None = None
    messages: tuple[Message, ...] = ()


def estimate(
    development: Development,
    random: np.random.Generator,
    with_errors: bool = True,
    watch: Watcher | None = None,
    progress: Progress | None = None,
) -> Estimates:
    procedure = development.procedure
    imputing = 0.5 * bool(procedure.imputations) + 0.5 * (not procedure.penalty)
    copies = completed(development, random, progress=progress and (lambda share: progress(imputing * share)))
    if not procedure.penalty:
        return ordinary_fit(copies, development.design, with_errors, watch)
    shrunk = _penalised(copies, random, progress and (lambda share: progress(imputing + (1 - imputing) * share)))
    if not procedure.refit:
        return shrunk
    refitted = ordinary_fit(copies, shrunk.design, with_errors, watch)
    about = after_selection() if shrunk.design.terms else nothing_selected()
    return replace(refitted, tuning=shrunk.tuning, strength=shrunk.strength, messages=(*refitted.messages, about))


def ordinary_fit(
    copies: list[Development], design: Design, with_errors: bool = True, watch: Watcher | None = None
) -> Estimates:
    """Of one design to each completed copy of the rows, pooled."""
    first = copies[0]
    settings, names = first.procedure.settings, design.names[1:]
    fits = [
        regress(each.X(design), each.y, settings, names, watch=watch if each is first else None, covariance=with_errors)
        for each in copies
    ]
    found = Estimates(
        design,
        fits[0].weights,
        method="firth" if any(each.is_firth for each in fits) else "l2" if settings.l2 else "likelihood",
        converged=all(each.converged for each in fits),
        iterations=max(each.iterations for each in fits),
        is_separated=any(each.separated for each in fits),
        covariance=fits[0].covariance,
        dropped=tuple(index for index in fits[0].dropped if all(index in each.dropped for each in fits)),
        log_likelihood=sum(each.log_likelihood for each in fits) / len(fits),
        messages=tuple({(each.code, str(each.arguments)): each for fit in fits for each in fit.messages}.values()),
    )
    if len(fits) > 1:
        return _pooled(found, fits, len(first.y))
    return _clustered(found, first) if first.procedure.cluster and found.covariance is not None else found


def _pooled(found: Estimates, fits: list[Regression], rows: int) -> Estimates:
    weights = np.array([each.weights for each in fits])
    if any(each.covariance is None or each.dropped != found.dropped for each in fits):
        return replace(found, weights=weights.mean(axis=0), covariance=None)
    complete_df = rows - weights.shape[1] + len(found.dropped)
    mean, total, pooling = pool(weights, np.array([each.covariance for each in fits]), complete_df)
    return replace(found, weights=mean, covariance=total, pooling=pooling)


def _clustered(found: Estimates, development: Development) -> Estimates:
    assert development.patients is not None and found.covariance is not None
    if found.method == "firth":
        return replace(found, covariance=None, messages=(*found.messages, separated_clusters()))
    clusters = int(development.patients.max()) + 1
    if clusters < 2:
        raise InputError(f"“{development.procedure.cluster}” has one value in the rows used, so it makes no clusters.")
    matrix = found.design.matrix(development.values, len(development.y))
    residuals = sigmoid(found.weights @ matrix) - development.y
    covariance = sandwich(found.covariance, matrix, residuals, development.patients)
    caution = [few_clusters(clusters=clusters)] if clusters < FEW_CLUSTERS else []
    discrete = (each.name for each in found.design.predictors if each.is_discrete)
    caution += [cluster_in_model(column=name) for name in discrete if name == development.procedure.cluster]
    return replace(found, covariance=covariance, messages=(*found.messages, *caution))


def _penalised(copies: list[Development], random: np.random.Generator, progress: Progress | None) -> Estimates:
    """Imputations are stacked into one problem, with all of a patient's copies in one fold."""
    first = copies[0]
    procedure, candidates = first.procedure, first.design
    assert procedure.penalty is not None
    X = np.concatenate([each.X(candidates) for each in copies]) if len(copies) > 1 else first.X(candidates)
    groups = np.repeat(np.arange(len(candidates.terms)), [len(each) for each in candidates.columns.values()])
    folds = np.tile(_folds(first, random), len(copies)) if isinstance(procedure.strength, str) else None
    y, mixing = np.tile(first.y, len(copies)), PENALTIES[procedure.penalty]
    fit = penalised_fit(X, y, groups, mixing, procedure.strength, folds, len(first.y), progress)

    chosen = [label for label, columns in candidates.columns.items() if fit.weights[columns].any()]
    design = candidates.keeping(chosen) if procedure.selects else candidates
    weights = fit.weights[[0, *(column for label in design.columns for column in candidates.columns[label])]]
    messages = [shrunken() if chosen else nothing_selected(), *[penalty_not_converged()] * (not fit.converged)]
    return Estimates(
        design,
        weights,
        procedure.penalty,
        fit.converged,
        log_likelihood=-len(first.y) * cross_entropy(fit.weights[0] + X @ fit.weights[1:], y),
        tuning=fit.tuning,
        strength=fit.strength,
        messages=tuple(messages),
    )


def _folds(development: Development, random: np.random.Generator) -> Array:
    folds, y, patients = development.procedure.folds, development.y, development.patients
    if isinstance(folds, int):
        return fold_numbers(y, folds, random, patients)
    if len(folds) != len(y) or len(set(folds)) < 2:
        raise InputError(f"folds needs a label for each of the {len(y):,} rows used, and two or more different ones.")
    numbers = np.unique(folds, return_inverse=True)[1]
    if patients is not None and len(np.unique(patients * len(y) + numbers)) > len(np.unique(patients)):
        raise InputError("These folds divide a cluster, whose rows must stay together.")
    return numbers
