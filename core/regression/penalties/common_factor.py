"""When many terms rise and fall together, the loss is far steeper along their first principal component v than
across it, and that one direction would keep every gradient step short. So moves are measured by I + vv'.
"""

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.regression.penalties.batch import Batch
from logitlab.core.regression.penalties.penalty import TINY, Penalty


class CommonFactor:
    def __init__(self, loadings: Array) -> None:
        self.loadings = loadings
        self._squares = loadings**2

    @classmethod
    def of(cls, batch: Batch) -> "CommonFactor":
        """By the power method. A rough answer serves, since it changes the route and not the optimum."""
        whole = batch.first()
        direction = np.random.default_rng(0).standard_normal((1, len(batch.terms)))
        for _ in range(6):
            direction[0, 0] = 0.0
            direction /= np.linalg.norm(direction) + TINY
            direction = whole.mean_products(whole.weights(direction) @ whole.terms)
        return cls(direction[0] / np.sqrt(np.linalg.norm(direction) + TINY))

    def stiffness(self, active: Array) -> Array:
        """1 + v'v among the active terms, which is all that dividing by I + vv' needs (Sherman and Morrison)."""
        return 1.0 + active @ self._squares

    def shrink(self, penalty: Penalty, downhill: Array, step: Array, plain: Array, plain_move: Array) -> Array:
        """The proximal step in this measure: the `plain` one, begun further back along v by c = v'(its own move)."""
        active = plain != 0
        along = plain_move @ self.loadings
        first_guess = along / self.stiffness(active)
        back = first_guess[:, None] * (self.loadings * active)
        shrunken = penalty.shrink(downhill - back, step)
        if penalty.groups.all_single and not penalty.has_ridge:
            return shrunken
        # Ridge and groups pass on only a part of what is taken back. One secant step finds out how much.
        stretch = np.abs(along) / (np.abs(first_guess + (plain - shrunken) @ self.loadings) + TINY)
        return penalty.shrink(downhill - stretch[:, None] * back, step)
