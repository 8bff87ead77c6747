"""`evaluate`: how well a frozen model does on a table."""

from dataclasses import dataclass, replace
from typing import Any

from logitlab.core.arrays import Array
from logitlab.core.display import Tabular, figure_columns
from logitlab.core.errors import InputError
from logitlab.core.messages import warn
from logitlab.core.model import Model, Performance, Sample, levels_of
from logitlab.core.regression import log_odds, sigmoid
from logitlab.core.table import (
    MOST_LEVELS,
    Description,
    Flow,
    Table,
    as_list,
    cluster_numbers,
    has_column,
    repeating_identifiers,
    text_of,
)
from logitlab.core.validation.figures import Figures


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Figures, Tabular):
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
        clusters = cluster_numbers(table, cluster, rows.used) if cluster and has_column(table, cluster) else None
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

    def with_both_classes(self) -> "Evaluation":
        if self.one_class:
            raise InputError(self.one_class)
        return self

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
            self.logits[rows], y, used, flow, self.has_intervals, self.model, (), {}, clusters, folds, prevalence, True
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


def evaluate(
    model: Model,
    table: Table,
    event: Any = None,
    *,
    non_event: Any = None,
    prevalence: float | None = None,
    cluster: str | None = None,
) -> Evaluation:
    """The model, unchanged, on every eligible row that has an outcome and real values, however extreme."""
    evaluation = Evaluation.of(model, table, event, non_event).with_both_classes().at_prevalence(prevalence)
    if cluster:
        evaluation = replace(evaluation, clusters=cluster_numbers(table, cluster, evaluation.used))
    elif evaluation.clusters is None:
        repeats = repeating_identifiers(
            table, Description(model.outcome.name, tuple(each.name for each in model.inputs)), evaluation.used
        )
        evaluation = replace(evaluation, messages=(*evaluation.messages, *repeats))
    warn(evaluation.messages)
    return evaluation


def require_prevalence(prevalence: float | None) -> None:
    if prevalence is not None and not (isinstance(prevalence, float) and 0 < prevalence < 1):
        raise InputError(f"The prevalence must be between 0 and 1, not {prevalence!r}.")
