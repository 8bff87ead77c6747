"""Repeating a whole procedure on samples of its rows: imputation, tuning and selection are all done again."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.errors import InputError
from logitlab.core.model import Development, Estimates, Model, Progress, completed, estimate, weighted_sum
from logitlab.core.ranking import Ranking
from logitlab.core.regression import Settings, cross_entropy, regress, sigmoid
from logitlab.core.validation.batched import Resampled
from logitlab.core.validation.evaluation import Evaluation


@dataclass(eq=False)
class Repeater:
    """Rows are judged on values imputed without any outcome, so that a row's own can never inform its risk."""

    model: Model
    development: Development
    random: np.random.Generator
    fits: int = 0
    chosen: Counter[str] = field(default_factory=Counter)

    @classmethod
    def of(cls, model: Model, development: Development, seed: int) -> "Repeater":
        """Any solver that converges reaches the same optimum, so Newton's method stands in for it."""
        used = development.procedure.settings
        settings = Settings(
            l2=used.l2, firth=model.method == "firth" and not model.candidates, standardize=used.standardize
        )
        development = replace(development, procedure=replace(development.procedure, settings=settings))
        return cls(model, development, np.random.default_rng(seed))

    def __post_init__(self) -> None:
        design, rows = self.development.design, len(self.development.y)
        copies = completed(self.development, self.random, with_outcome=False)
        # A logit is linear in the matrix, so the mean matrix gives each row's mean logit over the imputations.
        self.matrix = design.matrix(copies[0].values, rows)
        for copy in copies[1:]:
            self.matrix += design.matrix(copy.values, rows)
        self.matrix /= len(copies)

    def fit(self, rows: Array) -> Estimates | None:
        """None if these rows cannot be fitted."""
        part = self.development.take(rows)
        if part.y.all() or not part.y.any():
            return None
        try:
            estimates = estimate(part, self.random, with_errors=False)
        except InputError:
            return None
        if estimates.converged:
            self.fits += 1
            self.chosen.update(estimates.design.columns.keys())
        return estimates if estimates.converged else None

    def widened(self, fit: Estimates | Model) -> Array:
        """Its weights for the matrix of every candidate."""
        weights, columns = np.zeros(len(self.matrix)), self.development.design.columns
        weights[[0, *(column for label in fit.design.columns for column in columns[label])]] = fit.weights
        return weights

    def logits(self, fit: Estimates | Model, rows: Array | slice = slice(None)) -> Array:
        return weighted_sum(self.widened(fit), self.matrix[:, rows])

    def evaluation(self, logits: Array, folds: Array | None = None) -> Evaluation:
        cohort = self.development.cohort
        return Evaluation(
            logits, cohort.y, cohort.rows.used, cohort.flow, model=self.model, clusters=cohort.clusters, folds=folds
        )

    @property
    def selection(self) -> dict[str, float]:
        """The share of the fits so far that chose each candidate. Empty unless the procedure selects."""
        labels = self.development.design.columns if self.model.candidates else ()
        return {label: self.chosen[label] / max(self.fits, 1) for label in labels}

    def out_of_fold(self, folds: Array, progress: Progress | None = None) -> Array:
        """Each row's logit from a fit that left its fold out."""
        logits, numbers = np.empty(len(folds)), np.unique(folds)
        for done, fold in enumerate(numbers, 1):
            is_held = folds == fold
            if (fit := self.fit(np.flatnonzero(~is_held))) is None:
                raise InputError("A fold could not be fitted: there are too few events for cross-validation.")
            logits[is_held] = self.logits(fit, is_held)
            if progress:
                progress(done / len(numbers))
        return logits

    def resampled(self, resamples: int, progress: Progress | None = None) -> Resampled:
        y, weights, figures, separated = self.development.y, [], [], 0
        for done, rows in enumerate(self._draws(resamples), 1):
            if fit := self.fit(rows):
                logits = self.logits(fit)
                weights.append(self.widened(fit))
                figures.append([_figures(logits[rows], y[rows]), _figures(logits, y)])
                separated += fit.is_separated
            if progress:
                progress(done / resamples)
        own, original = np.array(figures).reshape(-1, 2, 4).transpose(1, 2, 0)
        return Resampled(np.array(weights), own, original, separated, resamples - len(weights))

    def _draws(self, resamples: int) -> Iterator[Array]:
        """Rows drawn with replacement, or whole clusters."""
        rows, clusters = len(self.development.y), self.development.patients
        for _ in range(resamples):
            if clusters is None:
                yield self.random.integers(rows, size=rows)
            else:
                count = int(clusters.max()) + 1
                times = np.bincount(self.random.integers(count, size=count), minlength=count)
                yield np.repeat(np.arange(rows), times[clusters])


def _figures(logits: Array, y: Array) -> list[float]:
    """The four of `Resampled`."""
    line = regress(logits[:, None], y, covariance=False)
    slope = np.nan if line.separated or line.dropped or not line.converged else line.weights[1]
    return [
        Ranking.of(logits, y).auc.value,
        slope,
        float(np.square(sigmoid(logits) - y).mean()),
        cross_entropy(logits, y),
    ]
