"""Internal validation: Harrell's bootstrap for optimism, and k-fold cross-validation."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.errors import InputError
from logitlab.core.model.model import Model
from logitlab.core.model.sample import Sample
from logitlab.core.regression.logistic import sigmoid
from logitlab.core.regression.resamples import Resamples
from logitlab.core.regression.settings import Settings, require_number
from logitlab.core.regression.solve import Solution, solve
from logitlab.core.table.columns import Table
from logitlab.core.validation.calibration import Curve, intercept_and_slope
from logitlab.core.validation.evaluation import Evaluation

# Resamples times rows in one block: small enough to stay in the cache, and it bounds the memory.
BLOCK_COUNTS = 100_000
PEOPLE_FOLLOWED = 400


@dataclass(frozen=True, eq=False)
class Bootstrap:
    """Each corrected figure is the apparent one less its optimism: how much better a resample's model does
    on that resample than on the original rows."""

    apparent: Evaluation
    auc: float
    calibration_slope: float | None
    brier: float
    requested: int
    separated: int  # these were refitted by Firth's method, as the model itself would be, and are included
    failed: int  # these had one class or did not converge, and are left out
    instability: Curve  # by original risk: the median and the middle 95% of the resamples' risks
    mean_risk_change: float

    @property
    def succeeded(self) -> int:
        return self.requested - self.failed


def bootstrap(
    model: Model, table: Table, resamples: int = 1000, seed: int = 0, progress: Callable[[float], None] | None = None
) -> Bootstrap:
    """The AUC, calibration slope and Brier score to expect in new rows, from the rows the model was fitted on."""
    require_number("resamples", resamples, 1, whole=True)
    require_number("seed", seed, 0, whole=True)
    sample = Sample.training(model, table)
    rows, random = len(sample.y), np.random.default_rng(seed)
    blocks = Resamples(sample.objective, sample.standardized_weights)
    fitted, figures, separated, size = [], [], 0, max(1, BLOCK_COUNTS // rows)
    with np.errstate(all="ignore"):
        for done in range(0, resamples, size):
            draws = random.integers(rows, size=(min(size, resamples - done), rows))
            counts = blocks.counts(draws)
            weights, is_fitted, is_firth = _fit_block(sample, blocks, draws, counts)
            separated += int(is_firth.sum())
            if not is_fitted.all():
                weights, counts = weights[is_fitted], counts[is_fitted]
            if len(weights):
                fitted.append(weights @ blocks.unrotate)
                figures.append(blocks.measure(weights, counts, model.method != "likelihood" or bool(is_firth.any())))
            if progress:
                progress((done + len(draws)) / resamples)
    if not fitted:
        raise InputError("No resample could be fitted: there are too few events.")

    apparent = Evaluation(sample.logits(), sample.y, sample.used, sample.flow, has_intervals=True)
    own, original = np.concatenate(figures, axis=2)
    all_weights = np.concatenate(fitted) @ sample.objective.scaling.natural_matrix().T
    if apparent.calibration_slope is not None:
        # The block's quick steps give up on an extreme slope, which still belongs in the average.
        for place in np.flatnonzero(np.isnan(original[1])):
            line = intercept_and_slope(all_weights[place] @ sample.design, sample.y)
            original[1, place] = line[1].value if line else np.nan
    # A resample that is separated has no slope on its own rows; its fit aims at 1, as the others' do.
    auc, slope, brier = np.nan_to_num(own, nan=1.0) - original
    slope, apparent_slope = slope[np.isfinite(slope)], apparent.calibration_slope
    return Bootstrap(
        apparent,
        apparent.auc - float(auc.mean()),
        apparent_slope - float(slope.mean()) if apparent_slope is not None and slope.size else None,
        apparent.brier - float(brier.mean()),
        resamples,
        separated,
        resamples - len(all_weights),
        *_instability(sample, apparent, all_weights),
    )


def cross_validate(model: Model, table: Table, folds: int = 10, seed: int = 0) -> Evaluation:
    """Every row is scored by a fit that left its fold out. Each fold gets its share of the events."""
    require_number("folds", folds, 2, whole=True)
    require_number("seed", seed, 0, whole=True)
    sample = Sample.training(model, table)
    shuffled = np.random.default_rng(seed).permutation(len(sample.y))
    fold_of_row = np.empty(len(shuffled), dtype=int)
    fold_of_row[shuffled[np.argsort(sample.y[shuffled], kind="stable")]] = np.arange(len(shuffled)) % folds
    logits = np.empty(len(shuffled))
    for fold in range(min(folds, len(shuffled))):
        is_held = fold_of_row == fold
        if (solution := _refit(sample, ~is_held * 1.0)) is None:
            raise InputError("A fold could not be fitted: there are too few events for cross-validation.")
        logits[is_held] = solution.objective.scaling.natural(solution.weights) @ sample.design[:, is_held]
    return Evaluation(logits, sample.y, sample.used, sample.flow, has_intervals=True)


def _fit_block(sample: Sample, blocks: Resamples, draws: Array, counts: Array) -> tuple[Array, Array, Array]:
    """Rotated weights, which resamples were fitted, and which of those were separated."""
    weights, is_fitted = np.zeros((len(draws), len(blocks.optimum))), np.zeros(len(draws), dtype=bool)
    if blocks.can_fit and sample.model.method != "firth":
        weights, is_fitted = blocks.fit(counts)
    is_separated = np.zeros(len(draws), dtype=bool)
    for place in np.flatnonzero(~is_fitted):
        if solution := _refit(sample, np.bincount(draws[place], minlength=len(sample.y)).astype(float)):
            natural = solution.objective.scaling.natural(solution.weights)
            weights[place] = sample.objective.scaling.standardized(natural) @ blocks.rotate
            is_fitted[place], is_separated[place] = True, solution.separation is not None
    return weights, is_fitted, is_separated


def _refit(sample: Sample, counts: Array) -> Solution | None:
    model, rows = sample.model, counts > 0
    y = sample.y[rows]
    if y.all() or not y.any():
        return None
    settings = Settings(l2=model.l2, firth=model.method == "firth", standardize=model.standardize)
    solution = solve(sample.design[1:, rows].T, y, counts[rows], settings, model.terms[1:])
    return solution if solution.converged else None


def _instability(sample: Sample, apparent: Evaluation, weights: Array) -> tuple[Curve, float]:
    """Follows people spread evenly over the ranks of risk, pooled in twenties so that none can be picked out."""
    ranks = np.linspace(0, apparent.rows - 1, PEOPLE_FOLLOWED).astype(int)
    people = np.argsort(apparent.logits)[ranks]
    risks = apparent.risks[people]
    changes = sigmoid(sample.design[:, people].T @ weights[:500].T) - risks[:, None]
    middles = risks.reshape(20, -1).mean(axis=1)
    pooled = np.sort(changes.reshape(20, -1))
    spread = pooled[:, (np.array([0.5, 0.025, 0.975]) * pooled.shape[1]).astype(int)].T
    return Curve(middles, *np.clip(middles + spread, 0, 1)), float(np.abs(changes).mean())
