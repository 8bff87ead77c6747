"""From a dataset and a visitor's choices to a study."""

from collections.abc import Callable
from dataclasses import replace

from logitlab.core import InputError, Recipe
from logitlab.core.regression import Watcher
from logitlab.report.study import Study
from logitlab.ui.state.checking import examine, with_accepted
from logitlab.ui.state.data_choices import Accepted
from logitlab.ui.state.datasets import Dataset
from logitlab.ui.state.train_choices import HoldOut


def run_study(
    dataset: Dataset,
    recipe: Recipe,
    test_rows: HoldOut | float,
    accepted: tuple[Accepted, ...],
    progress: tuple[Watcher | None, Callable[[float], None] | None],
) -> Study:
    recipe.check()
    if isinstance(test_rows, HoldOut):
        share, hold_out = 0.0, (test_rows.column, _rule_of(test_rows, dataset, recipe))
    else:
        share, hold_out = test_rows, None
    try:
        study = Study.run(dataset.source, dataset.table, recipe, share, hold_out, accepted, *progress)
    except InputError:
        if questions := examine(dataset, recipe).questions:
            raise InputError(questions[0]) from None  # with its row numbered as in the file
        raise
    return replace(study, model=with_accepted(study.model, accepted))


def _rule_of(held: HoldOut, dataset: Dataset, recipe: Recipe) -> object:
    name, facts = held.column, dataset.facts.get(held.column)
    if not held.rule:
        raise InputError(f"Choose the values of “{name}” that make a row a test row.")
    if name in recipe.inputs and (name in recipe.categories or (facts and facts.kind == "category")):
        raise InputError(
            f"“{name}” names the test rows, so it cannot also be a predictor: the model would never see their level."
        )
    return held.rule
