"""An acceleration: rows in float32, which halves the memory to be read and is good to six digits.

That is plenty for finding a point to start from. No fit ends on it.
"""

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.regression.objective import Objective, Rows


class SinglePrecision(Objective):
    def __init__(self, exact: Objective) -> None:
        X = np.asarray(exact.X).astype(np.float32)
        counts = None if exact.counts is None else exact.counts.astype(np.float32)
        super().__init__(X, exact.y, counts, exact.penalty, exact.scaling)

    def gradient(self, weights: Array, batch: Rows | None = None) -> Array:
        return super().gradient(weights.astype(np.float32), batch)

    def derivatives(self, weights: Array) -> tuple[Array, Array]:
        return super().derivatives(weights.astype(np.float32))
