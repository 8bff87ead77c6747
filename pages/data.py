import streamlit as st

from core.summary import distribution
from ui import experiment, frame, navigation, session
from ui.blocks import Text
from ui.charts.cohort import by_outcome
from ui.datasets import CAPTIONS
from ui.panels import describe, findings, generator
from ui.sections import cohort as about_cohort
from ui.sections.model import curves
from ui.show import download_csv, open_tab, preview, show
from ui.study import cohort_of
from ui.uploads import Slot

navigation.enter()
frame.heading("Data")

experiment.SOURCE.draw()
source = experiment.SOURCE.value
st.caption(CAPTIONS[source])
if source in experiment.PRESETS:
    generator.draw(source)
elif source == experiment.UPLOAD:
    Slot.named("data").draw("A spreadsheet with one row for each patient")

dataset, described = session.dataset(), session.description()
if dataset.source != source:
    st.caption("Until a file is read, the other pages keep the data named above.")
    st.stop()

with st.expander("First rows", expanded=dataset.is_upload and not described.outcome):
    preview(dataset.table, "The first rows of the data")
    download_csv("Download CSV", "data.csv", lambda: dataset.table)

with st.expander("Outcome and predictors", expanded=not dataset.is_simulated):
    describe.outcome_and_predictors(dataset)
if not described.outcome:
    st.info("Choose the outcome: the column that the model should predict.")
    st.stop()
with st.expander("Labels, units, categories and missing codes"):
    describe.column_details(dataset)
with st.expander("Which rows to keep"):
    describe.row_filter(dataset)

with st.container():
    if not dataset.is_simulated and findings.before_selecting(dataset):
        st.stop()
    cohort = cohort_of(dataset, described)
    flow = cohort.flow
    show(
        Text(
            f"{flow.used:,} of {flow.in_file:,} rows can be used, and {flow.events:,} of them "
            f"({flow.events / flow.used:.1%}) have the event, {cohort.outcome.statement}."
        )
    )
    if not dataset.is_simulated:
        findings.after_selecting(dataset, cohort)

with open_tab(
    "data_tab", [*["Curves"] * bool(described.splines), "Distributions", "Characteristics", "Rows used"]
) as tab:
    if tab == "Curves":
        study = session.study()
        frame.flag(study)
        show(*curves(study))
    elif tab == "Distributions":
        titles = {name: about_cohort.title_of(name, described) for name in described.predictors}
        chosen = (
            st.multiselect("Show", list(titles), list(titles)[:4], titles.__getitem__, max_selections=6)
            if len(titles) > 4
            else list(titles)
        )
        if chosen:
            shares = dataset.memo(
                "distributions",
                lambda: [(titles[name], distribution(cohort, name)) for name in chosen],
                (cohort, chosen),
            )
            show(by_outcome(shares))
    elif tab == "Characteristics":
        show(*dataset.memo("characteristics", lambda: about_cohort.characteristics_table(cohort, described), cohort))
    else:
        show(about_cohort.flow_table(flow, described))

navigation.lead_to("train")
