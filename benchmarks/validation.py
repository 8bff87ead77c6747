"""Resampling, intervals and scoring, beside the usual libraries. Run: python -m benchmarks.validation"""

import warnings

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy.optimize import newton
from scipy.special import expit
from sklearn import linear_model, metrics
from sklearn.preprocessing import scale

from benchmarks.problems import as_table, mixed_columns
from benchmarks.timing import duration, header, peak_bytes, row, seconds
from logitlab.core import bootstrap, evaluate, fit, profile_intervals, synthetic


def scikit_fit(X, y):
    return linear_model.LogisticRegression(C=np.inf, solver="newton-cholesky").fit(X, y)


def scikit_loop(X, y, resamples):
    """The optimism in AUC, calibration slope and Brier score. The slope on a resample's own rows is 1."""
    X, random, optimism = scale(X), np.random.default_rng(0), []
    for _ in range(resamples):
        drawn = random.integers(len(y), size=len(y))
        logits = scikit_fit(X[drawn], y[drawn]).decision_function(X)
        risks = expit(logits)
        optimism.append(
            [
                metrics.roc_auc_score(y[drawn], risks[drawn]) - metrics.roc_auc_score(y, risks),
                1 - scikit_fit(logits[:, None], y).coef_[0, 0],
                metrics.brier_score_loss(y[drawn], risks[drawn]) - metrics.brier_score_loss(y, risks),
            ]
        )
    return np.mean(optimism, axis=0)


def fitted(X, y):
    table = pd.DataFrame(as_table(X, y))
    return fit(table, "y", list(table)[:-1]), table


def compare(label, ours, theirs, peer_share=1.0):
    """A slow peer may be given a share of the work, and its time is scaled up."""
    mine, peer = seconds(ours, at_least=1), seconds(theirs, at_least=1) / peer_share
    row(label, duration(mine), duration(peer), f"{peer / mine:.1f}×", f"{peak_bytes(ours) / 1e6:.0f} MB")


def bootstraps(rows, columns, resamples):
    X, y = mixed_columns(rows, columns, seed=21)
    model, table = fitted(X, y)
    label = f"`bootstrap`, {resamples} resamples of {rows:,} × {columns}, against a scikit-learn loop"
    compare(
        label, lambda: bootstrap(model, table, resamples), lambda: scikit_loop(X, y, resamples // 2), peer_share=0.5
    )


def statsmodels_limits(X, y, terms):
    """Each limit by the secant method from Wald's, refitting from the optimum with that term as an offset."""
    design = sm.add_constant(scale(X))
    best = sm.Logit(y, design).fit(disp=0)

    def excess(value, term):
        model = sm.Logit(y, np.delete(design, term, axis=1), offset=value * design[:, term], check_rank=False)
        return best.llf - model.fit(np.delete(best.params, term), disp=0).llf - 1.9207

    for term in terms:
        for wald in best.conf_int()[term]:
            newton(excess, wald, args=(term,), x1=wald + 0.01 * best.bse[term], tol=1e-5)


def profiles(rows, columns, timed_terms):
    X, y = mixed_columns(rows, columns, seed=23)
    model, table = fitted(X, y)
    compare(
        f"`profile_intervals`, {rows:,} × {columns}, against refits by statsmodels (timed on {timed_terms} terms)",
        lambda: profile_intervals(model, table),
        lambda: statsmodels_limits(X, y, range(timed_terms)),
        peer_share=timed_terms / (columns + 1),
    )


def firth(rows, columns):
    X, y = mixed_columns(rows, columns, seed=24)
    X[:, 1] = np.isin(np.arange(rows), np.flatnonzero(y)[:5])
    elapsed = seconds(lambda: fitted(X, y), at_least=1)
    has_intervals = fitted(X, y)[0].profile is not None
    kind = (
        " with Firth's profile intervals" if has_intervals else ", too large for its intervals to be worked out unasked"
    )
    print(f"A separated fit{kind}, {rows:,} × {columns}: {duration(elapsed)}")


def bootstrap_memory(rows, columns):
    model, table = fitted(*mixed_columns(rows, columns, seed=25))
    of_fit = peak_bytes(lambda: fit(table, "y", list(table)[:-1]))
    peak = peak_bytes(lambda: bootstrap(model, table, 20))
    print(f"`bootstrap`, {rows:,} × {columns}: {peak / 1e6:.0f} MB, {peak / of_fit:.2f} times the fit's memory")


def evaluation(rows):
    X, y = mixed_columns(rows, 4, seed=22)
    (model, table), peer = fitted(X, y), scikit_fit(X, y)

    def ours():
        result = evaluate(model, table)
        curves = result.ranking.roc(), result.decisions.precision_recall()
        return (
            curves,
            result.auc_ci,
            result.brier,
            result.log_loss,
            result.calibration_slope,
            result.confusion(),
        )

    def theirs():
        logits = peer.decision_function(X)
        risks = expit(logits)
        calls = (
            metrics.roc_curve,
            metrics.precision_recall_curve,
            metrics.roc_auc_score,
            metrics.brier_score_loss,
            metrics.log_loss,
        )
        return (
            [call(y, risks) for call in calls],
            scikit_fit(logits[:, None], y),
            metrics.confusion_matrix(y, risks >= 0.5),
        )

    compare(f"`evaluate`, {rows:,} rows, against scikit-learn's metrics", ours, theirs)


def scoring(rows):
    people = pd.DataFrame(synthetic.realistic(rows))
    training = people[:5000]
    model = fit(training, "diabetes", ["age", "sex", "bmi", "glucose"])
    peer = sm.GLM.from_formula("diabetes ~ age + sex + bmi + glucose", training, family=sm.families.Binomial()).fit()
    label = f"`predict` with intervals, {rows:,} patients, against statsmodels' `get_prediction`"
    compare(f"{label}: sex as text", lambda: model.predict(people), lambda: peer.get_prediction(people).conf_int())
    coded = people.assign(sex=(people["sex"] == "Male") * 1.0).astype(float)
    numeric = fit(coded[:5000], "diabetes", ["age", "sex", "bmi", "glucose"])
    matrix = np.column_stack([np.ones(rows), coded[["sex", "age", "bmi", "glucose"]]])
    compare(
        f"{label}: all numbers, the peer given a ready matrix",
        lambda: numeric.predict(coded),
        lambda: peer.get_prediction(matrix, transform=False).conf_int(),
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    header("Work", "Logit Lab", "Peer", "Ratio", "Our peak memory")
    for shape in [(768, 8, 500), (6_000, 10, 500), (2_000, 30, 500), (200_000, 6, 20)]:
        bootstraps(*shape)
    for shape in [(800, 4, 5), (5_000, 200, 8), (10_000, 500, 2)]:
        profiles(*shape)
    for size in (2_000, 1_000_000):
        evaluation(size)
    scoring(1_000_000)
    print()
    for shape in [(800, 4), (5_000, 50), (5_000, 200)]:
        firth(*shape)
    for shape in [(300_000, 100), (1_000_000, 5)]:
        bootstrap_memory(*shape)
