"""`regress`: from a matrix and an outcome to coefficients, their covariance and what the fit found.

`solve` hands the rows to Newton's method (problem.py, newton_run.py) or to gradient descent (descent_run.py). Those
files decide when to stop and what went wrong. The steps themselves are in newton.py and descent.py.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.messages import Message
from logitlab.core.regression import findings
from logitlab.core.regression.descent_run import descend
from logitlab.core.regression.extremes import WithExtremes
from logitlab.core.regression.firth_fit import fit_firth
from logitlab.core.regression.history import History, Watcher
from logitlab.core.regression.inputs import default_names
from logitlab.core.regression.objective import counted
from logitlab.core.regression.problem import Problem
from logitlab.core.regression.redundancy import SINGULAR, cholesky
from logitlab.core.regression.settings import Settings
from logitlab.core.regression.solution import Solution

DEFAULTS = Settings()


@dataclass(frozen=True, eq=False)
class Regression:
    weights: Array  # in the units of X, the intercept first
    covariance: Array | None
    dropped: tuple[int, ...]  # indices of weights held at zero
    converged: bool
    diverged: bool
    separated: bool
    is_firth: bool
    iterations: int
    log_likelihood: float  # without any penalty
    history: History
    messages: tuple[Message, ...]


def regress(
    X: Array,
    y: Array,
    settings: Settings = DEFAULTS,
    names: Sequence[str] | None = None,
    counts: Array | None = None,
    watch: Watcher | None = None,
    covariance: bool = True,
) -> Regression:
    """Fit y (bool, both classes present) on the columns of X and an intercept. Each row counts `counts` times."""
    names = default_names(X.shape[1]) if names is None else list(names)
    solution = solve(X, y, counts, settings, names, watch)
    objective, weights, matrix = solution.objective, solution.weights, None
    with np.errstate(all="ignore"):
        if covariance and solution.converged and not settings.l2:
            weights, matrix = _polished_with_covariance(solution, settings)
            if matrix is None:
                solution.messages.append(findings.no_covariance())
        log_likelihood = -objective.n * objective.cross_entropy(weights)
    return Regression(
        weights=objective.scaling.natural(weights),
        covariance=matrix,
        dropped=tuple(sorted(column + 1 for column in solution.redundant)),
        converged=solution.converged,
        diverged=solution.diverged,
        separated=solution.separation is not None,
        is_firth=solution.is_firth,
        iterations=solution.iterations,
        log_likelihood=log_likelihood,
        history=solution.history,
        messages=tuple(solution.messages),
    )


def solve(
    X: Array, y: Array, counts: Array | None, settings: Settings, names: list[str], watch: Watcher | None = None
) -> Solution:
    """Run the chosen solver, and say what it found."""
    if counts is not None and not counts.all():
        X, y, counts = X[counts > 0], y[counts > 0], counts[counts > 0]
    problem = Problem(X, y, counts, settings, names, watch)
    # Overflow is judged from the results: a bad cell is located, and a run that blows up is stopped.
    with np.errstate(all="ignore"):
        if settings.solver == "newton":
            solution = problem.maximum_likelihood()
            if solution.separation or settings.firth:
                solution = fit_firth(problem, solution)
            if not solution.converged:
                solution.messages.append(findings.not_converged(iterations=solution.iterations, cause="newton"))
        else:
            solution = descend(problem)
        factors = solution.objective.scaling.factor.tolist()  # 0 for a constant column, which repeats no other
        solution.redundant = {column: [] for column, factor in enumerate(factors) if not factor} | solution.redundant
        solution.messages = [
            *_about_columns(problem, solution),
            *solution.messages,
            *_about_evidence(problem, solution),
        ]
    return solution


def _polished_with_covariance(solution: Solution, settings: Settings) -> tuple[Array, Array | None]:
    """The covariance is the inverse of the exact Hessian of all the rows, in the units of X."""
    objective, weights = solution.objective, solution.weights
    if isinstance(objective, WithExtremes):
        inverse_root = np.linalg.inv(objective.hessian_root(weights))
    else:
        gradient, hessian = objective.derivatives(weights)
        if (root := cholesky(hessian, SINGULAR)) is None:
            return weights, None
        inverse_root = np.linalg.inv(root).T
        if settings.solver == "newton" and not solution.is_firth:
            # With that Hessian in hand, one more step and the last digits are free.
            weights = weights - inverse_root @ (gradient @ inverse_root)
    # Built as A A', which rounding cannot make asymmetric or negative.
    spread = objective.scaling.natural_matrix() @ inverse_root
    return weights, spread @ spread.T / objective.n


def _about_columns(problem: Problem, solution: Solution) -> Iterator[Message]:
    names = problem.names
    for column, repeated in solution.redundant.items():
        if repeated:
            yield findings.redundant(name=names[column], repeats=[names[other] for other in repeated])
        else:
            yield findings.constant(name=names[column])
    if solution.separation:
        alone, together = ([names[column] for column in group] for group in solution.separation.columns(problem.X))
        yield findings.separation(alone=alone, together=together, firth=solution.is_firth)


def _about_evidence(problem: Problem, solution: Solution) -> Iterator[Message]:
    rows, events = len(problem.y), int(np.count_nonzero(problem.y))
    # Counts may be mere proportions, so they can add to the evidence but not take from it.
    if solution.objective.n > rows:
        rows, events = int(solution.objective.n), int(counted(problem.y, problem.counts).sum())
    terms = 0 if problem.settings.l2 else len(problem.names) - len(solution.redundant)
    if scarce := findings.few_events(rows, events, terms):
        yield scarce
    if problem.settings.l2:
        yield findings.l2()
