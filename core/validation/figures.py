"""Discrimination, calibration and overall accuracy, each with its interval."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from logitlab.core.arrays import Array, row_blocks
from logitlab.core.distributions import ChiSquare, Estimate, Interval
from logitlab.core.model import Curve
from logitlab.core.ranking import Ranking
from logitlab.core.regression import cross_entropy, null_loss
from logitlab.core.validation import calibration
from logitlab.core.validation.decisions import Confusion, Decisions
from logitlab.core.validation.discrimination import auc_interval, standard_error, within_folds
from logitlab.core.validation.scored_rows import ScoredRows


@dataclass(frozen=True, eq=False, repr=False)
class Figures(ScoredRows):
    """Each is computed when first asked for. An interval is None for a model that has not converged."""

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking.of(self.logits, self.y)

    @cached_property
    def decisions(self) -> Decisions:
        return Decisions(self.ranking, self.prevalence)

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

    @property
    def _losses(self) -> Array:
        return np.logaddexp(0.0, np.where(self.y, -self.logits, self.logits))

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


def cox_snell(gain: Any) -> Any:
    """R² from the mean log-likelihood gained over the average risk."""
    return -np.expm1(np.minimum(-2 * gain, 700))


def nagelkerke(loss: Any, prevalence: float) -> Any:
    """Of one mean loss, or of an array of them."""
    return cox_snell(null_loss(prevalence) - loss) / cox_snell(null_loss(prevalence))
