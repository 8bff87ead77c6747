"""From a matrix to weights by Newton's method: choose its steps, and find what stands in its way."""

import math
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.message import Message
from logitlab.core.regression import separation
from logitlab.core.regression.bfgs import QuasiNewton
from logitlab.core.regression.extremes import SUSPECT, GuardedNewton, WithExtremes, robust_scaling, unreachable
from logitlab.core.regression.firth import Firth, FirthNewton
from logitlab.core.regression.history import History, Watcher
from logitlab.core.regression.inputs import locate_bad_cell
from logitlab.core.regression.newton import Differentiable, Newton, Point
from logitlab.core.regression.objective import Objective
from logitlab.core.regression.redundancy import redundant_columns
from logitlab.core.regression.scaling import Scaling
from logitlab.core.regression.separation import Separation
from logitlab.core.regression.settings import Settings
from logitlab.core.regression.start import Sample, sample_of, sample_start
from logitlab.core.regression.view import design_of

# Up to this many multiplications, a fresh Hessian costs less than the bookkeeping to avoid one.
CHEAP_HESSIAN = 300_000
# After a sample's fit few passes remain, and they repay only a copy of up to this many cells.
CHEAP_COPY = 200_000
# A fit that needs more steps than this is examined for extreme cells and separation.
ORDINARY_STEPS = 12


@dataclass(eq=False)
class Solution:
    objective: Objective  # without Firth's penalty
    weights: Array  # for the columns as `objective.scaling` scales them
    iterations: int = 0
    converged: bool = False
    diverged: bool = False
    is_firth: bool = False
    history: History = field(default_factory=History)
    separation: Separation | None = None
    redundant: dict[int, list[int]] = field(default_factory=dict)  # column -> those it repeats
    messages: list[Message] = field(default_factory=list)  # about the course of the run


def method_for(objective: Objective, target: Differentiable, is_firth: bool, tol: float) -> Newton:
    """The steps that suit these rows, for minimising `target`: the objective, or something made from it."""
    if isinstance(objective, WithExtremes):
        return GuardedNewton(target, tol)
    if is_firth:
        return FirthNewton(target, tol)
    is_cheap = len(objective.y) * len(objective.penalty) ** 2 <= CHEAP_HESSIAN
    return (Newton if is_cheap else QuasiNewton)(target, tol)


@dataclass(frozen=True, eq=False)
class Problem:
    X: Array  # (rows, columns) in their own units, never changed
    y: Array  # of bool, with both classes
    counts: Array | None
    settings: Settings
    names: list[str]
    watch: Watcher | None = None  # Newton keeps a history only when it is watched

    def maximum_likelihood(self) -> Solution:
        """The optimum, with any L2 penalty; or the proof that separation leaves none.

        Most fits end in a few steps at a well-determined optimum. Only the others are examined further.
        """
        sample = sample_of(self.X, self.y, self.counts)
        scaling = self._scaling(sample)
        run = self._start(scaling, sample)
        # A penalty shares the weight among columns that repeat each other, so then all of them stay.
        redundant = {} if self.settings.l2 else redundant_columns(run.start.hessian)
        if not redundant:
            run.advance(ORDINARY_STEPS)
            # Firth's penalty feels an extreme cell even where the likelihood does not.
            if _is_beyond_doubt(run.solution, sample) and not self.settings.firth:
                return run.solution
        if robust := robust_scaling(self.X, scaling, SUSPECT):
            return self._despite_extremes(robust, scaling)
        if redundant:
            run = self._start(scaling.without(redundant), sample)
            run.solution.redundant = redundant
        return run.finish(can_separate=not self.settings.l2)

    def objective(self, scaling: Scaling, standard: Scaling, in_place: bool = False) -> Objective:
        """On columns scaled by `scaling`. The penalty is on the `standard` weights or on the natural ones."""
        on_slopes: float | Array = 0.0
        if self.settings.l2:
            rows = len(self.y) if self.counts is None else self.counts.sum()
            to_penalised = scaling.factor / standard.factor if self.settings.standardize else scaling.factor
            on_slopes = self.settings.l2 / rows * to_penalised**2
        X = design_of(self.X, scaling, in_place)
        return Objective(X, self.y, self.counts, scaling.penalty(on_slopes), scaling)

    def _scaling(self, sample: Sample | None) -> Scaling:
        # Without a penalty the answer does not depend on the scaling, so the sample's is good enough.
        scaling = Scaling.of(sample.X, sample.counts) if sample and not self.settings.l2 else None
        if scaling is None or not scaling.factor.all():
            scaling = Scaling.of(self.X, self.counts)
        return scaling

    def _start(self, scaling: Scaling, sample: Sample | None) -> "Run":
        self._require_finite(scaling.factor)
        objective = self.objective(scaling, scaling, in_place=bool(sample) and self.X.size > CHEAP_COPY)
        run = Run(self, objective, sample_start(objective, sample) if sample else None)
        self._require_finite(run.start.gradient)
        return run

    def _despite_extremes(self, robust: Scaling, standard: Scaling) -> Solution:
        def objective(scaling: Scaling) -> WithExtremes:
            return WithExtremes(self.objective(scaling, standard))

        self._require_finite(Scaling.of(self.X).factor)
        redundant = {}
        if not self.settings.l2:
            redundant = redundant_columns(objective(robust).levelled().gram(np.ones(len(self.y))))
        kept = objective(robust.without(redundant))
        if not self.settings.l2 and (separated := separation.search(kept.levelled())):
            return Solution(kept, kept.null_weights(), separation=separated, redundant=redundant)
        solution = Run(self, kept).finish(can_separate=False)
        has_failed = not solution.converged and self.settings.max_iter is None
        if has_failed or not kept.can_resolve(solution.weights):
            raise unreachable(self.X, robust, self.names)
        solution.redundant = redundant
        return solution

    def _require_finite(self, sums: Array) -> None:
        """A bad cell shows in any sum over it, so the cells are only read when one does."""
        if not math.isfinite(sum(sums.tolist())):
            raise locate_bad_cell(self.X, self.names)


class Run:
    """Newton's steps from the null model, which can be paused. A better start, if given, is the first of them."""

    def __init__(
        self, problem: Problem, objective: Objective, start: Point | None = None, is_firth: bool = False
    ) -> None:
        self.watch, self.most = problem.watch, problem.settings.iterations
        target = Firth(objective) if is_firth else objective
        self.method = method_for(objective, target, is_firth, problem.settings.tolerance)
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


def _is_beyond_doubt(solution: Solution, sample: Sample | None) -> bool:
    """A few rows usually show it. A rare level needs more, and the sample holds every level."""
    objective, weights = solution.objective, solution.weights
    return solution.converged and (
        separation.is_well_determined(objective, weights)
        or separation.is_well_determined(sample.like(objective) if sample else objective, weights, every_row=True)
    )
