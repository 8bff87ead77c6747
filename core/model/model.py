"""A fitted model: the one thing that is scored, evaluated, saved and linked. It holds no rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from logitlab.core.arrays import Array, row_blocks
from logitlab.core.distributions import Z95, ChiSquare, two_sided_p
from logitlab.core.model.predictors import Category, Predictor
from logitlab.core.model.screening import Remark, per_row, screen
from logitlab.core.regression.logistic import null_loss, sigmoid
from logitlab.core.table.cohort import Flow
from logitlab.core.table.columns import Table, pick_columns
from logitlab.core.table.filters import Filter
from logitlab.core.table.outcome import Outcome

# Each way of estimating, as it reads after "Fitted by".
METHODS = {
    "likelihood": "maximum likelihood",
    "firth": "Firth's penalised likelihood",
    "l2": "likelihood with an L2 penalty",
    "recalibrated": "recalibrating an earlier model",
}

# A value for each predictor, by name: a number, or one of the category's levels.
Patient = Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Scores:
    """One entry a row. A row that cannot be scored has NaN, and its reason in `problem`."""

    logit: Array
    logit_se: Array
    risk: Array
    lower: Array
    upper: Array
    problems: Sequence[Remark] = ()
    cautions: Sequence[Remark] = ()

    @cached_property
    def problem(self) -> Array:
        return per_row(list(self.problems), len(self.risk))

    @cached_property
    def caution(self) -> Array:
        """Says where a scored row lies outside the range that the model has seen."""
        return per_row(list(self.cautions), len(self.risk))


@dataclass(frozen=True, eq=False)
class Model:
    """logit = weights[0] + sum of weights[j] * (term j - the typical person's term j).

    Measuring from the typical person keeps every digit when a predictor lies far from zero.
    """

    outcome: Outcome
    predictors: tuple[Predictor, ...]
    weights: Array
    covariance: Array | None  # of the weights; None when no interval would be valid
    dropped: tuple[int, ...]  # places in `weights` of redundant terms, which are held at zero
    method: str
    solver: str
    l2: float
    standardize: bool
    converged: bool
    iterations: int
    log_likelihood: float
    flow: Flow
    filters: tuple[Filter, ...] = ()
    notes: tuple[str, ...] = ()
    title: str = ""
    about: str = ""

    def __post_init__(self) -> None:
        for array in (self.weights, self.covariance):
            if array is not None:
                array.flags.writeable = False

    @property
    def rows_used(self) -> int:
        return self.flow.used

    @property
    def prevalence(self) -> float:
        return self.flow.events / self.flow.used

    @cached_property
    def terms(self) -> list[str]:
        return ["intercept", *(term for predictor in self.predictors for term in predictor.terms)]

    @cached_property
    def kept(self) -> list[int]:
        return [place for place in range(len(self.weights)) if place not in self.dropped]

    def places(self) -> Iterator[tuple[Predictor, range]]:
        """Each predictor, with where its terms are in `weights`."""
        start = 1
        for predictor in self.predictors:
            yield predictor, range(start, start := start + len(predictor.terms))

    @property
    def typical(self) -> dict[str, Any]:
        return {predictor.name: predictor.typical for predictor in self.predictors}

    @cached_property
    def center(self) -> Array:
        return typical_terms(self.predictors)

    @property
    def null_log_likelihood(self) -> float:
        return -self.rows_used * null_loss(self.prevalence)

    @property
    def aic(self) -> float | None:
        return 2 * len(self.kept) - 2 * self.log_likelihood if self.has_tests else None

    @property
    def lr_test(self) -> ChiSquare | None:
        """Against a model with no predictors."""
        chi2 = 2 * (self.log_likelihood - self.null_log_likelihood)
        return ChiSquare.test(chi2, len(self.kept) - 1) if self.has_tests else None

    @property
    def has_tests(self) -> bool:
        return self.covariance is not None and self.method != "recalibrated"

    def in_natural_units(self) -> Array:
        """The matrix that turns `weights` into the usual coefficients, whose intercept is at zero."""
        matrix = np.eye(len(self.weights))
        matrix[0, 1:] = -self.center
        return matrix

    def coefficients(self) -> dict[str, Array]:
        """On the log-odds scale, with Wald intervals. Without a valid covariance only the estimates are numbers."""
        contrasts = self.in_natural_units()[self.kept]
        estimate, se = contrasts @ self.weights, self.standard_errors(contrasts.T)
        with np.errstate(over="ignore", divide="ignore", invalid="ignore"):
            return {
                "term": np.array([self.terms[place] for place in self.kept]),
                "estimate": estimate,
                "se": se,
                "p": np.array([two_sided_p(z) for z in estimate / se]),
                "lower": estimate - Z95 * se,
                "upper": estimate + Z95 * se,
                "odds_ratio": np.exp(estimate),
            }

    def standard_errors(self, contrasts: Array) -> Array:
        """Of weights . c for each column c."""
        if self.covariance is None:
            return np.full(contrasts.shape[1], np.nan)
        return np.sqrt(np.maximum(np.einsum("ij,ij->j", self.covariance @ contrasts, contrasts), 0.0))

    def predict(self, table: Table) -> Scores:
        """Risks with 95% intervals. Columns and levels are matched whatever their case or padding."""
        columns = pick_columns(table, [predictor.name for predictor in self.predictors])
        screened = [screen(*pair) for pair in zip(self.predictors, columns, strict=True)]
        problems = [remark for column in screened for remark in column.problems]
        results = self._score([column.values for column in screened])
        for remark in problems:
            results[:, remark.rows] = np.nan
        return Scores(*results, problems=problems, cautions=[each for column in screened for each in column.cautions])  # type: ignore[misc]

    def suppose(self, patient: Patient) -> Scores:
        """Score made-up values as they are, unscreened. Any of them may be an array."""
        return Scores(*self._score(coded(self.predictors, patient)))

    def design(self, values: list[Array]) -> Array:
        """(terms, rows) such that logits = weights @ design."""
        return design(self.predictors, values, self.center)

    def logits(self, values: list[Array]) -> Array:
        blocks = row_blocks(len(values[0]), len(self.weights))
        return np.concatenate([self._logits(self.design([column[rows] for column in values])) for rows in blocks])

    def _logits(self, design: Array) -> Array:
        # Term by term, because BLAS can round equal rows differently, and equal rows must tie exactly.
        logits = np.full(design.shape[1], self.weights[0])
        for weight, term in zip(self.weights[1:], design[1:], strict=True):
            logits += weight * term
        return logits

    def to_json(self) -> str:
        from logitlab.core.model.model_file import write_model

        return write_model(self)

    @staticmethod
    def from_json(text: str | bytes) -> "Model":
        from logitlab.core.model.model_file import read_model

        return read_model(text)

    def _score(self, values: list[Array]) -> Array:
        """The five numeric fields of `Scores`."""
        results = np.empty((5, len(values[0])))
        with np.errstate(all="ignore"):
            for rows in row_blocks(len(values[0]), 4 * len(self.weights)):
                design = self.design([column[rows] for column in values])
                logit, se = self._logits(design), self.standard_errors(design)
                half_width = Z95 * se
                results[0, rows], results[1, rows] = logit, se
                for place, shifted in enumerate((logit, logit - half_width, logit + half_width), 2):
                    sigmoid(shifted, out=results[place, rows])
        return results


def coded(predictors: Sequence[Predictor], patient: Patient) -> list[Array]:
    """A patient's values as each predictor's `expand` takes them, all of one length."""
    values = [
        np.array(
            [predictor.levels.index(level) for level in np.atleast_1d(np.asarray(patient[predictor.name], object))]
        )
        if isinstance(predictor, Category)
        else np.atleast_1d(np.asarray(patient[predictor.name], dtype=float))
        for predictor in predictors
    ]
    return list(np.broadcast_arrays(*values))


def design(predictors: Sequence[Predictor], values: list[Array], center: Array) -> Array:
    """(terms, rows): a row of ones, then each term less its center."""
    matrix = np.empty((len(center) + 1, len(values[0])))
    matrix[0] = 1.0
    terms = (term for pair in zip(predictors, values, strict=True) for term in pair[0].expand(pair[1]))
    for row, term, middle in zip(matrix[1:], terms, center, strict=True):
        np.subtract(term, middle, out=row)
    return matrix


def typical_terms(predictors: Sequence[Predictor]) -> Array:
    values = coded(predictors, {predictor.name: predictor.typical for predictor in predictors})
    return design(predictors, values, np.zeros(sum(len(predictor.terms) for predictor in predictors)))[1:, 0]
