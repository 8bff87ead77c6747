"""Multiple imputation by chained equations: each column in turn is predicted from the others, and matched anew."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.model.donors import draw_coefficients, match, ridge_system
from logitlab.core.model.imputation_layout import Layout, Variable

# Imputations run side by side, as many as fit in this many cells.
BATCH_CELLS = 1 << 20
# Donors share their recipient's outcome if each outcome offers this many. The regression is only roughly right for
# a category, a skewed number or an interaction, and borrowing across outcomes would then bias the odds ratios.
DONORS_FOR_A_NUMBER = 60
DONORS_FOR_A_CATEGORY = 20
# Further apart than two predictions of a standardised term.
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
    layout = Layout(columns, level_counts, y, interactions)
    batch_count = min(imputations, -(-imputations * layout.rows * layout.width // BATCH_CELLS))
    batches = []
    for batch in np.array_split(np.arange(imputations), batch_count):
        chains = (_Chains if layout.is_wide else _ChainsWithGram)(layout, len(batch), random)
        for cycle in range(cycles):
            for position in layout.incomplete:
                chains.redraw(position)
            if progress:
                progress((batch[0] + len(batch) * (cycle + 1) / cycles) / imputations)
        batches.append(chains.donors)
    return [np.concatenate([donors[position] for donors in batches]) for position in range(len(columns))]


class _Chains:
    """Several completed copies of the matrix, as (imputations, rows, columns), begun with donors taken at random."""

    def __init__(self, layout: Layout, imputations: int, random: np.random.Generator) -> None:
        self.layout, self.random = layout, random
        self.matrix = np.ones((imputations, layout.rows, layout.width), dtype=np.float32)
        self.donors = []
        for variable in layout.variables:
            donors = random.choice(variable.observed, (imputations, len(variable.missing)))
            self.matrix[:, :, variable.place] = variable.terms
            self.matrix[:, variable.missing, variable.place] = variable.terms[donors]
            self.donors.append(donors)
        layout.multiply(self.matrix)

    def redraw(self, position: int) -> None:
        """From a copy of just the variable and its predictors."""
        variable, predictors = self.layout.variables[position], self.layout.predictors[position]
        columns: Array = np.r_[predictors, variable.place]
        matrix = self.matrix.take(columns, axis=2)
        gram = _gram(matrix.take(variable.observed, axis=1)).astype(float)
        in_copy = replace(variable, place=slice(len(predictors), matrix.shape[2]))
        donors = self._donors(matrix, in_copy, np.arange(len(predictors)), gram)
        self._fill(position, donors, self.matrix.take(variable.missing, axis=1))

    def _fill(self, position: int, donors: Array, recipients: Array) -> None:
        """`recipients` is a copy of the rows that miss the variable. It is brought up to date too."""
        variable, changing = self.layout.variables[position], self.layout.dependants[position]
        self.donors[position] = donors
        recipients[:, :, variable.place] = variable.terms.take(donors, axis=0)
        self.layout.multiply(recipients, position)
        self.matrix[:, variable.missing[:, None], changing] = recipients[:, :, changing]

    def _donors(self, matrix: Array, variable: Variable, predictors: Array, gram: Array) -> Array:
        """`gram` is X'X of the rows in which the variable is observed, which is all that a regression needs."""
        if variable.terms.shape[1] == 1:
            coefficients = draw_coefficients(gram, predictors, variable.place.start, self.random)
            return self._match(matrix, variable, coefficients, variable.observed)
        # Levels have no order to match on, so ask of one at a time: is it this level, or one of those that remain?
        donors = np.full((len(gram), len(variable.missing)), -1)
        remaining = variable.observed
        for target in _most_predictable_first(gram, predictors, variable.place)[:-1]:
            has_level = variable.terms[:, target - variable.place.start] > 0
            matched = self._match(matrix, variable, draw_coefficients(gram, predictors, target, self.random), remaining)
            np.copyto(donors, matched, where=(donors < 0) & has_level[matched])
            gram = gram - _gram(matrix.take(np.flatnonzero(has_level), axis=1))
            remaining = remaining[~has_level[remaining]]
        return np.where(donors < 0, self.random.choice(remaining, donors.shape), donors)

    def _match(self, matrix: Array, variable: Variable, coefficients: Array, candidates: Array) -> Array:
        predictions = (matrix @ coefficients[..., None])[..., 0]
        y = self.layout.y
        enough = DONORS_FOR_A_CATEGORY if variable.is_category else DONORS_FOR_A_NUMBER
        if y is not None and enough <= np.count_nonzero(y[candidates]) <= len(candidates) - enough:
            predictions += np.float32(OUTCOME_GAP) * y
        return match(predictions, candidates, variable.missing, self.random)


class _ChainsWithGram(_Chains):
    """Where every column predicts every other, X'X of all the rows is kept, and the few missing ones are taken off."""

    def __init__(self, layout: Layout, imputations: int, random: np.random.Generator) -> None:
        super().__init__(layout, imputations, random)
        self.gram = _gram(self.matrix).astype(float)

    def redraw(self, position: int) -> None:
        variable, changing = self.layout.variables[position], self.layout.dependants[position]
        recipients = self.matrix.take(variable.missing, axis=1)
        observed_gram = self.gram - _gram(recipients)
        donors = self._donors(self.matrix, variable, self.layout.predictors[position], observed_gram)
        self._fill(position, donors, recipients)
        self.gram[:, changing] = observed_gram[:, changing] + recipients[:, :, changing].transpose(0, 2, 1) @ recipients
        self.gram[:, :, changing] = self.gram[:, changing].transpose(0, 2, 1)


def _gram(matrix: Array) -> Array:
    return matrix.transpose(0, 2, 1) @ matrix


def _most_predictable_first(gram: Array, predictors: Array, place: slice) -> Array:
    """A level in the middle of others cannot be told from them by a line until those on one side have gone."""
    products = gram[0, predictors, place]
    explained = (products * np.linalg.solve(ridge_system(gram[:1], predictors)[0], products)).sum(axis=0)
    return place.start + np.argsort(-explained)
