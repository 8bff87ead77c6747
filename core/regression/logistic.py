"""The logistic function, its loss and its residual, in forms that neither overflow nor lose the tails.

A row has a logit z = b + w.x, a probability p = sigmoid(z) and an outcome y, which is 1 or 0:

    loss = -[y log p + (1 - y) log(1 - p)]        residual = d loss / dz = p - y        d residual / dz = p (1 - p)

Subtracting p from 1 loses its digits when it is close to 1. With the sign s = +1 for an event and -1 otherwise,
no such subtraction is needed. The signed logit s z is positive when the model leans the right way, and

    loss = log(1 + exp(-s z))                     residual = -s / (1 + exp(s z))
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from logitlab.core.arrays import Array


def sigmoid(logits: ArrayLike, out: Array | None = None) -> Array:
    """1 / (1 + exp(-z)). Where exp overflows to infinity the quotient is 0, which is the right answer."""
    with np.errstate(over="ignore", under="ignore"):
        return np.divide(1.0, 1.0 + np.exp(-np.asarray(logits, dtype=float)), out=out)


def log_odds(probability: ArrayLike) -> Array:
    """The inverse of the sigmoid."""
    probability = np.asarray(probability, dtype=float)
    return np.log(probability / (1.0 - probability))


def signs_of(y: ArrayLike) -> Array:
    return 2.0 * np.asarray(y) - 1.0


def row_losses(signed_logits: Array) -> Array:
    """log(1 + exp(-s z)), arranged so that exp only sees numbers at or below zero."""
    with np.errstate(under="ignore"):
        return np.log1p(np.exp(-np.abs(signed_logits))) - np.minimum(signed_logits, 0.0)


def cross_entropy(logits: ArrayLike, y: ArrayLike) -> float:
    """The mean loss, from logits, so that it is finite for any finite logit."""
    return float(row_losses(np.asarray(logits, dtype=float) * signs_of(y)).mean())


def residuals_of(logits: Array, signs: Array) -> Array:
    """p - y. This is the hottest code, so it works in one array and leaves it to solvers to silence overflow."""
    work = logits * signs
    np.exp(work, out=work)
    np.subtract(-1.0, work, out=work)
    return np.divide(signs, work, out=work)


def variances_of(residuals: Array) -> Array:
    """p (1 - p). The size of a residual is one of p and 1 - p."""
    sizes = np.abs(residuals)
    sizes *= 1.0 - sizes
    return sizes


def null_loss(prevalence: float) -> float:
    """The loss of giving everyone the average risk."""
    return -sum(share * math.log(share) for share in (prevalence, 1.0 - prevalence) if share > 0)
