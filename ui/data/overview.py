"""What the Data page shows of the rows that the described model would use."""

import streamlit as st

from logitlab.core import InputError
from logitlab.core.table import distribution
from logitlab.core.table.cohort import Cohort
from logitlab.report.blocks import Text
from logitlab.report.charts.distributions import by_outcome
from logitlab.report.sections.model import curves
from logitlab.report.sections.participants import by_outcome as characteristics_table
from logitlab.report.sections.participants import flow_table, title_of
from logitlab.ui import shell
from logitlab.ui.data import findings
from logitlab.ui.state import (
    Dataset,
    cohort_of,
)
from logitlab.ui.visit import cached, project
from logitlab.ui.widgets import (
    MOST_PANELS,
    a_few,
    download_csv,
    error,
    open_tab,
    preview,
    show,
)


def draw(dataset: Dataset) -> None:
    described = project().recipe.applicable()
    with st.container():
        cohort = _checked(dataset)
    if cohort is None:
        return
    titles = ["Distributions", "Characteristics", "Rows used", *["Curves"] * bool(described.splines)]
    with open_tab("data_tab", [*titles, *["Preview and download"] * (not dataset.upload)]) as tab:
        if tab == "Distributions":
            _distributions(cohort)
        elif tab == "Characteristics":
            show(*cached(characteristics_table, cohort, described))
        elif tab == "Rows used":
            show(flow_table(cohort.flow, described))
        elif tab == "Curves":
            study = shell.study()
            shell.flag(study)
            show(*curves(study))
        else:
            preview(dataset.table, "The first rows of the data")
            download_csv("Download CSV", "data.csv", lambda: dataset.table)


def _checked(dataset: Dataset) -> Cohort | None:
    """The cohort, after its size and any findings; or None, after saying what must be settled first."""
    described = project().recipe.applicable()
    if not described.outcome:
        st.info("Choose the outcome: the column that the model should predict.")
        return None
    if findings.strays(dataset):
        return None
    try:
        cohort = cached(cohort_of, dataset, described)
    except InputError as problem:
        error(problem)
        findings.others(dataset)
        return None
    flow = cohort.flow
    show(
        Text(
            f"{flow.used:,} of {flow.in_file:,} rows can be used, and {flow.events:,} of them "
            f"({flow.events / flow.used:.1%}) have the event, {cohort.outcome.statement}."
        )
    )
    findings.others(dataset)
    return cohort


def _distributions(cohort: Cohort) -> None:
    titles = {name: title_of(name, project().recipe) for name in cohort.columns}
    if chosen := a_few("Show", titles):
        show(by_outcome([(titles[name], cached(distribution, cohort, name, keep=MOST_PANELS)) for name in chosen]))
