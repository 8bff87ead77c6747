"""The bootstrap of a fixed design, many resamples at a time."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.regression import Settings, regress
from logitlab.core.regression.logistic import row_losses
from logitlab.core.regression.objective import Objective
from logitlab.core.regression.resamples import Resamples
from logitlab.core.regression.scaling import Scaling

# Resamples times rows in one block: small enough to stay in the cache, and it bounds the memory.
BLOCK_COUNTS = 100_000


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
    scaling = Scaling.of(X).without(index - 1 for index in dropped)
    objective = Objective(X, y, None, scaling, scaling.penalty(settings.l2, settings.standardize))
    settings = Settings(l2=settings.l2, firth=settings.firth, standardize=settings.standardize)
    blocks = Resamples(objective, scaling.standardized(weights))
    rows, random, size = len(y), np.random.default_rng(seed), max(1, BLOCK_COUNTS // len(y))
    fitted, figures, separated = [np.empty((0, len(weights)))], [np.empty((2, 4, 0))], 0
    with np.errstate(all="ignore"):
        for done in range(0, resamples, size):
            draws = random.integers(rows, size=(min(size, resamples - done), rows))
            counts = blocks.counts(draws)
            rotated, is_fitted = np.zeros((len(draws), len(weights))), np.zeros(len(draws), dtype=bool)
            if blocks.can_fit and not settings.firth:
                rotated, is_fitted = blocks.fit(counts)
            is_penalised = bool(settings.l2 or settings.firth)
            for index in np.flatnonzero(~is_fitted):
                if 0 < y[draws[index]].sum() < rows:
                    times = np.bincount(draws[index], minlength=rows).astype(float)
                    refit = regress(X, y, settings, counts=times, covariance=False)
                    rotated[index] = scaling.standardized(refit.weights) @ blocks.rotate
                    is_fitted[index] = refit.converged
                    separated += refit.converged and refit.separated
                    is_penalised |= refit.is_firth
            rotated, counts = rotated[is_fitted], counts[is_fitted]
            if len(rotated):
                losses = row_losses(blocks.margins(rotated))
                mean_losses = np.array([[np.vecdot(losses, counts)], [losses @ blocks.original]]) / rows
                fitted.append(rotated @ blocks.unrotate)
                figures.append(np.concatenate([blocks.measure(rotated, counts, is_penalised), mean_losses], axis=1))
            if progress:
                progress(min(1.0, (done + size) / resamples))
    own, original = np.concatenate(figures, axis=2)
    all_weights = np.concatenate(fitted) @ scaling.natural_matrix().T
    # The block's quick steps give up on an extreme slope, which still belongs in the average.
    for index in np.flatnonzero(np.isnan(original[1])):
        line = regress((X @ all_weights[index, 1:])[:, None], y, covariance=False)
        if line.converged and not (line.separated or line.dropped):
            original[1, index] = line.weights[1]
    return Resampled(all_weights, own, original, separated, resamples - len(all_weights))
