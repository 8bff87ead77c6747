"""A run of Newton's method: which kind of step it takes, and when it stops."""

from itertools import islice

from logitlab.core.regression import separation
from logitlab.core.regression.bfgs import QuasiNewton
from logitlab.core.regression.extremes import GuardedNewton, WithExtremes
from logitlab.core.regression.firth import Firth, FirthNewton
from logitlab.core.regression.history import Watcher
from logitlab.core.regression.newton import Differentiable, Newton, Point
from logitlab.core.regression.objective import Objective
from logitlab.core.regression.settings import Settings
from logitlab.core.regression.solution import Solution

# Up to this many multiplications, a fresh Hessian costs less than the bookkeeping to avoid one.
CHEAP_HESSIAN = 300_000


def method_for(objective: Objective, target: Differentiable, is_firth: bool, tol: float) -> Newton:
    """The steps that suit these rows, for minimising `target`: the objective, or something made from it."""
    if isinstance(objective, WithExtremes):
        return GuardedNewton(target, tol)
    if is_firth:
        return FirthNewton(target, tol)
    is_cheap = len(objective.y) * len(objective.penalty) ** 2 <= CHEAP_HESSIAN
    return (Newton if is_cheap else QuasiNewton)(target, tol)


class NewtonRun:
    """Newton's steps from the null model, which can be paused. A better start, if given, is the first of them."""

    def __init__(
        self,
        objective: Objective,
        settings: Settings,
        watch: Watcher | None,
        start: Point | None = None,
        is_firth: bool = False,
    ) -> None:
        self.watch, self.most = watch, settings.iterations
        target = Firth(objective) if is_firth else objective
        self.method = method_for(objective, target, is_firth, settings.tolerance)
        self.solution = Solution(objective, objective.null_weights(), is_firth=is_firth)
        self.start = start or self.method.derivatives(self.solution.weights)
        self.steps = self.method.steps(self.start)
        self._record()
        if start:
            self.solution.weights, self.solution.iterations = start.weights, 1
            self._record()

    def advance(self, steps: int) -> None:
        solution = self.solution
        for weights, converged in islice(self.steps, min(steps, self.most - solution.iterations)):
            solution.weights, solution.converged = weights, converged
            solution.iterations += 1
            self._record()

    def finish(self, can_separate: bool) -> Solution:
        solution = self.solution
        while True:
            if can_separate:
                found = separation.check(solution.objective, solution.weights, solution.iterations, solution.converged)
                if found:
                    solution.separation, solution.converged = found, False
                    return solution
            if solution.converged or solution.iterations >= self.most:
                return solution
            self.advance(1)

    def _record(self) -> None:
        if self.watch:
            weights, history = self.solution.weights, self.solution.history
            natural = self.solution.objective.scaling.natural(weights)
            history.record(self.solution.iterations, self.method.objective.loss(weights), natural)
            self.watch(history, self.solution.iterations)
