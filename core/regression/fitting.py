"""`regress`: from a matrix and an outcome to coefficients, their covariance and what the fit found."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.message import Message
from logitlab.core.regression import findings
from logitlab.core.regression.history import History, Watcher
from logitlab.core.regression.inputs import default_names
from logitlab.core.regression.redundancy import SINGULAR, is_full_rank
from logitlab.core.regression.rows import counted
from logitlab.core.regression.settings import Settings
from logitlab.core.regression.solve import Solution, solve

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
    if counts is not None and not counts.all():
        X, y, counts = X[counts > 0], y[counts > 0], counts[counts > 0]
    solution = solve(X, y, counts, settings, names, watch)
    objective = solution.objective
    wants_covariance = covariance and solution.converged and not settings.l2
    weights, matrix = objective.scaling.natural(solution.weights), None
    if wants_covariance:
        weights, matrix = _estimates(solution, settings)
    messages = _messages(solution, settings, names)
    if wants_covariance and matrix is None:
        messages.append(findings.no_covariance())
    return Regression(
        weights=weights,
        covariance=matrix,
        dropped=tuple(sorted(column + 1 for column in solution.redundant)),
        converged=solution.converged,
        diverged=solution.diverged,
        separated=solution.separation is not None,
        is_firth=solution.is_firth,
        iterations=solution.iterations,
        log_likelihood=-objective.n * objective.cross_entropy(solution.weights),
        history=solution.history,
        messages=tuple(messages),
    )


def _estimates(solution: Solution, settings: Settings) -> tuple[Array, Array | None]:
    objective, weights = solution.objective, solution.weights
    gradient, hessian = objective.derivatives(weights)
    if not is_full_rank(hessian, SINGULAR):
        return objective.scaling.natural(weights), None
    inverse_root = np.linalg.inv(np.linalg.cholesky(hessian)).T
    if settings.solver == "newton" and not solution.is_firth:
        weights = weights - inverse_root @ (gradient @ inverse_root)
    to_natural = objective.scaling.natural_matrix()
    root = to_natural @ inverse_root / np.sqrt(objective.n)
    return to_natural @ weights, root @ root.T


def _messages(solution: Solution, settings: Settings, names: list[str]) -> list[Message]:
    objective = solution.objective
    messages = [
        findings.redundant(name=names[column], repeats=[names[other] for other in repeated])
        if repeated
        else findings.constant(name=names[column])
        for column, repeated in solution.redundant.items()
    ]
    if solution.separation:
        alone, together = ([names[column] for column in group] for group in solution.separation.columns())
        messages.append(findings.separation(alone=alone, together=together, firth=solution.is_firth))
    if solution.diverged:
        messages.append(findings.diverged(rate=float(settings.learning_rate), standardized=bool(settings.standardize)))
    elif not solution.converged and (solution.is_firth or not solution.separation):
        messages.append(findings.not_converged(iterations=solution.iterations, solver=settings.solver))
    counts = objective.counts if objective.n > len(objective.y) else None
    rows, events = max(int(objective.n), len(objective.y)), int(counted(objective.y, counts).sum())
    if scarce := findings.few_events(rows, events, 0 if settings.l2 else len(names) - len(solution.redundant)):
        messages.append(scarce)
    if settings.l2:
        messages.append(findings.l2())
    return messages
