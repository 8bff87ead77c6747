"""Exact fits beside scikit-learn, statsmodels and glum. Run: python -m benchmarks.fitting"""

import statistics
import warnings
from functools import partial

import numpy as np
import pandas as pd
import statsmodels.api as sm
from glum import GeneralizedLinearRegressor
from scipy.special import expit
from sklearn import linear_model
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.problems import as_table, mixed_columns
from benchmarks.timing import duration, header, peak_bytes, row, seconds
from logitlab.core import LogisticRegression, fit, split, synthetic
from logitlab.core.regression import regress

SHAPES = [(800, 4), (10_000, 10), (100_000, 20), (1_000_000, 4), (1_000_000, 20), (100_000, 200)]
BETWEEN = [(150, 3), (3_000, 8), (30_000, 50), (300_000, 8)]


def scikit(solver):
    return linear_model.LogisticRegression(C=np.inf, solver=solver, tol=1e-8, max_iter=10_000)


def glum():
    """It needs about six steps, but on some data rounding keeps it from the tolerance and it runs on."""
    return GeneralizedLinearRegressor(family="binomial", alpha=0, gradient_tol=1e-8, max_iter=10)


PEERS = {
    "newton-cholesky": lambda X, y: scikit("newton-cholesky").fit(X, y),
    "lbfgs": lambda X, y: make_pipeline(StandardScaler(), scikit("lbfgs")).fit(X, y),
    "statsmodels": lambda X, y: sm.Logit(y, sm.add_constant(X)).fit(disp=0, tol=1e-8),
    "glum": lambda X, y: glum().fit(X, y),
}


def distance_to_optimum(X, y):
    """The exact Newton step from our answer, in standardised coefficients, computed without our code."""
    X = np.asarray(X, dtype=float)
    estimator = LogisticRegression().fit(X, y)
    risks = expit(X @ estimator.coef_[0] + estimator.intercept_[0])
    design = np.c_[np.ones(len(X)), (X - X.mean(axis=0)) / X.std(axis=0)]
    return np.abs(np.linalg.solve((design.T * (risks * (1 - risks))) @ design, design.T @ (y - risks))).max()


def race(label, X, y, without=()):
    ours = seconds(lambda: LogisticRegression().fit(X, y), budget=0.3)
    peers = {
        name: seconds(partial(peer, X, y), budget=0.3, at_least=1)
        for name, peer in PEERS.items()
        if name not in without
    }
    ratio = min(peers.values()) / ours
    times = (duration(peers[name]) if name in peers else "" for name in PEERS)
    row(label, duration(ours), *times, f"{ratio:.1f}×", f"{distance_to_optimum(X, y):.0e}")
    return ratio


def races(title, problems):
    header(title, "Logit Lab", *PEERS, "Against the fastest", "Error")
    ratios = [race(*problem) for problem in problems]
    print(f"\nGeometric mean: {statistics.geometric_mean(ratios):.1f}×")


def shaped(shapes):
    return ((f"{rows:,} × {columns}", *mixed_columns(rows, columns, seed=rows % 97 + 1)) for rows, columns in shapes)


def awkward():
    X, y = mixed_columns(300_000, 20, seed=11)
    yield "Fortran order", np.asfortranarray(X), y
    yield "float32", X.astype(np.float32), y, ("newton-cholesky", "glum")  # they never reach the tolerance
    yield "DataFrame", pd.DataFrame(X).add_prefix("x"), y
    yield "Sorted by outcome", X[np.argsort(y)], np.sort(y)
    yield "0.1% events", *mixed_columns(300_000, 20, seed=11, intercept=-7.8)
    X[:, 1] = np.arange(len(X)) % 25_000 == 7
    yield "A level of 12 rows", X, y


def tables():
    header("Call", "Rows × columns", "Logit Lab", "Peer", "Ratio")
    for shape in [(800, 4), (100_000, 20), (1_000_000, 4)]:
        table_calls(*mixed_columns(*shape, seed=12))


def table_calls(X, y):
    table = pd.DataFrame(as_table(X, y))
    predictors, matrix, events = list(table)[:-1], sm.add_constant(X), y == 1
    ours, theirs = LogisticRegression().fit(X, y), PEERS["newton-cholesky"](X, y)
    calls = {
        "`fit` with standard errors, against statsmodels on a ready matrix": (
            lambda: fit(table, "y", predictors).coefficients(),
            lambda: sm.Logit(y, matrix).fit(disp=0).bse,
        ),
        "`fit` with standard errors, against statsmodels' formula interface": (
            lambda: fit(table, "y", predictors).coefficients(),
            lambda: sm.Logit.from_formula(f"y ~ {' + '.join(predictors)}", table).fit(disp=0).bse,
        ),
        "`regress` with standard errors, against statsmodels on a ready matrix": (
            lambda: regress(X, events),
            lambda: sm.Logit(y, matrix).fit(disp=0).bse,
        ),
        "`predict_proba`, against scikit-learn": (
            lambda: ours.predict_proba(X),
            lambda: theirs.predict_proba(X),
        ),
    }
    for name, pair in calls.items():
        mine, peer = (seconds(work, budget=0.3, at_least=1) for work in pair)
        row(name, f"{len(X):,} × {X.shape[1]}", duration(mine), duration(peer), f"{peer / mine:.1f}×")


def scaling():
    X, y = mixed_columns(10_000_000, 20, seed=13)
    first = X[:1_000_000], y[:1_000_000]
    small, large = (
        seconds(lambda: LogisticRegression().fit(*first)),
        seconds(lambda: LogisticRegression().fit(X, y)),
    )
    share = peak_bytes(lambda: LogisticRegression().fit(*first)) / first[0].nbytes
    print(f"\nExtra memory at 1,000,000 × 20: {share:.2f} of X")
    X, y = mixed_columns(1_000_000, 5, seed=13)
    table = as_table(X, y)
    peak = peak_bytes(lambda: fit(table, "y", list(table)[:-1]))
    print(f"Peak memory of the table-level `fit` at 1,000,000 × 5: {peak / 1e6:.0f} MB, {peak / X.nbytes:.1f} of X")
    print(f"10,000,000 × 20: {duration(large)}, {large / small:.1f} times the time of 1,000,000 × 20")


def plain_descent(X, y):
    X, weights, bias, history = (X - X.mean(axis=0)) / X.std(axis=0), np.zeros(X.shape[1]), 0.0, []
    for _ in range(10_000):
        risks = 1 / (1 + np.exp(-(X @ weights + bias)))
        history.append(-np.mean(y * np.log(risks) + (1 - y) * np.log(1 - risks)))
        weights, bias = weights - 0.1 * X.T @ (risks - y) / len(y), bias - 0.1 * np.mean(risks - y)


def descent():
    *columns, y = split(synthetic.tutorial(), 0.2)[0].values()
    X = np.column_stack(columns)
    ours = seconds(lambda: LogisticRegression(solver="batch", max_iter=10_000, tol=0).fit(X, y))
    plain = seconds(lambda: plain_descent(X, y))
    print(f"The tutorial's 10,000 steps: {duration(ours)}; a plain loop: {duration(plain)}; {plain / ours:.1f}×")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    races("Rows × columns", shaped(SHAPES))
    races("Rows × columns", shaped(BETWEEN))
    races("300,000 × 20", awkward())
    tables()
    scaling()
    descent()
