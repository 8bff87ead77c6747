"""Two ways to hold a block of rows, both answering the same two questions.

With s = +1 for an event and -1 otherwise, and z a row's standardised values after a 1 for the bias:

    margins(w) = s * (w . z), one per row            total(v) = sum of count * v * s * z, one per term
"""

from dataclasses import dataclass

import numpy as np

from logitlab.core.arrays import Array, row_blocks
from logitlab.core.regression.scaling import Scaling


@dataclass(eq=False, slots=True)
class FoldedRows:
    """A copy with the standardising and the label's sign folded in: the fastest form for many passes."""

    terms: Array  # (terms, rows), holding s * z
    counts: Array | None

    @classmethod
    def of(cls, X: Array, signs: Array, counts: Array | None, scaling: Scaling) -> "FoldedRows":
        terms = np.empty((X.shape[1] + 1, len(X)))
        terms[0] = signs
        for rows in row_blocks(*X.shape):
            values = np.subtract(X[rows].T, scaling.center[:, None], out=terms[1:, rows])
            values *= scaling.factor[:, None]
            values *= terms[0, rows]
        return cls(terms, counts)

    def margins(self, weights: Array) -> Array:
        return weights @ self.terms

    def total(self, per_row: Array) -> Array:
        return self.terms @ counted(per_row, self.counts)

    def take(self, rows: slice | Array) -> "FoldedRows":
        return FoldedRows(self.terms[:, rows], None if self.counts is None else self.counts[rows])

    def folded(self) -> "FoldedRows":
        return self


@dataclass(eq=False, slots=True)
class RawRows:
    """A view of the caller's rows. The weights are rescaled instead of the data, so nothing is copied."""

    X: Array
    signs: Array
    counts: Array | None
    scaling: Scaling

    def margins(self, weights: Array) -> Array:
        natural = self.scaling.natural(weights)
        margins = self.X @ natural[1:]
        margins += natural[0]
        margins *= self.signs
        return margins

    def total(self, per_row: Array) -> Array:
        signed = counted(per_row, self.counts) * self.signs
        bias = signed.sum()
        return np.concatenate(([bias], (signed @ self.X - bias * self.scaling.center) * self.scaling.factor))

    def folded(self) -> FoldedRows:
        return FoldedRows.of(self.X, self.signs, self.counts, self.scaling)


class FarRows(RawRows):
    """Raw rows with a large offset, which are centred block by block to keep their digits."""

    def margins(self, weights: Array) -> Array:
        return self._centered().margins(weights)

    def total(self, per_row: Array) -> Array:
        return self._centered().total(per_row)

    def _centered(self) -> RawRows:
        scaling = Scaling(np.zeros_like(self.scaling.center), self.scaling.factor)
        return RawRows(self.X - self.scaling.center, self.signs, self.counts, scaling)


Rows = FoldedRows | RawRows


def counted(per_row: Array, counts: Array | None) -> Array:
    return per_row if counts is None else per_row * counts
