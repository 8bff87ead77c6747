"""Rows with their risks and outcomes, and averages over the population that they stand for."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.messages import Message
from logitlab.core.model import Model
from logitlab.core.regression import log_odds, sigmoid
from logitlab.core.table import Flow


@dataclass(frozen=True, eq=False, repr=False)
class ScoredRows:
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
    is_group: bool = False  # of such a sample's rows, so that its share of events was not set by the design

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

    @cached_property
    def risks(self) -> Array:
        return sigmoid(self.logits)

    @property
    def observed(self) -> float:
        return self.prevalence or self.events / self.rows

    @property
    def oversampling(self) -> float:
        """How far the rows' log-odds lie above the population's."""
        return float(log_odds(self.events / self.rows) - log_odds(self.prevalence)) if self.prevalence else 0.0

    def mean(self, per_row: Array) -> float:
        """Over the population that the rows stand for."""
        return float(per_row.mean() if self.prevalence is None else per_row @ self._row_shares)

    def influence(self, per_row: Array) -> Array:
        """Each row's part in the error of `mean`. In a case-control sample the size of each class was no accident."""
        if self.prevalence is None:
            return (per_row - per_row.mean()) / math.sqrt(self.rows * max(self.rows - 1, 1))
        if self.is_group:
            return (per_row - self.mean(per_row)) * self._row_shares
        return (per_row - np.where(self.y, per_row[self.y].mean(), per_row[~self.y].mean())) * self._row_shares

    @property
    def _row_shares(self) -> Array:
        return np.where(self.y, self.observed / self.events, (1 - self.observed) / (self.rows - self.events))
