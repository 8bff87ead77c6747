"""The logistic function and its loss, in forms that neither overflow nor lose the tails.

A row's logit is z = b + w.x and its probability is p = sigmoid(z). Its margin is m = +z if the row has the
event and -z if not, so a positive margin is a right answer and both labels share one formula:

    loss = log(1 + exp(-m))        miss = -d loss / dm = 1 / (1 + exp(m)) = |y - p|
"""

import numpy as np
from numpy.typing import ArrayLike

from logitlab.core.arrays import Array

# exp(80) fits in float32 as well as float64, and a miss of exp(-80) is nothing to either.
LARGEST_MARGIN = 80.0


def sigmoid(logits: ArrayLike, out: Array | None = None) -> Array:
    """1 / (1 + exp(-z)). Where exp overflows to infinity the quotient is 0, which is the right answer."""
    with np.errstate(over="ignore", under="ignore"):
        return np.divide(1.0, 1.0 + np.exp(-np.asarray(logits, dtype=float)), out=out)


def log_odds(probability: ArrayLike) -> Array:
    """The inverse of the sigmoid."""
    probability = np.asarray(probability, dtype=float)
    return np.log(probability / (1.0 - probability))


def row_losses(margins: Array) -> Array:
    """log(1 + exp(-m)), arranged so that exp only sees numbers at or below zero."""
    with np.errstate(under="ignore"):
        return np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0.0)


def cross_entropy(logits: ArrayLike, y: ArrayLike) -> float:
    """The mean of -[y log p + (1 - y) log(1 - p)], from logits, so that it is finite for any finite logit."""
    return float(row_losses(np.asarray(logits, dtype=float) * (2.0 * np.asarray(y) - 1.0)).mean())


def to_misses(margins: Array) -> Array:
    """Overwrite margins with the probability given to the wrong label. In place: this is the hottest code."""
    np.minimum(margins, LARGEST_MARGIN, out=margins)
    np.exp(margins, out=margins)
    margins += 1.0
    return np.reciprocal(margins, out=margins)


def null_loss(prevalence: float) -> float:
    """The loss of giving everyone the average risk."""
    return -sum(share * float(np.log(share)) for share in (prevalence, 1.0 - prevalence) if share > 0)
