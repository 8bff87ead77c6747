"""Rows ranked by risk, once: the ROC curve, the AUC and every threshold are read from the ranking."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.distributions import Estimate, Proportion
from logitlab.core.regression.logistic import sigmoid


class Confusion(NamedTuple):
    tp: int
    fp: int
    fn: int
    tn: int

    @property
    def accuracy(self) -> Proportion:
        return Proportion(self.tp + self.tn, sum(self))

    @property
    def sensitivity(self) -> Proportion:
        return Proportion(self.tp, self.tp + self.fn)

    @property
    def specificity(self) -> Proportion:
        return Proportion(self.tn, self.tn + self.fp)

    @property
    def positive_predictive_value(self) -> Proportion:
        return Proportion(self.tp, self.tp + self.fp)

    @property
    def negative_predictive_value(self) -> Proportion:
        return Proportion(self.tn, self.tn + self.fn)


@dataclass(frozen=True, eq=False)
class Ranking:
    scores: Array  # the distinct logits, highest first
    tp: Array  # events at or above each of them, after a leading 0
    fp: Array  # the other rows, likewise

    @classmethod
    def of(cls, scores: Array, y: Array) -> "Ranking":
        # Sorting values is several times faster than sorting indices, and merging two sorted runs is linear.
        events = np.count_nonzero(y)
        runs = -np.concatenate((scores[y], scores[~y]))
        runs[:events].sort()
        runs[events:].sort()
        order = runs.argsort(kind="stable")
        ranked = runs[order]
        ends = np.append(np.flatnonzero(ranked[1:] != ranked[:-1]), len(ranked) - 1)
        tp = np.cumsum(order < events)[ends]
        return cls(-ranked[ends], np.concatenate(([0], tp)), np.concatenate(([0], ends + 1 - tp)))

    @property
    def events(self) -> int:
        return int(self.tp[-1])

    @property
    def others(self) -> int:
        return int(self.fp[-1])

    @cached_property
    def auc(self) -> Estimate:
        """With DeLong's standard error: the spread of each row's share of the pairs it wins, ties counting half."""
        event_wins = 1 - (self.fp[1:] + self.fp[:-1]) / (2 * self.others)
        other_wins = (self.tp[1:] + self.tp[:-1]) / (2 * self.events)
        event_counts, other_counts = np.diff(self.tp), np.diff(self.fp)
        auc = float((event_counts * event_wins).sum()) / self.events
        groups = ((event_counts, event_wins, self.events), (other_counts, other_wins, self.others))
        variances = (
            float((counts * (wins - auc) ** 2).sum()) / (size * (size - 1)) if size > 1 else math.nan
            for counts, wins, size in groups
        )
        return Estimate(auc, math.sqrt(sum(variances)))

    def roc(self) -> tuple[Array, Array]:
        """1 - specificity and sensitivity at every distinct score."""
        return self.fp / self.others, self.tp / self.events

    def precision_recall(self) -> tuple[Array, Array]:
        """Recall and precision at every distinct score."""
        return self.tp[1:] / self.events, self.tp[1:] / (self.tp[1:] + self.fp[1:])

    @cached_property
    def average_precision(self) -> float:
        return float((np.diff(self.tp) * self.precision_recall()[1]).sum()) / self.events

    def confusion(self, threshold: float) -> Confusion:
        """A risk equal to the threshold counts as positive."""
        place = self._places(threshold)
        tp, fp = int(self.tp[place]), int(self.fp[place])
        return Confusion(tp, fp, self.events - tp, self.others - fp)

    def net_benefit(self, thresholds: Array) -> tuple[Array, Array]:
        """Of acting on the model, and of treating everyone: true positives less weighted false ones, per row."""
        places, odds, rows = (self._places(thresholds), thresholds / (1 - thresholds), self.events + self.others)
        return (self.tp[places] - self.fp[places] * odds) / rows, (self.events - self.others * odds) / rows

    def _places(self, thresholds: float | Array) -> Array:
        return np.searchsorted(self._negated_risks, -np.asarray(thresholds), side="right")

    @cached_property
    def _negated_risks(self) -> Array:
        return -sigmoid(self.scores)


def thinned(x: Array, y: Array, most: int = 400) -> tuple[Array, Array]:
    """Points of a curve evenly spaced along its length, for drawing. A short curve keeps them all."""
    if len(x) <= most:
        return x, y
    travelled = np.cumsum(np.abs(np.diff(x, prepend=x[0])) + np.abs(np.diff(y, prepend=y[0])))
    keep = np.unique(np.searchsorted(travelled, np.linspace(0, travelled[-1], most)))
    return x[keep], y[keep]
