"""`fit`: from a table to a Model."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from logitlab.core.arrays import Array
from logitlab.core.errors import InputError
from logitlab.core.model.model import Model, design, typical_terms
from logitlab.core.model.predictors import Category, Named, Numeric, Predictor
from logitlab.core.regression.history import Watcher
from logitlab.core.regression.notes import fit_notes, issue
from logitlab.core.regression.redundancy import SINGULAR, is_full_rank
from logitlab.core.regression.settings import Settings
from logitlab.core.regression.solve import Solution, solve
from logitlab.core.table.cohort import Cohort, Description, select
from logitlab.core.table.columns import Labels, Table, as_list, key_of
from logitlab.core.wording import quoted

MOST_TERMS = 500
PENALTY_NOTE = (
    "An L2 penalty pulls the coefficients towards zero on purpose, so ordinary standard errors, intervals "
    "and p-values do not apply, and none are given."
)
UNCERTAINTY_NOTE = "The terms are so nearly redundant that no standard errors can be computed. Use fewer of them."


def fit(
    table: Table,
    outcome: str,
    predictors: Sequence[str],
    *,
    event: Any = None,
    categories: Mapping[str, Any] | Collection[str] = (),
    splines: Sequence[str] = (),
    rename: Mapping[str, Mapping[Any, str]] | None = None,
    keep: Mapping[str, Any] | None = None,
    missing: Mapping[str, Any] | None = None,
    labels: Mapping[str, str] | None = None,
    units: Mapping[str, str] | None = None,
    **settings: Any,
) -> Model:
    """Fit a model to the complete rows of a table. It also takes the arguments of `LogisticRegression`."""
    references = categories if isinstance(categories, Mapping) else dict.fromkeys(as_list(categories))
    names, curved = ([str(name) for name in as_list(each)] for each in (predictors, splines))
    description = Description(
        str(outcome), names, event, _by_name(references), curved, *map(_by_name, (rename, keep, missing, labels, units))
    )
    model = fit_described(table, description, Settings(**settings))
    issue(note for note in model.notes if note != PENALTY_NOTE)
    return model


def fit_described(table: Table, description: Description, settings: Settings, watch: Watcher | None = None) -> Model:
    """The same fit, with its findings in the model's notes alone."""
    cohort = select(table, description)
    predictors = code_predictors(cohort, description)
    values = [
        predictor.positions(column) if isinstance(predictor, Category) and isinstance(column, Labels) else column
        for predictor, column in zip(predictors, cohort.columns.values(), strict=True)
    ]
    names = [term for predictor in predictors for term in predictor.terms]
    X = design(predictors, values, typical_terms(predictors))[1:].T  # type: ignore[arg-type]
    solution = solve(X, cohort.y, None, settings, names, watch)
    weights, covariance = estimates(solution, settings)
    notes = [
        *fit_notes(solution, settings, names),
        *(f"“{predictor.name}” is constant, so it was dropped." for predictor in predictors if not predictor.terms),
        *(_near_twins(predictor) for predictor in predictors if isinstance(predictor, Category)),
        *([UNCERTAINTY_NOTE] if covariance is None and solution.converged and not settings.l2 else []),
        *(_one_sided_levels(cohort) if solution.separation else []),
        *([PENALTY_NOTE] if settings.l2 else []),
    ]
    return Model(
        outcome=cohort.outcome,
        predictors=predictors,
        weights=weights,
        covariance=covariance,
        dropped=tuple(sorted(column + 1 for column in solution.redundant)),
        method="firth" if solution.is_firth else "l2" if settings.l2 else "likelihood",
        solver=settings.solver,
        l2=float(settings.l2),
        standardize=bool(settings.standardize),
        converged=solution.converged,
        iterations=solution.iterations,
        log_likelihood=-len(X) * solution.objective.cross_entropy(solution.weights),
        flow=cohort.flow,
        filters=description.filters(),
        notes=tuple(filter(None, notes)),
    )


def code_predictors(cohort: Cohort, description: Description) -> tuple[Predictor, ...]:
    predictors: list[Predictor] = []
    for name, column in cohort.columns.items():
        named = Named(name, description.labels.get(name, ""), description.codes_for_missing(name))
        if not isinstance(column, Labels):
            predictors.append(Numeric.of(named, description.units.get(name, ""), column, name in description.splines))
        elif name in description.splines:
            raise InputError(f"“{name}” is a category, so it cannot be a spline.")
        else:
            predictors.append(Category.of(named, column, description.categories.get(name), description.aliases(name)))
    if (terms := sum(len(predictor.terms) for predictor in predictors)) > MOST_TERMS:
        raise InputError(f"These predictors make {terms:,} terms, and a model may have {MOST_TERMS}. Choose fewer.")
    return tuple(predictors)


def estimates(solution: Solution, settings: Settings) -> tuple[Array, Array | None]:
    """The weights in the units of X, and their covariance from the exact Hessian of all the rows."""
    objective, weights = solution.objective, solution.weights
    if not solution.converged or settings.l2:
        return objective.scaling.natural(weights), None
    gradient, hessian = objective.derivatives(weights)
    if not is_full_rank(hessian, SINGULAR):
        return objective.scaling.natural(weights), None
    inverse_root = np.linalg.inv(np.linalg.cholesky(hessian)).T
    if settings.solver == "newton" and not solution.is_firth:
        # With the exact Hessian in hand, the last digits are free.
        weights = weights - inverse_root @ (gradient @ inverse_root)
    to_natural = objective.scaling.natural_matrix()
    # Built as R R', which rounding cannot make asymmetric or negative.
    root = to_natural @ inverse_root / np.sqrt(objective.n)
    return to_natural @ weights, root @ root.T


def _by_name(by_column: Mapping[Any, Any] | None) -> dict[str, Any]:
    """A DataFrame's columns may be numbered, but a model's are named."""
    return {str(column): value for column, value in (by_column or {}).items()}


def _near_twins(predictor: Category) -> str:
    """They are not merged, because genotypes such as AA and Aa differ in case alone."""
    keys = [key_of(level) for level in predictor.levels]
    twins = [level for level, key in zip(predictor.levels, keys, strict=True) if keys.count(key) > 1]
    return (
        f"“{predictor.name}” has levels that are spelt alike but were fitted apart: {quoted(twins)}." if twins else ""
    )


def _one_sided_levels(cohort: Cohort) -> list[str]:
    """Names a reference level too, which has no term of its own for the separation note to name."""
    notes = []
    for name, column in cohort.columns.items():
        if isinstance(column, Labels):
            events, others = column[cohort.y].counts(), column[~cohort.y].counts()
            for rows, levels in (("Every", events.keys() - others.keys()), ("No", others.keys() - events.keys())):
                if levels:
                    notes.append(f"{rows} row has the event where “{name}” is {quoted(sorted(levels))}.")
    return notes
