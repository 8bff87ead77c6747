"""Columns that add nothing to the ones before them."""

import numpy as np

from logitlab.core.arrays import Array

# The share of a column's variance, left unexplained by earlier columns, that is put down to rounding.
NEGLIGIBLE = 1e-11
# With less than this left, a Hessian cannot be inverted at all.
SINGULAR = 1e-14


def cholesky(hessian: Array, negligible: float = NEGLIGIBLE, least: float = 0.0) -> Array | None:
    """The Cholesky factor, whose squared diagonal is what each term adds to those before it.

    None unless each adds more than a `negligible` share of itself, and more than `least` outright.
    """
    try:
        factor = np.linalg.cholesky(hessian)
    except np.linalg.LinAlgError:
        return None
    diagonals = zip(factor.diagonal().tolist(), hessian.diagonal().tolist(), strict=True)
    return factor if all(root * root > negligible * whole + least for root, whole in diagonals) else None


def is_full_rank(hessian: Array, negligible: float = NEGLIGIBLE, least: float = 0.0) -> bool:
    return cholesky(hessian, negligible, least) is not None


def redundant_columns(hessian: Array) -> dict[int, list[int]]:
    """Each column that is a combination of earlier ones, with those it repeats. Term 0 is the intercept."""
    if is_full_rank(hessian):
        return {}
    unexplained = hessian.copy()
    kept: list[int] = []
    redundant = {}
    for term in range(len(hessian)):
        if unexplained[term, term] > NEGLIGIBLE * hessian[term, term]:
            kept.append(term)
            unexplained -= np.outer(unexplained[term], unexplained[term] / unexplained[term, term])
        else:
            shares = np.abs(np.linalg.solve(hessian[np.ix_(kept, kept)], hessian[kept, term]))
            repeated = np.array(kept)[shares > 1e-6 * shares.max()]
            redundant[term - 1] = [int(other) - 1 for other in repeated if other]
    return redundant
