"""The data checks on a dataset, which stay open until they are put right or accepted."""

from logitlab.core import InputError
from logitlab.core.table.checks import Finding, cohort_findings, column_findings
from logitlab.core.table.cohort import Cohort, Description, select
from logitlab.core.table.columns import as_numbers
from logitlab.ui.datasets import Dataset


def cohort_of(dataset: Dataset, description: Description) -> Cohort:
    for name in stray_texts(dataset, description):
        # The reader's message gives the row as the spreadsheet numbers it.
        raise InputError(dataset.strays[name])
    return dataset.memo("cohort", lambda: select(dataset.table, description), description)


def stray_texts(dataset: Dataset, description: Description) -> dict[str, tuple[str, ...]]:
    """By predictor, the texts among its numbers that have not been given a meaning."""

    def find() -> dict[str, tuple[str, ...]]:
        names = (
            name for name in description.predictors if name in dataset.strays and name not in description.categories
        )
        strays = {name: as_numbers(dataset.table[name], description.codes_for_missing(name))[1] for name in names}
        return {name: tuple(texts.counts()) for name, texts in strays.items() if texts is not None}

    return dataset.memo("stray texts", find, description)


def all_findings(dataset: Dataset, description: Description) -> list[Finding]:
    def find() -> list[Finding]:
        findings = column_findings(dataset.facts, description)
        try:
            return findings + cohort_findings(dataset.table, cohort_of(dataset, description))
        except InputError:
            return findings  # which may be why there is no cohort

    return [] if dataset.is_simulated else dataset.memo("findings", find, description)


def accepted(dataset: Dataset) -> set[Finding]:
    return dataset.memo("accepted findings", set)


def open_findings(dataset: Dataset, description: Description) -> list[Finding]:
    return [finding for finding in all_findings(dataset, description) if finding not in accepted(dataset)]
