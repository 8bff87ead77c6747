"""An objective with some combinations of its weights held still."""

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.regression.extremes import qr_root
from logitlab.core.regression.newton import Differentiable


class Restricted:
    """As a function of the `free` weights alone. `basis` says how all the weights move with each free one."""

    def __init__(self, objective: Differentiable, held: Array, start: Array) -> None:
        """Keeps `held @ weights` as it is at `start`."""
        self.objective, self.n = objective, objective.n
        self.basis, self.free = _null_space(held)
        self.origin = start - self.basis @ start[self.free]

    def weights(self, free: Array) -> Array:
        return self.origin + self.basis @ free

    def loss(self, free: Array) -> float:
        return self.objective.loss(self.weights(free))

    def gradient(self, free: Array) -> Array:
        return self.basis.T @ self.objective.gradient(self.weights(free))

    def derivatives(self, free: Array) -> tuple[Array, Array]:
        gradient, hessian = self.objective.derivatives(self.weights(free))
        return self.basis.T @ gradient, self.basis.T @ hessian @ self.basis

    def hessian_root(self, free: Array) -> Array:
        return qr_root(self.objective.hessian_root(self.weights(free)) @ self.basis)

    def logits(self, free: Array) -> Array:
        return self.objective.logits(self.weights(free))


def _null_space(held: Array) -> tuple[Array, Array]:
    """A basis of the moves that keep `held @ weights` as it is, and the weights that it leaves free.

    By elimination, which mixes no more columns than it must: a mixture with an extreme column loses the others.
    """
    basis, free = np.eye(held.shape[1]), np.arange(held.shape[1])
    for row in held:
        effects = row @ basis
        pivot = np.abs(effects).argmax()
        basis = np.delete(basis - np.outer(basis[:, pivot], effects / effects[pivot]), pivot, axis=1)
        free = np.delete(free, pivot)
    return basis, free
