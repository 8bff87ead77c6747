"""Firth's estimate. Its loss can have more than one minimum, so where the run starts matters."""

import math

from logitlab.core.regression.extremes import robust_scaling
from logitlab.core.regression.firth import Firth
from logitlab.core.regression.newton_run import method_for
from logitlab.core.regression.problem import Problem
from logitlab.core.regression.solution import Solution

# A cell this many ordinary distances out can anchor Firth's fit. The trace keeps a separated start finite.
ANCHOR, TRACE_OF_L2 = 20.0, 1e-4


def fit_firth(problem: Problem, unpenalised: Solution) -> Solution:
    objective = unpenalised.objective
    solution = problem.run(objective, is_firth=True).finish(can_separate=False)
    if _is_anchored(problem, solution):
        solution = _from_the_other_side(problem, solution)
    solution.separation, solution.redundant = unpenalised.separation, unpenalised.redundant
    return solution


def _is_anchored(problem: Problem, solution: Solution) -> bool:
    """The penalty rewards keeping a far-out row unsure, so such a row can hold the fit at a poor local optimum."""
    _, leverages = Firth(solution.objective).gradient_and_leverages(solution.weights)
    return leverages.max() > 0.5 and robust_scaling(problem.X, solution.objective.scaling, ANCHOR) is not None


def _from_the_other_side(problem: Problem, first: Solution) -> Solution:
    """Start again near the likelihood's own optimum, which has let that row go, and keep the better answer."""
    objective, firth = first.objective, Firth(first.objective)
    finite = objective.with_penalty(objective.scaling.penalty(TRACE_OF_L2 / objective.n))
    start = method_for(finite, finite, False, 1e-3).minimize(objective.null_weights())
    if not math.isfinite(firth.loss(start)):
        return first
    point = method_for(objective, firth, True, problem.settings.tolerance).derivatives(start)
    second = problem.run(objective, point, is_firth=True).finish(can_separate=False)
    is_better = firth.loss(second.weights) < firth.loss(first.weights) - 1e-3 / objective.n
    return second if second.converged and (is_better or not first.converged) else first
