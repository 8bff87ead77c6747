"""`evaluate`: how well a frozen model does on a table."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from logitlab.core.arrays import Array, row_blocks
from logitlab.core.display import Tabular, figure_columns
from logitlab.core.distributions import ChiSquare, Estimate, Interval
from logitlab.core.errors import InputError
from logitlab.core.message import Message, warn
from logitlab.core.model import Curve, Model, Performance, Sample, levels_of
from logitlab.core.ranking import Ranking
from logitlab.core.regression import cross_entropy, log_odds, null_loss, sigmoid
from logitlab.core.table import MOST_LEVELS, Flow, Table, as_list, cluster_numbers, has_column, text_of
from logitlab.core.validation import calibration
from logitlab.core.validation.decisions import Confusion, Decisions
from logitlab.core.validation.discrimination import auc_interval, standard_error, within_folds


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Tabular):
    """Each figure is computed when first asked for. An interval is None for a model that has not converged."""

    logits: Array
    y: Array
    used: Array  # for each row of the table, whether it was evaluated
    flow: Flow
    has_intervals: bool = True
    model: Model | None = None
    messages: tuple[Message, ...] = ()  # what was left out, and why
    outside: dict[str, int] = field(default_factory=dict)  # by column, rows beyond the range that the model has seen
    clusters: Array | None = None
    folds: Array | None = None  # where each row was scored by a fit that left its fold out
    prevalence: float | None = None  # for a case-control sample, the real one: the rows are weighted to it

    @classmethod
    def of(
        cls, model: Model, table: Table, event: Any = None, non_event: Any = None, is_own: bool = False
    ) -> "Evaluation":
        """Unlike `evaluate` this issues no warning, and allows one class, which still has a loss.

        `is_own` is for rows of the file that the model was developed from, such as its training or test rows.
        """
        event, non_event = (each if each is None else [*map(text_of, as_list(each))] for each in (event, non_event))
        return cls.of_sample(model, table, Sample.of(model, table, event, non_event, is_own))

    @classmethod
    def of_sample(cls, model: Model, table: Table, sample: Sample) -> "Evaluation":
        cluster, rows = model.procedure and model.procedure.cluster, sample.rows
        clusters = cluster_numbers(table, cluster, rows) if cluster and has_column(table, cluster) else None
        return cls(
            sample.logits(),
            rows.y,
            rows.used,
            rows.flow,
            model.converged,
            model,
            sample.messages,
            sample.outside,
            clusters,
        )

    def at_prevalence(self, prevalence: float | None) -> "Evaluation":
        require_prevalence(prevalence)
        return replace(self, prevalence=prevalence) if prevalence != self.prevalence else self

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
    def decisions(self) -> Decisions:
        return Decisions(self.ranking, self.prevalence)

    @cached_property
    def risks(self) -> Array:
        return sigmoid(self.logits)

    @cached_property
    def auc(self) -> float:
        within = None if self.folds is None else within_folds(self.logits, self.y, self.folds)
        return self.ranking.auc.value if within is None else within

    @cached_property
    def auc_ci(self) -> Interval | None:
        se = self.ranking.auc.se
        if self.clusters is not None:
            se = standard_error(self.ranking.auc_influence(self.logits, self.y), self.clusters)
        return (
            auc_interval(Estimate(self.auc, se), self.events, self.rows - self.events) if self.has_intervals else None
        )

    @property
    def average_precision(self) -> float:
        return self.decisions.average_precision

    def confusion(self, threshold: float = 0.5) -> Confusion:
        return self.decisions.confusion(threshold)

    def majority_accuracy(self, prevalence: float) -> float:
        """Of always guessing the outcome that is the commoner at this prevalence, the training rows' say."""
        return self.observed if prevalence >= 0.5 else 1 - self.observed

    @property
    def observed(self) -> float:
        return self.prevalence or self.events / self.rows

    def mean(self, per_row: Array) -> float:
        """Over the population that the rows stand for."""
        return float(per_row.mean() if self.prevalence is None else per_row @ self._row_shares)

    def influence(self, per_row: Array) -> Array:
        """Each row's part in the error of `mean`. In a case-control sample the size of each class was no accident."""
        if self.prevalence is None:
            return (per_row - per_row.mean()) / math.sqrt(self.rows * max(self.rows - 1, 1))
        return (per_row - np.where(self.y, per_row[self.y].mean(), per_row[~self.y].mean())) * self._row_shares

    @cached_property
    def mean_predicted(self) -> float:
        return self.mean(self.risks)

    @property
    def observed_over_expected(self) -> float:
        return self.observed / max(self.mean_predicted, 1e-300)

    @property
    def observed_over_expected_ci(self) -> Interval | None:
        """By the delta method, on the log scale."""
        relative = self.y / max(self.observed, 1e-300) - self.risks / max(self.mean_predicted, 1e-300)
        interval = self._interval(Estimate(0.0, standard_error(self.influence(relative), self.clusters)))
        return interval and (
            self.observed_over_expected * math.exp(interval[0]),
            self.observed_over_expected * math.exp(min(interval[1], 700)),
        )

    @cached_property
    def brier(self) -> float:
        return self.mean(np.square(self.risks - self.y))

    @property
    def brier_ci(self) -> Interval | None:
        se = standard_error(self.influence(np.square(self.risks - self.y)), self.clusters)
        interval = self._interval(Estimate(self.brier, se))
        return interval and (max(0.0, interval[0]), min(1.0, interval[1]))

    @cached_property
    def log_loss(self) -> float:
        if self.prevalence is not None:
            return self.mean(self._losses)
        blocks = row_blocks(self.rows, 4)
        return sum(cross_entropy(self.logits[rows], self.y[rows]) * len(self.y[rows]) for rows in blocks) / self.rows

    @property
    def log_loss_ci(self) -> Interval | None:
        interval = self._interval(Estimate(self.log_loss, standard_error(self.influence(self._losses), self.clusters)))
        return interval and (max(0.0, interval[0]), interval[1])

    @property
    def r2_cox_snell(self) -> float:
        return cox_snell(null_loss(self.observed) - self.log_loss)

    @property
    def r2_nagelkerke(self) -> float:
        return nagelkerke(self.log_loss, self.observed)

    @property
    def r2_nagelkerke_ci(self) -> Interval | None:
        """From the interval of the loss gained over the average risk."""
        gains = -np.log(np.where(self.y, self.observed, 1 - self.observed)) - self._losses
        interval = self._interval(Estimate(self.log_loss, standard_error(self.influence(gains), self.clusters)))
        return interval and (nagelkerke(interval[1], self.observed), nagelkerke(max(interval[0], 0.0), self.observed))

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
        return self._line and self._line[0].value - self.oversampling

    @property
    def calibration_curve(self) -> Curve:
        curve = self._smooth.curve
        return curve if self.has_intervals else curve._replace(lower=curve.x * np.nan, upper=curve.x * np.nan)

    @property
    def calibration_bend(self) -> ChiSquare | None:
        """The test of that curve against a straight line: risks can have a slope of 1 and still be wrong at an end."""
        return self._smooth.bend

    @cached_property
    def risk_histogram(self) -> tuple[Array, Array, Array]:
        """The middles of 50 bins of predicted risk, and the events and other rows in each."""
        bins = np.minimum((self.risks * 50).astype(int), 49)
        others, events = np.bincount(bins + 50 * self.y, minlength=100).reshape(2, 50)
        return (np.arange(50) + 0.5) / 50, events, others

    def subgroups(self, table: Table, column: str) -> dict[str, "Evaluation"]:
        """By any column of the table that was evaluated, in the model's levels. Check each one's `one_class`."""
        labels = levels_of(self.model, table, column)
        if len(labels) != len(self.used):
            raise InputError(f"The table evaluated had {len(self.used):,} rows, but this one has {len(labels):,}.")
        labels = labels[self.used]
        if len(levels := labels.counts()) > MOST_LEVELS:
            raise InputError(f"“{column}” has {len(levels):,} different values, too many for subgroups.")
        codes = {level: labels.levels.index(level) for level in levels} | {"(missing)": -1}
        members = {level: labels.codes == code for level, code in codes.items()}
        return {level: self.part(rows) for level, rows in members.items() if rows.any()}

    def part(self, rows: Array) -> "Evaluation":
        """`rows` says which of the rows evaluated are in it."""
        used, y = self.used.copy(), self.y[rows]
        used[used] = rows
        flow = Flow(len(used), len(y), len(y), int(y.sum()), {})
        clusters, folds = (None if each is None else each[rows] for each in (self.clusters, self.folds))
        # Its cases were oversampled by the same factor as all the cases.
        is_weighted = self.prevalence and 0 < flow.events < flow.used
        prevalence = float(sigmoid(log_odds(y.mean()) - self.oversampling)) if is_weighted else None
        return Evaluation(
            self.logits[rows], y, used, flow, self.has_intervals, self.model, (), {}, clusters, folds, prevalence
        )

    def performance(self, kind: str) -> Performance:
        """Its headline figures, to travel with the model."""
        figures = self.calibration_slope, self.observed_over_expected
        return Performance.rounded(kind, self.rows, self.events, self.auc, self.auc_ci, *figures)

    def to_dict(self) -> dict[str, list[Any]]:
        names = (
            "auc",
            "calibration_slope",
            "calibration_in_the_large",
            "observed_over_expected",
            "brier",
            "log_loss",
            "r2_nagelkerke",
        )
        shown = ("brier", "log_loss") if self.one_class else names
        return figure_columns({name: (getattr(self, name), getattr(self, f"{name}_ci")) for name in shown})

    def _heading(self) -> str:
        how = "Evaluated" if self.folds is None else "Cross-validated"
        return f"{how} on {self.rows:,} rows with {self.events:,} events"

    def _footnotes(self) -> list[str]:
        return [each.text for each in self.messages]

    @property
    def _losses(self) -> Array:
        return np.logaddexp(0.0, np.where(self.y, -self.logits, self.logits))

    @property
    def _row_shares(self) -> Array:
        return np.where(self.y, self.observed / self.events, (1 - self.observed) / (self.rows - self.events))

    @property
    def oversampling(self) -> float:
        """How far the rows' log-odds lie above the population's."""
        return float(log_odds(self.events / self.rows) - log_odds(self.prevalence)) if self.prevalence else 0.0

    @cached_property
    def _in_the_large(self) -> Estimate:
        shift = calibration.in_the_large(self.logits, self.y, self.clusters)
        return Estimate(shift.value - self.oversampling, shift.se)

    @cached_property
    def _line(self) -> tuple[Estimate, Estimate] | None:
        return calibration.intercept_and_slope(self.logits, self.y, self.clusters)

    @cached_property
    def _smooth(self) -> calibration.Smooth:
        return calibration.smooth(self.logits, self.y, self.clusters, self.oversampling)

    def _interval(self, estimate: Estimate) -> Interval | None:
        return estimate.interval if self.has_intervals and math.isfinite(estimate.se) else None


def evaluate(
    model: Model, table: Table, event: Any = None, *, non_event: Any = None, prevalence: float | None = None
) -> Evaluation:
    """The model, unchanged, on every eligible row that has an outcome and real values, however extreme."""
    evaluation = Evaluation.of(model, table, event, non_event).with_both_classes().at_prevalence(prevalence)
    warn(evaluation.messages)
    return evaluation


def require_prevalence(prevalence: float | None) -> None:
    if prevalence is not None and not 0 < prevalence < 1:
        raise InputError(f"The prevalence must be between 0 and 1, not {prevalence}.")


def cox_snell(gain: Any) -> Any:
    """R² from the mean log-likelihood gained over the average risk."""
    return -np.expm1(np.minimum(-2 * gain, 700))


def nagelkerke(loss: Any, prevalence: float) -> Any:
    """Of one mean loss, or of an array of them."""
    return cox_snell(null_loss(prevalence) - loss) / cox_snell(null_loss(prevalence))
