"""The rows and settings of one fit, and what can stand between them and an optimum.

There are three obstacles: columns that repeat others, extreme cells, and separation. Each has a file of its own.
"""

import math
from dataclasses import dataclass

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.regression import separation
from logitlab.core.regression.extremes import SUSPECT, WithExtremes, robust_scaling, unreachable
from logitlab.core.regression.history import Watcher
from logitlab.core.regression.inputs import locate_bad_cell
from logitlab.core.regression.newton import Point
from logitlab.core.regression.newton_run import NewtonRun
from logitlab.core.regression.objective import Objective
from logitlab.core.regression.redundancy import redundant_columns
from logitlab.core.regression.scaling import Scaling
from logitlab.core.regression.settings import Settings
from logitlab.core.regression.solution import Solution
from logitlab.core.regression.start import Sample, sample_of, sample_start
from logitlab.core.regression.view import design_of

# After a sample's fit few passes remain, and they repay only a copy of up to this many cells.
CHEAP_COPY = 200_000
# A fit that needs more steps than this is examined for extreme cells and separation.
ORDINARY_STEPS = 12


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

    def run(self, objective: Objective, start: Point | None = None, is_firth: bool = False) -> NewtonRun:
        return NewtonRun(objective, self.settings, self.watch, start, is_firth)

    def _scaling(self, sample: Sample | None) -> Scaling:
        # Without a penalty the answer does not depend on the scaling, so the sample's is good enough.
        scaling = Scaling.of(sample.X, sample.counts) if sample and not self.settings.l2 else None
        if scaling is None or not scaling.factor.all():
            scaling = Scaling.of(self.X, self.counts)
        return scaling

    def _start(self, scaling: Scaling, sample: Sample | None) -> NewtonRun:
        self._require_finite(scaling.factor)
        objective = self.objective(scaling, scaling, in_place=bool(sample) and self.X.size > CHEAP_COPY)
        run = self.run(objective, sample_start(objective, sample) if sample else None)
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
        solution = self.run(kept).finish(can_separate=False)
        has_failed = not solution.converged and self.settings.max_iter is None
        if has_failed or not kept.can_resolve(solution.weights):
            raise unreachable(self.X, robust, self.names)
        solution.redundant = redundant
        return solution

    def _require_finite(self, sums: Array) -> None:
        """A bad cell shows in any sum over it, so the cells are only read when one does."""
        if not math.isfinite(sum(sums.tolist())):
            raise locate_bad_cell(self.X, self.names)


def _is_beyond_doubt(solution: Solution, sample: Sample | None) -> bool:
    """A few rows usually show it. A rare level needs more, and the sample holds every level."""
    objective, weights = solution.objective, solution.weights
    return solution.converged and (
        separation.is_well_determined(objective, weights)
        or separation.is_well_determined(sample.like(objective) if sample else objective, weights, every_row=True)
    )
