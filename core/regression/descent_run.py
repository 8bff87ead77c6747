"""A run of gradient descent from zero: when it has converged, and what its loss curve says when it has not."""

import math
from dataclasses import replace

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.messages import Message
from logitlab.core.regression import findings
from logitlab.core.regression.descent import descent_steps, steepest_safe_rate
from logitlab.core.regression.history import History
from logitlab.core.regression.objective import Objective, objective_of
from logitlab.core.regression.problem import Problem
from logitlab.core.regression.scaling import Scaling
from logitlab.core.regression.settings import Settings
from logitlab.core.regression.solution import Solution

# Only a run that has blown up gets here; it is stopped before the numbers overflow.
RUNAWAY_LOSS = 1e30
# In a flat valley the gradient is small far from the optimum, so the standardised weights must be this near too.
NEAR_OPTIMUM = 0.01
# Rare events flatten the loss, so that the default rate would need millions of steps. After this many it is raised.
PATIENCE = 20_000
RECENT_POINTS = 15


def descend(problem: Problem) -> Solution:
    """Newton's method, which is cheap beside descent, is run first to know whether and where there is an optimum."""
    settings = problem.settings
    exact_settings = Settings(l2=settings.l2, standardize=settings.standardize)
    exact = replace(problem, settings=exact_settings, watch=None).maximum_likelihood()
    standard = Scaling.of(problem.X, problem.counts).without(exact.redundant)
    optimum = standard.standardized(exact.objective.scaling.natural(exact.weights))
    # Steps are taken on the columns as the settings ask, but judged on standardised ones so that units cannot fake it.
    stepping_scaling = standard if settings.standardize else standard.unscaled()
    stepping = objective_of(problem.X, problem.y, settings.l2, problem.counts, stepping_scaling)
    judged = stepping if settings.standardize else problem.objective(standard, standard)

    solution = _run(problem, stepping, judged, None if exact.separation else optimum)
    solution.separation, solution.redundant = exact.separation, exact.redundant
    if not solution.converged:
        _explain(solution, settings, stepping)
    solution.messages += _rate_changes(solution.history)
    return solution


def _run(problem: Problem, stepping: Objective, judged: Objective, optimum: Array | None) -> Solution:
    settings, watch = problem.settings, problem.watch
    solution = Solution(judged, np.zeros(len(judged.penalty)))
    history = solution.history
    history.record(0, judged.loss(solution.weights), solution.weights, settings.learning_rate)
    steps, per_pass = descent_steps(stepping, settings, solution.weights)
    defaults = Settings("batch", l2=settings.l2, random_state=settings.random_state)
    may_raise_rate = settings == defaults  # a rate that the user chose is left alone

    while solution.iterations < settings.iterations and not (solution.converged and settings.tol != 0):
        due = min(history.next_due(), settings.iterations)
        for step in range(solution.iterations * per_pass + 1, due * per_pass + 1):
            stepped, rate = next(steps)
            if watch:
                watch(history, step / per_pass)
        natural = stepping.scaling.natural(stepped)
        weights = stepped if stepping is judged else judged.scaling.standardized(natural)
        loss = judged.loss(weights)
        if not loss < RUNAWAY_LOSS:
            solution.converged, solution.diverged = False, True
            break
        solution.weights, solution.iterations = weights, due
        history.record(due, loss, natural, rate)
        if optimum is None:
            continue
        solution.converged = _has_converged(judged, weights, optimum, settings.tolerance)
        if may_raise_rate and due >= PATIENCE:
            may_raise_rate = False
            safe = min(steepest_safe_rate(judged, each) for each in (weights, optimum))
            steps, _ = descent_steps(judged, replace(settings, learning_rate=max(rate, safe / 2)), weights)
    return solution


def _has_converged(objective: Objective, weights: Array, optimum: Array, tol: float) -> bool:
    is_near = np.abs(weights - optimum).max() < NEAR_OPTIMUM
    return bool(is_near and np.abs(objective.gradient(weights)).max() < tol)


def _explain(solution: Solution, settings: Settings, stepping: Objective) -> None:
    """Reads from the loss curve whether a run that did not converge has diverged or merely fallen short."""
    history = solution.history
    rises = solution.diverged or history.ended_at_its_worst()
    bounces = settings.solver == "batch" and history.has_risen(last=RECENT_POINTS)
    if rises or bounces:
        solution.diverged = True
        rate, standardized = float(settings.learning_rate), bool(settings.standardize)
        solution.messages.append(findings.diverged(rate=rate, standardized=standardized, rises=rises))
    elif not solution.separation:
        safe_rate = steepest_safe_rate(stepping, stepping.scaling.standardized(history.weights[-1]))
        cause = _cause(settings, history, safe_rate)
        solution.messages.append(findings.not_converged(iterations=solution.iterations, cause=cause))


def _cause(settings: Settings, history: History, safe_rate: float) -> str:
    """Why a run that did not diverge fell short, as `findings.not_converged` names it."""
    if history.overshot():
        return "high-rate" if settings.standardize else "high-rate-unscaled"
    if history.has_risen() or history.rates[-1] != history.rates[0] or history.rates[-1] > safe_rate / 4:
        return "slow" if settings.standardize else "unscaled"
    return "low-rate"


def _rate_changes(history: History) -> list[Message]:
    first, last = history.rates[0], history.rates[-1]
    if last > first:
        iteration = history.iterations[history.rates.index(last) - 1]
        return [findings.rate_raised(first=first, last=last, iteration=iteration)]
    if last < first:
        times = round(math.log2(first) - math.log2(max(last, math.ulp(0.0))))
        return [findings.rate_halved(first=first, last=last, times=times)]
    return []
