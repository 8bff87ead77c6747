"""The Compare page."""

import streamlit as st

from logitlab.report.blocks import SideBySide, Text
from logitlab.report.comparison import compare
from logitlab.report.sections import comparison as findings
from logitlab.ui import shell
from logitlab.ui.visit import cached
from logitlab.ui.widgets import (
    show,
)


def draw() -> None:
    shell.heading("Compare with scikit-learn")

    study = shell.study()
    shell.flag(study)
    with st.spinner("Fitting both"):
        comparison = cached(compare, study)

    show(
        SideBySide(
            [Text("The same objective", "heading"), *findings.same_objective(study, comparison)],
            [Text("Why scikit-learn's default differs", "heading"), *findings.defaults(study, comparison)],
        ),
        Text(
            f"All four are fitted afresh on the same {study.model.rows_used:,} training rows. The event is "
            f"{study.model.outcome.statement}.",
            "note",
        ),
    )
    with st.expander("Probabilities, row by row"):
        show(findings.probabilities(comparison))
