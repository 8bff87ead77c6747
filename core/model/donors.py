"""Predictive mean matching: a missing cell takes the value of an observed row that was predicted to be like it.

Every array has the imputations along its first axis, so one call serves them all.
"""

import numpy as np

from logitlab.core.arrays import Array

DONORS = 5
# A float32 held in a float64 leaves these low bits spare.
SPARE_BITS = 2**28 - 1


def ridge_system(gram: Array, predictors: Array) -> Array:
    """X'X with a ridge that is negligible with many rows, and keeps the fit sound with few or collinear ones.

    The columns are standardised and the first is ones, so the Gram matrix's corner counts the rows.
    """
    rows, count = max(float(gram[0, 0, 0]), 1.0), len(predictors)
    system = gram.take(predictors, axis=1).take(predictors, axis=2)
    slopes = np.arange(1, count)
    system[:, slopes, slopes] += count**2 / rows + 1e-6 * rows * count
    return system


def draw_coefficients(gram: Array, predictors: Array, target: int, random: np.random.Generator) -> Array:
    """Regress column `target` on `predictors`, and draw from the posterior: (imputations, columns), 0 elsewhere."""
    system, products = ridge_system(gram, predictors), gram[:, predictors, target]
    # For A = LL' and standard normal z, the solution of A x = Lz has the covariance inverse(A).
    noise = np.linalg.cholesky(system) @ random.standard_normal((*products.shape, 1))
    solutions = np.linalg.solve(system, np.concatenate([products[..., None], noise], axis=2))
    estimate, deviation = solutions[..., 0], solutions[..., 1]
    residual_squares = np.maximum(gram[:, target, target] - (estimate * products).sum(axis=1), 0.0)
    sigma = np.sqrt(residual_squares / random.chisquare(max(gram[0, 0, 0] - 1, 1), len(gram)))
    coefficients = np.zeros(gram.shape[:2], dtype=np.float32)
    coefficients[:, predictors] = estimate + sigma[:, None] * deviation
    return coefficients


def match(predictions: Array, candidates: Array, recipients: Array, random: np.random.Generator) -> Array:
    """For each recipient row, one of the few candidate rows with the nearest of the float32 `predictions`.

    Each imputation resamples the candidates first (the approximate Bayesian bootstrap), so that imputations differ
    by as much as the observed values leave in doubt.
    """
    imputations, count = len(predictions), len(candidates)
    donors = min(DONORS, max(count // 3, 1))
    pool = candidates.take(random.integers(count, size=(imputations, count), dtype=np.int32))
    offered = _tagged(_pick(predictions, pool), np.arange(count))
    offered.sort(axis=1)
    # A random tag puts a recipient at a random place among the candidates that it ties with.
    wanted = _tagged(predictions.take(recipients, axis=1), random.integers(count, size=(imputations, len(recipients))))
    # The nearest few are neighbours in rank. Their window moves up one at each midpoint of its two contenders.
    midpoints = (offered[:, :-donors] + offered[:, donors:]) / 2
    ranks = np.array([points.searchsorted(values) for points, values in zip(midpoints, wanted, strict=True)])
    ranks += random.integers(donors, size=ranks.shape, dtype=np.uint8)
    return _pick(pool, _pick(offered, ranks).view(np.int64) & SPARE_BITS)


def _tagged(values: Array, tags: Array) -> Array:
    """The values with a whole number in their spare bits. It breaks ties, and rides through a sort, which is
    several times faster than an argsort."""
    keys = values.astype(np.float64)
    keys.view(np.int64)[...] |= tags
    return keys


def _pick(values: Array, positions: Array) -> Array:
    """values[i, positions[i]] for each i."""
    return values.ravel().take(positions + np.arange(0, values.size, values.shape[1])[:, None])
