"""Leaving one site out at a time, to see how a model travels."""

import numpy as np

from logitlab.core.errors import InputError
from logitlab.core.model import Development, Model, Progress, levels_of
from logitlab.core.table import Table
from logitlab.core.validation.evaluation import Evaluation
from logitlab.core.validation.repeated import Repeater

MOST_SITES = 50


def leave_one_out(
    model: Model, table: Table, column: str, seed: int = 0, progress: Progress | None = None
) -> dict[str, Evaluation]:
    """Each value of the column, scored by a fit that repeats the recipe without it. Check each one's `one_class`."""
    development = Development.behind(model, table)
    if column in (model.outcome.name, *development.procedure.predictors, *development.procedure.inputs):
        raise InputError(f"“{column}” is in the model, so a value that is left out would have no coefficient.")
    sites = levels_of(model, table, column)[development.cohort.rows.used]
    counts = sites.counts()
    if not 2 <= len(counts) <= MOST_SITES:
        raise InputError(f"Leaving one out needs from 2 to {MOST_SITES} values, and “{column}” has {len(counts):,}.")
    if blanks := int(np.count_nonzero(sites.codes < 0)):
        raise InputError(f"“{column}” is missing in {blanks:,} of the rows used, which belong to no site.")
    clusters = development.patients
    if clusters is not None and len(np.unique(clusters * len(sites.levels) + sites.codes)) > clusters.max() + 1:
        raise InputError(
            f"Some clusters have rows under several values of “{column}”, so none could be left out whole."
        )
    repeater = Repeater.of(model, development, seed)
    everyone = repeater.evaluation(repeater.out_of_fold(sites.codes, progress))
    return {site: everyone.part(sites.codes == sites.levels.index(site)) for site in counts}
