"""The bootstrap of a fixed design, many resamples at a time."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.errors import InputError
from logitlab.core.regression import Regression, Settings, regress
from logitlab.core.validation.batched_design import BatchedDesign
from logitlab.core.validation.batched_figures import figures
from logitlab.core.validation.batched_fit import BatchedNewton

# Resamples times rows in one block: small enough to stay in the cache, and it bounds the memory.
BLOCK_COUNTS = 100_000
# Where the rows are read in place, a block has this many resamples at least, to share the cost of reading them.
FEWEST_IN_PLACE = 6


class Resampled(NamedTuple):
    """The four figures are the AUC, calibration slope (NaN if not finite), Brier score and mean log loss."""

    weights: Array  # (fitted resamples, terms), in the units of X
    own: Array  # (4, fitted): each resample's model on that resample
    original: Array  # (4, fitted): the same model on all the rows
    separated: int  # these were refitted by Firth's method, and are included
    failed: int  # these had one class or did not converge, and are left out


def resample_fixed(
    X: Array,
    y: Array,
    weights: Array,
    dropped: Iterable[int],
    settings: Settings,
    resamples: int,
    seed: int,
    progress: Callable[[float], None] | None = None,
) -> Resampled:
    """Refit the model with these weights on each resample of the rows. `progress` may raise to interrupt."""
    kept = np.delete(np.arange(len(weights)), list(dropped))
    if len(kept) < len(weights):
        X = X[:, kept[1:] - 1]
    settings = Settings(l2=settings.l2, firth=settings.firth, standardize=settings.standardize)
    random = np.random.default_rng(seed)
    fitted, measured, separated = [np.empty((0, len(kept)))], [np.empty((2, 4, 0))], 0
    with np.errstate(all="ignore"):
        design = BatchedDesign(X, y, weights[kept], settings)
        newton = BatchedNewton(design) if design.is_whitened and not settings.firth else None
        size = max(FEWEST_IN_PLACE if newton and design.terms is None else 1, BLOCK_COUNTS // len(y))
        for done in range(0, resamples, size):
            counts = design.cells.counts(random.integers(len(y), size=(min(size, resamples - done), len(y))))
            block = _fit_block(design, newton, settings, counts)
            fitted.append(block.weights)
            measured += _measure_block(
                design, block, is_penalised=bool(settings.l2 or settings.firth or block.separated)
            )
            separated += block.separated
            if progress:
                progress(min(1.0, (done + size) / resamples))
    own, original = np.concatenate(measured, axis=2)
    all_weights = np.zeros((own.shape[1], len(weights)))
    all_weights[:, kept] = np.concatenate(fitted)
    # The block's quick steps give up on an extreme slope, which still belongs in the average.
    for index in np.flatnonzero(np.isnan(original[1])):
        line = _converged_fit((X @ all_weights[index, kept[1:]])[:, None], y, Settings())
        if line and not (line.separated or line.dropped):
            original[1, index] = line.weights[1]
    return Resampled(all_weights, own, original, separated, resamples - len(all_weights))


class _Block(NamedTuple):
    weights: Array
    counts: Array
    separated: int


def _fit_block(design: BatchedDesign, newton: BatchedNewton | None, settings: Settings, counts: Array) -> _Block:
    """Together where that works, and otherwise one at a time. Resamples that cannot be fitted are left out."""
    weights, is_fitted = np.zeros((len(counts), len(design.weights))), np.zeros(len(counts), dtype=bool)
    if newton:
        positions, is_fitted = newton.fit(counts)
        weights = design.weights_at(positions)
    separated, cells = 0, design.cells
    for index in np.flatnonzero(~is_fitted):
        drawn = np.flatnonzero(counts[index])
        X, y = design.X[drawn if isinstance(cells.rows, slice) else cells.rows[drawn]], cells.signs[drawn] > 0
        if y.any() and not y.all() and (refit := _converged_fit(X, y, settings, counts[index, drawn].astype(float))):
            weights[index], is_fitted[index] = refit.weights, True
            separated += refit.separated
    return _Block(weights[is_fitted], counts if is_fitted.all() else counts[is_fitted], separated)


def _measure_block(design: BatchedDesign, block: _Block, is_penalised: bool) -> list[Array]:
    logits, size = design.logits_of(block.weights), max(1, BLOCK_COUNTS // len(design.cells.sizes))
    parts = (slice(start, start + size) for start in range(0, len(logits), size))
    return [figures(design.cells, logits[part], block.counts[part], is_penalised) for part in parts]


def _converged_fit(X: Array, y: Array, settings: Settings, counts: Array | None = None) -> Regression | None:
    try:
        fit = regress(X, y, settings, counts=counts, covariance=False)
    except InputError:  # an extreme cell puts this optimum out of reach
        return None
    return fit if fit.converged else None
