"""Our fit beside scikit-learn's, on the same rows, measured as it runs."""

import time
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from logitlab.core import InputError
from logitlab.core.arrays import Array
from logitlab.core.model.sample import Sample
from logitlab.core.regression import Scaling, Settings, regress
from logitlab.core.validation.evaluation import Evaluation
from logitlab.report.study import TEST, TRAINING, Study

TIGHT = 1e-10


class Fit(NamedTuple):
    name: str
    weights: Array  # bias first
    iterations: int
    seconds: float
    result: Evaluation


class Pair(NamedTuple):
    ours: Fit
    theirs: Fit
    weight_gap: float
    risk_gap: float


class Comparison(NamedTuple):
    rows: str
    is_standardized: bool
    same_objective: Pair
    defaults: Pair


def compare(study: Study) -> Comparison:
    from sklearn.linear_model import LogisticRegression  # over a second to import, so only for this page

    model, sample = study.model, Sample.of(study.model, study.training)
    rows, judged = (TEST, Sample.of(model, study.test, study.event)) if study.on_test else (TRAINING, sample)
    assert model.procedure
    l2 = model.procedure.settings.l2
    slopes = np.array(model.kept[1:], dtype=int) - 1
    if not slopes.size:
        raise InputError("No predictor varies in these rows, so there is nothing to compare.")
    # Without a penalty the scale changes nothing, and standardising is kinder to scikit-learn's solver.
    is_standardized = model.procedure.settings.standardize or not l2
    scaling = (
        Scaling.of(sample.matrix()[1:].T)
        if is_standardized
        else Scaling(-model.design.center, np.ones(len(model.design.center)))
    )
    X, X_judged = (
        np.ascontiguousarray(((each.matrix()[1:].T - scaling.center) * scaling.factor)[:, slopes])
        for each in (sample, judged)
    )

    def measured(name: str, run: Callable[[], tuple[Array, int]]) -> Fit:
        (weights, iterations), seconds = _timed(run)
        return Fit(
            name,
            weights,
            iterations,
            seconds,
            Evaluation(weights[0] + X_judged @ weights[1:], judged.y, judged.rows.used, judged.rows.flow, False),
        )

    def ours(l2: float) -> tuple[Array, int]:
        fitted = regress(X, sample.y, Settings(l2=l2, standardize=False, tol=TIGHT), covariance=False)
        return fitted.weights, fitted.iterations

    def theirs(**arguments: Any) -> tuple[Array, int]:
        with warnings.catch_warnings(action="ignore"):
            fitted = LogisticRegression(**arguments).fit(X, sample.y)
        return np.r_[fitted.intercept_, fitted.coef_[0]], int(fitted.n_iter_[0])

    C = 1 / l2 if l2 else np.inf
    same = _pair(
        measured(f"Logit Lab, l2 = {l2:g}", lambda: ours(l2)),
        measured(f"scikit-learn, C = {C:g}", lambda: theirs(C=C, solver="newton-cholesky", tol=TIGHT)),
    )
    defaults = _pair(measured("Logit Lab, l2 = 1", lambda: ours(1.0)), measured("scikit-learn's default", theirs))
    return Comparison(rows, is_standardized, same, defaults)


def _pair(ours: Fit, theirs: Fit) -> Pair:
    return Pair(
        ours,
        theirs,
        float(np.abs(ours.weights - theirs.weights).max()),
        float(np.abs(ours.result.risks - theirs.result.risks).max()),
    )


def _timed(run: Callable[[], tuple[Array, int]]) -> tuple[tuple[Array, int], float]:
    """The best of a few runs where they are quick, since a first call pays for warming up."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 0.1:
        start = time.perf_counter()
        outcome = run()
        times.append(time.perf_counter() - start)
    return outcome, min(times)
