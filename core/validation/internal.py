"""Internal validation: Harrell's bootstrap for optimism, cross-validation, and which of them to believe."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.display import Tabular
from logitlab.core.distributions import Interval
from logitlab.core.errors import InputError
from logitlab.core.model import BOOTSTRAP, Curve, Development, Model, Performance, Progress
from logitlab.core.regression import require_number, sigmoid
from logitlab.core.table import Table, fold_numbers
from logitlab.core.validation.batched import Resampled, resample_fixed
from logitlab.core.validation.calibration import intercept_and_slope
from logitlab.core.validation.evaluation import Evaluation
from logitlab.core.validation.figures import nagelkerke
from logitlab.core.validation.repeated import Repeater

PEOPLE_FOLLOWED = 400
# Beyond this share of separated resamples, the bootstrap's slope describes Firth's remedy and not the model.
MOST_SEPARATED = 0.1
# The bootstrap takes off too little when there is much to take off: it leaves 0.60 on pure noise in 60 rows.
MOST_OPTIMISM = 0.015


@dataclass(frozen=True, eq=False, repr=False)
class Bootstrap(Tabular):
    """Each corrected figure is the apparent one less its optimism: how much better a resample's model does
    on that resample than on the original rows."""

    apparent: Evaluation
    auc: float
    calibration_slope: float | None  # None where it cannot be estimated
    brier: float
    r2_nagelkerke: float
    requested: int
    separated: int  # these were refitted by Firth's method, as the model itself would be, and are included
    failed: int  # these had one class or did not converge, and are left out
    instability: Curve  # by original risk: the median and the middle 95% of the resamples' risks
    mean_risk_change: float
    selection: dict[str, float]  # the share of resamples that chose each candidate, if the procedure selects

    @property
    def succeeded(self) -> int:
        return self.requested - self.failed

    @property
    def auc_ci(self) -> Interval | None:
        """The apparent interval, moved by the optimism."""
        return self._moved("auc", 0.0, 1.0)

    @property
    def calibration_slope_ci(self) -> Interval | None:
        return self._moved("calibration_slope", -np.inf, np.inf)

    @property
    def brier_ci(self) -> Interval | None:
        return self._moved("brier", 0.0, 1.0)

    @property
    def r2_nagelkerke_ci(self) -> Interval | None:
        return self._moved("r2_nagelkerke", -np.inf, 1.0)

    @property
    def is_trustworthy(self) -> bool:
        return self.calibration_slope is not None and self.apparent.auc - self.auc <= MOST_OPTIMISM

    def performance(self) -> Performance:
        own = self.apparent
        return Performance.rounded(BOOTSTRAP, own.rows, own.events, self.auc, self.auc_ci, self.calibration_slope, None)

    def to_dict(self) -> dict[str, list[Any]]:
        names = ["auc", "calibration_slope", "brier", "r2_nagelkerke"]
        apparent, corrected = (
            np.array([getattr(each, name) for name in names], dtype=float) for each in (self.apparent, self)
        )
        return {
            "figure": names,
            "apparent": [*apparent],
            "optimism": [*(apparent - corrected)],
            "corrected": [*corrected],
        }

    def _moved(self, figure: str, least: float, most: float) -> Interval | None:
        interval, corrected = getattr(self.apparent, f"{figure}_ci"), getattr(self, figure)
        if interval is None or corrected is None:
            return None
        optimism = getattr(self.apparent, figure) - corrected
        return max(least, interval[0] - optimism), min(most, interval[1] - optimism)

    def _heading(self) -> str:
        return f"Bootstrap of {self.requested:,} resamples: {self.separated:,} separated, {self.failed:,} failed"

    def _footnotes(self) -> list[str]:
        return [] if self.is_trustworthy else ["With this much optimism the bootstrap flatters. Use cross_validate."]


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation(Evaluation):
    selection: dict[str, float] | None = None  # the share of folds that chose each candidate


def bootstrap(
    model: Model, table: Table, resamples: int = 1000, seed: int = 0, progress: Progress | None = None
) -> Bootstrap:
    """The figures to expect in new rows, from the rows the model was fitted on. Each resample repeats its recipe."""
    require_number("resamples", resamples, 1, whole=True)
    require_number("seed", seed, 0, whole=True)
    repeater = Repeater.of(model, Development.behind(model, table), seed)
    procedure, y = repeater.development.procedure, repeater.development.y
    if is_fixed(model):
        X = repeater.matrix[1:].T
        resampled = resample_fixed(X, y, model.weights, model.dropped, procedure.settings, resamples, seed, progress)
    else:
        resampled = repeater.resampled(resamples, progress)
    if resampled.failed == resamples:
        raise InputError("No resample could be fitted: there are too few events.")

    apparent = repeater.evaluation(repeater.logits(model))
    auc, _, brier, _ = (resampled.own - resampled.original).mean(axis=1)
    own_r2, original_r2 = nagelkerke(np.array([resampled.own[3], resampled.original[3]]), apparent.observed).mean(
        axis=1
    )
    return Bootstrap(
        apparent,
        apparent.auc - float(auc),
        _corrected_slope(apparent, resampled, repeater.matrix),
        apparent.brier - float(brier),
        apparent.r2_nagelkerke - float(own_r2 - original_r2),
        resamples,
        resampled.separated,
        resampled.failed,
        *_instability(repeater.matrix, apparent, resampled.weights),
        repeater.selection,
    )


def on_own_rows(model: Model, table: Table, seed: int = 0) -> Evaluation:
    """The apparent figures, which the bootstrap corrects. A row with a gap is imputed without its outcome."""
    repeater = Repeater.of(model, Development.behind(model, table), seed)
    return repeater.evaluation(repeater.logits(model))


def cross_validate(
    model: Model, table: Table, folds: int = 10, seed: int = 0, progress: Progress | None = None
) -> CrossValidation:
    """Every row is scored by a fit that repeats the recipe without its fold. Each fold gets its share of the events."""
    require_number("folds", folds, 2, whole=True)
    require_number("seed", seed, 0, whole=True)
    development = Development.behind(model, table)
    fold_of_row = fold_numbers(development.y, folds, np.random.default_rng(seed), development.patients)
    repeater = Repeater.of(model, development, seed)
    result = repeater.evaluation(repeater.out_of_fold(fold_of_row, progress), fold_of_row)
    return CrossValidation(
        **{each.name: getattr(result, each.name) for each in fields(result)}, selection=repeater.selection
    )


def validate(
    model: Model, table: Table, resamples: int = 500, folds: int = 10, seed: int = 0, progress: Progress | None = None
) -> Bootstrap | CrossValidation:
    """The internal validation to lead with: the bootstrap where it can be trusted, and otherwise cross-validation."""
    if suits_bootstrap(model):
        corrected = bootstrap(model, table, resamples, seed, progress)
        if corrected.is_trustworthy:
            return corrected
    return cross_validate(model, table, folds, seed, progress)


def suits_bootstrap(model: Model) -> bool:
    """A resample repeats rows, which tuning and imputation would take for new evidence."""
    return model.procedure is not None and not (model.procedure.penalty or model.procedure.imputations)


def is_fixed(model: Model) -> bool:
    """Whether a resample changes the weights alone, so that many can be fitted at once."""
    procedure = model.procedure
    return procedure is not None and not (procedure.penalty or procedure.imputations or procedure.cluster)


def _corrected_slope(apparent: Evaluation, resampled: Resampled, matrix: Array) -> float | None:
    if apparent.calibration_slope is None or resampled.separated > MOST_SEPARATED * len(resampled.weights):
        return None
    original = resampled.original[1].copy()
    # The batch's quick steps give up on an extreme slope, which still belongs in the average.
    for index in np.flatnonzero(np.isnan(original)):
        line = intercept_and_slope(resampled.weights[index] @ matrix, apparent.y)
        original[index] = line[1].value if line else np.nan
    # A resample that is separated has no slope on its own rows; its fit aims at 1, as the others' do.
    optimism = np.nan_to_num(resampled.own[1], nan=1.0) - original
    optimism = optimism[np.isfinite(optimism)]
    return apparent.calibration_slope - float(optimism.mean()) if optimism.size else None


def _instability(matrix: Array, apparent: Evaluation, weights: Array) -> tuple[Curve, float]:
    """Follows people spread evenly over the ranks of risk, pooled in twenties so that none can be picked out."""
    ranks = np.linspace(0, apparent.rows - 1, PEOPLE_FOLLOWED).astype(int)
    people = np.argsort(apparent.logits)[ranks]
    risks = apparent.risks[people]
    changes = sigmoid(matrix[:, people].T @ weights[:500].T) - risks[:, None]
    middles = risks.reshape(20, -1).mean(axis=1)
    pooled = np.sort(changes.reshape(20, -1))
    spread = pooled[:, (np.array([0.5, 0.025, 0.975]) * pooled.shape[1]).astype(int)].T
    return Curve(middles, *np.clip(middles + spread, 0, 1)), float(np.abs(changes).mean())
