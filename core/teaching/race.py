"""Four solvers on one landscape: the loss over a bias and one weight."""

from dataclasses import dataclass

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.regression import Settings
from logitlab.core.teaching.lesson import Lesson, Path


@dataclass(frozen=True, eq=False)
class Race:
    passes: int
    paths: dict[str, Path]  # by solver
    optimum: Array | None
    lowest: float  # the optimum's loss or, without one, the lowest reached
    biases: Array
    slopes: Array
    surface: Array  # the loss, (slopes, biases)

    def leaders(self, passes: int, decimals: int) -> list[str]:
        """The solvers whose loss is lowest, as far as these decimals show."""
        losses = {solver: round(path.loss_after(passes), decimals) for solver, path in self.paths.items()}
        return [solver for solver, loss in losses.items() if loss == min(losses.values())]


def race(lesson: Lesson, rate: float, passes: int, batch_size: int) -> Race:
    """`lesson` has one term. Every solver starts from zero."""
    paths = {
        solver: lesson.path(Settings(solver, learning_rate=rate, batch_size=batch_size), np.zeros(2), passes, 5)
        for solver in ("batch", "minibatch", "sgd", "newton")
    }
    optimum = None if lesson.is_separated else lesson.fitted
    visited = np.vstack([*(path.weights for path in paths.values()), *([] if optimum is None else [optimum])])
    biases, slopes = np.linspace(visited.min(axis=0) - 0.5, visited.max(axis=0) + 0.5, 17).T
    surface = lesson.losses(np.stack(np.meshgrid(biases, slopes), axis=-1))
    return Race(passes, paths, optimum, float(lesson.losses(visited).min()), biases, slopes, surface)
