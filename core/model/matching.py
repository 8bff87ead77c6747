"""Predictive mean matching: a missing cell takes the value of an observed row that was predicted to be like it.

Every array has the imputations along its first axis, so one call serves them all.
"""

import numpy as np

from logitlab.core.arrays import Array

DONORS = 5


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
    """Regress column `target` on `predictors`. Returns (imputations, 2, columns): the estimate, and a posterior draw.

    The draw is what makes the imputations differ by as much as the data leave in doubt.
    """
    system, products = ridge_system(gram, predictors), gram[:, predictors, target]
    # For A = LL' and standard normal z, the solution of A x = Lz has the covariance inverse(A).
    noise = np.linalg.cholesky(system) @ random.standard_normal((*products.shape, 1))
    solutions = np.linalg.solve(system, np.concatenate([products[..., None], noise], axis=2))
    estimate, deviation = solutions[..., 0], solutions[..., 1]
    residual_squares = np.maximum(gram[:, target, target] - (estimate * products).sum(axis=1), 0.0)
    sigma = np.sqrt(residual_squares / random.chisquare(max(gram[0, 0, 0] - 1, 1), len(gram)))
    coefficients = np.zeros((len(gram), 2, gram.shape[1]), dtype=np.float32)
    coefficients[:, 0, predictors] = estimate
    coefficients[:, 1, predictors] = estimate + sigma[:, None] * deviation
    return coefficients


def match(offered: Array, wanted: Array, random: np.random.Generator) -> Array:
    """For each of the `wanted` predictions, the position of one of the nearest few `offered`, taken at random."""
    count = offered.shape[1]
    donors = min(DONORS, max(count // 3, 1))
    ranked, order = _sort(offered)
    # The nearest few are neighbours in rank. Their window moves up one at each midpoint of its two contenders.
    midpoints = (ranked[:, :-donors] + ranked[:, donors:]) / 2
    ranks = np.array([points.searchsorted(values) for points, values in zip(midpoints, wanted, strict=True)])
    ranks += random.integers(donors, size=ranks.shape, dtype=np.uint8)
    _spread_over_ties(ranked, ranks, donors, random)
    return _pick(order, ranks)


def _sort(values: Array) -> tuple[Array, Array]:
    """Each row of float32 `values` in order, and where each came from.

    As a float64 a value has 29 spare bits, which carry its position through a sort much faster than argsort.
    """
    keys = values.astype(np.float64)
    bits = keys.view(np.int64)
    bits |= np.arange(values.shape[1])
    keys.sort(axis=1)
    order = bits & (2**28 - 1)
    bits ^= order
    return keys.astype(np.float32), order


def _pick(values: Array, positions: Array) -> Array:
    return values.ravel().take(positions + np.arange(0, values.size, values.shape[1])[:, None])


def _spread_over_ties(ranked: Array, ranks: Array, donors: int, random: np.random.Generator) -> None:
    """Where more rows share a prediction than the window holds, draw from them all, in place.

    They are resampled first (the approximate Bayesian bootstrap), since their distribution is itself an estimate.
    """
    for imputation in np.flatnonzero((ranked[:, donors:] == ranked[:, :-donors]).any(axis=1)):
        values, chosen = ranked[imputation], ranks[imputation]
        edges = np.flatnonzero(np.concatenate([[True], values[1:] != values[:-1], [True]]))
        tie = np.repeat(np.arange(len(edges) - 1), np.diff(edges))[chosen]
        first, size = edges[tie], edges[tie + 1] - edges[tie]
        slot = first + (random.random(len(chosen)) * size).astype(int)
        resampled = first + (random.random(len(values))[slot] * size).astype(int)
        np.copyto(chosen, resampled, where=size > donors)
