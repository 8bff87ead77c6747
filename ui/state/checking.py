"""The data checks on a dataset, which stay open until they are put right or accepted."""

from contextlib import suppress
from dataclasses import fields

from logitlab.core import InputError, Recipe
from logitlab.core.table.checks import Finding, cohort_findings, column_findings
from logitlab.core.table.cohort import Cohort, Description, select
from logitlab.core.table.columns import as_numbers
from logitlab.ui.state.datasets import Dataset


def cohort_of(dataset: Dataset, recipe: Recipe) -> Cohort:
    refuse_stray_texts(dataset, recipe)
    return select(dataset.table, _description(recipe))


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


def open_checks(dataset: Dataset, recipe: Recipe, accepted: tuple[str, ...]) -> list[Finding]:
    if dataset.source.is_simulated:
        return []
    findings = column_findings(dataset.facts, _description(recipe))
    with suppress(InputError):  # those found so far may be why there is no cohort
        findings += cohort_findings(dataset.table, cohort_of(dataset, recipe))
    return [finding for finding in findings if finding.message not in accepted]


def _description(recipe: Recipe) -> Description:
    return Description(**{each.name: getattr(recipe, each.name) for each in fields(Description)})
