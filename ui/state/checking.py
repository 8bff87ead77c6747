"""The data checks on a dataset, which stay open until they are put right or accepted."""

from logitlab.core import InputError, Message, Recipe, data_checks
from logitlab.core.table.cohort import Cohort, select
from logitlab.core.table.columns import as_numbers
from logitlab.ui.state.datasets import Dataset


def cohort_of(dataset: Dataset, recipe: Recipe) -> Cohort:
    refuse_stray_texts(dataset, recipe)
    return select(dataset.table, recipe, complete=not recipe.imputations)


def refuse_stray_texts(dataset: Dataset, recipe: Recipe) -> None:
    if dataset.upload:
        for name in stray_texts(dataset, recipe):
            # The reader's message gives the row as the spreadsheet numbers it.
            raise InputError(dataset.upload.reading.strays[name].message)


def stray_texts(dataset: Dataset, recipe: Recipe) -> dict[str, tuple[str, ...]]:
    """By predictor, the texts among its numbers that have not been given a meaning."""
    suspects = dataset.upload.reading.strays if dataset.upload else {}
    names = (name for name in recipe.inputs if name in suspects and name not in recipe.categories)
    strays = {name: as_numbers(dataset.table[name], recipe.missing.get(name, ()))[1] for name in names}
    return {name: tuple(texts.counts()) for name, texts in strays.items() if texts is not None}


def open_checks(dataset: Dataset, recipe: Recipe, accepted: tuple[str, ...]) -> list[Message]:
    if dataset.source.is_simulated:
        return []
    return [
        each
        for each in data_checks(dataset.table, recipe, dataset.facts)
        if each.is_warning and each.text not in accepted
    ]
