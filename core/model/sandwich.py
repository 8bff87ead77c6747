"""Errors that allow for several rows of one patient, or of any cluster."""

import numpy as np

from logitlab.core.arrays import Array


def sandwich(covariance: Array, matrix: Array, residuals: Array, clusters: Array) -> Array:
    """The usual covariance, corrected so that each cluster's share of the gradient counts as one observation.

    `matrix` is (terms, rows), and `clusters` numbers each row's cluster.
    """
    gradients = np.array([np.bincount(clusters, column * residuals) for column in matrix])
    count, root = np.count_nonzero(np.bincount(clusters)), covariance @ gradients
    return root @ root.T * (count / (count - 1) if count > 1 else np.nan)
