"""Each model's fair risks in a comparison: as they stand, or out of fold if it was fitted on these very rows."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.errors import InputError
from logitlab.core.model import RECALIBRATED, Category, Development, Model, Progress, Sample, completed
from logitlab.core.regression import intercept_shift, log_odds, regress
from logitlab.core.table import Table, fold_numbers
from logitlab.core.validation.evaluation import Evaluation
from logitlab.core.validation.repeated import Repeater

NEAREST_TO_CERTAIN = 1e-4


class Learner(NamedTuple):
    """Another method, such as a random forest, trained on a model's rows and given its predictors' plain values."""

    model: Model
    table: Table  # that the model was fitted on
    fit_predict: Callable[[Array, Array, Array], Array]  # (X, y, new X) -> risks.


@dataclass(frozen=True, eq=False)
class Contender:
    model: Model
    table: Table
    alone: Evaluation  # on all the rows that it can be judged on
    development: Development | None = None  # if it was fitted on this table
    learner: Learner | None = None

    @property
    def is_fitted_here(self) -> bool:
        return self.development is not None or self._is_recalibrated_here

    @property
    def _is_recalibrated_here(self) -> bool:
        model, alone = self.model, self.alone
        if model.origin != RECALIBRATED or (model.rows_used, model.events) != (alone.rows, alone.events):
            return False
        sampled = log_odds(alone.observed) - log_odds(model.population_prevalence or alone.observed)
        loss = Evaluation(alone.logits + sampled, alone.y, alone.used, alone.flow).log_loss
        return math.isclose(-alone.rows * loss, model.log_likelihood, rel_tol=1e-6)

    def logits(self, fold_of_row: Array | None, seed: int, progress: Progress | None) -> Array:
        """For the rows of `alone`. `fold_of_row` is for every row of the table."""
        if self.learner:
            return self._learnt(self.learner, fold_of_row, np.random.default_rng(seed), progress)
        if fold_of_row is None or not self.is_fitted_here:
            return self.alone.logits
        if self.development is None:
            return self._recalibrated_out_of_fold(fold_of_row[self.alone.used])
        return Repeater.of(self.model, self.development, seed).out_of_fold(fold_of_row[self.alone.used], progress)

    def _recalibrated_out_of_fold(self, folds: Array) -> Array:
        notes = [each for each in self.model.messages if each.code == "recalibrated"]
        if not notes or self.model.population_prevalence:
            raise InputError(
                "A model that was shifted or recalibrated on these rows would be flattered by them. Compare it on "
                "another file, or compare the model that it came from."
            )
        old, y, logits = self.alone.logits, self.alone.y, np.empty(len(folds))
        for is_held in (folds == fold for fold in np.unique(folds)):
            if notes[-1].arguments["slope"] is None:
                a, b = intercept_shift(old[~is_held], y[~is_held]).value, 1.0
            else:
                a, b = regress(old[~is_held, None], y[~is_held], covariance=False).weights
            logits[is_held] = a + b * old[is_held]
        return logits

    def _learnt(
        self, learner: Learner, fold_of_row: Array | None, random: np.random.Generator, progress: Progress | None
    ) -> Array:
        """Gaps are imputed as the model's are. Left open, they would tell a learner which rows lack a value."""
        if self.development is None or fold_of_row is None:
            taught = Development.behind(learner.model, learner.table)
            names = [each.name for each in learner.model.predictors]
            new = _plain_values(taught, Sample.of(learner.model, self.table).values, names)
            risks = learner.fit_predict(_to_learn_from(taught, names, random), taught.y, new)
        else:
            own, names = self.development, list(self.development.procedure.predictors)
            copies = completed(own, random, with_outcome=False)
            new = np.mean([_plain_values(own, copy.values, names) for copy in copies], axis=0)
            folds, risks = fold_of_row[self.alone.used], np.empty(len(own.y))
            for done, fold in enumerate(numbers := np.unique(folds), 1):
                taught, is_held = own.take(np.flatnonzero(folds != fold)), folds == fold
                risks[is_held] = learner.fit_predict(_to_learn_from(taught, names, random), taught.y, new[is_held])
                if progress:
                    progress(done / len(numbers))
        return log_odds(np.clip(risks, NEAREST_TO_CERTAIN, 1 - NEAREST_TO_CERTAIN))


def contender_of(name: str, entry: Model | Learner, table: Table) -> Contender:
    model, learner = (entry.model, entry) if isinstance(entry, Learner) else (entry, None)
    if not model.converged:
        raise InputError(f"“{name}” has not converged, so it cannot be compared. Fit it to convergence first.")
    with suppress(InputError):
        development = Development.behind(model, table)
        cohort = development.cohort
        unscored = np.zeros(len(cohort.y))
        alone = Evaluation(unscored, cohort.y, cohort.rows.used, cohort.flow, model=model, clusters=cohort.clusters)
        return Contender(model, table, alone, development, learner)
    try:
        return Contender(model, table, Evaluation.of(model, table), None, learner)
    except InputError as problem:
        raise InputError(f"“{name}” cannot be judged on these rows. {problem}") from None


def shared_folds(contenders: list[Contender], common: Array, folds: int, seed: int) -> Array | None:
    """A fold for every row of the table. None if no model needs them."""
    if not any(each.is_fitted_here for each in contenders):
        return None
    strata, groups = common * 2, None
    for alone in (each.alone for each in contenders):
        strata[alone.used] |= alone.y
        if alone.clusters is not None and groups is None:
            groups = np.arange(len(common)) + len(common)
            groups[alone.used] = alone.clusters
    return fold_numbers(strata, folds, np.random.default_rng(seed), groups)


def _to_learn_from(development: Development, names: list[str], random: np.random.Generator) -> Array:
    """One imputation, since a learner that holds rows back to stop early would find their copies among the rest."""
    procedure = replace(development.procedure, imputations=min(development.procedure.imputations, 1))
    return _plain_values(development, completed(replace(development, procedure=procedure), random)[0].values, names)


def _plain_values(development: Development, values: dict[str, Array], names: list[str]) -> Array:
    columns = []
    for predictor in map(development.design.predictor, names):
        column = values[predictor.name]
        if isinstance(predictor, Category):
            columns += [(column == index).astype(float) for index in range(len(predictor.levels))]
        else:
            columns.append(column)
    if not columns:
        raise InputError("The model has no predictors to give to another method.")
    return np.column_stack(columns)
