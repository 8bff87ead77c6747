"""Screening: descend among the terms that are in the model or close to entering, then check the rest once."""

from functools import cached_property

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.regression.penalties.batch import Batch
from logitlab.core.regression.penalties.common_factor import CommonFactor
from logitlab.core.regression.penalties.penalty import Penalty
from logitlab.core.regression.penalties.proximal import proximal_descent

# A group is a candidate if its gradient at the last strength was at least this share of the lasso at this one.
CLOSE_TO_ENTERING = 0.9
# With more of the columns than this, copying them and checking the rest would cost more than it saves.
WORTH_SCREENING = 0.75


class ScreenedDescent:
    def __init__(self, batch: Batch, tolerance: float) -> None:
        self.batch, self.tolerance = batch, tolerance
        self._pulls: Array | None = None

    @cached_property
    def _factor(self) -> CommonFactor:
        return CommonFactor.of(self.batch)

    def solve(self, penalty: Penalty, coefficients: Array, iterations: int) -> tuple[Array, bool]:
        pulls = self._largest_pulls(penalty, coefficients) if self._pulls is None else self._pulls
        candidates = penalty.groups.lengths(coefficients).any(axis=0) | (pulls >= CLOSE_TO_ENTERING * penalty.lasso)
        while candidates.mean() < WORTH_SCREENING:
            kept = np.flatnonzero(candidates)
            factor = CommonFactor(self._factor.loadings[kept])
            solved, converged = proximal_descent(
                self.batch.among(kept),
                penalty.among(kept),
                coefficients.take(kept, 1),
                factor,
                self.tolerance,
                iterations,
            )
            coefficients = np.zeros_like(coefficients)
            coefficients[:, kept] = solved
            self._pulls = self._largest_pulls(penalty, coefficients)
            overlooked = (self._pulls > penalty.lasso + self.tolerance) & ~candidates
            if not (converged and overlooked.any()):
                return coefficients, converged
            candidates |= overlooked
        self._pulls = pulls
        return proximal_descent(self.batch, penalty, coefficients, self._factor, self.tolerance, iterations)

    def _largest_pulls(self, penalty: Penalty, coefficients: Array) -> Array:
        """The length of each group's gradient, in the fit where it is longest."""
        return penalty.groups.lengths(self.batch.gradient(coefficients)).max(axis=0)
