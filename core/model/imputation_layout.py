"""What predicts each incomplete column, and where it lies in the matrix that the chained equations work on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from logitlab.core.arrays import Array

# Regressing every column on every other costs the fourth power of their number. Beyond WIDE, each gets only a few.
WIDE = 100
MOST_PREDICTORS = 25


@dataclass(frozen=True)
class Variable:
    terms: Array  # (rows, terms): a standardised number, or a standardised indicator for each level
    place: slice  # of its terms in the matrix
    observed: Array
    missing: Array
    is_category: bool


def _variable(values: Array, is_category: bool, start: int) -> Variable:
    is_missing = np.isnan(values)
    observed = np.flatnonzero(~is_missing)
    seen = values[observed]
    if is_category:
        levels = np.unique(seen)
        known = (seen[:, None] == (levels if len(levels) > 2 else levels[-1:])).astype(float)
    else:
        known = _tamed(seen)[:, None]
    known = known - known.mean(axis=0)
    terms = np.zeros((len(values), known.shape[1]), dtype=np.float32)
    terms[observed] = known / np.maximum(np.sqrt((known**2).mean(axis=0)), 1e-12)
    return Variable(terms, slice(start, start + terms.shape[1]), observed, np.flatnonzero(is_missing), is_category)


def _tamed(values: Array) -> Array:
    """Rescaled to at most 1, with wild values drawn in so that one cannot rule a regression. Donors keep their own."""
    ranked = np.sort(values)
    tail = len(ranked) // 20 + (len(ranked) > 3)
    low, high = ranked[tail], ranked[-1 - tail]
    if high > low:
        values = values.clip(low - 3 * (high - low), high + 3 * (high - low))
    shifted = values - low
    return shifted / (np.abs(shifted).max() or 1.0)


class Layout:
    """The matrix of the imputation model: ones, each variable's terms, the outcome, and products.

    If a and b interact in the analysis, how a differs by outcome depends on b. So a is predicted from b times the
    outcome, b from a times the outcome, and every other column from those and from a times b.
    """

    def __init__(
        self,
        columns: Sequence[Array],
        level_counts: Sequence[int],
        y: Array | None,
        interactions: Sequence[tuple[int, int]],
    ) -> None:
        self.rows, self.width = len(columns[0]), 1
        self.y = None if y is None else np.asarray(y, dtype=bool)
        sources = [(values, count > 0) for values, count in zip(columns, level_counts, strict=True)]
        pairs = {(min(pair), max(pair)) for pair in interactions}
        if self.y is not None:
            sources.append((self.y, True))
            pairs |= {(position, len(columns)) for pair in pairs for position in pair}
        self.variables: list[Variable] = []
        for values, is_category in sources:
            self.variables.append(_variable(np.asarray(values, dtype=float), is_category, self.width))
            self.width = self.variables[-1].place.stop
        self.products: dict[tuple[int, int], slice] = {}
        for a, b in sorted(pairs):
            count = self.variables[a].terms.shape[1] * self.variables[b].terms.shape[1]
            self.products[a, b] = slice(self.width, self.width + count)
            self.width += count
        self.incomplete = [position for position, variable in enumerate(self.variables) if len(variable.missing)]
        self.dependants = {position: self._dependants(position) for position in self.incomplete}
        self.predictors = {position: np.delete(np.arange(self.width), own) for position, own in self.dependants.items()}
        self.is_wide = self.width > WIDE
        if self.is_wide:
            self.predictors = self._closest_predictors(len(columns))

    def _closest_predictors(self, count: int) -> dict[int, Array]:
        """The ones, the outcome, any products, and the terms of these `count` variables that correlate most."""
        terms = np.concatenate([variable.terms for variable in self.variables[:count]], axis=1)  # 0 where missing
        chosen = {}
        for position, allowed in self.predictors.items():
            is_optional = (allowed > 0) & (allowed <= terms.shape[1])
            closeness = np.abs(self.variables[position].terms.T @ terms).max(axis=0)
            optional = allowed[is_optional]
            closest = optional[np.argsort(-closeness[optional - 1])[:MOST_PREDICTORS]]
            chosen[position] = np.concatenate([allowed[~is_optional], closest])
        return chosen

    def _dependants(self, position: int) -> Array:
        """The columns of the matrix that change with a variable, and so cannot predict it."""
        places = [self.variables[position].place, *(place for pair, place in self.products.items() if position in pair)]
        return np.concatenate([np.arange(place.start, place.stop) for place in places])

    def multiply(self, matrix: Array, position: int | None = None) -> None:
        """Bring the products up to date in place: all of them, or those of one variable."""
        for (a, b), place in self.products.items():
            if position in (None, a, b):
                left, right = matrix[..., self.variables[a].place], matrix[..., self.variables[b].place]
                matrix[..., place] = (left[..., :, None] * right[..., None, :]).reshape(*matrix.shape[:2], -1)
