"""Several models on the same rows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.display import Tabular
from logitlab.core.distributions import ChiSquare, Estimate, Interval
from logitlab.core.errors import InputError
from logitlab.core.messages import warn
from logitlab.core.model import Model, Progress
from logitlab.core.regression import require_number
from logitlab.core.table import Table
from logitlab.core.validation.contenders import Contender, Learner, contender_of, shared_folds
from logitlab.core.validation.discrimination import standard_error
from logitlab.core.validation.evaluation import Evaluation
from logitlab.core.validation.nesting import is_nested, nested_test


@dataclass(frozen=True, eq=False)
class Difference:
    """One model's figures less the first's. Both are judged on the same rows, so the errors are paired."""

    first: Evaluation
    second: Evaluation
    is_nested: bool = False  # one holds the other and both were fitted on these rows, where DeLong's test fails
    nested: ChiSquare | None = None  # then, the likelihood-ratio test, if the models have likelihoods

    @property
    def auc(self) -> float:
        return self.second.auc - self.first.auc

    @property
    def auc_ci(self) -> Interval | None:
        return None if self.is_nested else self._auc.interval

    @property
    def p(self) -> float:
        if self.is_nested:
            return self.nested.p if self.nested else np.nan
        return self._auc.p

    @property
    def brier(self) -> float:
        return self.second.brier - self.first.brier

    @property
    def brier_ci(self) -> Interval:
        return self._paired(lambda each: np.square(each.risks - each.y)).interval

    def net_benefit(self, threshold: float) -> Estimate:
        worth = np.where(self.first.y, 1.0, -threshold / (1 - threshold))
        return self._paired(lambda each: (each.risks >= threshold) * worth)

    @property
    def _auc(self) -> Estimate:
        first, second = (each.ranking.auc_influence(each.logits, each.y) for each in (self.first, self.second))
        return Estimate(self.auc, standard_error(second - first, self.first.clusters))

    def _paired(self, per_row: Callable[[Evaluation], Array]) -> Estimate:
        changes = per_row(self.second) - per_row(self.first)
        return Estimate(self.first.mean(changes), standard_error(self.first.influence(changes), self.first.clusters))


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Tabular):
    evaluations: dict[str, Evaluation]
    differences: dict[str, Difference]  # of each later model
    scorable: dict[str, int]  # the rows that each could be judged on by itself
    cross_validated: tuple[str, ...]  # those fitted on this table, which are judged on shared folds

    @property
    def rows(self) -> int:
        return next(iter(self.evaluations.values())).rows

    def to_dict(self) -> dict[str, list[Any]]:
        figures = ("auc", "brier", "calibration_slope", "observed_over_expected")
        columns = {name: [getattr(each, name) for each in self.evaluations.values()] for name in figures}
        changes = {
            "auc_difference": [each.auc for each in self.differences.values()],
            "p": [each.p for each in self.differences.values()],
        }
        return {"model": list(self.evaluations), **columns, **{name: [np.nan, *each] for name, each in changes.items()}}

    def _heading(self) -> str:
        return f"On the {self.rows:,} rows that all can score"

    def _footnotes(self) -> list[str]:
        return [f"Cross-validated, having been fitted on these rows: {', '.join(self.cross_validated)}"] * bool(
            self.cross_validated
        )


def compare(
    models: Mapping[str, Model | Learner],
    table: Table,
    folds: int = 10,
    seed: int = 0,
    prevalence: float | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """On the rows that all can score. A model fitted on this table is cross-validated, and no other is refitted."""
    comparison = compared({name: (model, table) for name, model in models.items()}, folds, seed, prevalence, progress)
    if prevalence is not None:
        comparison = _with_refits_shifted(comparison)
    warn({each.text: each for result in comparison.evaluations.values() for each in result.messages}.values())
    return comparison


def compared(
    models: Mapping[str, tuple[Model | Learner, Table]],
    folds: int = 10,
    seed: int = 0,
    prevalence: float | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """The same without warnings, where each model has its own view of one table, as `Matching.apply` gives."""
    require_number("folds", folds, 2, whole=True)
    require_number("seed", seed, 0, whole=True)
    if len(models) < 2:
        raise InputError("A comparison needs two models or more.")
    contenders = {name: contender_of(name, *each) for name, each in models.items()}
    common = _common_rows(contenders)
    fold_of_row = shared_folds(list(contenders.values()), common, folds, seed)
    clusters = next(
        (
            each.alone.part(common[each.alone.used]).clusters
            for each in contenders.values()
            if each.alone.clusters is not None
        ),
        None,
    )
    evaluations = {}
    for done, (name, contender) in enumerate(contenders.items()):
        report = progress and partial(_report, progress, done, len(contenders))
        alone = replace(contender.alone, logits=contender.logits(fold_of_row, seed, report))
        evaluations[name] = replace(
            alone.part(common[alone.used]).with_both_classes(),
            messages=alone.messages,
            clusters=clusters,
            folds=None if fold_of_row is None else fold_of_row[common],
        ).at_prevalence(prevalence)

    first, *later = contenders
    differences = {}
    for name in later:
        differences[name] = Difference(evaluations[first], evaluations[name])
        ours, theirs = contenders[first].development, contenders[name].development
        are_regressions = not (contenders[first].learner or contenders[name].learner)
        if ours and theirs and are_regressions and is_nested(ours, theirs):
            test = nested_test(ours.procedure, theirs.procedure, models[first][1])
            differences[name] = replace(differences[name], is_nested=True, nested=test and test.test)
    refitted = tuple(name for name, each in contenders.items() if each.is_fitted_here)
    return Comparison(evaluations, differences, {name: each.alone.rows for name, each in contenders.items()}, refitted)


def _with_refits_shifted(comparison: Comparison) -> Comparison:
    """A fit to a case-control sample gives the sample's risks, until its intercept is moved to the real prevalence."""
    evaluations = {
        name: replace(each, logits=each.logits - each.oversampling) if name in comparison.cross_validated else each
        for name, each in comparison.evaluations.items()
    }
    first = next(iter(evaluations.values()))
    differences = {
        name: replace(each, first=first, second=evaluations[name]) for name, each in comparison.differences.items()
    }
    return replace(comparison, evaluations=evaluations, differences=differences)


def _report(progress: Progress, done: int, of: int, share: float) -> None:
    progress((done + share) / of)


def _common_rows(contenders: Mapping[str, Contender]) -> Array:
    evaluations = [each.alone for each in contenders.values()]
    common = np.logical_and.reduce([each.used for each in evaluations])
    if not common.any():
        raise InputError("No row can be scored by all of these models.")
    outcomes = [each.y[common[each.used]] for each in evaluations]
    for name, y in zip(contenders, outcomes, strict=True):
        if not np.array_equal(y, outcomes[0]):
            raise InputError(
                f"“{name}” and “{next(iter(contenders))}” predict different events, so they cannot be compared."
            )
    return common
