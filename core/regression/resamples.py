"""Many bootstrap resamples at once.

A resample is only a count for each row, so a block of resamples is a matrix of counts, and each Newton step
for the whole block is a few matrix products. They are made in float32, whose error is far below the
bootstrap's own; that is safe because the terms are first rotated so that the full fit's Hessian is the identity.
"""

from functools import cached_property

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.regression.logistic import to_misses
from logitlab.core.regression.objective import Objective

FLOAT = np.float32
MOST_STEPS = 7
# Newton's next step is about the square of its last, so a step this short, in standard errors, ends it.
SHORT_STEP = 0.1
# A resample that makes some direction this much less certain has all but lost a term.
LOST_TERM = 1e3
MOST_PRODUCTS = 30_000_000


class Resamples:
    """Equal rows are merged into cells, those without the event first. Weights are rotated ones throughout."""

    def __init__(self, objective: Objective, optimum: Array) -> None:
        terms, y = objective.folded.terms, objective.y
        patterns = _pattern_numbers(terms * terms[0])
        cells, first_rows, self.cell_of_row = np.unique(patterns + len(y) * y, return_index=True, return_inverse=True)
        self.original = np.bincount(self.cell_of_row).astype(FLOAT)
        self.first_event = int(np.count_nonzero(cells < len(y)))
        self.signs = terms[0, first_rows].astype(FLOAT)
        _, without, with_event = np.intersect1d(
            cells[: self.first_event], cells[self.first_event :] - len(y), assume_unique=True, return_indices=True
        )
        self.twins = without, with_event + self.first_event  # cells that differ in the outcome alone

        root = np.linalg.cholesky(objective.derivatives(optimum)[1] * objective.n)
        self.rotate, self.unrotate = root, np.linalg.inv(root)  # for weights as rows: w @ rotate
        self.terms = (self.unrotate @ terms[:, first_rows]).astype(FLOAT)
        self.penalty = (self.unrotate * (objective.penalty * objective.n)) @ self.unrotate.T
        self.optimum = optimum @ root
        self.pairs = np.tril_indices(objective.n_terms)

    @property
    def can_fit(self) -> bool:
        return len(self.pairs[0]) * len(self.original) <= MOST_PRODUCTS

    def counts(self, draws: Array) -> Array:
        """(resamples, cells), from the rows that each resample drew."""
        cells = self.cell_of_row.take(draws)
        cells += np.arange(len(draws))[:, None] * len(self.original)
        return (
            np.bincount(cells.ravel(), minlength=len(draws) * len(self.original)).reshape(len(draws), -1).astype(FLOAT)
        )

    def margins(self, weights: Array) -> Array:
        return weights.astype(FLOAT) @ self.terms

    def fit(self, counts: Array) -> tuple[Array, Array]:
        """Newton's method from the full fit. Also says which resamples it settled; the rest need more care."""
        weights = np.tile(self.optimum, (len(counts), 1))
        settled = np.zeros(len(counts), dtype=bool)
        active, misses = np.arange(len(counts)), to_misses(self.margins(self.optimum))
        for _ in range(MOST_STEPS):
            pulls = counts * misses
            inverse = self._inverse_hessians(pulls * (1 - misses))
            downhill = pulls @ self.terms.T - weights[active] @ self.penalty
            steps = np.matvec(inverse, downhill)
            weights[active] += steps
            is_sound = np.abs(inverse).max(axis=(1, 2)) < LOST_TERM
            is_short = np.vecdot(steps, steps) < SHORT_STEP**2
            settled[active] = is_sound & is_short
            going = is_sound & ~is_short
            if not going.any():
                break
            if not going.all():
                active, counts = active[going], counts[going]
            misses = to_misses(self.margins(weights[active]))
        return weights, settled

    def measure(self, weights: Array, counts: Array, is_penalised: bool) -> Array:
        """(2, 3, resamples): AUC, calibration slope and Brier score, on the resample and on the original rows."""
        margins = self.margins(weights)
        margins[:, self.twins[1]] = -margins[:, self.twins[0]]  # rounding must not break their tie
        misses = to_misses(margins.copy())
        squares, rows = misses * misses, len(self.cell_of_row)
        own_auc, original_auc = self._aucs(margins, counts)
        # Maximum likelihood has a slope of exactly 1 on its own rows.
        own_slope = self._slopes(margins, misses, counts) if is_penalised else np.ones(len(counts))
        return np.array(
            [
                [own_auc, own_slope, np.vecdot(squares, counts) / rows],
                [original_auc, self._slopes(margins, misses, self.original), squares @ self.original / rows],
            ]
        )

    @cached_property
    def _products(self) -> Array:
        return self.terms[self.pairs[0]] * self.terms[self.pairs[1]]

    def _inverse_hessians(self, curvatures: Array) -> Array:
        size = len(self.terms)
        hessians = np.empty((len(curvatures), size, size))
        hessians[:, *self.pairs] = hessians[:, *self.pairs[::-1]] = curvatures @ self._products.T
        return np.linalg.inv(hessians + self.penalty + np.eye(size) / (10 * LOST_TERM))

    def _aucs(self, margins: Array, counts: Array) -> tuple[Array, Array]:
        # Sorting integers is much faster than argsort, so each cell's number rides in the low half of its key.
        bits = (margins * self.signs).view(np.int32)
        bits ^= (bits >> 31) & 0x7FFFFFFF  # now they sort as the floats did
        keys = bits.astype(np.int64) << 32
        keys |= np.arange(len(self.original))
        keys.sort()
        order = np.bitwise_and(keys, 0xFFFFFFFF, out=keys)
        is_other = order < self.first_event
        original = self._auc(self.original.take(order), is_other, self.original)
        order += np.arange(len(counts))[:, None] * len(self.original)
        return self._auc(counts.take(order), is_other, counts), original

    def _auc(self, ranked: Array, is_other: Array, counts: Array) -> Array:
        others = ranked * is_other
        ranked -= others
        wins = np.vecdot(ranked, np.cumsum(others, axis=1, out=others))
        # The sort put the event above its twin, which is a tie and is worth half.
        ties = np.vecdot(counts[..., self.twins[0]], counts[..., self.twins[1]])
        below = others[:, -1]
        return (wins - ties / 2) / (below * (len(self.cell_of_row) - below))

    def _slopes(self, margins: Array, misses: Array, counts: Array) -> Array:
        """Newton's method for outcome ~ a + b * logit, from a = 0 and b = 1. NaN where b has no finite value."""
        a, b = np.zeros(len(margins), FLOAT), np.ones(len(margins), FLOAT)
        logits = margins * self.signs
        for _ in range(25):
            pulls = counts * misses
            curvatures = pulls * (1 - misses)
            tilted = curvatures * logits
            aa, ab, bb = curvatures.sum(axis=1), tilted.sum(axis=1), np.vecdot(tilted, logits)
            pull_a, pull_b = pulls @ self.signs, np.vecdot(pulls, margins)
            determinant = aa * bb - ab * ab
            step_a, step_b = ((bb * pull_a - ab * pull_b) / determinant, (aa * pull_b - ab * pull_a) / determinant)
            # A badly overfitted model starts far from its slope, where a full step would overshoot.
            damping = 1 / np.maximum(1, np.maximum(np.abs(step_a) / 2, np.abs(step_b) / (0.5 * np.abs(b) + 0.05)))
            a, b = a + damping * step_a, b + damping * step_b
            is_moving = np.maximum(np.abs(step_a) / 3, np.abs(step_b)) > 0.01
            if not is_moving.any():
                break
            misses = to_misses(margins * b[:, None] + a[:, None] * self.signs)
        return np.where(is_moving, np.nan, b)


def _pattern_numbers(terms: Array) -> Array:
    """Equal rows get equal numbers. One random projection tells rows apart as well as comparing them would."""
    key = np.zeros(terms.shape[1])
    for weight, term in zip(np.random.default_rng(0).normal(size=len(terms)), terms, strict=True):
        key += weight * term
    return np.unique(key, return_inverse=True)[1]
