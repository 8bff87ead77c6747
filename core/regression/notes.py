"""Findings about a fit, in words that name the column."""

import warnings
from collections.abc import Iterable, Sequence

from logitlab.core.errors import FitWarning
from logitlab.core.regression.rows import counted
from logitlab.core.regression.settings import Settings
from logitlab.core.regression.solve import Solution
from logitlab.core.wording import quoted

FEWEST_EVENTS = 10
FEWEST_EVENTS_PER_TERM = 5


def fit_notes(solution: Solution, settings: Settings, names: Sequence[str]) -> list[str]:
    objective = solution.objective
    # Weights may be counts or mere proportions, so they can add to the evidence but not take from it.
    counts = objective.counts if objective.n > len(objective.y) else None
    events = int(counted(objective.y, counts).sum())
    rows = max(int(objective.n), len(objective.y))
    terms = len(names) - len(solution.redundant)
    notes = [
        *(_redundancy(names[column], [names[i] for i in repeated]) for column, repeated in solution.redundant.items()),
        _separation(solution, names),
        _convergence(solution, settings),
        scarcity(rows, events, 0 if settings.l2 else terms),
    ]
    return [note for note in notes if note]


def issue(notes: Iterable[str]) -> None:
    """Warn at the line that called the public function that called this one."""
    for note in notes:
        warnings.warn(note, FitWarning, stacklevel=3)


def scarcity(rows: int, events: int, terms: int) -> str:
    rarer = min(events, rows - events)
    what = "events" if rarer == events else "rows without the event"
    if rarer < FEWEST_EVENTS_PER_TERM * terms and terms > 1:
        return (
            f"Too few {what} for so many terms: {rarer:,} for {terms:,} terms. That is more than the data "
            "can bear, and the model will fit noise. Use fewer predictors, more rows or an L2 penalty."
        )
    if rarer < FEWEST_EVENTS:
        return f"Too few {what}: only {rarer:,} in {rows:,} rows. The estimates are very uncertain."
    return ""


def _redundancy(name: str, repeated: list[str]) -> str:
    if not repeated:
        return f"“{name}” is constant, so it was dropped."
    return f"“{name}” is redundant: it repeats {quoted(repeated)}, so it was dropped. Predictions are unchanged."


def _separation(solution: Solution, names: Sequence[str]) -> str:
    if not solution.separation:
        return ""
    alone, together = (quoted([names[column] for column in group]) for group in solution.separation.columns())
    causes = filter(None, [alone, together and f"a combination of {together}"])
    remedy = (
        "Firth's penalised estimate, which is finite, is given instead."
        if solution.is_firth
        else "The weights grow for as long as descent runs. Newton's method gives Firth's finite estimate."
    )
    return (
        f"Separation: the outcome is predicted perfectly, in some or all rows, by {' and by '.join(causes)}, "
        f"so no finite optimum exists. {remedy}"
    )


def _convergence(solution: Solution, settings: Settings) -> str:
    if solution.diverged:
        remedy = "Lower it" if settings.standardize else "Lower it, or standardise the predictors"
        return (
            f"The run diverged: the loss rises instead of settling, because the learning rate "
            f"({settings.learning_rate:g}) is too high. {remedy}."
        )
    if solution.converged or (solution.separation and not solution.is_firth):
        return ""
    remedy = (
        "Allow more iterations, or look for extreme values in the predictors"
        if settings.solver == "newton"
        else "Allow more iterations, raise the learning rate or use Newton's method"
    )
    return f"The fit did not converge in {solution.iterations:,} iteration{'s' * (solution.iterations != 1)}. {remedy}."
