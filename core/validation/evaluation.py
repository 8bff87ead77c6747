"""`evaluate`: how well a frozen model does on a table."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from logitlab.core.arrays import Array, row_blocks
from logitlab.core.distributions import Estimate, Interval
from logitlab.core.errors import InputError
from logitlab.core.model.model import Model
from logitlab.core.model.predictors import MOST_LEVELS
from logitlab.core.model.sample import Sample
from logitlab.core.ranking import Confusion, Ranking
from logitlab.core.regression.logistic import cross_entropy, null_loss, sigmoid
from logitlab.core.regression.notes import issue
from logitlab.core.table.cohort import Flow
from logitlab.core.table.columns import Table, as_labels, pick_columns
from logitlab.core.validation import calibration


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Each figure is computed when first asked for. An interval is None for a model that has not converged."""

    logits: Array
    y: Array
    used: Array  # for each row of the table, whether it was evaluated
    flow: Flow
    has_intervals: bool
    refusals: tuple[str, ...] = ()  # why rows that had every value could still not be scored

    @classmethod
    def of(cls, model: Model, table: Table, event: Any = None) -> "Evaluation":
        """Unlike `evaluate` this allows one class, which still has a loss and a confusion matrix."""
        sample = Sample.of(model, table, event)
        return cls(sample.logits(), sample.y, sample.used, sample.flow, model.converged, sample.refusals)

    @property
    def rows(self) -> int:
        return len(self.y)

    @cached_property
    def events(self) -> int:
        return int(np.count_nonzero(self.y))

    @property
    def one_class(self) -> str:
        """A sentence if these rows cannot show discrimination or calibration, else nothing."""
        if 0 < self.events < self.rows:
            return ""
        which = "All" if self.events else "None"
        return f"{which} of these {self.rows:,} rows have the event, so AUC and calibration cannot be measured."

    def with_both_classes(self) -> "Evaluation":
        if self.one_class:
            raise InputError(self.one_class)
        return self

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking.of(self.logits, self.y)

    @cached_property
    def risks(self) -> Array:
        return sigmoid(self.logits)

    @property
    def auc(self) -> float:
        return self.ranking.auc.value

    @property
    def auc_ci(self) -> Interval | None:
        interval = self._interval(self.ranking.auc)
        return interval and (max(0.0, interval[0]), min(1.0, interval[1]))

    @property
    def average_precision(self) -> float:
        return self.ranking.average_precision

    def confusion(self, threshold: float = 0.5) -> Confusion:
        return self.ranking.confusion(threshold)

    def majority_accuracy(self, prevalence: float) -> float:
        """Of always guessing the outcome that is the commoner at this prevalence, the training rows' say."""
        return self.observed if prevalence >= 0.5 else 1 - self.observed

    @property
    def observed(self) -> float:
        return self.events / self.rows

    @cached_property
    def mean_predicted(self) -> float:
        return float(self.risks.mean())

    @property
    def observed_over_expected(self) -> float:
        return self.observed / max(self.mean_predicted, 1e-300)

    @cached_property
    def brier(self) -> float:
        return float(np.square(self.risks - self.y).mean())

    @cached_property
    def log_loss(self) -> float:
        blocks = row_blocks(self.rows, 4)
        return sum(cross_entropy(self.logits[rows], self.y[rows]) * len(self.y[rows]) for rows in blocks) / self.rows

    @property
    def r2_cox_snell(self) -> float:
        return cox_snell(null_loss(self.observed) - self.log_loss)

    @property
    def r2_nagelkerke(self) -> float:
        return self.r2_cox_snell / cox_snell(null_loss(self.observed))

    @property
    def calibration_in_the_large(self) -> float:
        return self._in_the_large.value

    @property
    def calibration_in_the_large_ci(self) -> Interval | None:
        return self._interval(self._in_the_large)

    @property
    def calibration_slope(self) -> float | None:
        """None where it has no finite value: the risks are all equal, or they separate these rows."""
        return self._line and self._line[1].value

    @property
    def calibration_slope_ci(self) -> Interval | None:
        return self._line and self._interval(self._line[1])

    @property
    def recalibration_intercept(self) -> float | None:
        return self._line and self._line[0].value

    @cached_property
    def calibration_curve(self) -> calibration.Curve:
        curve = calibration.smooth_curve(self.logits, self.y)
        return curve if self.has_intervals else curve._replace(lower=curve.x * np.nan, upper=curve.x * np.nan)

    @cached_property
    def risk_histogram(self) -> tuple[Array, Array, Array]:
        """The middles of 50 bins of predicted risk, and the events and other rows in each."""
        bins = np.minimum((self.risks * 50).astype(int), 49)
        others, events = np.bincount(bins + 50 * self.y, minlength=100).reshape(2, 50)
        return (np.arange(50) + 0.5) / 50, events, others

    def subgroups(self, table: Table, column: str) -> dict[str, "Evaluation"]:
        """By the levels of any column of the table that was evaluated. Check each one's `one_class`."""
        labels = as_labels(pick_columns(table, [column])[0])
        if len(labels) != len(self.used):
            raise InputError(f"The table evaluated had {len(self.used):,} rows, but this one has {len(labels):,}.")
        labels = labels[self.used]
        if len(levels := labels.counts()) > MOST_LEVELS:
            raise InputError(f"“{column}” has {len(levels):,} different values, too many for subgroups.")
        codes = {level: labels.levels.index(level) for level in levels} | {"(missing)": -1}
        members = {level: labels.codes == code for level, code in codes.items()}
        return {level: self._part(rows) for level, rows in members.items() if rows.any()}

    def _part(self, rows: Array) -> "Evaluation":
        used, y = self.used.copy(), self.y[rows]
        used[used] = rows
        return Evaluation(
            self.logits[rows], y, used, Flow(len(used), len(y), len(y), int(y.sum()), {}), self.has_intervals
        )

    @cached_property
    def _in_the_large(self) -> Estimate:
        return calibration.in_the_large(self.logits, self.y)

    @cached_property
    def _line(self) -> tuple[Estimate, Estimate] | None:
        return calibration.intercept_and_slope(self.logits, self.y)

    def _interval(self, estimate: Estimate) -> Interval | None:
        return estimate.interval if self.has_intervals and np.isfinite(estimate.se) else None


def evaluate(model: Model, table: Table, event: Any = None) -> Evaluation:
    """The model, unchanged, on the table's eligible rows that have an outcome and can be scored."""
    evaluation = Evaluation.of(model, table, event).with_both_classes()
    issue(f"Left out: {refusal}." for refusal in evaluation.refusals)
    return evaluation


def cox_snell(gain: float) -> float:
    """R² from the mean log-likelihood gained over the average risk."""
    return -float(np.expm1(min(-2 * gain, 700)))
