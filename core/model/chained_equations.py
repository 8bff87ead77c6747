"""Multiple imputation by chained equations: each column in turn is predicted from the others, and matched anew."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.model.matching import draw_coefficients, match, ridge_system

# Imputations run side by side, as many as fit in this many cells.
BATCH_CELLS = 1 << 20
# A category is matched within its own outcome if each outcome offers this many donors.
DONORS_PER_OUTCOME = 20
# Further apart than two predictions of a standardised indicator.
OUTCOME_GAP = 64.0


def impute(
    columns: Sequence[Array],
    level_counts: Sequence[int],
    y: Array | None,
    imputations: int,
    random: np.random.Generator,
    cycles: int = 10,
    interactions: Sequence[tuple[int, int]] = (),
    progress: Callable[[float], object] | None = None,
) -> list[Array]:
    """For each column, the rows whose values fill its missing cells, as (imputations, missing cells in row order).

    A missing cell is NaN. `level_counts` is 0 for a number, and k for a category coded 0 to k - 1. `y` is the
    outcome, or None to impute without it. `interactions` are the pairs of columns that interact in the analysis.
    `progress` is told the share done, and may raise to interrupt.
    """
    if not any(np.isnan(column).any() for column in columns):
        return [np.empty((imputations, 0), dtype=int) for _ in columns]
    layout = _Layout(columns, level_counts, y, interactions)
    batch_count = min(imputations, -(-imputations * layout.rows * layout.width // BATCH_CELLS))
    batches = []
    for batch in np.array_split(np.arange(imputations), batch_count):
        chains = _Chains(layout, len(batch), random)
        for cycle in range(cycles):
            for position in layout.incomplete:
                chains.redraw(position)
            if progress:
                progress((batch[0] + len(batch) * (cycle + 1) / cycles) / imputations)
        batches.append(chains.donors)
    return [np.concatenate([donors[position] for donors in batches]) for position in range(len(columns))]


@dataclass(frozen=True)
class _Variable:
    terms: Array  # (rows, terms): a standardised number, or a standardised indicator for each level
    place: slice  # of its terms in the matrix
    observed: Array
    missing: Array
    is_category: bool


def _variable(values: Array, is_category: bool, start: int) -> _Variable:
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
    return _Variable(terms, slice(start, start + terms.shape[1]), observed, np.flatnonzero(is_missing), is_category)


def _tamed(values: Array) -> Array:
    """Rescaled to at most 1, with wild values drawn in so that one cannot rule a regression. Donors keep their own."""
    ranked = np.sort(values)
    tail = len(ranked) // 20 + (len(ranked) > 3)
    low, high = ranked[tail], ranked[-1 - tail]
    if high > low:
        values = values.clip(low - 3 * (high - low), high + 3 * (high - low))
    shifted = values - low
    return shifted / (np.abs(shifted).max() or 1.0)


class _Layout:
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
        self.variables: list[_Variable] = []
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


class _Chains:
    """Several completed copies of the matrix, as (imputations, rows, columns), begun with donors taken at random.

    A regression needs only the Gram matrix X'X of the observed rows. That is the Gram matrix of all rows, which is
    kept up to date, less that of the few missing ones.
    """

    def __init__(self, layout: _Layout, imputations: int, random: np.random.Generator) -> None:
        self.layout, self.random = layout, random
        self.matrix = np.ones((imputations, layout.rows, layout.width), dtype=np.float32)
        self.donors = []
        for variable in layout.variables:
            donors = random.choice(variable.observed, (imputations, len(variable.missing)))
            self.matrix[:, :, variable.place] = variable.terms
            self.matrix[:, variable.missing, variable.place] = variable.terms[donors]
            self.donors.append(donors)
        layout.multiply(self.matrix)
        self.gram = _gram(self.matrix).astype(float)

    def redraw(self, position: int) -> None:
        variable, changing = self.layout.variables[position], self.layout.dependants[position]
        recipients = self.matrix.take(variable.missing, axis=1)
        observed_gram = self.gram - _gram(recipients)
        choose = self._donors_by_level if variable.terms.shape[1] > 1 else self._donors_by_value
        self.donors[position] = choose(variable, self.layout.predictors[position], observed_gram, recipients)

        recipients[:, :, variable.place] = variable.terms.take(self.donors[position], axis=0)
        self.layout.multiply(recipients, position)
        changed = recipients[:, :, changing]
        self.matrix[:, variable.missing[:, None], changing] = changed
        self.gram[:, changing] = observed_gram[:, changing] + changed.transpose(0, 2, 1) @ recipients
        self.gram[:, :, changing] = self.gram[:, changing].transpose(0, 2, 1)

    def _donors_by_value(self, variable: _Variable, predictors: Array, gram: Array, recipients: Array) -> Array:
        coefficients = draw_coefficients(gram, predictors, variable.place.start, self.random)
        return self._match(variable, variable.observed, coefficients, recipients)

    def _donors_by_level(self, variable: _Variable, predictors: Array, gram: Array, recipients: Array) -> Array:
        """Levels have no order to match on, so ask of one at a time: is it this level, or one of those that remain?"""
        donors = np.full(recipients.shape[:2], -1)
        remaining = variable.observed
        for target in _most_predictable_first(gram, predictors, variable.place)[:-1]:
            has_level = variable.terms[:, target - variable.place.start] > 0
            matched = self._match(
                variable, remaining, draw_coefficients(gram, predictors, target, self.random), recipients
            )
            np.copyto(donors, matched, where=(donors < 0) & has_level[matched])
            gram = gram - _gram(self.matrix.take(np.flatnonzero(has_level), axis=1))
            remaining = remaining[~has_level[remaining]]
        return np.where(donors < 0, self.random.choice(remaining, donors.shape), donors)

    def _match(self, variable: _Variable, candidates: Array, coefficients: Array, recipients: Array) -> Array:
        """Candidates are predicted with the estimate, and recipients with the draw."""
        offered = (self.matrix @ coefficients[:, 0, :, None])[..., 0].take(candidates, axis=1)
        wanted = (recipients @ coefficients[:, 1, :, None])[..., 0]
        y = self.layout.y
        # A straight line fits a probability only roughly, which would distort the level's odds ratio.
        if (
            variable.is_category
            and y is not None
            and np.bincount(y[candidates], minlength=2).min() >= DONORS_PER_OUTCOME
        ):
            offered += np.float32(OUTCOME_GAP) * y[candidates]
            wanted += np.float32(OUTCOME_GAP) * y[variable.missing]
        return candidates.take(match(offered, wanted, self.random))


def _gram(matrix: Array) -> Array:
    return matrix.transpose(0, 2, 1) @ matrix


def _most_predictable_first(gram: Array, predictors: Array, place: slice) -> Array:
    """A level in the middle of others cannot be told from them by a line until those on one side have gone."""
    products = gram[0, predictors, place]
    explained = (products * np.linalg.solve(ridge_system(gram[:1], predictors)[0], products)).sum(axis=0)
    return place.start + np.argsort(-explained)
