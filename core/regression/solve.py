"""From a numeric design matrix to weights: run the chosen solver and say what happened."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice, repeat

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.regression.descent import gradient_descent, stochastic_descent
from logitlab.core.regression.firth import FirthObjective
from logitlab.core.regression.history import History, Watcher
from logitlab.core.regression.inputs import locate_bad_cell
from logitlab.core.regression.newton import Point, newton
from logitlab.core.regression.objective import Objective
from logitlab.core.regression.opening import NotFiniteError, average_risk, open_problem
from logitlab.core.regression.separation import Separation, check
from logitlab.core.regression.settings import Settings

# Only a run that has blown up gets here; it is stopped before the numbers overflow.
RUNAWAY_LOSS = 1e30


@dataclass(frozen=True, eq=False)
class Solution:
    objective: Objective
    weights: Array  # for the columns as `objective.scaling` standardises them, bias first
    iterations: int
    converged: bool
    history: History
    diverged: bool = False
    separation: Separation | None = None
    redundant: dict[int, list[int]] = field(default_factory=dict)

    @property
    def is_firth(self) -> bool:
        return isinstance(self.objective, FirthObjective)


def solve(
    X: Array, y: Array, counts: Array | None, settings: Settings, names: list[str], watch: Watcher | None = None
) -> Solution:
    """Fit y (bool, both classes present) on X. Newton keeps a loss history only when it is watched."""
    # Overflow is judged from the results: bad cells here, a diverging run in `_run_descent`.
    with np.errstate(all="ignore"):
        try:
            objective, point, redundant = open_problem(X, y, counts, settings)
        except NotFiniteError:
            raise locate_bad_cell(X, names) from None
        if settings.solver == "newton":
            solution = _run_newton(objective, point, settings, watch)
            if solution.separation or settings.firth:
                firth = FirthObjective.of(objective)
                refitted = _run_newton(firth, Point.at(firth, average_risk(firth)), settings, watch)
                solution = replace(refitted, separation=solution.separation)
        else:
            solution = _run_descent(objective, settings, watch)
            if not settings.l2 and (separation := _run_newton(objective, point, Settings(), None).separation):
                solution = replace(solution, converged=False, separation=separation)
    return replace(solution, redundant=redundant) if redundant else solution


def descent_steps(objective: Objective, settings: Settings, start: Array) -> tuple[Iterator[Array], int]:
    """The endless iterates of a gradient solver, and how many of them make one pass over the rows."""
    if settings.solver == "batch":
        return gradient_descent(objective, settings.learning_rate, repeat(None), start), 1
    per_pass = math.ceil(len(objective.y) / (1 if settings.solver == "sgd" else settings.batch_size))
    return stochastic_descent(objective, settings.learning_rate, per_pass, settings.random_state, start), per_pass


def _run_newton(objective: Objective, point: Point, settings: Settings, watch: Watcher | None) -> Solution:
    history, weights, converged, iteration = History(), point.weights, False, 0
    can_separate = objective.is_convex and not settings.l2
    if watch:
        history.record(0, objective.loss(weights))
    steps = islice(newton(objective, point, settings.tolerance), settings.iterations)
    for iteration, (weights, converged) in enumerate(steps, 1):
        if watch:
            history.record(iteration, objective.loss(weights))
            watch(history, iteration)
        if can_separate and (separation := check(objective, weights, iteration, converged)):
            return Solution(objective, weights, iteration, False, history, separation=separation)
    return Solution(objective, weights, iteration, converged, history)


def _run_descent(objective: Objective, settings: Settings, watch: Watcher | None) -> Solution:
    """Descend from zero. Convergence is judged on standardised columns, so units cannot fake it."""
    scaling, weights = objective.scaling, np.zeros(objective.n_terms)
    stepping = objective
    if not settings.standardize:
        stepping = replace(objective, scaling=scaling.unscaled(), l2=settings.l2)
    steps, per_pass = descent_steps(stepping, settings, weights)
    history, converged, due = History(), False, per_pass
    history.record(0, objective.loss(weights))
    for step, stepped in enumerate(islice(steps, settings.iterations * per_pass), 1):
        if watch:
            watch(history, step / per_pass)
        if step < due:
            continue
        latest = stepped if settings.standardize else scaling.standardized(stepped)
        loss = objective.loss(latest)
        if not loss < RUNAWAY_LOSS:
            return Solution(objective, weights, step // per_pass, False, history, diverged=True)
        weights = latest
        history.record(step // per_pass, loss)
        converged = bool(np.abs(objective.gradient(weights)).max() < settings.tolerance)
        if converged and settings.tol != 0:
            break
        due = min(history.next_due(), settings.iterations) * per_pass
    diverged = not converged and (history.ended_worse() or (per_pass == 1 and history.is_bouncing()))
    return Solution(objective, weights, history.iterations[-1], converged, history, diverged)
