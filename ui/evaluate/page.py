"""The Evaluate page."""

import streamlit as st

from logitlab.report.blocks import Text
from logitlab.report.sections import model as about_model
from logitlab.report.sections import performance
from logitlab.report.sections.effects import effects
from logitlab.report.sections.verdict import verdict
from logitlab.ui import shell
from logitlab.ui.evaluate import external, judging
from logitlab.ui.visit import cached
from logitlab.ui.widgets import (
    open_tab,
    show,
    view,
)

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


def draw() -> None:
    shell.heading("Evaluate")

    study = shell.study()
    assessment = judging.assess(study)

    with st.container(border=True, gap="xsmall"):
        held_out = next(iter(assessment.held_out.items()), None)
        show(*verdict(study.model, held_out, None if held_out else judging.corrected(assessment)))
        one_class = f" Test rows: {study.on_test.one_class}" if study.on_test and study.on_test.one_class else ""
        named = f" The external file is {assessment.external.name}." if assessment.external else ""
        show(Text(f"The event is {study.model.outcome.statement}.{named}{one_class}", "note"))
    shell.flag(study)

    judging.choose_rows(assessment)

    with open_tab("evaluate_tab", TABS) as tab:
        if tab == "Discrimination":
            show(*cached(performance.discrimination, assessment.result(), assessment.rows))
        elif tab == "Calibration":
            show(*cached(performance.calibration, assessment.result(), assessment.rows))
        elif tab == "Decisions":
            judging.decisions(assessment.result(), assessment.rows)
        elif tab == "Effects":
            show(*effects(study), *about_model.curves(study))
            if study.model.has_tests and view(
                st.toggle, "Coefficients, with profile-likelihood intervals", "profile", False
            ):
                show(*about_model.profile_table(study))
            if view(st.toggle, "The full equation", "equation", False):
                show(*about_model.equation(study.model))
        elif tab == "Optimism":
            judging.optimism(assessment)
        elif tab == "Sample size":
            show(*performance.sample_size(study.model))
        elif tab == "Subgroups":
            judging.subgroups(assessment)
        else:
            external.draw(study)
