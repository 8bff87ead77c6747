import streamlit as st

from logitlab.report.assessment import Assessment, Choices, External
from logitlab.report.blocks import Text
from logitlab.report.sections import model as about_model
from logitlab.report.sections import performance
from logitlab.report.sections.verdict import verdict
from logitlab.report.web_page import report
from logitlab.ui import frame, navigation, session
from logitlab.ui.panels import external, judging
from logitlab.ui.show import download, open_tab, show

navigation.enter()
frame.heading("Evaluate")

study = session.study()
second_file = external.current(study)
assessment = Assessment(
    study,
    st.session_state.setdefault("_choices", Choices()),
    second_file if isinstance(second_file, External) else None,
)

with st.container(border=True, gap="xsmall"):
    held_out = next(iter(assessment.held_out.items()), None)
    show(*verdict(study.model, held_out, None if held_out else judging.corrected(assessment)))
    one_class = f" Test rows: {study.on_test.one_class}" if study.on_test and study.on_test.one_class else ""
    named = f" The external file is {assessment.external.name}." if assessment.external else ""
    show(Text(f"The event is {study.model.outcome.statement}.{named}{one_class}", "note"))
frame.flag(study)

with st.container(horizontal=True, vertical_alignment="bottom", horizontal_alignment="distribute"):
    judging.choose_rows(assessment)
    download("Download the report", "report.html", lambda: report(assessment), "text/html")

TABS = [
    "Discrimination",
    "Calibration",
    "Decisions",
    "Effects",
    "Optimism",
    "Sample size",
    "Subgroups",
    "External validation",
]
with open_tab("evaluate_tab", TABS) as tab:
    if tab == "Discrimination":
        show(*judging.kept(assessment, performance.discrimination))
    elif tab == "Calibration":
        show(*judging.kept(assessment, performance.calibration))
    elif tab == "Decisions":
        judging.decisions(assessment, assessment.result())
    elif tab == "Effects":
        show(*about_model.effects(study), *about_model.curves(study))
        if study.model.has_tests and st.toggle("Coefficients, with profile-likelihood intervals"):
            show(*about_model.profile_table(study))
        if st.toggle("The full equation"):
            show(*about_model.equation(study.model))
    elif tab == "Optimism":
        judging.optimism(assessment)
    elif tab == "Sample size":
        show(*performance.sample_size(study.model))
    elif tab == "Subgroups":
        judging.subgroups(assessment)
    else:
        external.draw(study)

navigation.lead_to("compare")
