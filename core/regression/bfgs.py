"""An acceleration: correct the Hessian from the change in the gradient (BFGS), instead of computing it again.

A Hessian costs rows x terms² and a gradient only rows x terms. The Hessian merely steers: the answer is where
the exact gradient is zero, whichever Hessian led there.
"""

from dataclasses import dataclass

from logitlab.core.arrays import Array
from logitlab.core.regression.newton import Newton, Point, is_long, step_length


@dataclass(eq=False, slots=True)
class Approximate(Point):
    """A point whose Hessian is only an estimate, with how the steps that led to it were shrinking."""

    corrections: int = 0
    last_length: float = 0.0
    last_shrinkage: float = 1.0

    def shrinkage(self, length: float) -> float:
        return min(length / self.last_length, 1.0) if self.last_length else 1.0


class QuasiNewton(Newton):
    # How many corrections may be tried before steps that have stopped shrinking call for a fresh Hessian.
    patience = 2

    def move(self, point: Point, step: Array) -> Point:
        weights, length = point.weights + step, step_length(point, step)
        corrections, shrinkage = 0, 1.0
        if isinstance(point, Approximate):
            corrections, shrinkage = point.corrections, point.shrinkage(length)
        if is_long(point, step) or (shrinkage > 0.5 and corrections >= self.patience):
            return self.derivatives(weights)
        gradient = self.objective.gradient(weights)
        hessian = corrected(point.hessian, step, gradient - point.gradient)
        return Approximate(weights, gradient, hessian, corrections + 1, length, shrinkage)

    def has_converged(self, point: Point, step: Array) -> bool:
        """The next step would shrink as the last two did. Corrections are uneven, so the worse one counts."""
        if not isinstance(point, Approximate):
            return super().has_converged(point, step)
        length = step_length(point, step)
        next_length = length * max(point.shrinkage(length), point.last_shrinkage)
        return next_length < self.tol and length < 300 * self.tol


def corrected(hessian: Array, step: Array, change: Array) -> Array:
    """Swap the change in gradient that the Hessian expected over this step for the change that was seen."""
    expected = hessian @ step
    seen_curvature, expected_curvature = change @ step, expected @ step
    if not (seen_curvature > 0 and expected_curvature > 0):
        return hessian
    return hessian + change[:, None] * (change / seen_curvature) - expected[:, None] * (expected / expected_curvature)
