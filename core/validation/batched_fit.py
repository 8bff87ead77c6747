"""Newton's method for a block of resamples at once, from the full fit. Lengths are in standard errors."""

from functools import cached_property

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.regression import residuals_of, variances_of
from logitlab.core.validation.batched_design import BatchedDesign

MOST_STEPS = 8
# An error this small is lost in the bootstrap's own. Newton's next step is about the square of its last.
SMALL_ERROR = 0.003
SHORT_STEP = 0.1
# If no row has more leverage than this, every term rests on a dozen rows or more, and no resample lacks them all.
SAFE_LEVERAGE = 1 / 12
# A resample that makes some direction this much less certain has all but lost a term.
LOST_TERM = 300.0
# A cell this far out moves by a whole logit in a short step.
FAR_NORM = 1 / SHORT_STEP
MOST_PRODUCTS = 8_000_000


class BatchedNewton:
    def __init__(self, design: BatchedDesign) -> None:
        self.design, self.signs = design, design.cells.signs
        self.first_residuals = residuals_of(design.offsets, self.signs)
        self.is_safe = (variances_of(self.first_residuals) * design.squared_norms).max() < SAFE_LEVERAGE
        self.far_cells = np.flatnonzero(design.squared_norms > FAR_NORM**2)
        self.probe = np.random.default_rng(0).normal(size=len(design.weights))

    def fit(self, counts: Array) -> tuple[Array, Array]:
        """The positions, and which resamples were settled; the rest need the full solver."""
        positions, settled = self._with_shared_hessian(counts)
        if self.design.terms is not None and not settled.all():
            rest = np.flatnonzero(~settled)
            positions[rest], settled[rest] = self._with_own_hessians(counts[rest], positions[rest])
        return positions, settled

    def _with_shared_hessian(self, counts: Array) -> tuple[Array, Array]:
        """The full fit's Hessian is the identity, so a step is minus the gradient. It is cheap but may fail."""
        positions = np.zeros((len(counts), len(self.probe)))
        settled, active = np.zeros(len(counts), dtype=bool), np.arange(len(counts))
        residuals, lengths = counts * self.first_residuals, np.full(len(counts), np.inf)
        for done in range(MOST_STEPS):
            steps = -self._gradients(residuals, positions[active])
            positions[active] += steps
            previous, lengths = lengths, np.linalg.norm(steps, axis=1)
            next_lengths = lengths * lengths / previous if done else lengths
            is_near = next_lengths < (SMALL_ERROR if self.is_safe else SHORT_STEP / 2)
            is_growing = ~(lengths < previous)
            settled[active[is_near & ~is_growing]] = self.is_safe
            positions[active[is_growing]] = 0.0
            going = ~(is_near | is_growing)
            if not going.any():
                break
            if not going.all():
                active, counts, lengths = active[going], counts[going], lengths[going]
            residuals = residuals_of(self.design.logits(positions[active]), self.signs)
            residuals *= counts
        return positions, settled

    def _with_own_hessians(self, counts: Array, positions: Array) -> tuple[Array, Array]:
        assert self.design.terms is not None
        settled, active = np.zeros(len(counts), dtype=bool), np.arange(len(counts))
        for _ in range(MOST_STEPS):
            residuals = residuals_of(self.design.logits(positions[active]), self.signs)
            gradients = self._gradients(counts * residuals, positions[active])
            hessians = self._hessians(self.design.terms, counts * variances_of(residuals))
            # Solving for any fixed vector as well shows whether a Hessian is nearly singular.
            solved = np.linalg.solve(hessians, np.stack(np.broadcast_arrays(-gradients, self.probe), axis=2))
            steps, is_sound = solved[..., 0], np.linalg.norm(solved[..., 1], axis=1) < LOST_TERM
            positions[active] += steps
            far_changes = np.abs(steps @ self.design.terms[:, self.far_cells]) * (residuals[:, self.far_cells] != 0)
            is_short = (np.linalg.norm(steps, axis=1) < SHORT_STEP) & (far_changes < 0.5).all(axis=1)
            settled[active] = is_sound & is_short
            going = is_sound & ~is_short
            if not going.any():
                break
            active, counts = active[going], counts[going]
        return positions, settled

    def _gradients(self, counted_residuals: Array, positions: Array) -> Array:
        return self.design.totals(counted_residuals) + self.design.penalty_gradient + positions @ self.design.penalty

    def _hessians(self, terms: Array, curvatures: Array) -> Array:
        if self._products is None:
            weighted = (terms * roots for roots in np.sqrt(curvatures))
            hessians = np.array([each @ each.T for each in weighted])
        else:
            products, pair_of = self._products
            hessians = (curvatures @ products.T).take(pair_of, axis=1)
        return hessians + (self.design.penalty + 1e-6 * np.eye(len(terms)))

    @cached_property
    def _products(self) -> tuple[Array, Array] | None:
        """Each pair of terms multiplied together, and which pair each entry of a Hessian is."""
        terms = self.design.terms
        first, second = np.tril_indices(len(self.probe))
        if terms is None or len(first) * len(self.signs) > MOST_PRODUCTS:
            return None
        pair_of = np.empty((len(terms), len(terms)), dtype=int)
        pair_of[first, second] = pair_of[second, first] = np.arange(len(first))
        return np.concatenate([term * terms[: index + 1] for index, term in enumerate(terms)]), pair_of
