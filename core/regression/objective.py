"""What every solver minimises: the mean cross-entropy, plus an optional L2 penalty.

For n rows with margins m, misses r = 1 / (1 + exp(m)) and signed terms s z (see logistic.py and rows.py):

    loss     = ( sum log(1 + exp(-m)) ) / n  +  sum(penalty * w^2) / 2        a number
    gradient = ( -sum r s z           ) / n  +  penalty * w                   (terms,)
    hessian  = ( sum r (1 - r) z z'   ) / n  +  diag(penalty)                 (terms, terms)

The gradient is the textbook X'(p - y) / n, since p - y = -s r. The bias is term 0 and is never penalised.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from logitlab.core.arrays import Array, row_blocks
from logitlab.core.regression.logistic import row_losses, to_misses
from logitlab.core.regression.rows import FarRows, FoldedRows, RawRows, Rows, counted
from logitlab.core.regression.scaling import Scaling


@dataclass(frozen=True, eq=False)
class Objective:
    X: Array  # (rows, columns), never changed
    y: Array  # (rows,) of bool
    counts: Array | None  # how many times each row counts; None for once
    scaling: Scaling
    l2: float | Array = 0.0  # 1 / C, for all the slopes or for each
    copy: bool = True  # whether to hold a folded copy of X or to read it in place

    is_convex = True

    @cached_property
    def n(self) -> float:
        return float(len(self.y) if self.counts is None else self.counts.sum())

    @property
    def n_terms(self) -> int:
        return self.X.shape[1] + 1

    @cached_property
    def penalty(self) -> Array:
        """A column that is left out gets a penalty of 1, which holds its weight at 0 in every solver."""
        penalty = np.zeros(self.n_terms)
        penalty[1:] = np.where(self.scaling.factor > 0, self.l2 / self.n, 1.0)
        return penalty

    @cached_property
    def _penalty_matrix(self) -> Array:
        return np.diag(self.penalty)

    @cached_property
    def folded(self) -> FoldedRows:
        return FoldedRows.of(self.X, 2.0 * self.y - 1.0, self.counts, self.scaling)

    @cached_property
    def blocks(self) -> list[Rows]:
        slices = row_blocks(*self.X.shape)
        if self.copy:
            return [self.folded.take(rows) for rows in slices]
        kind = FarRows if self.scaling.is_far_from_zero() else RawRows
        counts = self.counts
        return [
            kind(self.X[rows], 2.0 * self.y[rows] - 1.0, None if counts is None else counts[rows], self.scaling)
            for rows in slices
        ]

    def without(self, columns: list[int]) -> "Objective":
        return replace(self, scaling=self.scaling.without(columns))

    def rows(self, chosen: slice | Array) -> FoldedRows:
        if self.copy:
            return self.folded.take(chosen)
        counts = None if self.counts is None else self.counts[chosen]
        return FoldedRows.of(self.X[chosen], 2.0 * self.y[chosen] - 1.0, counts, self.scaling)

    def margins(self, weights: Array) -> Array:
        return np.concatenate([block.margins(weights) for block in self.blocks])

    def cross_entropy(self, weights: Array) -> float:
        sums = (counted(row_losses(block.margins(weights)), block.counts).sum() for block in self.blocks)
        return float(sum(sums)) / self.n

    def loss(self, weights: Array) -> float:
        return self.cross_entropy(weights) + float(self.penalty @ (weights * weights)) / 2

    def gradient(self, weights: Array, batch: FoldedRows | None = None) -> Array:
        """Over all rows, or its estimate from one of `batches`."""
        gradient = self.penalty * weights
        for block in self.blocks if batch is None else [batch]:
            gradient -= block.total(to_misses(block.margins(weights))) / self.n
        return gradient

    def rough_gradient(self, weights: Array) -> Array:
        """Good to seven digits, which is plenty far from the optimum: exp is much faster in float32."""
        pulls = (block.total(to_misses(block.margins(weights).astype(np.float32))) for block in self.blocks)
        return self.penalty * weights - sum(pulls) / self.n

    def derivatives(self, weights: Array) -> tuple[Array, Array]:
        """The gradient and the Hessian, from one pass."""
        pull: Array | float = 0.0
        curvature: Array | float = 0.0
        for block in self.blocks:
            rows = block.folded()
            misses = to_misses(rows.margins(weights))
            pull += rows.total(misses)
            # Written as A A', which BLAS computes with half the work of a general product.
            scaled = rows.terms * np.sqrt(counted(misses * (1.0 - misses), rows.counts))
            curvature += scaled.dot(scaled.T)
        return self.penalty * weights - pull / self.n, self._penalty_matrix + curvature / self.n

    def batches(self, count: int, random: np.random.Generator) -> Iterator[FoldedRows]:
        """One pass over the rows in random order, in even batches, each counted up to stand for all the rows."""
        rows = len(self.y)
        shuffled = self.folded.take(random.permutation(rows))
        shuffled.counts = counted(np.full(rows, float(count)), shuffled.counts)
        return (shuffled.take(slice(rows * at // count, rows * (at + 1) // count)) for at in range(count))
