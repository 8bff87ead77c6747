"""Tuned penalties, imputation and their bootstrap, beside R's glmnet and mice. Run: python -m benchmarks.modelling

Our times are of `fit` and `bootstrap` on a table, checks included. R's leave out its start and reading the file.
"""

import shutil
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.problems import as_table, mixed_columns
from benchmarks.timing import duration, header, row, seconds
from logitlab.core import FitWarning, bootstrap, fit

MIXINGS = {"lasso": 1, "elastic-net": 0.5, "ridge": 0}
MISSING = 0.15
# R's time is in proportion to the imputations and to the resamples, so it runs this few and is scaled up.
R_IMPUTATIONS = 4
R_RESAMPLES = 3


def has_r():
    check = ["Rscript", "-e", "library(glmnet); library(mice)"]
    return shutil.which("Rscript") and subprocess.run(check, capture_output=True).returncode == 0


def in_r(work, table, *arguments):
    """The vectors that modelling.R prints. An argument may be a vector too."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        table.to_csv(path, index=False)
        words = [",".join(map(str, np.atleast_1d(argument))) for argument in arguments]
        command = ["Rscript", Path(__file__).with_suffix(".R"), work, path, *words]
        output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return [np.array(line.split(), dtype=float) for line in output.splitlines()]


def cohort(rows, columns, intercept=-1.0, missing=0.0):
    X, y = mixed_columns(rows, columns, seed=31, intercept=intercept)
    X[np.random.default_rng(32).random(X.shape) < missing] = np.nan
    return pd.DataFrame(as_table(X, y))


def one_factor(rows, columns, correlation):
    """Every pair of columns has the same correlation, and eight of them matter."""
    random = np.random.default_rng(33)
    X = np.sqrt(1 - correlation) * random.normal(size=(rows, columns))
    X += np.sqrt(correlation) * random.normal(size=(rows, 1))
    logits = X[:, :8] @ [0.8, -0.7, 0.6, -0.5, 0.4, 0.3, -0.2, 0.2] - 1
    return pd.DataFrame(as_table(X, (logits + random.logistic(size=rows) > 0).astype(int)))


def fitted(table, **options):
    return fit(table, outcome="y", predictors=list(table)[:-1], **options)


def shape(table):
    return f"{len(table):,} × {table.shape[1] - 1}"


def report(label, ours, theirs, *more):
    row(label, duration(ours), duration(theirs), f"{theirs / ours:.1f}×", *more)


def tuning(table, note="", penalty="lasso"):
    """An error is the largest in the cross-validated deviance, against glmnet at a threshold 10,000 times tighter."""
    options = {"penalty": penalty, "folds": np.arange(len(table)) % 10}
    curve = fitted(table, **options).tuning
    ours = seconds(lambda: fitted(table, **options), budget=0.7)
    (theirs,), their_deviance, exact = in_r("tuning", table, MIXINGS[penalty], curve.strengths)
    errors = [np.abs(deviance[: len(exact)] - exact).max() for deviance in (curve.deviance, their_deviance)]
    report(f"{penalty}, {shape(table)}{note}", ours, theirs, *(f"{error:.0e}" for error in errors))


def imputation(table, imputations=20):
    ours = seconds(lambda: fitted(table, imputations=imputations), budget=0.7)
    [(theirs,)] = in_r("imputation", table, R_IMPUTATIONS)
    label = f"{imputations} imputations and their fits, {shape(table)} (R: {R_IMPUTATIONS}, scaled)"
    report(label, ours, theirs * imputations / R_IMPUTATIONS)


def validation(table, imputations=5, resamples=200):
    model = fitted(table, penalty="lasso", imputations=imputations)
    start = time.perf_counter()
    bootstrap(model, table, resamples=resamples)
    ours = time.perf_counter() - start
    [(theirs,)] = in_r("bootstrap", table, imputations, R_RESAMPLES)
    label = f"{resamples} bootstraps of {imputations} imputations and a tuned lasso, {shape(table)}"
    report(f"{label} (R: {R_RESAMPLES}, scaled)", ours, theirs * resamples / R_RESAMPLES)


if __name__ == "__main__":
    if not has_r():
        print("Skipped: this needs R with glmnet and mice (Debian's r-cran-glmnet and r-cran-mice).")
        sys.exit()
    warnings.simplefilter("ignore", FitWarning)
    header("Ten-fold tuning", "Logit Lab", "`cv.glmnet`", "Ratio", "Our error", "Its error")
    for size in [(400, 20), (2_000, 40), (20_000, 30), (5_000, 200), (300, 450)]:
        tuning(cohort(*size))
    tuning(one_factor(300, 450, 0), ", independent columns")
    tuning(one_factor(300, 450, 0.5), ", all correlated 0.5")
    tuning(one_factor(2_000, 40, 0.8), ", all correlated 0.8")
    tuning(cohort(2_000, 40, intercept=-4.5), ", a rare outcome")
    tuning(cohort(2_000, 40), penalty="elastic-net")
    tuning(cohort(2_000, 40), penalty="ridge")
    header(f"With {MISSING:.0%} of each column missing", "Logit Lab", "mice and glmnet", "Ratio")
    imputation(cohort(1_000, 10, missing=MISSING))
    imputation(cohort(5_000, 20, missing=MISSING))
    validation(cohort(1_000, 20, missing=MISSING))
